"""A verified tap on Django admin's list of users, beside a bare Playwright tap that waits for the effect.

python -m benchmarks.tap [--rounds N]

Tapwright runs with its defaults: journal, verdict and captures. The two take turns, each in its own browser.
"""

import argparse
import statistics
import tempfile
import time

from playwright.sync_api import sync_playwright

import tapwright
from testbeds.django_admin import DjangoAdmin
from testbeds.supplies import program

CHECKBOX = "Select this object for an action - user003"
REST = 0.3  # between taps, so that neither pays for the other's painting


class Verified:
    def __init__(self, phone, admin):
        self.phone, self.list_url = phone, admin.url + "auth/user/"
        phone.open(self.list_url)
        phone.type("Username", admin.username)
        phone.type("Password", admin.password)
        phone.tap("Log in", expect={"visible": "Select user to change"})

    def return_to_list(self):
        self.phone.open(self.list_url)

    def checkbox(self, count):
        self.phone.tap(CHECKBOX, expect={"visible": f"{count} of 51 selected"})

    def link(self, _):
        self.phone.tap("user003", expect={"visible": "Change user"})


class Bare:
    def __init__(self, browser, admin):
        size = {"width": 412, "height": 915}
        self.page = browser.new_page(viewport=size, is_mobile=True, has_touch=True)
        self.list_url = admin.url + "auth/user/"
        self.return_to_list()
        self.page.get_by_label("Username").fill(admin.username)
        self.page.get_by_label("Password").fill(admin.password)
        self.page.get_by_role("button", name="Log in").tap()
        self.page.get_by_text("Select user to change").wait_for()

    def return_to_list(self):
        self.page.goto(self.list_url)

    def checkbox(self, count):
        self.page.get_by_label(CHECKBOX).tap()
        self.page.get_by_text(f"{count} of 51 selected").wait_for()

    def link(self, _):
        self.page.get_by_text("user003", exact=True).tap()
        self.page.get_by_text("Change user", exact=True).wait_for()


def measure(sides, work, rounds):
    times = [[] for _ in sides]
    for turn in range(rounds + 1):
        for side, kept in zip(sides, times, strict=True):
            if work == "link" or turn == 0:
                side.return_to_list()
            time.sleep(REST)
            began = time.perf_counter()
            getattr(side, work)((turn + 1) % 2)
            kept.append(1000 * (time.perf_counter() - began))
            time.sleep(REST)
    return [statistics.median(kept[1:]) for kept in times]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = parser.parse_args().rounds
    with (
        DjangoAdmin(users=51) as admin,
        tempfile.TemporaryDirectory() as home,
        tapwright.connect("web", home=home) as phone,
        sync_playwright() as playwright,
    ):
        chromium = program("chromium", "Install it.")
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-background-networking"]
        )
        sides = Verified(phone, admin), Bare(browser, admin)
        print("| tap | verified | bare Playwright | ratio |\n|---|---|---|---|")
        for work in ("checkbox", "link"):
            verified, bare = measure(sides, work, rounds)
            print(f"| {work} | {verified:.0f} ms | {bare:.0f} ms | {verified / bare:.2f} |", flush=True)


if __name__ == "__main__":
    main()
