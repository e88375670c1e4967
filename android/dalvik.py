"""Reading Android's bytecode, with Debian's enjarify: as JVM classes, and as the methods that it names."""

import sys
import zipfile
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
from pathlib import Path

from testbeds import Unavailable

_DEBIAN_PYTHON = "/usr/lib/python3/dist-packages"


def translate(jar: Path, prefix: str, folder: Path) -> None:
    """Write the classes whose names begin with `prefix`. All of uiautomator2's would take minutes."""
    for dex in _dex_files(jar):
        for each in dex.classes:
            if (name := each.name.decode()).startswith(prefix):
                path = folder / f"{name}.class"
                path.parent.mkdir(parents=True, exist_ok=True)
                options = _enjarify("jvm.optimization.options").PRETTY
                path.write_bytes(_enjarify("jvm.writeclass").toClassFile(each, options))


def methods(jar: Path) -> set[str]:
    """Each method that it defines or calls, as in java/lang/String.length()I."""
    return {
        (b"%s.%s%s" % dex.method_id(index).triple()).decode(errors="replace")
        for dex in _dex_files(jar)
        for index in range(dex.method_ids.size)
    }


def _dex_files(jar: Path) -> list:
    with zipfile.ZipFile(jar) as archive:
        names = [name for name in archive.namelist() if name.endswith(".dex")]
        return [_enjarify("parsedex").DexFile(archive.read(name)) for name in names]


def _enjarify(module: str):
    if "enjarify" not in sys.modules:  # without putting the rest of Debian's Python on the path
        if (spec := PathFinder.find_spec("enjarify", [_DEBIAN_PYTHON])) is None:
            raise Unavailable("enjarify was not found. Install it: apt install enjarify")
        sys.modules["enjarify"] = module_from_spec(spec)
    return import_module(f"enjarify.{module}")
