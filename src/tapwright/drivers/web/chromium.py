"""Where Chromium is, how it is started, and what makes a tab a phone."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

from tapwright.core.errors import SetupError

Commands = list[tuple[str, dict[str, Any]]]

SCREEN = (412, 915)

_NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/opt/google/chrome/chrome",
    "/snap/bin/chromium",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
_FEATURES_OFF = (
    "AutofillServerCommunication",
    "BackForwardCache",  # a page restored from it would show old text under old serials
    "DeferRendererTasksAfterInput",  # it holds each read after a touch back by a frame
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",  # it shows the old page, and drops touches, after a navigation
    "Prerender2",
    "RenderDocument",
    "Translate",
)
_FLAGS = (
    "--remote-debugging-pipe",
    "--allow-pre-commit-input",
    "--disable-background-networking",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-hang-monitor",
    "--disable-renderer-backgrounding",
    "--disable-search-engine-choice-screen",
    "--disable-smooth-scrolling",
    "--disable-sync",
    f"--disable-features={','.join(_FEATURES_OFF)}",
    "--enable-features=CDPScreenshotNewSurface",
    "--hide-crash-restore-bubble",
    "--no-default-browser-check",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    "--window-size=500,1060",
)

# Settings with no flag: each stops a bubble that covers the page, or a call home.
PREFERENCES = {
    "autofill": {"credit_card_enabled": False, "profile_enabled": False},
    "credentials_enable_service": False,
    "profile": {"password_manager_leak_detection": False},
    "translate": {"enabled": False},
}


def find_chromium() -> str | None:
    """The one that the user chose or installed. None leaves Playwright's own."""
    if chosen := os.environ.get("TAPWRIGHT_CHROMIUM"):
        if found := shutil.which(Path(chosen).expanduser()):
            return found
        raise SetupError(
            f"TAPWRIGHT_CHROMIUM is {chosen}, which is not a program",
            "Set it to Chromium's or Chrome's path, or unset it.",
        )
    return next(filter(None, map(shutil.which, _NAMES)), None)


def installed(playwrights_own: str) -> str:
    if Path(playwrights_own).is_file():
        return playwrights_own
    raise SetupError(
        "Chromium is not installed",
        "Install it (apt install chromium, or python -m playwright install chromium), "
        "or set TAPWRIGHT_CHROMIUM to its path.",
    )


def command(program: str, data: Path) -> list[str]:
    flags = [*_FLAGS, f"--user-data-dir={data}"]
    if os.environ.get("TAPWRIGHT_HEADED") != "1":
        flags.append("--headless")
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to run as root with it
    return [program, *flags, "about:blank"]


def emulation(product: str) -> Commands:
    """The commands that make a tab a phone for as long as their session lasts."""
    version = re.sub(r"\D*(\d+).*", r"\1", product)
    width, height = SCREEN
    # One device pixel for each CSS pixel: it draws fastest, and screenshots need no scaling.
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": True}
    agent = {
        "userAgent": "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
        f"Chrome/{version}.0.0.0 Mobile Safari/537.36",
        "userAgentMetadata": {
            "brands": [{"brand": "Chromium", "version": version}],
            "platform": "Android",
            "platformVersion": "10",
            "architecture": "",
            "model": "K",
            "mobile": True,
        },
    }
    return [
        ("Emulation.setDeviceMetricsOverride", metrics | {"screenWidth": width, "screenHeight": height}),
        ("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 5}),
        ("Emulation.setUserAgentOverride", agent),
    ]
