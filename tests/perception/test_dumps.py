import json
from pathlib import Path

import pytest

from tapwright.cli import main
from tapwright.core.errors import InputError
from tapwright.perception import dumps
from tapwright.perception.dumps import read_dump

SCREENS = Path(__file__).parents[3] / "shared" / "screens"
real_screens = pytest.mark.skipif(not SCREENS.is_dir(), reason="the captured screens are not here")

_RECT = {"x": 0, "y": 0, "width": 90, "height": 40}
_FRAME = " ".join(f'{name}="{number}"' for name, number in _RECT.items())
_XML = f'<XCUIElementTypeApplication {_FRAME}><XCUIElementTypeButton label="Go" {_FRAME}/></XCUIElementTypeApplication>'
_JSON = {"type": "Application", "rect": _RECT, "children": [{"type": "Button", "label": "Go", "rect": _RECT}]}
DIALECTS = {
    "android": '<hierarchy><node class="android.widget.Button" text="Go" bounds="[0,0][90,40]"/></hierarchy>',
    "ios xml": f'<?xml version="1.0"?>\n<!-- saved -->\n{_XML}',
    "ios appium": f"<AppiumAUT>{_XML}</AppiumAUT>",
    "ios json": "\ufeff\n" + json.dumps(_JSON),
    "ios json reply": json.dumps({"value": _JSON, "sessionId": None}),
    "ios xml reply": json.dumps({"value": _XML, "sessionId": None}),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (path := tmp_path / "dump.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_dump_is_known_by_its_root(saved, dialect):
    scene = read_dump(saved(DIALECTS[dialect]))
    assert (scene.platform, [str(each) for each in scene.elements]) == (dialect.split()[0], ['button "Go"'])


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_dump_that_is_cut_anywhere_is_refused(saved, dialect):
    whole = DIALECTS[dialect]
    for length in range(len(whole)):
        with pytest.raises(InputError, match=r"dump\.txt: .*\nGive a whole dump"):
            read_dump(saved(whole[:length]))
    with pytest.raises(InputError, match="cut short"):
        read_dump(saved(whole[:-5]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html><p>Hello</p></html>", "its root is <html>"),
        ("ERROR: could not get idle state.", "not a screen dump"),
        (b"\x89PNG\r\n\x1a\n\x00\xff", "not a screen dump"),
        ('{"viewHierarchy": {}}', "not WebDriverAgent's source"),
        ("[]", "not WebDriverAgent's source"),
    ],
)
def test_a_foreign_file_is_refused(saved, content, cause):
    with pytest.raises(InputError, match=cause):
        read_dump(saved(content))


def test_a_missing_or_huge_file_is_refused(saved, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="cannot read"):
        read_dump(tmp_path / "absent.xml")
    monkeypatch.setattr(dumps, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="larger than"):
        read_dump(saved(_XML))


def test_look_reads_a_dump_with_no_device(saved, capsys):
    assert main(["look", "--from", str(saved(_XML))]) == 0
    assert 'button "Go"' in capsys.readouterr().out


@real_screens
def test_every_captured_dump_is_read_and_another_tools_files_are_refused():
    for platform in ("android", "ios"):
        assert {read_dump(path).platform for path in (SCREENS / platform).glob("*.xml")} == {platform}
    for path in SCREENS.rglob("*.tb.json"):
        with pytest.raises(InputError, match="not WebDriverAgent's source"):
            read_dump(path)
