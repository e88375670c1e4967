"""Android dumps, written by hand."""

from xml.sax.saxutils import quoteattr

from tapwright.perception.uiautomator import UiautomatorProvider

FULL = (0, 0, 1000, 2000)


def node(widget, box, *children, **attributes):
    named = {"class": f"android.widget.{widget}", "package": "app", "bounds": "[{},{}][{},{}]".format(*box)}
    named |= {
        name.replace("_", "-"): "true" if value is True else value for name, value in attributes.items()
    }
    return f"<node {' '.join(f'{k}={quoteattr(v)}' for k, v in named.items())}>{''.join(children)}</node>"


def text(words, box, **attributes):
    return node("TextView", box, text=words, **attributes)


def button(words, box, **attributes):
    return node("Button", box, text=words, clickable=True, **attributes)


def dump(*windows):
    return f"<hierarchy rotation='0'>{''.join(windows)}</hierarchy>".encode()


def perceive(*windows):
    return UiautomatorProvider().perceive(dump(*windows))


def screen(*children):
    return perceive(node("FrameLayout", FULL, *children))


def labels(scene):
    return [each.label for each in scene.elements if each.label]


def named(scene, label):
    (element,) = (each for each in scene.elements if each.label == label and "borrowed" not in each.flags)
    return element
