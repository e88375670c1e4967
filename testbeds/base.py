"""What every testbed shares: a temporary folder and an orderly stop."""

import tempfile
from abc import ABC, abstractmethod
from contextlib import ExitStack
from pathlib import Path
from typing import Self


class Testbed(ABC):
    def __enter__(self) -> Self:
        with ExitStack() as stack:  # a start that fails halfway stops what it began
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="testbed-"))
            self._start(Path(folder), stack)
            self._running = stack.pop_all()
        return self

    def __exit__(self, *exc_info: object) -> None:
        self._running.close()

    @abstractmethod
    def _start(self, folder: Path, stack: ExitStack) -> None:
        """Start the app in `folder`, and put on `stack` whatever must stop with it."""
