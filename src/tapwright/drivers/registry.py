"""From a device's name to its driver. Other packages add drivers by entry point."""

from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import cast

from tapwright.core.errors import InputError, SetupError, nearest
from tapwright.drivers.port import Driver

ENTRY_POINTS = "tapwright.drivers"

# Named, not imported: a run pays only for the driver that it uses.
_drivers: dict[str, str | type[Driver]] = {
    "ios": "tapwright.drivers.ios.driver:IosDriver",
    "android": "tapwright.drivers.android.driver:AndroidDriver",
    "practice": "tapwright.drivers.practice.driver:PracticeDriver",
    "web": "tapwright.drivers.web.driver:WebDriver",
}


def register_driver(kind: str, driver: type[Driver]) -> None:
    _drivers[kind] = driver


def device_name(name: str | None) -> str:
    """The canonical name of a device; with none given, of the one phone that is attached."""
    if not name:
        return _only_phone()
    kind, _, address = name.partition(":")
    address = driver_class(kind).canonical(address)
    return f"{kind}:{address}" if address else kind


def open_driver(name: str, home: Path) -> Driver:
    kind, _, address = name.partition(":")
    return driver_class(kind)(address, home / "devices" / kind)


def driver_class(kind: str) -> type[Driver]:
    if kind not in _drivers and kind not in kinds():
        raise InputError(f'there is no kind of device called "{kind}"', nearest(kind, _drivers))
    driver = _drivers[kind]
    return cast(type[Driver], resolve_name(driver)) if isinstance(driver, str) else driver


def kinds() -> list[str]:
    from importlib.metadata import entry_points

    for point in entry_points(group=ENTRY_POINTS):
        _drivers.setdefault(point.name, point.value)
    return sorted(_drivers)


def _only_phone() -> str:
    phones = []
    for kind in kinds():
        with suppress(SetupError):
            phones += [f"{kind}:{each.address}" for each in driver_class(kind).attached()]
    if len(phones) == 1:
        return phones[0]
    cause = f"{len(phones)} phones are attached" if phones else "no phone is attached"
    raise SetupError(cause, f"Choose a device with --device: {', '.join(phones or _drivers)}.")
