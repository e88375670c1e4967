"""The mistakes that span steps: a jump to nowhere, a variable that nothing sets, a wrong argument."""

from collections.abc import Mapping, Sequence

from tapwright.core.builtin_conditions import StepResultSuccess
from tapwright.core.errors import nearest
from tapwright.core.schema import Invalid, Path
from tapwright.core.substitution import PLACEHOLDER
from tapwright.skills.models import FlowTemplateSkill
from tapwright.skills.names import check_names, stored_names
from tapwright.skills.parameters import Parameter, check_given
from tapwright.workflow.steps import END, FAIL, SkillInvocationStep, Step

Skills = Mapping[str, FlowTemplateSkill]
GIVE_ARGUMENT = "Give it under `with`: {{{name}: ...}}."


def check_workflow(
    inputs: Mapping[str, Parameter], steps: Sequence[Step], final_steps: Sequence[Step], skills: Skills
) -> None:
    sections = {"steps": steps, "finally": final_steps}
    ids = _distinct_ids(sections)
    for key, section in sections.items():
        reachable = {step.id for step in section} | {END, FAIL}
        for index, step in enumerate(section):
            _check_references(step, reachable, ids, (key, index))
            if isinstance(step, SkillInvocationStep):
                _check_arguments(step, skills, (key, index))
    _check_order(set(inputs), steps, final_steps, skills)


def _distinct_ids(sections: Mapping[str, Sequence[Step]]) -> set[str]:
    ids = {END, FAIL}
    for key, section in sections.items():
        for index, step in enumerate(section):
            if step.id in ids:
                cause = "is reserved" if step.id in (END, FAIL) else "is used twice"
                raise Invalid(f'the id "{step.id}" {cause}', "Choose another.", (key, index, "id"))
            ids.add(step.id)
    return ids - {END, FAIL}


def _check_references(step: Step, reachable: set[str], ids: set[str], at: Path) -> None:
    for key, target in step.jumps():
        if target in ids and target not in reachable:
            raise Invalid(
                f'"{target}" is on the other side of `finally`', "Jump within one list.", (*at, key)
            )
        if target not in reachable:
            raise Invalid(f'unknown step "{target}"', nearest(target, reachable), (*at, key))
    named = [
        ((*place, "step_result_success"), part.step_result_success)
        for place, part in step.walk()
        if isinstance(part, StepResultSuccess)
    ]
    if since := getattr(step, "since", None):
        named.append((("since",), since))
    for place, name in named:
        if name not in ids:
            raise Invalid(f'unknown step "{name}"', nearest(name, ids), at + place)


def _check_arguments(step: SkillInvocationStep, skills: Skills, at: Path) -> None:
    if step.skill not in skills:
        raise Invalid(f'unknown skill "{step.skill}"', nearest(step.skill, skills), (*at, "skill"))
    parameters = skills[step.skill].parameters
    try:
        check_given(parameters, step.arguments, "parameter", GIVE_ARGUMENT)
        for name, value in step.arguments.items():
            if not PLACEHOLDER.search(value):  # the others are checked once they are filled in
                parameters[name].check(name, value)
    except Invalid as mistake:
        raise Invalid(
            f'skill "{step.skill}": {mistake.cause}', mistake.hint, (*at, "with", *mistake.at)
        ) from None


def _check_order(
    inputs: set[str], steps: Sequence[Step], final_steps: Sequence[Step], skills: Skills
) -> None:
    """Until a loop begins, only what stands above a step can have run before it."""
    outputs = {name: skill.outputs for name, skill in skills.items()}

    def sets(step: Step) -> set[str]:
        return outputs[step.skill] if isinstance(step, SkillInvocationStep) else stored_names(step)

    ever, ready = inputs.union(*map(sets, (*steps, *final_steps))), set(inputs)
    loop_start, done = _loop_start(steps), set[str]()
    for index, step in enumerate(steps):
        check_names(step, ready if index < loop_start else ever, ever, ("steps", index))
        if index < loop_start and (since := getattr(step, "since", None)) and since not in done:
            raise Invalid(
                f'the step "{since}" has not run by then', "Name a step above.", ("steps", index, "since")
            )
        ready |= sets(step)
        done.add(step.id)
    for index, step in enumerate(final_steps):
        check_names(step, ever, ever, ("finally", index))


def _loop_start(steps: Sequence[Step]) -> int:
    """The first step that a jump comes back to."""
    places = {step.id: index for index, step in enumerate(steps)}
    jumps = ((places[step.id], places[to]) for step in steps for _, to in step.jumps() if to in places)
    return min((to for origin, to in jumps if to <= origin), default=len(steps))
