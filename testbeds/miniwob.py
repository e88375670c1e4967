"""MiniWoB++: small web tasks that state their own goal and score themselves."""

import json
import sys
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from testbeds.base import Testbed
from testbeds.servers import Site, server_thread, wait_until
from testbeds.supplies import cached, fetch, program

VERSION = "1.1.0"

# The tasks to develop against. The rest are kept for evaluation.
TASKS = (
    "login-user",
    "enter-text",
    "enter-password",
    "enter-date",
    "click-button",
    "click-option",
    "choose-list",
    "use-autocomplete",
    "email-inbox-reply",
    "email-inbox-delete",
)

# It goes last in the head, so that its load listener runs after the task's own.
_HARNESS = """<meta name="viewport" content="width=160">
<script>
addEventListener("load", () => {
  const report = (facts) => navigator.sendBeacon(%(address)s, JSON.stringify(facts));
  const endEpisode = core.endEpisode;
  core.endEpisode = (...outcome) => {
    endEpisode(...outcome);
    if (WOB_DONE_GLOBAL && WOB_EPISODE_ID === 1) report({reward: WOB_RAW_REWARD_GLOBAL});
  };
  core.EPISODE_MAX_TIME = 2 ** 31 - 1;
  Math.seedrandom(%(seed)s);
  core.setDataMode("train");
  core.hideDisplay();  // its score panel would show the truth to the model
  core.startEpisodeReal();
  report({goal: core.getUtterance()});
});
</script>
"""


@dataclass
class Episode:
    task: str
    seed: int
    url: str
    reported: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def goal(self) -> str:
        """The task's instruction. Waits until a browser has loaded `url`."""
        wait_until(lambda: "goal" in self.reported, f"a browser to load {self.url}")
        return str(self.reported["goal"])

    @property
    def reward(self) -> float | None:
        """The first attempt's raw reward, 1 for success. None until the page has reported its end."""
        return self.reported.get("reward")


class MiniWoB(Testbed):
    def episode(self, task: str, seed: int) -> Episode:
        if not (self._html / "miniwob" / f"{task}.html").is_file():
            raise ValueError(f"MiniWoB++ has no task {task!r}")
        address = f"/miniwob/{task}.html?episode={len(self._episodes)}"
        self._episodes[address] = Episode(task, seed, self._origin + address)
        return self._episodes[address]

    def _start(self, folder: Path, stack: ExitStack) -> None:
        self._html = cached(f"miniwob-{VERSION}", _download_html)
        self._episodes: dict[str, Episode] = {}
        self._origin = stack.enter_context(server_thread(partial(_Pages, self._episodes, self._html)))


class _Pages(Site):
    """An episode's address gives its page, and takes the page's reports."""

    def __init__(self, episodes: dict[str, Episode], html: Path, *connection: Any) -> None:
        self._episodes = episodes
        super().__init__(*connection, directory=html)

    def do_GET(self) -> None:  # noqa: N802
        episode = self._episodes.get(self.path)
        if episode is None:
            super().do_GET()
            return
        harness = _HARNESS % {"address": json.dumps(self.path), "seed": json.dumps(episode.seed)}
        page = Path(self.translate_path(self.path)).read_bytes()
        self.send_page(page.replace(b"</head>", harness.encode() + b"</head>", 1))

    def do_POST(self) -> None:  # noqa: N802
        facts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        for name, value in facts.items():
            self._episodes[self.path].reported.setdefault(name, value)  # a reload earns no second try
        self.send_response(204)
        self.end_headers()


def _download_html(scratch: Path) -> Path:
    uv = program("uv", "Install it, or run scripts/test, which does.")
    options = ["--no-deps", "--python", sys.executable, "--target", "."]
    fetch(uv, "pip", "install", *options, f"miniwob=={VERSION}", cwd=scratch)
    return scratch / "miniwob" / "html"
