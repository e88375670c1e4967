import pytest

from tapwright.core.errors import Unsupported
from testbeds.android import programs
from tests.drivers.android.harness import on_plain, on_server

MESSAGES = "dev.tapwright.messages"


def test_an_app_opens_by_name_or_package(driver):
    assert {"Messages", "Calendar", "Settings", "Shop"} <= set(driver.apps())
    for name in (" messages ", MESSAGES):
        driver.press("home")
        assert driver.show(name) == driver.observe().app == MESSAGES
    driver.stop("Messages")
    assert driver.observe().app != MESSAGES


@on_server
def test_what_cannot_be_opened_is_refused_and_never_run(android, driver):
    with pytest.raises(Unsupported, match='Did you mean "Messages"'):
        driver.show("Mesages")
    with pytest.raises(Unsupported, match="no icon"):
        driver.show("com.android.systemui")
    for name in ("a.b; input tap 1 1", "$(input tap 1 1)", "sms:\0", "sms:" + "1" * 70_000, ""):
        with pytest.raises(Unsupported):
            driver.show(name)
    assert android.calls["tap"] == 0


@on_plain
def test_plain_adb_takes_names_from_packages(driver, monkeypatch):
    packages = ["com.google.android.gm", "com.twitter.android", "com.a.notes", "org.b.notes.app"]
    monkeypatch.setattr(programs, "APPS", dict.fromkeys(packages))
    assert [driver.identify(name) for name in ("Gmail", "twitter")] == packages[:2]
    with pytest.raises(Unsupported, match=r"com\.a\.notes, org\.b\.notes\.app"):
        driver.identify("Notes")


def test_opening_keeps_the_screen_restarting_keeps_the_data_and_clearing_keeps_neither(chat):
    chat.type(chat.field, "Remember")
    chat.press("enter")
    chat.press("home")
    chat.show("Messages")
    assert chat.all("Send")
    for option, remembered in (("restart", True), ("clear", False)):
        chat.show("Messages", **{option: True})
        assert not chat.all("Send")
        chat.tap(chat.find("Bob"))
        assert bool(chat.all("Remember")) == remembered


@on_server
def test_a_link_arrives_exactly(android, driver):
    link = "sms:+123?body=it's a&b=$HOME;`id`#é"
    assert driver.identify(link) == driver.show(link) == driver.observe().app == MESSAGES
    assert android.handset.links == [link]


@on_server
@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("bank://pay?key=hunter2", "no app"),
        ("geo:hunter2", "several apps"),
        ("https://shop.test/hunter2", "wipe"),
    ],
)
def test_a_link_that_cannot_be_followed_is_refused_without_quoting_it(android, driver, link, said):
    with pytest.raises(Unsupported, match=said) as raised:
        driver.show(link, clear=True)
    assert "hunter2" not in str(raised.value)
    assert not [each for each in android.scripts if each.startswith(("pm clear", "am "))]


@on_server
def test_permissions_are_granted_after_clearing_and_only_those_that_a_person_could_allow(android, driver):
    def granted(*names):
        driver.show("Shop", clear=True, permissions=names)
        return {permission.rpartition(".")[2] for _, permission in android.handset.granted}

    location = {"ACCESS_FINE_LOCATION", "ACCESS_COARSE_LOCATION"}
    assert granted("Location", "notifications") == location
    assert granted("android.permission.CAMERA", "record_audio") == {"CAMERA", "RECORD_AUDIO"}
    assert granted("all") == location | {"CAMERA", "RECORD_AUDIO"}
    with pytest.raises(Unsupported, match='Did you mean "camera"'):
        granted("camra")
    assert android.handset.granted  # it was refused before anything was cleared
