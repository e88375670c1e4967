"""Chromium as a child process that speaks the DevTools protocol over a pipe."""

import asyncio
import itertools
import json
import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

Message = dict[str, Any]

# Chromium reads descriptor 3 and writes descriptor 4.
_REWIRE = 'exec "$@" 3<&0 4>&1 </dev/null >&2'
_LONGEST_MESSAGE = 2**30


class PipeError(Exception):
    """The browser refused a command, or is gone."""


class Pipe:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        self._process = process
        self._ids = itertools.count(-(2**30))  # apart from the ids of clients, which count up from 1
        self._replies: dict[int, asyncio.Future[Message]] = {}
        self._open = True

    @classmethod
    async def open(cls, command: list[str]) -> Self:
        pipe = asyncio.subprocess.PIPE
        shell = ["/bin/sh", "-c", _REWIRE, "sh", *command]
        return cls(
            await asyncio.create_subprocess_exec(
                *shell, stdin=pipe, stdout=pipe, limit=_LONGEST_MESSAGE, process_group=0
            )
        )

    def write(self, message: Message) -> None:
        assert self._process.stdin
        if self._open:
            self._process.stdin.write(json.dumps(message).encode() + b"\0")

    def post(self, method: str, params: Message | None = None, session: str = "") -> int:
        """Send a command of our own, and expect no reply."""
        message = {"id": (number := next(self._ids)), "method": method, "params": params or {}}
        self.write(message | {"sessionId": session} if session else message)
        return number

    async def call(self, method: str, params: Message | None = None, session: str = "") -> Message:
        if not self._open:
            raise PipeError("the browser is gone")
        number = self.post(method, params, session)
        self._replies[number] = asyncio.get_running_loop().create_future()
        try:
            reply = await self._replies[number]
        finally:
            del self._replies[number]
        if "error" in reply:
            raise PipeError(reply["error"])
        result: Message = reply["result"]
        return result

    async def pump(self, deliver: Callable[[Message, bytes], None]) -> None:
        """Until the browser ends, hand on every message that is not a reply to us."""
        assert self._process.stdout
        with suppress(asyncio.IncompleteReadError):
            while True:
                raw = (await self._process.stdout.readuntil(b"\0"))[:-1]
                message = json.loads(raw.decode(errors="replace"))
                if message.get("id", 0) >= 0:
                    deliver(message, raw)
                elif (reply := self._replies.get(message["id"])) and not reply.done():
                    reply.set_result(message)
        self._open = False
        for reply in self._replies.values():
            if not reply.done():
                reply.set_result({"error": "the browser is gone"})

    async def close(self, patience: float) -> None:
        """Let the browser finish, then end whatever is left of it."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), patience)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        await self._process.wait()
