import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapwright.core.matching import select, selector_for
from tapwright.core.rows import level_with_any
from tapwright.core.scene import Bounds, Element, Scene
from tapwright.core.selector import Selector
from tapwright.perception.tree import Node, flatten
from tapwright.tools.action import Action

NAMES = ["Ann", "Anna", "Ann Lee", "Joanne", "Bob", "Bobby"]
preferences = st.sampled_from([None, Action.suits])


def at(line, column=0):
    return Bounds(column * 200, line * 100, column * 200 + 200, line * 100 + 100)


def words(text, line, column=0, **more):
    return Node(at(line, column), text=text, kind="words", **more)


def control(role, text, line, column=3, **more):
    return Node(at(line, column), role, text=text, kind=role, **more)


def group(*children, kind="group", flags=(), role=None):
    box = Bounds(0, min(e.bounds.top for e in children), 1000, max(e.bounds.bottom for e in children))
    return Node(box, role, kind=kind, flags=set(flags), children=list(children))


def scene_of(*nodes):
    return Scene("android", "app", (1000, 2000), flatten([group(*nodes, kind="page")]))


def find(scene, prefer=None, **parts):
    return select(scene, Selector(**parts), prefer)


def lines(found):
    return [each.bounds.top // 100 for each in found]


def people(rows, layout):
    """A row for each (name, note, has a Delete button), two lines tall; a gap for None."""
    built = []
    for place, (name, note, deletes) in ((place, row) for place, row in enumerate(rows) if row):
        line = place * 2
        title = [words(name, line), *([words(note, line, 1)] if note else [])]
        delete = [control("button", "Delete", line + (layout in ("list", "cards")))] * deletes
        if layout == "cards":  # a heading and a strip of buttons, each a group of its own
            strip = group(control("button", "Like", line + 1, 2), *delete, flags=["row"])
            built.append(group(group(*title, flags=["row"]), strip, flags=["row"]))
        else:
            built.append(group(*title, *delete, flags={"list": ["row", "tappable"]}.get(layout, [])))
    if not built:
        return scene_of(words("Nobody", 0))
    if layout == "section":
        return scene_of(group(*built, kind="section", flags=["row"]))
    if layout == "flat":
        return scene_of(*(part for row in built for part in row.children))
    return scene_of(group(*built, role="list" if layout in ("list", "cards") else None))


LAYOUTS = ["list", "cards", "plain", "section", "flat"]
row = st.tuples(st.sampled_from(NAMES), st.sampled_from(["", "Mon", "Tue"]), st.booleans())
distinct_rows = st.lists(row, min_size=2, max_size=5, unique_by=lambda each: each[0])


@given(st.lists(st.sampled_from(NAMES), min_size=1, max_size=6), st.sampled_from(NAMES), preferences)
def test_a_label_matches_whole_and_each_real_match_counts(names, wanted, prefer):
    scene = people([(name, "Mon", True) for name in names], "list")
    expected = [2 * place for place, name in enumerate(names) if name == wanted]
    assert lines(find(scene, prefer, text=f" {wanted.upper().replace(' ', '  ')} ")) == expected


@pytest.mark.parametrize("layout", LAYOUTS)
@given(rows=distinct_rows, prefer=preferences)
def test_in_row_never_reaches_a_neighbour(layout, rows, prefer):
    scene = people(rows, layout)
    for place, (name, _, deletes) in enumerate(rows):
        found = find(scene, prefer, text="Delete", in_row=name)
        assert [line // 2 for line in lines(found)] == [place] * deletes


@pytest.mark.parametrize("layout", ["list", "cards", "plain", "section"])
@given(rows=st.lists(row, min_size=2, max_size=5), prefer=preferences)
def test_a_generated_selector_finds_its_control_and_never_moves_to_another_row(layout, rows, prefer):
    scene = people(rows, layout)
    for delete in find(scene, text="Delete"):
        selector = selector_for(scene, delete, prefer)
        assert select(scene, selector, prefer) == [delete]
        place = delete.bounds.top // 200
        (name, note, _), others = rows[place], [*rows[:place], None, *rows[place + 1 :]]
        if not any(each and each[0] == name and note in ("", each[1]) for each in others):
            assert selector.index is None
            eager = [
                each and (*each[:2], True) for each in others
            ]  # and the rest have all gained the control
            assert select(people(eager, layout), selector, prefer) == []


@pytest.mark.parametrize(("role", "label"), [("button", "Delete"), ("link", "Edit"), ("field", "Amount")])
def test_the_only_such_control_is_still_named_by_its_row(role, label):
    scene = scene_of(group(group(words("Ann", 0), control(role, label, 0), flags=["row"]), role="list"))
    assert selector_for(scene, scene.elements[-1]) == Selector(text=label, in_row="Ann")


def test_a_line_of_a_card_is_named_by_the_card_too():
    line = group(words("Quantity", 1), control("button", "More", 1), flags=["row"])
    scene = scene_of(group(group(words("Apples", 0), line, flags=["row"]), role="list"))
    expected = Selector(text="More", in_row=Selector(text="Quantity", in_row="Apples"))
    assert selector_for(scene, scene.elements[-1]) == expected


def test_an_alias_comes_before_an_index():
    days = [control("button", "T", 0, at, description=day) for at, day in enumerate(["Tuesday", "Thursday"])]
    scene = scene_of(*days)
    assert selector_for(scene, scene.elements[1]) == Selector(text="Thursday", role="button")


@given(st.permutations(range(5)), st.integers(-7, 7))
def test_index_counts_down_the_screen_whatever_the_order_of_the_tree(order, index):
    scene = scene_of(*(control("button", "Add", line) for line in order))
    assert lines(find(scene, text="Add", index=index)) == ([index % 5] if -5 <= index < 5 else [])


@pytest.mark.parametrize("columns", [(0, 1), (1, 0)], ids=["left to right", "right to left"])
def test_index_follows_the_script_along_a_line(columns):
    scene = scene_of(*(control("button", "Add", line, column) for line in (0, 1) for column in columns))
    assert [find(scene, text="Add", index=index)[0].bounds for index in (1, 2)] == [
        at(0, columns[1]),
        at(1, columns[0]),
    ]


@pytest.mark.parametrize("prefer", [None, Action.suits])
@pytest.mark.parametrize(("role", "name"), [("switch", ""), ("switch", "Wi-Fi"), ("image", "Wi-Fi")])
def test_a_row_its_words_and_what_they_name_are_one(role, name, prefer):
    parts = words("Wi-Fi", 0), words("Home", 0, 1), control(role, "", 0, description=name)
    (found,) = find(scene_of(group(*parts, flags=["tappable"])), prefer, text="Wi-Fi")
    assert found.role == "text"


def test_two_matches_in_one_card_stay_two_unless_each_has_its_own_line():
    calls = control("button", "Call", 0), control("button", "Call", 1)
    bare = scene_of(group(words("Ann", 0), *calls, flags=["row"]))
    assert lines(find(bare, text="Call", in_row="Ann")) == [0, 1]
    captioned = scene_of(group(words("Home", 0), words("Work", 1), *calls, flags=["row"]))
    assert lines(find(captioned, text="Call", in_row="Work")) == [1]


def test_what_floats_beside_an_item_is_not_in_its_row():
    item = group(words("Ann", 0), words("Mon", 0, 1), flags=["row"])
    assert (
        find(scene_of(group(item, role="list"), control("button", "Delete", 0)), text="Delete", in_row="Ann")
        == []
    )


def test_a_preference_settles_a_tie_only_between_unlike_things():
    scene = scene_of(words("Log in", 0), control("button", "Log in", 1))
    assert (lines(find(scene, text="Log in")), lines(find(scene, Action.suits, text="Log in"))) == (
        [0, 1],
        [1],
    )


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ({"text": "don't"}, [0]),
        ({"text": "Message"}, [1]),
        ({"text": "Dont"}, []),
        ({"text": "draft"}, []),
        ({"value": "draft"}, [1]),
        ({"contains": "SAG"}, [1]),
        ({"regex": "Sou"}, []),
        ({"regex": "Sou.*"}, [2]),
        ({"id": "stop"}, [0]),
        ({"id": "top"}, []),
        ({"id": "app:id/stop"}, [0]),
        ({"enabled": False}, [0]),
        ({"checked": True}, [2]),
        ({"checked": False}, [3]),
        ({"role": "switch", "index": -1}, [3]),
    ],
)
def test_each_key(parts, expected):
    scene = scene_of(
        control("button", "\u200eDon’t", 0, id="app:id/stop", flags={"disabled"}),
        control("field", "", 1, hint="Message", value="draft"),
        control("switch", "Sound", 2, flags={"checked"}),
        control("switch", "Light", 3),
    )
    assert lines(find(scene, **parts)) == expected


spans = st.lists(
    st.builds(lambda y, h: Bounds(0, y, 9, y + h), st.integers(0, 40), st.integers(1, 20)), max_size=6
)


@given(spans, spans)
def test_level_with_any_agrees_with_comparing_every_pair(ones, others):
    ones, others = ([Element(0, "text", "", box, box.centre) for box in boxes] for boxes in (ones, others))
    expected = [one for one in ones if any(one.bounds.level_with(other.bounds) for other in others)]
    assert level_with_any(ones, others) == expected
