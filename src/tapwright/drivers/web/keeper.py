"""The detached process that owns a profile's Chromium, so that the browser outlives its clients.

Chromium's only debugging channel is a pipe to this process, which lends it over a loopback WebSocket to
whoever can read the token in the profile's folder.
"""

import asyncio
import json
import os
import secrets
import signal
import sys
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from tapwright.core.home import private_folder
from tapwright.drivers.web import chromium
from tapwright.drivers.web.pipe import Pipe, PipeError
from tapwright.drivers.web.profile import Endpoint, Profile, write_private
from tapwright.drivers.web.relay import Relay

_CLOSE_S = 5
_COOKIE_FIELDS = ("name", "value", "domain", "path", "secure", "httpOnly", "sameSite", "partitionKey")


async def keep(profile: Profile, program: str) -> None:
    _prepare(profile.data)
    pipe = await Pipe.open(chromium.command(program, profile.data))
    relay = Relay(pipe)
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, relay.ending.set)
    pump = asyncio.create_task(pipe.pump(relay.from_browser))
    pump.add_done_callback(lambda _: relay.ending.set())
    try:
        await relay.start()
        downloads = {"behavior": "allow", "downloadPath": str(profile.downloads)}
        await pipe.call("Browser.setDownloadBehavior", downloads)
        await _restore_cookies(pipe, profile.cookies_file)
        await _lend(relay, profile)
        async with asyncio.timeout(_CLOSE_S):
            await _save_cookies(pipe, profile.cookies_file)
            await pipe.call("Browser.close")
    except (PipeError, TimeoutError):
        pass  # the browser is gone or stuck, and has had its say in the log
    finally:
        await pipe.close(_CLOSE_S)


async def _lend(relay: Relay, profile: Profile) -> None:
    token = secrets.token_urlsafe(32)

    def admit(connection: ServerConnection, request: Request) -> Response | None:
        offered = "".join(request.headers.get_all("Authorization")).encode(errors="replace")
        if secrets.compare_digest(offered, f"Bearer {token}".encode()):
            return None
        return connection.respond(HTTPStatus.FORBIDDEN, "This browser answers to its owner alone.\n")

    options = {"max_size": None, "compression": None, "ping_interval": None, "close_timeout": 0.2}
    async with serve(relay.serve, "127.0.0.1", 0, process_request=admit, **options) as server:  # type: ignore[arg-type]
        port = next(iter(server.sockets)).getsockname()[1]
        write_private(profile.endpoint_file, vars(Endpoint(f"ws://127.0.0.1:{port}", token)))
        with suppress(BrokenPipeError):  # whoever launched us may be dead already
            os.write(sys.stdout.fileno(), b"ready\n")
        await relay.ending.wait()
        profile.endpoint_file.unlink(missing_ok=True)


def _prepare(data: Path) -> None:
    # We hold the profile, so any lock of Chromium's is left over from a crash or another host name.
    for lock in data.glob("Singleton*"):
        lock.unlink()
    preferences = private_folder(data / "Default") / "Preferences"
    if not preferences.exists():
        write_private(preferences, chromium.PREFERENCES)


async def _save_cookies(pipe: Pipe, file: Path) -> None:
    """Chromium drops session cookies as it closes, and many logins with them."""
    cookies = [each for each in (await pipe.call("Storage.getCookies"))["cookies"] if each["session"]]
    write_private(file, [{name: each[name] for name in _COOKIE_FIELDS if name in each} for each in cookies])


async def _restore_cookies(pipe: Pipe, file: Path) -> None:
    if not file.exists():
        return
    for cookie in json.loads(file.read_text()):
        with suppress(PipeError):  # one that Chromium now refuses must not cost the others
            await pipe.call("Storage.setCookies", {"cookies": [cookie]})
    file.unlink()  # or a later crash would undo a logout


def main(folder: str, program: str) -> None:
    os.umask(0o077)
    profile = Profile(Path(folder))
    with profile.alive.acquire(_CLOSE_S):
        asyncio.run(keep(profile, program))


if __name__ == "__main__":
    main(*sys.argv[1:])
