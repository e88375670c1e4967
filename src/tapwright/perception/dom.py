"""From what the web driver's page script reports to a Scene."""

from typing import Any

from tapwright.core.errors import DeviceError
from tapwright.core.scene import Bounds, Scene
from tapwright.perception.tree import Node, flatten

_TEXTS = ("text", "description", "hint", "id", "kind", "handle")


class DomProvider:
    """Takes `nodes`, `size`, `url`, `app`, `serial` and `loading`. A node has the fields of a Node."""

    def perceive(self, raw: dict[str, Any]) -> Scene:
        try:
            width, height = raw["size"]
            return Scene(
                platform="web",
                app=raw["app"],
                size=(width, height),
                elements=flatten([_node({"bounds": (0, 0, width, height), "children": raw["nodes"]})]),
                location=raw["url"],
                serial=raw["serial"],
                loading=raw["loading"],
            )
        except (LookupError, TypeError, ValueError, RecursionError) as error:
            raise DeviceError(f"the page's structure cannot be read: {error!r}", "Look again.") from error


def _node(raw: dict[str, Any]) -> Node:
    point = raw.get("point")
    return Node(
        bounds=Bounds(*raw["bounds"]),
        role=raw.get("role"),
        value=raw.get("value"),
        flags=set(raw.get("flags", ())),
        options=tuple(raw.get("options", ())),
        point=(point[0], point[1]) if point else None,
        offset=raw.get("offset"),
        serial=raw.get("serial", 0),
        children=[_node(child) for child in raw.get("children", ())],
        **{name: raw[name] for name in _TEXTS if raw.get(name)},
    )
