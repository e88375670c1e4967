"""What counts as having arrived, in a chat that scrolls, with and without the device's serials."""

from hypothesis import given
from hypothesis import strategies as st

from tapwright.core.scene import Bounds, Scene
from tapwright.perception.difference import arrivals, same_screen
from tapwright.perception.tree import Node, flatten

ROWS = 6


def chat(texts, first, *, serials, title="Bob"):
    """A window of ROWS bubbles onto `texts`, from index `first`."""
    bubbles = [
        Node(Bounds(0, 50 + 40 * n, 200, 90 + 40 * n), text=text, serial=(first + n + 1) * serials)
        for n, text in enumerate(texts[first : first + ROWS])
    ]
    flags = {"more_up", "more_down"} if len(texts) > ROWS else set()
    parts = [
        Node(Bounds(50, 0, 300, 40), text=title),
        Node(Bounds(0, 50, 300, 50 + 40 * ROWS), "list", flags=flags, children=bubbles),
        Node(Bounds(0, 400, 200, 440), "field", hint="Message", value=""),
        Node(Bounds(200, 400, 300, 440), "button", text="Send"),
    ]
    return Scene("test", "chat", (300, 440), flatten(parts), serial=len(texts) * serials)


def newest(texts, **options):
    return chat(texts, max(0, len(texts) - ROWS), **options)


def labels(before, after):
    return [each.label for each in arrivals(before, after)]


alike = st.lists(st.sampled_from(["hi", "ok"]), max_size=20)


@given(alike, st.lists(st.sampled_from(["hi", "ok"]), max_size=ROWS - 1))
def test_with_serials_exactly_the_new_messages_arrive(old, new):
    assert labels(newest(old, serials=True), newest(old + new, serials=True)) == new


@given(alike, st.lists(st.sampled_from(["hi", "ok"]), max_size=3))
def test_without_serials_nothing_is_invented(old, new):
    found = labels(newest(old, serials=False), newest(old + new, serials=False))
    assert all(found.count(text) <= new.count(text) for text in found)


@given(st.integers(0, 20), st.integers(0, 20))
def test_what_is_scrolled_into_view_has_not_arrived(first, second):
    texts = [f"message {n}" for n in range(26)]
    assert labels(chat(texts, first, serials=True), chat(texts, second, serials=True)) == []
    if first - ROWS < second <= first:
        assert labels(chat(texts, first, serials=False), chat(texts, second, serials=False)) == []


@given(st.permutations("abcde"))
def test_rows_that_change_places_have_not_arrived(order):
    assert labels(chat(list("abcde"), 0, serials=False), chat(order, 0, serials=False)) == []


def test_a_chat_is_the_same_screen_however_far_it_scrolls_and_another_chat_is_not():
    texts = [f"message {n}" for n in range(26)]
    assert same_screen(chat(texts, 0, serials=False), chat(texts, 20, serials=False))
    assert not same_screen(chat(texts, 0, serials=False), chat(texts, 0, serials=False, title="Ann"))
