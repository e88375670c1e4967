"""Finding a skill's file by its name."""

from collections.abc import Sequence
from pathlib import Path

from tapwright.core.errors import nearest
from tapwright.core.schema import Invalid
from tapwright.skills.models import FlowTemplateSkill
from tapwright.storage.yaml_file import read_yaml


class SkillLibrary:
    def __init__(self, folders: Sequence[Path]) -> None:
        """An earlier folder wins a clash of names."""
        self._folders = folders
        self._paths = {
            path.stem: path
            for folder in reversed(folders)
            for pattern in ("*.yml", "*.yaml")
            for path in folder.glob(pattern)
        }

    def load(self, name: str) -> FlowTemplateSkill:
        if name not in self._paths:
            where = f"Put {name}.yaml in {' or '.join(map(str, self._folders))}."
            raise Invalid(f'unknown skill "{name}"', nearest(name, self._paths) if self._paths else where)
        return load_skill(self._paths[name])


def load_skill(path: Path) -> FlowTemplateSkill:
    document = read_yaml(path)
    document.data.setdefault("name", path.stem)
    return document.parse(FlowTemplateSkill)
