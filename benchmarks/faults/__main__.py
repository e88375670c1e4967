"""Seeded trials on apps that misbehave, judged by the apps' own truth.

python -m benchmarks.faults [--trials N] [--only KIND]... [--app APP]... [--mode MODE]... [--seed N]

An odd seed gives the errand as a goal, and an even one as a workflow. The kind "none" has noise and no fault.
"""

import argparse
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import count, islice
from random import Random

from benchmarks.faults import report
from benchmarks.faults.catalogue import FAULTS, NONE
from benchmarks.faults.pool import run_all
from benchmarks.faults.stages import PHONE_TIMEOUT, REAL_APPS, STAGES, WEB_TIMEOUT
from benchmarks.faults.trial import MODES, Bench, Trial
from tapwright.runtime.config import RuntimeConfig

Case = tuple[str, str]  # a kind and an app


def cases(kinds: Sequence[Case], trials: int) -> list[tuple[Case, int]]:
    """Seeded cases, a fifth of them on the real apps. Each comes up once before any comes up again."""
    real = [each for each in kinds if each[1] in REAL_APPS]
    practice = [each for each in kinds if each not in real]
    on_real = trials if not practice else trials // 5 if real else 0
    return [*islice(_rounds(practice), trials - on_real), *islice(_rounds(real), on_real)]


def _rounds(kinds: Sequence[Case]) -> Iterator[tuple[Case, int]]:
    shuffled = Random(0).sample(kinds, len(kinds))
    return ((case, turn + place % 2) for turn in count() for place, case in enumerate(shuffled))


def plan(arguments: argparse.Namespace) -> list[Trial]:
    trials = []
    for kinds in (list(FAULTS), [(NONE, app) for app in STAGES]):
        kinds = [
            (kind, app)
            for kind, app in kinds
            if kind in (arguments.only or [kind]) and app in (arguments.app or [app])
        ]
        if arguments.seed is not None:
            trials += [
                Trial(*case, mode, arguments.seed) for case in kinds for mode in arguments.mode or MODES
            ]
            continue
        for case, seed in cases(kinds, arguments.trials) if kinds else ():
            sound = ["on" if seed // 2 % 2 == 0 else "off"]
            modes = arguments.mode or (sound if case[0] == NONE else MODES)
            trials += [Trial(*case, mode, seed) for mode in modes]
    return trials


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=300, help="with faults in each mode, and with none")
    parser.add_argument("--only", action="append", choices=[NONE, *sorted({kind for kind, _ in FAULTS})])
    parser.add_argument("--app", action="append", choices=STAGES)
    parser.add_argument("--mode", action="append", choices=MODES)
    parser.add_argument("--seed", type=int, help="run each chosen case once, and print its actions")
    parser.add_argument("--model", help="in place of the honest stand-in")
    parser.add_argument(
        "--workers", type=int, default=8, help="for the practice phone; a quarter for each app"
    )
    parser.add_argument("--verbose", action="store_true", help="print the actions of each bad trial")
    arguments = parser.parse_args()
    if not (trials := plan(arguments)):
        parser.error("no trial fits these choices")

    began = time.monotonic()
    if len(trials) == 1:  # here, so that an error shows its traceback
        with Bench(arguments.model) as bench:
            outcomes, broken = [bench.run(trials[0])], []
    else:
        outcomes, broken = run_all(trials, arguments.model, arguments.workers)
    outcomes.sort(key=lambda each: (report.complaint(each) or "", str(each.trial)))
    if arguments.seed is not None:
        print(*(line for each in outcomes for line in report.story(each)), *broken, sep="\n")
    else:
        print(
            f"{len(trials)} trials in {time.monotonic() - began:.0f} s. An action's timeout is "
            f"{PHONE_TIMEOUT} s on the practice phone and {WEB_TIMEOUT} s on the real apps; the hold is "
            f"{RuntimeConfig.hold} s. The model is {arguments.model or 'the scripted stand-in'}."
        )
        print(*report.tables(outcomes), "\n## Bad trials\n", *broken, sep="\n")
        for each in filter(report.complaint, outcomes):
            print(*(report.story(each) if arguments.verbose else [report.summary(each)]), sep="\n")
    return int(
        bool(broken) or any(report.complaint(e) in ("false success", "effect repeated") for e in outcomes)
    )


if __name__ == "__main__":
    sys.exit(main())
