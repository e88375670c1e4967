"""The loop to compare with: it waits for each target, trusts the driver, and retries a call that raises."""

import time
from collections.abc import Iterable
from contextlib import suppress

from benchmarks.faults.errands import Step
from tapwright.core.errors import DeviceError, TargetError
from tapwright.core.matching import select
from tapwright.core.scene import TOGGLES, Element
from tapwright.core.selector import Selector
from tapwright.drivers.port import Driver

RETRIES = 2


def perform(driver: Driver, steps: Iterable[Step], timeout: float) -> None:
    """Returning is its report of success."""
    for step in steps:
        for retries_left in range(RETRIES, -1, -1):
            try:
                _act(driver, step, timeout)
                break
            except DeviceError:
                if not retries_left:
                    raise


def find(driver: Driver, target: object, timeout: float, roles: Iterable[str] = ()) -> Element:
    selector, deadline = Selector.model_validate(target), time.monotonic() + timeout
    while True:
        with suppress(DeviceError):
            scene = driver.observe()
            found = select(scene, selector, lambda each: each.role in roles)
            if found and not scene.loading:
                return found[0]
        if time.monotonic() > deadline:
            raise TargetError(f"nothing matches {selector}")
        time.sleep(0.1)


def _act(driver: Driver, step: Step, timeout: float) -> None:
    match step:
        case {"open": app}:
            driver.open(app, restart=False, clear=False, permissions=())
        case {"tap": target}:
            driver.tap(find(driver, target, timeout, ["button", "link"]))
        case {"type": {"into": target, "text": text}}:
            driver.type(find(driver, target, timeout, ["field"]), text)
        case {"set": {"target": target, "to": state}}:
            switch = find(driver, target, timeout, TOGGLES)
            if ("checked" in switch.flags) != (state == "on"):
                driver.tap(switch)
