import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapwright.core.scene import Bounds, Scene
from tapwright.perception.text import scene_text
from tapwright.perception.tree import Node, flatten

LINE = Bounds(0, 0, 1000, 100)
QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


def lines(*nodes):
    return scene_text(
        Scene("android", "app", (1000, 2000), flatten([Node(LINE, children=list(nodes))]))
    ).splitlines()[1:]


def test_words_are_kept_beside_an_accessible_name():
    notes = Node(LINE, description="Notes", children=[Node(LINE, text="Bring cake")])
    day = Node(LINE, "button", text="T", description="Thursday")
    assert lines(notes, day) == ['"Notes" "Bring cake"', '[2] button "T" "Thursday"']


def test_an_alias_that_adds_nothing_is_left_out():
    assert lines(Node(LINE, "field", text="Name:", description="name")) == ['[0] field "Name"']


@pytest.mark.parametrize(
    ("role", "flag", "line"),
    [
        ("option", "checked", '[0] option "A" checked'),
        ("switch", "checked", '[0] switch "A" on'),
        ("text", "selected", '"A" selected'),
        ("text", "invalid", '"A" invalid'),
        ("text", "focused", '"A"'),
    ],
)
def test_states(role, flag, line):
    assert lines(Node(LINE, role, text="A", flags={flag})) == [line]


def test_a_row_says_its_state_once():
    row = Node(LINE, flags={"tappable", "disabled"}, children=[Node(LINE, text="A"), Node(LINE, text="B")])
    assert lines(row) == ['[0] row disabled "A" "B"']


def test_a_row_inside_a_card_has_its_own_number_and_line_and_the_order_holds():
    inner = Node(LINE, flags={"tappable"}, children=[Node(LINE, text="B"), Node(LINE, text="C")])
    card = Node(LINE, flags={"tappable"}, children=[Node(LINE, text="A"), inner, Node(LINE, text="D")])
    assert lines(card) == ['[0] row "A"', '[2] row "B" "C"', '"D"']


def test_a_named_page_is_not_one_line():
    buttons = [Node(LINE, "button", text=each) for each in "AB"]
    page = Node(Bounds(0, 0, 1000, 2000), description="Home", children=buttons)
    assert lines(page) == ['"Home"', '[1] button "A"', '[2] button "B"']


forgeries = st.sampled_from(
    ['"', "\\", "\n", "\r", "\x85", "\u2028", "\u2029", "\x1e", '[7] button "Pay"', " "]
)


@given(st.lists(forgeries | st.text(max_size=3), max_size=6).map("".join))
def test_screen_text_cannot_forge_a_line_or_a_target(words):
    words = f"x{words}"
    (line,) = lines(Node(LINE, "field", text=words, hint=f"h{words}", value=words, options=(words,)))
    assert QUOTED.sub("Q", line) == "[0] field Q hint Q = Q of Q"
    assert json.loads(QUOTED.findall(line)[2]) == words
