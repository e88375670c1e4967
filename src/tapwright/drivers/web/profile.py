"""A profile's folder, and the way to the browser that runs on it."""

import json
import os
import select
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tapwright.core.errors import SetupError
from tapwright.core.home import private_folder

_START_S = 40
_END_S = 15


@dataclass(frozen=True)
class Endpoint:
    url: str
    token: str = ""

    @property
    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.token}"} if self.token else {}


class Profile:
    def __init__(self, folder: Path) -> None:
        self.folder = private_folder(folder)
        self.data = folder / "chromium"
        self.endpoint_file = folder / "endpoint.json"
        self.cookies_file = folder / "session-cookies.json"
        self.downloads = folder / "downloads"
        self.log = folder / "browser.log"
        # The keeper holds this all its life. It, and not a file's presence, says that a browser runs.
        self.alive = FileLock(folder / "keeper.lock", mode=0o600)
        self._keeper: subprocess.Popen[bytes] | None = None

    def reach(self, program: str | None) -> tuple[Endpoint, bool] | None:
        """The running browser, or else a new one, and whether it is new. None if that needs a program."""
        try:
            with FileLock(self.folder / "launch.lock", _START_S, mode=0o600):
                if endpoint := self._running():
                    return endpoint, False
                return (self._launch(program), True) if program else None
        except Timeout as error:
            raise SetupError(
                "the profile's browser is stuck starting or closing", f"See {self.log}."
            ) from error

    def abandon(self) -> None:
        """End a browser that we launched and could not connect to."""
        if self._keeper:
            self._keeper.terminate()

    def await_end(self) -> None:
        with suppress(Timeout), self.alive.acquire(_END_S, poll_interval=0.01):
            pass

    def _running(self) -> Endpoint | None:
        try:
            with self.alive.acquire(blocking=False):
                return None
        except Timeout:
            pass
        with suppress(FileNotFoundError):
            return self._endpoint()
        with self.alive.acquire(_END_S):  # a keeper with no endpoint is on its way out
            return None

    def _launch(self, program: str) -> Endpoint:
        self.endpoint_file.unlink(missing_ok=True)
        with open(self.log, "wb", opener=_private) as log:
            self._keeper = keeper = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.keeper", str(self.folder.absolute()), program],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                env={name: value for name, value in os.environ.items() if "TAPWRIGHT_SECRET_" not in name},
                start_new_session=True,  # out of reach of Ctrl-C
            )
        threading.Thread(target=keeper.wait, daemon=True).start()
        assert keeper.stdout
        with keeper.stdout as ready:
            select.select([ready], [], [], _START_S)
        with suppress(FileNotFoundError):
            return self._endpoint()
        self.abandon()
        last_words = self.log.read_text(errors="replace").strip().rpartition("\n")[2][:300]
        raise SetupError(
            f"{program} did not start: {last_words or 'it said nothing'}",
            f"See {self.log}. TAPWRIGHT_CHROMIUM chooses a browser; TAPWRIGHT_HEADED=1 needs a display.",
        )

    def _endpoint(self) -> Endpoint:
        return Endpoint(**json.loads(self.endpoint_file.read_text()))


def write_private(path: Path, data: Any) -> None:
    """As JSON, whole or not at all, for the owner alone."""
    draft = path.with_suffix(".new")
    with open(draft, "w", encoding="utf-8", opener=_private) as file:
        json.dump(data, file)
    draft.replace(path)


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
