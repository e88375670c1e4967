"""`--device`, which is for a real phone, pointed at the simulators."""

import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.conformance import rigs


@pytest.mark.parametrize("simulator", ["android", "ios"])
def test_on_a_given_phone_the_suite_passes_and_leaves_no_trace(simulator, home, pytestconfig):
    if pytestconfig.getoption("device"):
        pytest.skip("it runs this suite on a simulator")
    with ExitStack() as stack, rigs.searchable_settings():
        rig = rigs.simulated(simulator, home, stack)
        rig.reset()
        settings = rig.settings
        command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", Path(__file__).parent]
        done = subprocess.run(
            [*command, "--device", rig.device],
            env=os.environ | rig.environment,
            cwd=pytestconfig.rootpath,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stdout
        assert re.search(r"\d+ passed, \d+ skipped", done.stdout)
        assert "an app's own truth" in done.stdout
        assert "no search field" not in done.stdout
        assert (rig.sent, rig.orders, rig.settings, rig.phone.requests) == ([], [], settings, [])
