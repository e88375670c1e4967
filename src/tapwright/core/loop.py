"""An asyncio loop on its own daemon thread: blocking code's way into an async library."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")

_CLOSE_WAIT_S = 5


class LoopThread:
    """Serves any other thread, even one that runs a loop of its own, and never holds up an exit."""

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._serve, name="tapwright-loop", daemon=True)
        self._thread.start()

    def run(self, coroutine: Coroutine[Any, Any, T], timeout: float | None = None) -> T:
        """Block for the result. A timeout (TimeoutError) or Ctrl-C cancels the coroutine."""
        if self._closing.is_set():
            coroutine.close()
            raise RuntimeError("the loop is closed")
        future = asyncio.run_coroutine_threadsafe(coroutine, self._loop)
        try:
            return future.result(timeout)
        finally:
            future.cancel()

    def close(self) -> None:
        """Cancel whatever still runs and end the thread. Closing twice is harmless."""
        if not self._closing.is_set():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(_CLOSE_WAIT_S)

    def _serve(self) -> None:
        # On leaving, the runner cancels the remaining tasks, waits for them and closes the loop.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._closing.wait())
