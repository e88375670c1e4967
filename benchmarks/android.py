"""A verified tap on a simulated Android phone, through a real adb server, beside its bare calls.

python -m benchmarks.android [--rounds N] [--cpu]

The bare calls are one tap and three reads of the tree, with nothing parsed. "Driver" is the same four through
the driver, which makes Scenes of them. "Verified" is `phone.tap(..., expect=...)` with default settings. They
take turns. The phone runs in another process, and is given several times for one read of its tree.
"""

import argparse
import multiprocessing
import os
import statistics
import tempfile
import time
from functools import partial

import tapwright
from tapwright.drivers.practice.phone import PracticePhone
from tapwright.runtime.config import RuntimeConfig
from testbeds.android import SimulatedAndroid

READ_TIMES = (0, 0.02, 0.1)
REST = 0.2  # between taps, so that none pays for another's screenshots


def run_phone(pipe, read_time):
    with tempfile.TemporaryDirectory() as home, SimulatedAndroid(PracticePhone.at(home)) as android:
        android.handset.change(read_time=read_time)
        pipe.send((android.device, android.environment))
        while pipe.recv():
            pipe.send(android.calls["dump"])


def four_calls(read, tap):
    read()
    tap()
    read()
    read()


def measure(read_time, config, rounds, clock):
    """Median milliseconds for the three sides, and the most reads that a verified tap made."""
    pipe, far_end = multiprocessing.Pipe()
    process = multiprocessing.Process(target=run_phone, args=(far_end, read_time), daemon=True)
    process.start()
    device, environment = pipe.recv()
    os.environ.update(environment)

    def reads():
        pipe.send(True)
        return pipe.recv()

    with tempfile.TemporaryDirectory() as home, tapwright.connect(device, home=home, config=config) as phone:
        phone.open("Messages")
        bob = next(each for each in phone.look().elements if each.label == "Bob")
        driver = phone._connection.device.driver
        sides = (
            partial(four_calls, driver._route.dump, partial(driver._route.tap, bob.point, 1, 0)),
            partial(four_calls, driver.observe, partial(driver.tap, bob)),
            partial(phone.tap, "Bob", expect={"visible": "Send"}),
        )
        times, most = [[] for _ in sides], 0
        for _ in range(rounds):
            for side, kept in zip(sides, times, strict=True):
                time.sleep(REST)
                before, began = reads(), clock()
                side()
                kept.append(1000 * (clock() - began))
                most = max(most, reads() - before)
                phone.press("back", expect={"visible": "Anna"})
    pipe.send(False)
    process.join()
    return *map(statistics.median, times), most


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--cpu", action="store_true", help="count this process's CPU time, on a busy machine")
    arguments = parser.parse_args()
    clock = time.process_time if arguments.cpu else time.perf_counter
    print(
        "| a read takes | captures | bare calls | driver | verified | over bare | reads |\n"
        + "|---" * 7
        + "|"
    )
    for read_time in READ_TIMES:
        for captures, config in (("on", None), ("off", RuntimeConfig(captures=False))):
            bare, driver, verified, reads = measure(read_time, config, arguments.rounds, clock)
            figures = " | ".join(f"{each:.1f} ms" for each in (bare, driver, verified, verified - bare))
            print(f"| {1000 * read_time:.0f} ms | {captures} | {figures} | {reads} |", flush=True)


if __name__ == "__main__":
    main()
