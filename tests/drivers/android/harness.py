import pytest

from tapwright.drivers.android.driver import AndroidDriver

on_server = pytest.mark.parametrize("route", ["server"])
on_plain = pytest.mark.parametrize("route", ["plain"])


class Hand(AndroidDriver):
    """The driver, with shorthand for tests."""

    def show(self, app, *, restart=False, clear=False, permissions=()):
        return self.open(app, restart=restart, clear=clear, permissions=permissions)

    def all(self, name):
        return [each for each in self.observe().elements if name in each.names]

    def find(self, name):
        return self.all(name)[0]

    def roles(self, role):
        return [each for each in self.observe().elements if each.role == role]

    @property
    def field(self):
        return self.roles("field")[0]
