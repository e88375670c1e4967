"""Checking, before anything runs, that each variable that a step uses can have a value by then."""

import re
from collections.abc import Collection, Container, Iterator

from tapwright.core.builtin_conditions import Comparison, Equality
from tapwright.core.errors import nearest
from tapwright.core.schema import Invalid, Model, Path, is_near_miss
from tapwright.core.substitution import SECRET, placeholders


def stored_names(step: Model) -> set[str]:
    return {into} if (into := getattr(step, "into", None)) else set()


def secret_names(*models: Model) -> list[str]:
    used = (name for model in models for _, name in placeholders(model))
    return sorted({name.removeprefix(SECRET) for name in used if name.startswith(SECRET)})


def check_names(step: Model, ready: Container[str], ever: Collection[str], at: Path) -> None:
    """`ready` may have a value when the step starts; `ever` has one at some point."""
    for place, name in _uses(step, ever, at):
        head = name.partition(".")[0]
        if name.startswith(SECRET):
            if not re.fullmatch(r"[\w-]+", name.removeprefix(SECRET)):
                raise Invalid(
                    f'"{name}" cannot be a secret\'s name', "Use letters, digits, - and _.", at + place
                )
        elif head not in ever:
            hint = nearest(head, ever) if ever else "Declare it, or write $${ for a plain ${."
            raise Invalid(f'unknown variable "{head}"', hint, at + place)
        elif head not in ready:
            raise Invalid(
                f'"{head}" is used before any step sets it', "Move the step that sets it up.", at + place
            )


def _uses(step: Model, ever: Collection[str], at: Path) -> Iterator[tuple[Path, str]]:
    yield from placeholders(step)
    for place, part in step.walk():
        if isinstance(part, Comparison) and part.name and "${" not in part.name:
            yield (*place, "name"), part.name
        # This one may name a variable of the world, so only a near miss of one of ours is a mistake.
        elif isinstance(part, Equality) and (head := part.name.partition(".")[0]) not in ever:
            if head.startswith("${") and head.strip("${}") in ever:
                raise Invalid(
                    "`name` takes a variable's name, not its value",
                    f"Write `name: {head.strip('${}')}`.",
                    at + place,
                )
            if is_near_miss(head, ever):
                yield (*place, "name"), head
