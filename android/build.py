"""Build src/tapwright/drivers/android/entry.jar from android/src.

python -m android.build [--d8 COMMAND]

It needs javac, and d8 from the Android SDK's build-tools. android/standins declares the classes that Android
and uiautomator2 provide, and lets the tests run the result on a JVM. None of them goes into the jar.
"""

import argparse
import hashlib
import shlex
import subprocess
import tempfile
import zipfile
from pathlib import Path

from tapwright.drivers.android.launch import ENTRY_JAR
from testbeds.supplies import program

SOURCES, STANDINS = Path(__file__).with_name("src"), Path(__file__).with_name("standins")
DIGEST = "sources.sha256"
OLDEST_API = "26"


def digest() -> str:
    """Kept in the jar, so that a test can tell that it is current without building it."""
    files = sorted(SOURCES.rglob("*.java"))
    return hashlib.sha256("\0".join(each.read_text("utf-8") for each in files).encode()).hexdigest()


def javac(sources: Path, class_path: Path, output: Path) -> None:
    compiler = program("javac", "Install a JDK: apt install default-jdk-headless")
    options = ["--release", "8", "-encoding", "UTF-8", "-cp", class_path, "-d", output]
    subprocess.run([compiler, *options, *sorted(sources.rglob("*.java"))], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--d8", default="d8")
    d8 = shlex.split(parser.parse_args().d8)
    with tempfile.TemporaryDirectory() as scratch:
        around, ours = Path(scratch, "around"), Path(scratch, "ours")
        javac(STANDINS, around, around)
        javac(SOURCES, around, ours)
        options = ["--release", "--no-desugaring", "--min-api", OLDEST_API, "--output", scratch]
        subprocess.run([*d8, *options, *sorted(ours.rglob("*.class"))], check=True)
        with zipfile.ZipFile(ENTRY_JAR, "w") as jar:  # with no dates, so the same source gives the same bytes
            jar.writestr(
                zipfile.ZipInfo("classes.dex"),
                Path(scratch, "classes.dex").read_bytes(),
                zipfile.ZIP_DEFLATED,
            )
            jar.writestr(zipfile.ZipInfo(DIGEST), digest())


if __name__ == "__main__":
    main()
