"""Screens captured on real phones, and the tokenizer that their text is measured with.

The captures belong to other projects, so they are read from the folder that TAPWRIGHT_SCREENS names.
"""

import base64
import json
import os
import subprocess
from functools import cache
from pathlib import Path

import tiktoken

from testbeds.supplies import cached, fetch, program

SCREENS = Path(os.environ.get("TAPWRIGHT_SCREENS") or Path(__file__).parents[2] / "shared" / "screens")
TIKTOKEN_VERSION = "1.0.21"


def android_dumps(folder: Path = SCREENS, *, converted: bool = True) -> list[Path]:
    """`*.conv.xml` was converted from another tool's JSON; the rest are as a phone gave them."""
    paths = sorted([*folder.glob("android/*.xml"), *folder.glob("traces/*/*.xml")])
    return [path for path in paths if converted or not path.name.endswith(".conv.xml")]


def ios_dumps(folder: Path = SCREENS) -> list[Path]:
    return sorted(folder.glob("ios/*.xml"))


def crowded_dump(nodes: int, layout: str) -> bytes:
    """A made-up screen of about so many nodes, four to a row, laid out as a `list`, a `grid` or `flat`."""

    def node(widget: str, box: tuple[int, int, int, int], inside: str = "", attributes: str = "") -> str:
        bounds = "[{},{}][{},{}]".format(*box)
        return f'<node class="android.widget.{widget}" bounds="{bounds}" {attributes}>{inside}</node>'

    count, columns = nodes // 4, 25 if layout == "grid" else 1
    rows = []
    for number in range(count):
        x, y = number % columns * 400, number // columns * 100
        parts = (
            node("TextView", (x, y, x + 200, y + 100), attributes=f'text="Person {number}"')
            + node("Button", (x + 200, y, x + 300, y + 100), attributes='text="Delete" clickable="true"')
            + node("Switch", (x + 300, y, x + 400, y + 100), attributes='checkable="true" clickable="true"')
        )
        box = x, y, x + 400, y + 100
        flat = node("View", box) + parts
        rows.append(flat if layout == "flat" else node("LinearLayout", box, parts, 'clickable="true"'))
    screen = 0, 0, columns * 400, -(-count // columns) * 100
    holder = ("FrameLayout", 'clickable="true"') if layout == "flat" else ("GridView", 'scrollable="true"')
    page = node(holder[0], screen, "".join(rows), holder[1])
    return f"<hierarchy>{node('FrameLayout', screen, page)}</hierarchy>".encode()


@cache
def o200k() -> tiktoken.Encoding:
    module = (cached(f"js-tiktoken-{TIKTOKEN_VERSION}", _download_ranks) / "o200k_base.js").read_text()
    data = json.loads(module[module.index("{") : module.rindex("}") + 1])
    ranks = {}
    for line in data["bpe_ranks"].splitlines():
        _, first, *tokens = line.split(" ")
        ranks |= {base64.b64decode(token): rank for rank, token in enumerate(tokens, int(first))}
    return tiktoken.Encoding("o200k_base", pat_str=data["pat_str"], mergeable_ranks=ranks, special_tokens={})


def _download_ranks(scratch: Path) -> Path:
    npm = program("npm", "Install it: apt install npm")
    fetch(npm, "pack", f"js-tiktoken@{TIKTOKEN_VERSION}", cwd=scratch)
    ranks = "package/dist/ranks/o200k_base.js"
    subprocess.run(["tar", "-xzf", f"js-tiktoken-{TIKTOKEN_VERSION}.tgz", ranks], cwd=scratch, check=True)
    return (scratch / ranks).parent
