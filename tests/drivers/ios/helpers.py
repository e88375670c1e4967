from tapwright.drivers.practice.widgets import at
from testbeds.ios import Failure
from testbeds.ios_screen import Widget


def find(driver, name):
    return [each for each in driver.observe().elements if name in each.names][-1]


def labels(driver):
    return [each.label for each in driver.observe().elements]


def launch(driver, app, **options):
    return driver.open(app, **{"restart": False, "clear": False, "permissions": ()} | options)


def chat(driver, draft=None):
    launch(driver, "Messages")
    driver.tap(find(driver, "Bob"))
    if draft:
        driver.type(find(driver, "Message"), draft)


def widget(kind, top, label="", value="", **rest):
    return Widget(kind, at(20, top, 360, 44), label, value, **rest)


def fails(kind, message="", *, after_running=False):
    def instead(run):
        if after_running:
            run()
        raise Failure(kind, message)

    return instead


def hangs_up(run):
    run()
    raise ConnectionAbortedError
