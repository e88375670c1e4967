"""From a file to a checked definition, with the skills that it uses."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tapwright.core.schema import Invalid
from tapwright.skills.library import SkillLibrary, read_file
from tapwright.skills.models import FlowTemplateSkill
from tapwright.storage.yaml_file import Document
from tapwright.workflow.models import WorkflowDefinition

_SECTIONS = ("steps", "finally")
_NOT_FOR_AUTHORS = {
    "parameters": "A workflow has `inputs`; a skill is run from a `skill` step.",
    "skills": "Put each skill in a file of its own, in skills/ beside the workflow.",
    "places": "Remove it.",
}


def load_workflow(source: Path | dict[str, Any], home: Path) -> WorkflowDefinition:
    """Skills are looked for in `skills/` beside the file, then in the home folder."""
    if isinstance(source, dict):
        return _define(Document("", source, {}), [home / "skills"])
    return _from_file(read_file(source), source, home)


def load_any(path: Path, home: Path) -> WorkflowDefinition | FlowTemplateSkill:
    """A file is a skill if it has parameters or lies in a folder of skills."""
    document = read_file(path)
    keys = document.data.keys()
    if "parameters" in keys or (path.absolute().parent.name == "skills" and "inputs" not in keys):
        return document.parse(FlowTemplateSkill)
    return _from_file(document, path, home)


def _from_file(document: Document, path: Path, home: Path) -> WorkflowDefinition:
    definition = _define(document, [path.parent / "skills", home / "skills"])
    places = {
        step.id: document.place((key, index))
        for key, section in zip(_SECTIONS, (definition.steps, definition.final_steps), strict=True)
        for index, step in enumerate(section)
    }
    return definition.model_copy(update={"places": places})


def _define(document: Document, folders: list[Path]) -> WorkflowDefinition:
    for key, hint in _NOT_FOR_AUTHORS.items():
        if key in document.data:
            raise document.error(Invalid(f'unknown key "{key}"', hint, (key,)))
    skills = _skills_named(document, SkillLibrary(folders))
    return replace(document, data=document.data | {"skills": skills}).parse(WorkflowDefinition)


def _skills_named(document: Document, library: SkillLibrary) -> dict[str, FlowTemplateSkill]:
    """The steps are not validated yet, since that needs these."""
    skills = {}
    for key in _SECTIONS:
        section = document.data.get(key)
        for index, step in enumerate(section if isinstance(section, list | tuple) else ()):
            if isinstance(step, dict) and isinstance(name := step.get("skill"), str) and name not in skills:
                try:
                    skills[str(name)] = library.load(name)
                except Invalid as mistake:
                    raise document.error(mistake.under(key, index, "skill")) from None
    return skills
