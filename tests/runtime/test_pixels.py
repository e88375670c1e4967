"""A screen that is only a drawing: read by OCR, or pointed at by a model. Its server knows the truth."""

import base64
import io

import pytest
from PIL import Image

import tapwright
from tapwright.perception import ocr, pixels
from tests.apps.site import Site
from tests.flows import steps
from tests.scripted_model import ScriptedModel

GAME = """<canvas width=412 height=900></canvas><script>
const canvas = document.querySelector("canvas"), pen = canvas.getContext("2d");
function draw(words) {
  pen.fillStyle = "white"; pen.fillRect(0, 0, 412, 900);
  pen.fillStyle = "#0c0"; pen.fillRect(300, 700, 40, 40);
  pen.fillStyle = "black"; pen.font = "32px sans-serif";
  words.forEach((word, line) => pen.fillText(word, 60, 140 + 200 * line));
}
draw(["Start game", "Options"]);
canvas.onclick = ({offsetX: x, offsetY: y}) => {
  const hit = x > 300 && x < 340 && y > 700 && y < 740 ? "gem" : y > 300 && y < 360 ? "options" : "miss";
  post("/", hit);
  draw([{gem: "Gem found", options: "Volume", miss: "Missed"}[hit]]);
};
</script>"""


@pytest.fixture
def game(chromium, monkeypatch):
    monkeypatch.setenv("TAPWRIGHT_HOLD", "0")
    with Site() as site:
        site.page = GAME
        yield site


def test_drawn_words_are_tapped_and_verified(game):
    with tapwright.connect("web") as phone:
        run = phone.run(
            steps({"open": game.url}, {"tap": "Options", "expect": {"new": "Volume"}, "timeout": 30})
        )
    assert (run.status, game.posts) == ("completed", ["options"])


def test_a_model_points_in_a_shrunken_screenshot(game, monkeypatch):
    monkeypatch.setattr(pixels, "_MODEL_SIDE", 400)

    def point_at_the_gem(_):
        part = model.requests[-1].body["messages"][-1]["content"][-1]
        image = Image.open(io.BytesIO(base64.b64decode(part["image_url"]["url"].partition(",")[2])))
        places = ((x, y) for y in range(image.height) for x in range(image.width))
        green = [
            place for place in places if (rgb := image.getpixel(place))[1] > 150 > 2 * max(rgb[0], rgb[2])
        ]
        x, y = (sum(each) // len(green) for each in zip(*green, strict=True))
        return {
            "actions": [{"do": "tap", "target": {"x": x, "y": y}}],
            "done": {"evidence": {"new": "Gem found"}},
        }

    with ScriptedModel([point_at_the_gem]) as model, tapwright.connect("web", model=model.url) as phone:
        run = phone.run(steps({"open": game.url, "timeout": 30}, {"goal": "Collect the gem"}))
    assert (run.status, game.posts) == ("completed", ["gem"])


def test_without_ocr_a_drawing_proves_no_absence_and_the_error_names_the_extra(game, monkeypatch):
    monkeypatch.setattr(ocr, "available", lambda: False)
    with tapwright.connect("web") as phone:
        phone.open(game.url)
        with pytest.raises(tapwright.StepFailed):
            phone.expect({"not_visible": "Options"}, timeout=0.5)
        with pytest.raises(tapwright.StepFailed, match="ocr extra"):
            phone.tap("Options", timeout=0.5)
    assert game.posts == []
