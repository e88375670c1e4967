"""Android allows one automation client at a time. This says who has the place."""

import re

from tapwright.core.errors import DeviceError
from tapwright.drivers.android.adb import Adb

_CLIENT = re.compile(
    r"^\s*(\d+) .*?(dev\.tapwright\.Main|\S*(?:uiautomator|uia2|maestro|monkey|instrument)\S*)", re.MULTILINE
)


class Held(DeviceError):
    code = "held"


def held(adb: Adb) -> Held:
    clients = _CLIENT.findall(adb.run("ps", "-A", "-o", "PID,ARGS").text)
    names = ", ".join(f"{name} (process {pid})" for pid, name in clients)
    return Held(
        f"another automation client holds the phone {adb.serial}{names and ': '}{names}",
        "Close it (another Tapwright, Appium, Maestro, uiautomator2), or restart the phone.",
    )
