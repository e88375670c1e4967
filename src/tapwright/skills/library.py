"""Finding a skill's file by its name, and reading it."""

import re
from collections.abc import Sequence
from pathlib import Path

from tapwright.core.errors import nearest
from tapwright.core.schema import Invalid
from tapwright.skills.models import FORMAT, FlowTemplateSkill
from tapwright.storage.yaml_file import Document, read_yaml


class SkillLibrary:
    def __init__(self, folders: Sequence[Path]) -> None:
        """An earlier folder wins a clash of names."""
        self._folders = folders
        self._paths = {
            path.stem: path
            for folder in reversed(folders)
            for pattern in ("*.json", "*.yml", "*.yaml")
            for path in folder.glob(pattern)
        }

    def load(self, name: str) -> FlowTemplateSkill:
        if name not in self._paths:
            where = f"Put {name}.yaml in {' or '.join(map(str, self._folders))}."
            raise Invalid(f'unknown skill "{name}"', nearest(name, self._paths) if self._paths else where)
        return read_file(self._paths[name]).parse(FlowTemplateSkill)


def read_file(path: Path) -> Document:
    """What skill and workflow files share: a version, and a name that defaults to the file's."""
    document = read_yaml(path)
    # First, since a later format may have keys that this one would call unknown.
    if re.fullmatch(r"\d{1,9}", version := str(document.data.get("format"))) and int(version) > FORMAT:
        cause = f"this file is in format {version}, and this Tapwright reads up to {FORMAT}"
        raise document.error(Invalid(cause, "Upgrade Tapwright.", ("format",)))
    document.data.pop("$schema", None)  # for editors
    document.data.setdefault("name", path.stem)
    return document
