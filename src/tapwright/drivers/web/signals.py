"""How the browser's events reach those who wait for them."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


class Interrupted(Exception):
    """The page cannot answer for now, as when a dialog blocks it."""


class Signals:
    def __init__(self) -> None:
        self.changed = threading.Event()  # since the last read; for callers outside the loop
        self._next = asyncio.Event()

    def notify(self) -> None:
        self.changed.set()
        self._next.set()
        self._next = asyncio.Event()

    async def until(self, condition: Callable[[], object], timeout: float | None = None) -> bool:
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                while not condition():
                    await self._next.wait()
        return bool(condition())

    async def unless(self, condition: Callable[[], object], work: Awaitable[T]) -> T:
        """Do the work, but give it up as Interrupted once the condition holds."""
        task, alarm = asyncio.ensure_future(work), asyncio.create_task(self.until(condition))
        try:
            await asyncio.wait((task, alarm), return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                return task.result()
            raise Interrupted
        finally:
            task.cancel()
            alarm.cancel()
