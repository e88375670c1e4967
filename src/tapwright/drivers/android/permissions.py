"""Granting an app the permissions that it would otherwise put up a dialog for."""

import re
from collections.abc import Sequence

from tapwright.core.errors import DeviceError, Unsupported, nearest
from tapwright.drivers.android.adb import Adb

_GROUPS = {
    "all": ".",
    "bluetooth": "BLUETOOTH",
    "calendar": "CALENDAR",
    "camera": "CAMERA",
    "contacts": "CONTACTS",
    "location": "(FINE|COARSE)_LOCATION",
    "microphone": "RECORD_AUDIO",
    "notifications": "POST_NOTIFICATIONS",
    "phone": "PHONE|CALL_LOG",
    "sms": "SMS",
    "storage": "STORAGE|READ_MEDIA",
}


def resolve(adb: Adb, package: str, names: Sequence[str]) -> list[str]:
    """Android's names for these. A group may come to nothing: not every version asks about notifications."""
    if not names:
        return []
    # Only what a person could allow in a dialog: `pm grant` would also give a developer's permissions.
    asked_about = set(re.findall(r"permission:(\S+)", adb.run("pm", "list", "permissions", "-g", "-d").text))
    section = re.search(
        r"^( +)requested permissions:\n((?:\1 .*\n?)*)", adb.run("dumpsys", "package", package).text, re.M
    )
    requested = [each for each in re.findall(r"[\w.]+", section[2] if section else "") if each in asked_about]
    found = []
    for name in names:
        if group := _GROUPS.get(name.casefold()):
            found += [each for each in requested if re.search(group, each)]
        elif exact := [each for each in requested if f".{each}".upper().endswith(f".{name.upper()}")]:
            found += exact
        else:
            raise Unsupported(
                f'{package} asks for no permission called "{name}"', nearest(name, [*_GROUPS, *requested])
            )
    return list(dict.fromkeys(found))


def grant(adb: Adb, package: str, permissions: Sequence[str]) -> None:
    for permission in permissions:
        if adb.run("pm", "grant", package, permission).status:
            raise DeviceError(
                f"Android would not grant {permission} to {package}", "Leave it out, and answer its dialog."
            )
