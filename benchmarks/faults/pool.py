"""Trials in parallel processes, since most of a trial is waiting."""

import multiprocessing
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import ExitStack
from functools import cache
from multiprocessing.util import Finalize

from benchmarks.faults.stages import REAL_APPS
from benchmarks.faults.trial import Bench, Outcome, Trial


@cache
def _bench(model: str | None) -> Bench:
    bench = Bench(model).__enter__()
    Finalize(None, bench.close, exitpriority=1)  # a pool's process does not run atexit
    return bench


def _run(trial: Trial, model: str | None) -> Outcome:
    return _bench(model).run(trial)


def run_all(trials: Sequence[Trial], model: str | None, workers: int) -> tuple[list[Outcome], list[str]]:
    """The outcomes, and a line for each trial that raised. Each real app has processes of its own."""
    outcomes, broken = [], []
    with ExitStack() as stack:
        sizes = {"practice": workers} | dict.fromkeys(REAL_APPS, max(1, workers // 4))
        pools = {
            name: ProcessPoolExecutor(size, multiprocessing.get_context("spawn"))
            for name, size in sizes.items()
        }
        for pool in pools.values():
            stack.callback(pool.shutdown, cancel_futures=True)
        futures = {pools.get(each.app, pools["practice"]).submit(_run, each, model): each for each in trials}
        for done, future in enumerate(as_completed(futures), 1):
            if error := future.exception():
                broken.append(f"- raised: `{futures[future]}` {error!r}")
            else:
                outcomes.append(future.result())
            if done % 50 == 0:
                print(f"{done} of {len(trials)}", file=sys.stderr)
    return outcomes, broken
