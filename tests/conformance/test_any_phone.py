"""What can be asked of anyone's phone: Settings is opened, read and searched. Nothing is set or submitted."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tapwright.core.errors import Unsupported
from tapwright.core.scene import Bounds, Scene
from tapwright.perception.difference import counterpart
from tests.conformance.hands import labels, main_list

SAFE_ON_ANY_PHONE = True
_SEARCH = re.compile(r"search(?: (?:in )?settings)?\W*", re.IGNORECASE)


@pytest.fixture
def settings(hands, rig):
    yield hands.open("Settings")
    hands.driver.stop(rig.app("Settings"))  # which forgets what was typed


@pytest.fixture
def search(hands, settings):
    """The search field. Android has a button that opens it, and older iPhones keep it above the list."""

    def of(scene):
        named = [each for each in scene.elements if any(map(_SEARCH.fullmatch, each.names))]
        return field_of(scene) or next((each for each in named if "tappable" in each.flags), None)

    if of(settings) is None:
        hands.driver.scroll(main_list(settings), "up", settings.size[1] // 5)
    if (way_in := of(hands.until(lambda scene: scene.readable))) is None:
        pytest.skip("no search field was found in Settings; is the phone in English?")
    if way_in.role != "field":
        hands.driver.tap(way_in)
    return field_of(hands.until(field_of))


def field_of(scene):
    return next((each for each in scene.elements if each.role == "field"), None)


def test_a_scene_is_well_formed(hands, rig, settings):
    screen = Bounds(0, 0, *settings.size)
    assert (settings.platform, settings.app) == (
        hands.driver.platform,
        hands.driver.identify(rig.app("Settings")),
    )
    assert sum("tappable" in each.flags and bool(each.label) for each in settings.elements) >= 5
    for place, each in enumerate(settings.elements):
        assert each.ref == place
        assert each.parent is None or each.parent < place
        assert each.bounds.overlap(screen) == each.bounds, each
        assert each.bounds.contains(*each.point), each
    assert Scene.from_dict(settings.to_dict()) == settings


def test_the_screenshot_has_ink_where_the_scene_has_words(hands, settings):
    picture = hands.picture(settings).convert("L")
    worded = [each for each in settings.elements if each.label and "clipped" not in each.flags]
    extremes = [picture.crop(each.bounds).getextrema() for each in worded]
    assert sum(light - dark > 40 for dark, light in extremes) >= 0.9 * len(worded) > 0


def test_it_can_be_read_and_photographed_from_several_threads(hands, settings):
    with ThreadPoolExecutor(3) as pool:
        pictures = [pool.submit(hands.picture, settings) for _ in range(2)]
        assert pool.submit(hands.driver.observe).result().app == settings.app
    assert [each.result().size for each in pictures] == [settings.size] * 2


def test_an_unknown_app_is_refused_and_changes_nothing(hands, settings):
    with pytest.raises(Unsupported):
        hands.driver.open("No such app 4711", restart=False, clear=False, permissions=())
    hands.until(lambda scene: scene.app == settings.app)


def test_stop_takes_the_app_off_the_screen(hands, rig, settings):
    hands.driver.stop(rig.app("Settings"))
    hands.until(lambda scene: scene.app != settings.app)


def test_home_leaves_the_app_and_open_comes_back(hands, settings):
    hands.driver.press("home")
    hands.until(lambda scene: scene.app != settings.app)
    assert set(labels(hands.open("Settings", restart=False))) & set(labels(settings))


def test_text_is_typed_exactly_replaced_and_cleared(hands, search):
    for text in ("a#b ~c %s $(d) & e;f|g", "wifi", ""):
        hands.driver.type(search, text)
        scene = hands.until(lambda scene, text=text: (now := field_of(scene)) and now.value == text)
        search = field_of(scene)


def test_unicode_is_typed_or_honestly_refused(hands, search):
    text = "Grüße 你好 Привет"
    if hands.driver.route == "plain adb":
        with pytest.raises(Unsupported):
            hands.driver.type(search, text)
        text = ""
    else:
        hands.driver.type(search, text)
    hands.until(lambda scene: (now := counterpart(search, scene)) and now.value == text)
