"""The fault benchmark's judge can fail: a loop that trusts the driver is caught by the apps' own truth."""

import pytest

from benchmarks.faults import report
from benchmarks.faults.trial import Bench, Trial


@pytest.fixture
def bench():
    with Bench() as running:
        yield running


@pytest.mark.parametrize("app", ["messages", "calendar", "shop"])
def test_the_baseline_succeeds_only_until_a_request_hangs(bench, app):
    sound, hung = (bench.run(Trial(kind, app, "baseline", 0)) for kind in ("none", "hung_request"))
    assert (sound.success, sound.false_success, sound.repeated) == (True, False, False)
    assert (hung.struck, hung.false_success, hung.effects) == (True, True, [])
    assert any(line.startswith("| baseline | 1 | 1 | 0 |") for line in report.tables([sound, hung]))


def test_the_wrong_recipient_is_a_false_success(bench):
    outcome = bench.run(Trial("jumping_target", "messages", "baseline", 0))
    [(contact, text)] = outcome.effects
    assert (contact != outcome.wanted[0], text) == (True, outcome.wanted[1])
    assert outcome.false_success


def test_tapwright_is_judged_by_the_same_truth(bench):
    outcome = bench.run(Trial("refused", "calendar", "off", 0))
    assert (outcome.struck, outcome.report.completed, outcome.effects) == (True, False, [])
