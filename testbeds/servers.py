"""Servers on loopback, as a child process or as a thread."""

import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HOST = "127.0.0.1"
PATIENCE = 30.0  # seconds; generous, for a loaded machine


def wait_until(holds: Callable[[], object], what: str, patience: float = PATIENCE) -> None:
    deadline = time.monotonic() + patience
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {patience:g} s for {what}")
        time.sleep(0.01)


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:  # holding each until all are chosen keeps them distinct
        return [held.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextmanager
def server_process(command: Sequence[str], *, ports: Sequence[int], cwd: Path, log: Path) -> Iterator[None]:
    """Run `command` for the length of the block, which begins once it listens on all its ports."""
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process,
    ):

        def ready() -> bool:
            if process.poll() is not None:
                raise ChildProcessError(f"`{' '.join(command)}` ended early:\n{log.read_text()}")
            return all(map(_listening, ports))

        try:
            wait_until(ready, f"`{' '.join(command)}` to listen")
            yield
        finally:
            process.kill()  # its data is about to be deleted, so it has nothing to save


class Site(SimpleHTTPRequestHandler):
    """Serves a folder, and pages that a subclass makes up."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def send_page(self, html: bytes) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(html)))
        self.end_headers()
        self.wfile.write(html)

    def log_message(self, format: str, *args: object) -> None:  # noqa: A002
        """Keep requests out of the test output."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64  # a browser opens six connections at once, and a dropped one costs a second


@contextmanager
def server_thread(handler: Callable[..., BaseHTTPRequestHandler]) -> Iterator[str]:
    """Serve HTTP for the length of the block. Yields the origin."""
    with _Server((HOST, 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://{HOST}:{server.server_port}"
        finally:
            server.shutdown()
