import re
import statistics
import sys

import pytest

from benchmarks import screens as measures
from tapwright.core.matching import select, selector_for
from tapwright.core.scene import Bounds
from tapwright.core.selector import Selector
from tapwright.perception.dumps import read_dump
from tapwright.perception.text import scene_text
from tapwright.tools.action import Action
from testbeds.screen_audit import audit
from testbeds.screens import SCREENS, android_dumps, crowded_dump, ios_dumps
from tests.perception.views import FULL, button, dump, node, text

real_screens = pytest.mark.skipif(not android_dumps(), reason="the captured screens are not here")


@real_screens
def test_every_screen_is_readable_and_within_bounds():
    for path in android_dumps():
        scene = read_dump(path)
        assert scene.readable, path.name
        for each in scene.elements:
            assert each.bounds.overlap(Bounds(0, 0, *scene.size)) == each.bounds, (path.name, each)
            assert each.bounds.contains(*each.point), (path.name, each)


@real_screens
def test_the_text_is_short():
    assert statistics.median(measures.tokens(android_dumps(converted=False))) <= 200


@real_screens
def test_the_text_loses_nothing():
    assert measures.audit_of(android_dumps()).lost == []


@real_screens
@pytest.mark.parametrize("prefer", [None, Action.suits], ids=["any", "tap"])
def test_selectors_find_their_controls_alone_and_never_in_another_row(prefer):
    counts = measures.selectors(android_dumps() + ios_dumps(), prefer)
    assert counts["alone"] >= 0.99 * counts["controls"]
    assert counts["strays"] == 0


@real_screens
@pytest.mark.parametrize(
    ("name", "shown", "hidden"),
    [
        ("android/shirates_networkandinternetscreen.xml", 'switch "Airplane mode" off', '"OFF"'),
        ("traces/mobilegpt_search_event/2.xml", '"laundry"', '"August"'),
        ("traces/trailblaze_gcal/quick_create_expanded.conv.xml", 'button "Save"', "Jump to Today"),
        ("traces/trailblaze_gcal/drawer_calendars.conv.xml", '"Settings"', "Create new event"),
    ],
)
def test_screens_read_as_they_look(name, shown, hidden):
    words = scene_text(read_dump(SCREENS / name))
    assert shown in words
    assert hidden not in words


@pytest.mark.parametrize(
    ("damage", "lost"),
    [('"Hello"', "text"), (r"\[1\]", "control"), (" disabled", "state"), (" on", "state"), ("^$", "point")],
)
def test_the_audit_notices(damage, lost):
    switch = node("Switch", (0, 200, 99, 299), text="Sound", checkable=True, checked=True)
    parts = text("Hello", (0, 0, 99, 99)), button("Go", (0, 100, 99, 199), enabled="false"), switch
    scene = measures.perceive(raw := dump(node("FrameLayout", FULL, *parts)))
    targets = {each.ref: (each.bounds, each.point) for each in scene.elements}
    assert audit(raw, scene_text(scene), targets).lost == []
    if lost == "point":
        targets[1] = targets[1][0], targets[2][1]
    assert audit(raw, re.sub(damage, "", scene_text(scene)), targets).counts[lost, "lost"] == 1


def steps(work, *arguments):
    """How many lines of Python it runs, which no other load on the machine changes."""
    count = 0

    def trace(*_):
        nonlocal count
        count += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        work(*arguments)
    finally:
        sys.settrace(previous)
    return count


@pytest.mark.parametrize("layout", ["list", "grid", "flat"])
def test_work_grows_in_step_with_the_screen(layout):
    def work(nodes):
        scene = measures.perceive(raw := crowded_dump(nodes, layout))
        every = Selector(text="Delete", in_row=Selector(contains="Person"))
        found = select(scene, every)
        assert len(found) == nodes // 4
        return (
            steps(measures.to_text, raw),
            steps(select, scene, every),
            steps(selector_for, scene, found[-1]),
        )

    assert all(large < 12 * small for small, large in zip(work(500), work(5000), strict=True))
