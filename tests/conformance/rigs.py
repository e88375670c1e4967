"""Each device that the suite runs on, with the apps on it and their own truth."""

import json
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pytest

from tapwright.drivers.practice.apps.launcher import APPS
from tapwright.drivers.practice.apps.messages import Messages
from tapwright.drivers.practice.apps.settings import Settings
from tapwright.drivers.practice.apps.shop import Shop
from tapwright.drivers.practice.phone import PracticePhone
from tapwright.drivers.practice.widgets import at, entry, toolbar
from testbeds.servers import Site, server_thread

PHONES = ("practice", "android", "android-adb", "ios")
# Far more than a screenful, with two rows in a run that are alike.
PRODUCTS = [("Tea", 6.0), ("Honey", 7.9), *((f"Item {n}", n + 0.5) for n in range(22))]
PRODUCTS += [("Salt", 1.9), ("Salt", 1.9), ("Umbrella", 22.0)]


class Rig:
    """A real phone: nothing is known of it but its screen."""

    def __init__(self, device, environment=()):
        self.device, self.environment = device, dict(environment)

    def app(self, name):
        return name

    def reset(self):
        pass


class PracticeRig(Rig):
    """Any device that fronts the practice phone."""

    def __init__(self, phone, device, environment=()):
        super().__init__(device, environment)
        self.phone = phone

    def reset(self):
        for package in APPS:
            self.phone.clear(package)
        self.phone.stock(PRODUCTS)
        self._sent, self._orders = len(self.phone.sent), len(self.phone.orders)

    def lose_reply(self):
        self.phone.inject("lost_reply", on="Send")

    @property
    def sent(self):
        return self.phone.sent[self._sent :]

    @property
    def cart(self):
        with self.phone._now() as state:
            return [name for name, _ in Shop(state).data["cart"]]

    @property
    def orders(self):
        return self.phone.orders[self._orders :]

    @property
    def settings(self):
        return self.phone.settings


class WebRig(Rig):
    """Each app is a site of its own."""

    def __init__(self, stack):
        super().__init__("web")
        self._sites = {
            name: stack.enter_context(server_thread(partial(_App, self, name))).removeprefix("http://")
            for name in ("Messages", "Settings", "Shop")
        }

    def app(self, name):
        return self._sites.get(name, name)

    def reset(self):
        self.sent, self.cart, self.orders = [], [], []
        self.settings, self.losing = dict(Settings.fresh), False

    def lose_reply(self):
        self.losing = True


class _App(Site):
    def __init__(self, rig, name, *arguments):
        self.rig, self.name = rig, name
        super().__init__(*arguments)

    def do_GET(self):  # noqa: N802
        start = {"app": self.name, "contacts": list(Messages.fresh), "products": PRODUCTS}
        page = Path(__file__).with_name("apps.html").read_text()
        self.send_page(
            page.replace("= START", f"= {json.dumps(start | {'settings': self.rig.settings})}").encode()
        )

    def do_POST(self):  # noqa: N802
        rig, value = self.rig, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/sent":
            rig.sent.append(tuple(value))
        elif self.path == "/cart":
            rig.cart = value
        elif self.path == "/orders":
            rig.orders.append(value)
        else:
            rig.settings.update(value)
        if rig.losing:  # as a gateway does when the server has acted and its answer is lost
            rig.losing = False
            self.send_error(504)
        else:
            self.send_page(b"")


def simulated(kind, home, stack):
    if kind == "web":
        return WebRig(stack)
    phone = PracticePhone.at(home)
    if kind == "practice":
        return PracticeRig(phone, "practice")
    if kind == "ios":
        from testbeds.ios import SimulatedWda

        return PracticeRig(phone, stack.enter_context(SimulatedWda(phone)).device)
    from testbeds.android import SimulatedAndroid

    android = stack.enter_context(SimulatedAndroid(phone, server=kind == "android"))
    return PracticeRig(phone, android.device, android.environment)


class _SearchableSettings(Settings):
    def main(self):
        _, rows = super().main()
        return [
            toolbar(self.name, action=entry(at(196, 40, 188, 48), self.page, "Search", "Search settings")),
            rows,
        ]


@contextmanager
def searchable_settings():
    """Every real phone's Settings has a search field, and the practice phone's does not."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(APPS, Settings.package, _SearchableSettings)
        yield
