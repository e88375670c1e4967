"""A sleeping screen is woken, and a lock screen that asks for nothing is put away."""

import re
import time
from typing import NamedTuple

from tapwright.core.errors import DeviceError
from tapwright.drivers.android.adb import Adb

POLICY = "dumpsys window policy"
PATIENCE = 3.0


class Lock(NamedTuple):
    awake: bool
    showing: bool
    needs_code: bool


def parse(policy: str) -> Lock:
    facts = dict(re.findall(r"^\s*(\w+)=(\w+)\s*$", policy, re.MULTILINE))
    # An alarm or a call can show over the lock screen, and be worked without unlocking.
    showing = facts.get("showing") == "true" and facts.get("occluded") != "true"
    return Lock(
        awake=facts.get("interactiveState", "AWAKE").endswith("AWAKE"),
        showing=showing,
        needs_code=showing and facts.get("secure") == "true" and facts.get("mTrusted") != "true",
    )


def wake(adb: Adb) -> bool:
    """Returns whether there was anything to do."""
    deadline, acted = time.monotonic() + PATIENCE, False
    while True:
        lock = parse(adb.script(POLICY).text)
        if lock.awake and not lock.showing:
            return acted
        if lock.needs_code or time.monotonic() > deadline:
            raise DeviceError(
                f"the phone {adb.serial} is locked{' with a PIN, pattern or password' * lock.needs_code}",
                'Unlock it. "Stay awake" in its Developer options keeps it from locking while plugged in.',
            )
        if acted:
            time.sleep(0.1)
        adb.script("wm dismiss-keyguard" if lock.awake else "input keyevent KEYCODE_WAKEUP")
        acted = True
