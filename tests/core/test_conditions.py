from dataclasses import replace

import pytest

import tapwright
from tapwright.core import conditions
from tapwright.core.conditions import Situation, known_conditions, parse_condition


@pytest.fixture
def launcher():
    with tapwright.connect("practice") as phone:
        return phone.look()


@pytest.fixture
def own_registry(monkeypatch):
    monkeypatch.setattr(conditions, "_conditions", dict(known_conditions()))


def holds(written, scene=None, **facts):
    return parse_condition(written).find(Situation(lambda: scene, "practice", **facts)).holds


@pytest.mark.parametrize(
    ("written", "on_screen", "unreadable"),
    [
        ({"visible": "messages"}, True, None),
        ({"visible": "Mess"}, False, None),
        ({"scene_contains_text": "Mess"}, True, None),
        ({"not_visible": "Error"}, True, None),
        ({"not": {"visible": "Error"}}, True, None),
        ({"all": [{"visible": "Shop"}, {"visible": "Error"}]}, False, None),
        ({"any": [{"visible": "Error"}, {"platform": "web"}]}, False, None),
        ({"any": [{"visible": "Error"}, {"platform": "Practice"}]}, True, True),
    ],
)
def test_an_unreadable_screen_proves_nothing(launcher, written, on_screen, unreadable):
    assert holds(written, launcher) is on_screen
    assert holds(written, replace(launcher, elements=())) is unreadable


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        ({"above": "999", "below": "1,300.00"}, True),
        ({"above": "1234.5"}, False),
        ({"below": "1234.5"}, False),
        ({"contains": "TOTAL"}, True),
        ({"matches": r"\$\d,"}, True),
        ({"above": "1", "matches": "€"}, False),
    ],
)
def test_compare(test, expected):
    assert holds({"compare": {"name": "total", **test}}, variables={"total": "Total $1,234.50"}) is expected


def test_the_runs_variable_comes_before_the_worlds_and_a_missing_one_is_false():
    written = {"world_variable_equals": {"name": "mood", "value": "good"}}
    assert holds(written, world={"mood": "good"}) is True
    assert holds(written, world={"mood": "good"}, variables={"mood": "bad"}) is False
    assert holds(written) is False


@pytest.mark.usefixtures("own_registry")
class TestOwnConditions:
    def test_one_runs_in_a_workflow_with_its_variables_filled_in(self):
        @tapwright.register_condition
        class Same(tapwright.Condition):
            same: list[str]

            def evaluate(self, situation):
                return len(set(self.same)) == 1

        workflow = {"inputs": ["a"], "steps": [{"branch": {"same": ["${a}", "x"]}, "else": "fail"}]}
        with tapwright.connect("practice") as phone:
            assert [phone.run(workflow, {"a": a}).status for a in "xy"] == ["completed", "failed"]

    def test_one_cannot_take_a_built_in_key(self):
        class Mine(tapwright.Condition):
            visible: str

        with pytest.raises(tapwright.SetupError, match='both define the condition "visible"'):
            tapwright.register_condition(Mine)

    def test_one_needs_a_single_required_field(self):
        class Sunny(tapwright.Condition):
            sunny: bool = True

        with pytest.raises(tapwright.SetupError, match="one field, with no default"):
            tapwright.register_condition(Sunny)
