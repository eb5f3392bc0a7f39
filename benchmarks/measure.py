"""Time and peak memory of one call, in a process of its own; and markdown tables."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple


class Measured(NamedTuple):
    answer: Any
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def _timed(function, arguments):
    start = time.perf_counter()
    answer = function(*arguments)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # bytes on macOS, KiB on Linux
    return Measured(answer, seconds, peak * (1 if sys.platform == "darwin" else 1024) / 10**6)


def measure(function, *arguments):
    """What the function imports counts toward its time, so import inside it.

    The process is forked from a small server, as it would inherit this one's peak of memory.
    """
    with ProcessPoolExecutor(1, get_context("forkserver")) as fresh:
        return fresh.submit(_timed, function, arguments).result()


def _in_cpu_seconds(function, *arguments):
    return function(*arguments), time.process_time()


def cpu_measure(function, *arguments):
    found = measure(_in_cpu_seconds, function, *arguments)
    return found._replace(answer=found.answer[0], seconds=found.answer[1])


def agree(*answers):
    if any(answer != answers[0] for answer in answers):
        raise SystemExit("the answers differ, so there is nothing to compare")


def ratio(value):
    return f"{value:,.0f}×" if value >= 10 else f"{value:.2g}×"


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def table(title, *header):
    print(f"\n### {title}\n")
    row(*header)
    row(*["---"] * len(header))
