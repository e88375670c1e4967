"""What only a real process shows: signals, imports, pipes, plug-ins and installation."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from testbeds.supplies import program
from tests.files.examples import ROOT

TAPWRIGHT = [sys.executable, "-m", "tapwright"]


def call(*words, status=0, **environment):
    done = subprocess.run(words, capture_output=True, text=True, env=os.environ | environment, check=False)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


def test_ctrl_c_during_a_wait_leaves_a_run_that_resumes(cli, phone, extend):
    extend("{id: patience, wait: {new: At last}, since: send, into: reply}")
    command = [*TAPWRIGHT, "run", "send.yaml", "--set", "text=Hi", "--id", "k", "--json"]
    # A test run in the background would hand down an ignored SIGINT.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, inherited)
        assert any(line.startswith("patience: waiting") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, err) == (130, "Go on with: tapwright resume k\n")
    assert (json.loads(out)["status"], json.loads(out)["current_step_id"]) == ("pending", "patience")

    shutil.rmtree("skills")
    Path("send.yaml").unlink()
    phone.receive("Bob", "At last")
    resumed = cli("resume", "k", "--json")
    assert (resumed.status, resumed.json["variables"]["reply"]) == (0, "At last")
    assert phone.sent == [("Bob", "Hi")]


def libraries_loaded(*words):
    script = (
        "import atexit, sys\n"
        "before = set(sys.modules)\n"
        "atexit.register(lambda: print(*set(sys.modules) - before))\n"
        "from tapwright.cli import main\n"
        "sys.exit(main())"
    )
    modules = call(sys.executable, "-c", script, *words).stdout.splitlines()[-1].split()
    return {name.partition(".")[0] for name in modules}


def test_help_loads_no_library():
    loaded = libraries_loaded("--help")
    assert loaded - sys.stdlib_module_names == {"tapwright"}
    assert not loaded & {"asyncio", "sqlite3", "ssl"}


def test_the_demo_loads_no_model_or_browser_library():
    assert not libraries_loaded("demo") & {"pydantic_ai", "openai", "playwright", "jsonschema"}


def test_a_terminal_that_is_not_unicode():
    done = call(*TAPWRIGHT, "run", "send.yaml", "--set", "text=你", PYTHONIOENCODING="ascii")
    assert 'text = "\\u4f60"' in done.stdout


def test_a_reader_that_stops_early_gets_no_traceback():
    with subprocess.Popen([*TAPWRIGHT, "runs"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 1)


PLUG_IN = """
from pathlib import Path

import tapwright
from tapwright.drivers.practice.driver import PracticeDriver

class Exists(tapwright.Condition):
    exists: str

    def evaluate(self, situation):
        return Path(self.exists).exists()

class Toy(PracticeDriver):
    platform = "toy"
"""


def install_plug_in(entry_points):
    Path("site/toy-1.dist-info").mkdir(parents=True)
    Path("site/toy-1.dist-info/METADATA").write_text("Name: toy\nVersion: 1\n")
    Path("site/toy-1.dist-info/entry_points.txt").write_text(entry_points)
    Path("site/toy.py").write_text(PLUG_IN)


def test_a_condition_and_a_driver_by_entry_point(extend):
    install_plug_in("[tapwright.conditions]\nexists = toy:Exists\n[tapwright.drivers]\ntoy = toy:Toy\n")
    extend("assert: {all: [platform: toy, exists: '${text}', not: {exists: nothing}]}")
    command = (*TAPWRIGHT, "run", "send.yaml", "--set", "text=skills", "--device", "toy", "--json")
    assert json.loads(call(*command, PYTHONPATH="site").stdout)["device"] == "toy"
    assert 'unknown condition "exists"' in call(*command, status=2).stderr


def test_a_broken_entry_point_is_named(extend):
    install_plug_in("[tapwright.conditions]\nexists = toy:Gone\n")
    extend("assert: {exists: skills}")
    assert "toy:Gone" in call(*TAPWRIGHT, "check", "send.yaml", status=2, PYTHONPATH="site").stderr


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs_the_demo_outside_the_checkout(source, phone):
    uv = program("uv", "Install it: pip install uv.")
    if source == "wheel":
        call(uv, "build", "--wheel", "--out-dir", "dist", ROOT)
        (requirement,) = Path("dist").glob("*.whl")
    else:
        # A repository of the files as they are now, so that no commit is needed to test a change.
        git = (program("git", "Install it."), "-c", "user.name=test", "-c", "user.email=test@example.org")
        call(*git, "init", "repository")
        inside = (*git, "--git-dir", Path("repository/.git").absolute(), "--work-tree", ROOT, "-C", ROOT)
        call(*inside, "add", "src", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
        call(*inside, "commit", "--no-gpg-sign", "--message", "Snapshot")
        requirement = f"git+{Path('repository').absolute().as_uri()}"
    call(uv, "venv", "--python", sys.executable, "fresh")
    call(uv, "pip", "install", "--python", "fresh/bin/python", requirement)
    assert 'answer = "Re: yes"' in call("fresh/bin/tapwright", "demo", PYTHONPATH="").stdout
    assert phone.sent == [("Bob", "Coffee at five?")]
