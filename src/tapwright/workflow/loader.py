"""From a file to a checked definition, with the skills that it uses."""

from pathlib import Path
from typing import Any

from tapwright.core.schema import Invalid
from tapwright.skills.library import SkillLibrary, load_skill
from tapwright.skills.models import FlowTemplateSkill
from tapwright.storage.yaml_file import Document, read_yaml
from tapwright.workflow.models import WorkflowDefinition

_SECTIONS = ("steps", "finally")


def load_workflow(source: Path | dict[str, Any], home: Path) -> WorkflowDefinition:
    """Skills are looked for in `skills/` beside the file, then in the home folder."""
    if isinstance(source, dict):
        return _define(Document("", source, {}), [home / "skills"])
    document = read_yaml(source)
    document.data.setdefault("name", source.stem)
    definition = _define(document, [source.parent / "skills", home / "skills"])
    places = {
        step.id: f"{source}:{document.line((key, index))}"
        for key, section in zip(_SECTIONS, (definition.steps, definition.final_steps), strict=True)
        for index, step in enumerate(section)
    }
    return definition.model_copy(update={"places": places})


def load_any(path: Path, home: Path) -> WorkflowDefinition | FlowTemplateSkill:
    """A file is a skill if it has parameters or lies in a folder of skills."""
    data = read_yaml(path).data
    is_skill = "parameters" in data or (path.absolute().parent.name == "skills" and "inputs" not in data)
    return load_skill(path) if is_skill else load_workflow(path, home)


def _define(document: Document, folders: list[Path]) -> WorkflowDefinition:
    for key in ("skills", "places", "parameters"):
        if key in document.data:
            hint = (
                "A workflow has `inputs`; a skill is run from a `skill` step."
                if key == "parameters"
                else "Remove it."
            )
            raise document.error(Invalid(f'unknown key "{key}"', hint, (key,)))
    library, skills = SkillLibrary(folders), {}
    for key in _SECTIONS:
        section = document.data.get(key)
        for index, step in enumerate(section if isinstance(section, list) else ()):
            if isinstance(step, dict) and isinstance(name := step.get("skill"), str) and name not in skills:
                try:
                    skills[name] = library.load(name)
                except Invalid as mistake:
                    raise document.error(
                        Invalid(mistake.cause, mistake.hint, (key, index, "skill"))
                    ) from None
    return Document(document.name, document.data | {"skills": skills}, document.lines).parse(
        WorkflowDefinition
    )
