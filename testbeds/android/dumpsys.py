"""The parts of `dumpsys` that the driver reads, laid out as Android 13 prints them."""

import io

from PIL import Image

from testbeds.android.handset import Handset

MAIN_DISPLAY = "4619827259835644672"
_ASKED = ("CAMERA", "ACCESS_FINE_LOCATION", "ACCESS_COARSE_LOCATION", "RECORD_AUDIO")
DANGEROUS = [f"android.permission.{each}" for each in (*_ASKED, "READ_SMS")]
REQUESTED = [f"android.permission.{each}" for each in ("INTERNET", *_ASKED, "WRITE_SECURE_SETTINGS")]


def report(handset: Handset, words: tuple[str, ...]) -> str:
    match words:
        case "window", "policy":
            return _policy(handset)
        case "window", "InputMethod":
            region = "({},{},{},{})".format(*handset.keys or (0, 546, 400, 840))  # it outlasts the keyboard
            return _window("InputMethod", f"touchable region=SkRegion({region})", bool(handset.keys))
        case "window", "windows":
            flags = f"fl=LAYOUT_IN_SCREEN {'SECURE ' * handset.secure}HARDWARE_ACCELERATED"
            return _window("dev.tapwright/.Main", flags, True) + _window("com.bank/.Pay", "fl=SECURE", False)
        case ("display",):
            return (
                "  mViewports=[DisplayViewport{type=INTERNAL, valid=true, isActive=false, displayId=1, "
                "uniqueId='local:7'}, DisplayViewport{type=INTERNAL, valid=true, isActive=true, displayId=0, "
                f"uniqueId='local:{MAIN_DISPLAY}'}}]\n"
            )
        case "package", _:
            requested = "".join(f"      {each}\n" for each in REQUESTED)
            return f"Packages:\n    requested permissions:\n{requested}    install permissions:\n"
    return f"Can't find service: {words[0]}\n"


def cover_display() -> bytes:
    buffer = io.BytesIO()
    Image.new("RGB", (260, 512)).save(buffer, "PNG")
    return buffer.getvalue()


def _policy(handset: Handset) -> str:
    return f"""\
WINDOW MANAGER POLICY STATE (dumpsys window policy)
    KeyguardServiceDelegate
      showing={str(bool(handset.lock)).lower()}
      showingAndNotOccluded=true
      occluded=false
      secure={str(handset.lock == "pin").lower()}
      interactiveState=INTERACTIVE_STATE_{"AWAKE" if handset.awake else "SLEEP"}
      KeyguardStateMonitor
        mTrusted=false
"""


def _window(title: str, detail: str, visible: bool) -> str:
    return f"  Window #3 Window{{5d1e2a0 u0 {title}}}:\n    {detail}\n    isVisible={str(visible).lower()}\n"
