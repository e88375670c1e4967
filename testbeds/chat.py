"""A real chat app: Converse in the browser, prosody behind it, and a bot as the contact Bob."""

import asyncio
import json
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

from tapwright.core.loop import LoopThread
from testbeds.base import Testbed
from testbeds.bot import Bot
from testbeds.prosody import ALICE, PASSWORD, prosody
from testbeds.servers import PATIENCE, Site, server_thread
from testbeds.supplies import cached, fetch, program

CONVERSE_VERSION = "14.0.0"

# The policy keeps the page on this machine: Converse loads its sponsors' logos from the web.
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob: {websocket_url}">
<title>Chat</title>
<link rel="stylesheet" href="/dist/converse.min.css">
<body class="converse-fullscreen">
<script type="module">
import converse from "/dist/converse.min.js";
converse.initialize({settings});
</script>
"""


class Chat(Testbed):
    """`url` logs in by itself and shows the contacts. The truth is `received`: each body that Bob got.

    Bob answers a message with the texts that `reply` returns for it, `delay` seconds later.
    """

    url: str
    websocket_url: str

    def __init__(self, delay: float = 0.2) -> None:
        self.delay = delay
        self.received: list[str] = []
        self.reply: Callable[[str], list[str]] = lambda text: [f"Re: {text}"]

    def say(self, text: str) -> None:
        """Make Bob speak unprompted. Returns once the server has the message."""
        self._loop.run(self._bob.say(text), PATIENCE)

    def _start(self, folder: Path, stack: ExitStack) -> None:
        converse = cached(f"converse-{CONVERSE_VERSION}", _download_converse)
        server = stack.enter_context(prosody(folder))
        self._loop = stack.enter_context(closing(LoopThread()))  # Bob answers while the caller blocks
        self._bob = self._loop.run(Bot.log_in(server.client_port, self._answer))
        stack.callback(lambda: self._loop.run(self._bob.log_out()))
        site = folder / "site"
        site.mkdir()
        (site / "dist").symlink_to(converse)
        self.websocket_url = server.websocket_url
        (site / "index.html").write_text(_page(self.websocket_url))
        self.url = stack.enter_context(server_thread(partial(Site, directory=site))) + "/"

    async def _answer(self, text: str) -> None:
        answers = self.reply(text)  # first, so that a test which saw `received` can safely change `reply`
        self.received.append(text)
        await asyncio.sleep(self.delay)
        for answer in answers:
            await self._bob.say(answer)


def _page(websocket_url: str) -> str:
    settings = {
        "assets_path": "/dist",
        "view_mode": "fullscreen",
        "i18n": "en",
        "websocket_url": websocket_url,
        "discover_connection_methods": False,
        "auto_login": True,
        "jid": ALICE,
        "password": PASSWORD,
        # A link in a message must not make the page call its host.
        "fetch_url_headers": False,
        "render_media": False,
    }
    return _PAGE.format(websocket_url=websocket_url, settings=json.dumps(settings))


def _download_converse(scratch: Path) -> Path:
    # The tarball holds a finished bundle, so none of its dependencies are needed.
    npm = program("npm", "Install it: apt install npm")
    fetch(npm, "pack", f"converse.js@{CONVERSE_VERSION}", cwd=scratch)
    subprocess.run(["tar", "-xzf", f"converse.js-{CONVERSE_VERSION}.tgz"], cwd=scratch, check=True)
    return scratch / "package" / "dist"
