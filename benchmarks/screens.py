"""Perception on screens captured from real phones: the text's size and losses, selectors, and speed.

python -m benchmarks.screens [FOLDER]

Times are CPU times, the least of several runs.
"""

import argparse
import statistics
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tapwright.core.matching import select, selector_for
from tapwright.core.selector import Selector
from tapwright.perception.dumps import read_dump
from tapwright.perception.text import is_target, scene_text
from tapwright.perception.uiautomator import UiautomatorProvider
from tapwright.tools.action import Action
from testbeds.screen_audit import Audit, audit
from testbeds.screens import SCREENS, android_dumps, crowded_dump, ios_dumps, o200k

perceive = UiautomatorProvider().perceive


def tokens(paths):
    return [len(o200k().encode(scene_text(read_dump(path)))) for path in paths]


def audit_of(paths):
    total = Audit()
    for path in paths:
        scene = read_dump(path)
        found = audit(
            path.read_bytes(), scene_text(scene), {e.ref: (e.bounds, e.point) for e in scene.elements}
        )
        total.counts += found.counts
        total.lost += (f"{path.name}: {each}" for each in found.lost)
    return total


def selectors(paths, prefer):
    """Counts over every numbered target."""
    counts = Counter()
    for scene in map(read_dump, paths):
        for control in (each for each in scene.elements if is_target(each, scene)):
            selector = selector_for(scene, control, prefer)
            is_alone = [touched(scene, each) for each in select(scene, selector, prefer)] == [control]
            counts.update(controls=1, alone=is_alone, index=selector.index is not None)
            if rows := scene.rows_of(control):
                later = without(scene, rows[0])
                strays = any(later.rows_of(each) for each in select(later, selector, prefer))
                counts.update(
                    {"in rows": 1, "strays by index" if selector.index is not None else "strays": strays}
                )
    return counts


def touched(scene, element):
    """The target that a touch on it reaches: a row, for that row's words."""
    return next((each for each in (element, *scene.ancestors(element)) if is_target(each, scene)), None)


def without(scene, row):
    """The scene once a row is gone."""
    gone = {row.ref, *(each.ref for each in scene.inside(row))}
    # What held it would no longer take its name from it.
    borrowers = {each.ref for each in scene.ancestors(row) if "borrowed" in each.flags}
    kept = [replace(e, label="") if e.ref in borrowers else e for e in scene.elements if e.ref not in gone]
    refs = {each.ref: ref for ref, each in enumerate(kept)}
    return replace(
        scene, elements=tuple(replace(e, ref=refs[e.ref], parent=refs.get(e.parent)) for e in kept)
    )


def milliseconds(work, *arguments, runs=7):
    times = []
    for _ in range(runs):
        began = time.process_time()
        work(*arguments)
        times.append(1000 * (time.process_time() - began))
    return min(times)


def to_text(raw):
    return scene_text(perceive(raw))


def growth(layout, nodes):
    """The time to text, to select every row's button, and to name the last row's."""
    scene = perceive(raw := crowded_dump(nodes, layout))
    every = Selector(text="Delete", in_row=Selector(contains="Person"))
    last = select(scene, every)[-1]
    works = (to_text, raw), (select, scene, every), (selector_for, scene, last)
    return [milliseconds(*each, runs=5) for each in works]


def table(head, rows):
    print("\n| " + " | ".join(head) + " |\n" + "|---" * len(head) + "|")
    for row in rows:
        print(
            "| " + " | ".join(f"{each:.2f}" if isinstance(each, float) else str(each) for each in row) + " |"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=SCREENS)
    folder = parser.parse_args().folder
    sets = {
        "unconverted Android": android_dumps(folder, converted=False),
        "all Android": android_dumps(folder),
    }
    if not sets["unconverted Android"]:
        parser.exit(
            message=f"Skipped: {folder} holds no screens. Name their folder, or set TAPWRIGHT_SCREENS.\n"
        )

    for name, paths in sets.items():
        sizes, times = tokens(paths), [milliseconds(to_text, path.read_bytes()) for path in paths]
        rows = (
            ("o200k tokens", statistics.median(sizes), max(sizes)),
            ("ms to text", statistics.median(times), max(times)),
        )
        table((f"{len(paths)} {name} dumps", "median", "most"), rows)
        found = audit_of(paths)
        table(
            ("in the dumps", "outcome", "count"),
            ((*key, count) for key, count in sorted(found.counts.items())),
        )
        print(*(f"Lost: {each}" for each in found.lost), sep="\n")

    columns = "controls", "alone", "index", "in rows", "strays", "strays by index"
    rows = (
        (name, way, *map(selectors(paths, prefer).__getitem__, columns))
        for name, paths in (("Android", sets["all Android"]), ("iOS", ios_dumps(folder)))
        for way, prefer in (("none", None), ("tap", Action.suits))
    )
    table(("selectors", "preference", *columns), rows)
    print("\nA selector strays if it finds something in another row once its own row is gone.")
    rows = ((kind, n, *growth(kind, n)) for kind in ("list", "grid", "flat") for n in (500, 1250, 2500, 5000))
    table(("made-up screen", "nodes", "ms to text", "ms to select", "ms to name"), rows)


if __name__ == "__main__":
    main()
