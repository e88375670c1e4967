"""Watching the screen after an action, until a judgement has stood for long enough."""

import time
from collections.abc import Callable

from tapwright.core.errors import DeviceError, InputError
from tapwright.core.models import Cause, Verdict
from tapwright.core.scene import Scene
from tapwright.drivers.device import Device
from tapwright.runtime.judgement import Judgement
from tapwright.runtime.verdict import Judge
from tapwright.tools.finder import BUSY, GLANCE, POLL


def watch(
    device: Device, judge: Judge, timeout: float, on_sight: Callable[[Scene], object]
) -> tuple[Judgement, Scene | None]:
    """`on_sight` is called when success first shows, so that its picture is taken while it is confirmed."""
    deadline = time.time() + timeout
    standing, since, sighted = None, 0.0, False
    while True:
        now = time.time()
        judgement, scene = _look(device, judge)
        if standing is None or (judgement.verdict, judgement.after, judgement.evidence) != standing:
            standing, since = (judgement.verdict, judgement.after, judgement.evidence), now
        elif now - since >= judgement.after:
            return judgement, scene
        confirming = judgement.after == 0
        if now >= deadline + (BUSY if confirming else 0):
            if confirming:
                judgement = Judgement(
                    Verdict.UNKNOWN, f"{judgement.reason} showed, but never came to rest", Cause.NO_PROOF
                )
            return judgement, scene
        if confirming and scene and not sighted:
            sighted = True
            on_sight(scene)
        if confirming:
            device.await_frame()
        else:
            device.driver.wait(
                max(
                    0,
                    min(
                        GLANCE if scene and scene.busy else POLL,
                        deadline - now,
                        since + judgement.after - now,
                    ),
                )
            )


def _look(device: Device, judge: Judge) -> tuple[Judgement, Scene | None]:
    try:
        scene = device.observe()
        return judge.judge(scene, device.traffic()), scene
    except DeviceError as error:
        time.sleep(device.driver.frame)  # a broken device reports changes without end
        return Judgement(
            Verdict.UNKNOWN, f"the screen could not be read: {error.cause}", Cause.UNANSWERED
        ), None
    except InputError as error:
        return Judgement(
            Verdict.UNKNOWN, f"the expectation could not be checked: {error.cause}", Cause.UNANSWERED, POLL
        ), None
