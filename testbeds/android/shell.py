"""A phone's shell: a real `sh`, in which the phone's programs are functions that call back into Python."""

import shutil
import socket
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

Result = tuple[int, str | bytes]  # a status, and what was printed

# Only built-in commands see the arguments, so nothing typed shows among this computer's processes.
_PRELUDE = f"""\
exec 3<&0 </dev/null 2>&1
PATH=/nowhere
phone() {{
    printf '%s\\000' "$#" "$@" >&3
    read -r status <&3
    {shutil.which("cat")} printed
    return $status
}}
sleep() {{ wait; }}
"""


def run_script(
    script: str, stream: socket.socket, programs: Iterable[str], call: Callable[[list[str]], Result]
) -> None:
    functions = "".join(f'{name}() {{ phone {name} "$@"; }}\n' for name in programs)
    ours, theirs = socket.socketpair()
    with tempfile.TemporaryDirectory(prefix="phone-sh-") as folder, ours, ours.makefile("rb") as requests:
        Path(folder, "script").write_text(_PRELUDE + functions + script)
        with theirs:
            sh = subprocess.Popen(["/bin/sh", "script"], cwd=folder, env={}, stdin=theirs, stdout=stream)
        try:
            while count := _word(requests):
                status, printed = call([_word(requests) for _ in range(int(count))])
                Path(folder, "printed").write_bytes(printed.encode() if isinstance(printed, str) else printed)
                ours.sendall(b"%d\n" % status)
        finally:
            sh.kill()
            sh.wait()


def _word(requests: BinaryIO) -> str:
    return b"".join(iter(lambda: requests.read(1).strip(b"\0"), b"")).decode()
