"""What the Observer knows: the kind of screen, and the world so far."""

import pytest

import tapwright
from tapwright.semantic.scene import SemanticScene
from tapwright.world.state import WorldState
from tests.flows import QUICK, open_chat, steps


@pytest.mark.parametrize(
    ("way", "kind", "control"),
    [
        ([{"open": "Shop"}], "list", "Cart"),
        (open_chat(), "chat", "Send"),
        ([{"open": "Calendar"}, {"tap": "New event"}], "form", "Save"),
    ],
)
def test_a_screen_is_known_by_its_structure(phone, way, kind, control):
    phone.run(steps(way))
    semantic = SemanticScene.of(phone.look())
    assert (semantic.kind, semantic.blocker) == (kind, None)
    assert any(control in each for each in semantic.controls)


def test_a_popup_is_what_blocks_the_screen(phone, truth):
    truth.inject("popup", on="Bob")
    phone.run(steps({"open": "Messages"}, {"tap": "Bob"}))
    semantic = SemanticScene.of(phone.look())
    assert (semantic.kind, semantic.blocker) == ("dialog", "Enjoying this app? Not now")


def test_the_world_outlasts_a_restart_and_the_runs_own_variables_come_first():
    def is_on(screen):
        return {"branch": {"world_variable_equals": {"name": "screen", "value": screen}}, "else": "fail"}

    read = {"read": {"contains": "in town"}, "into": "news"}
    flow = steps(
        open_chat(),
        read,
        {"wait": {"approved": "Go on?"}},
        is_on("Bob"),
        {"read": "Send", "into": "screen"},
        is_on("Send"),
    )
    with tapwright.connect("practice", config=QUICK) as phone:
        run = phone.run(flow)
    workspace = tapwright.Workspace()
    world = WorldState.recall(workspace.journal.timeline, run.run_id, run.variables)
    assert (world.screen, list(world.facts.values())) == ("Bob", ["Back in town this week"])
    workspace.approve(run.run_id)
    assert tapwright.resume(run.run_id).completed
