"""The search: its inner loop, a whole run beside the last release, and its time to refute."""

import compileall
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from benchmarks.measure import agree, measure, ratio, row, table

RELEASE = "b112a45"
ANY = {"inputs": "2..4", "prior": "any", "m": "0..3"}
NEVER_RISES = {"sampling": "any", "claim": "bayes(m + 1) <= bayes(m)"}
FALSE = {
    "Bayes never rises": NEVER_RISES,
    "… under nearly uniform sampling": NEVER_RISES
    | {"assume": "max(sampling) <= 101/100 * min(sampling)"},
    "Gibbs is at most 19/10 of Bayes": {"claim": "gibbs(m) <= 19/10 * bayes(m)"},
    "Bayes is convex": {"claim": "bayes(m) + bayes(m + 2) >= 2 * bayes(m + 1)"},
    "Gibbs never rises, under any loss": {"loss": "any", "claim": "gibbs(m + 1) <= gibbs(m)"},
    "Bayes never falls by 5/37": {"claim": "bayes(0) - bayes(1) != 5/37"},
    "Bayes stays at 1/2": {"assume": "bayes(1) == 1/2", "claim": "bayes(2) == 1/2"},
    "1-NN never rises, tested iid": {
        "test": "iid",
        "sampling": "any",
        "learners": {"nn": {"kind": "nearest"}},
        "claim": "nn(m + 1) <= nn(m)",
    },
}


def space_for(keys):
    from otsproof import Conjecture
    from otsproof.conjectures.conjecture import space_of

    return space_of(Conjecture(**ANY | keys))


TWICE_BAYES = {"sampling": "any", "claim": "gibbs(m) <= 2 * bayes(m)"}
ALWAYS_EQUAL = {"claim": "majority(m) + anti_majority(m) == 1"}
JUDGED = {
    "Gibbs is at most twice Bayes, any sampling": TWICE_BAYES,
    "Bayes never rises": {"claim": NEVER_RISES["claim"]},
    "Bayes is at most Gibbs, any sampling": {"sampling": "any", "claim": "bayes(m) <= gibbs(m)"},
    "Majority and anti-majority add up to 1": ALWAYS_EQUAL,
    "The same, any sampling": ALWAYS_EQUAL | {"sampling": "any"},
}


def judged(keys, count):
    """Of some random points: the share of close calls, and how many each judge does in a second."""
    import numpy as np

    from otsproof.search import points
    from otsproof.search.batch import machines
    from otsproof.search.batch.judge import BatchJudge
    from otsproof.search.runner import Deadline

    space = space_for(keys)
    judge = BatchJudge(space, space.shapes[0])
    batch = points.drawn(judge.blocks, count, np.random.default_rng(1), range(keys["inputs"]), 0)
    judge.answers(batch, Deadline())  # it compiles
    judge.stages()[0].subcircuit.run(floats := machines.Floats(batch))
    start, answers = time.process_time(), judge.answers(batch, Deadline())[0]
    middle, exact = time.process_time(), [judge.exactly(point) for point in batch.T[::50]]
    end = time.process_time()
    agree(exact, answers[::50].tolist())
    return floats.close.mean(), len(exact) / (end - middle), len(answers) / (middle - start)


def inner_loop(quick):
    n, count = (2, 1000) if quick else (4, 16_000)
    header = "Claim", "Close calls", "One by one", "In batches", "Speed"
    table("The search's inner loop, in problems per second", *header)
    for name, keys in JUDGED.items():
        close, slow, fast = measure(judged, keys | {"inputs": n, "m": n - 1}, count).answer
        row(name, f"{close:.0%}", f"{slow:,.0f}", f"{fast:,.0f}", ratio(fast / slow))


def with_cpu_seconds(function, *arguments):
    """Those of the processes that it starts count too."""
    return function(*arguments), time.process_time() + sum(os.times()[2:4])


def compiled(package):
    """With its bytecode, as an installed package is."""
    compileall.compile_dir(package, quiet=1)
    return package.parent


def checkout():
    return compiled(Path(find_spec("otsproof").origin).parent)


def release(folder):
    """The last release, from git; None if this copy has not that commit."""
    archive = Path(folder, "release.zip")
    command = "git", "archive", f"--output={archive}", RELEASE, "otsproof"
    try:
        subprocess.run(command, cwd=Path(__file__).parents[1], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    with ZipFile(archive) as files:
        files.extractall(folder)
    return compiled(Path(folder, "otsproof"))


def cases_met(home, keys, seconds):
    sys.path.insert(0, str(home))
    import otsproof

    assert Path(otsproof.__file__).parents[1] == home
    return otsproof.falsify(otsproof.Conjecture(**ANY | keys), seconds=seconds).cases


def whole_run(quick):
    seconds = 2 if quick else 30
    header = "Shapes", f"Commit `{RELEASE}`", "Now", "Speed", "By CPU time"
    table("Cases in a whole run", *header)
    scopes = {"2 to 4 inputs, m = 0..3": {}, "4 inputs, m = 3": {"inputs": 4, "m": 3}}
    with TemporaryDirectory() as folder:
        homes = release(folder), checkout()
        for name, keys in list(scopes.items())[: 1 if quick else None]:
            if homes[0] is None:
                row(name, "needs a clone with its history", "", "", "")
                continue
            runs = [
                measure(with_cpu_seconds, cases_met, home, TWICE_BAYES | keys, seconds)
                for home in homes
            ]
            (before, its_cpu), (now, our_cpu) = (run.answer for run in runs)
            gain = now / max(1, before)
            speeds = gain * runs[0].seconds / runs[1].seconds, gain * its_cpu / our_cpu
            row(name, f"{before:,}", f"{now:,}", *map(ratio, speeds))


def by_otsproof(keys, seed, seconds):
    from otsproof import Conjecture, falsify

    return falsify(Conjecture(**ANY | keys), seconds=seconds, seed=seed).verdict == "refuted"


class Over(BaseException):
    """Ends Hypothesis's run at once, with no shrinking."""


def by_hypothesis(keys, seed, seconds):
    """Whole weights up to 1,000, drawn as anyone would first draw them, on otsproof's engine."""
    import hypothesis
    from hypothesis import strategies as st

    space, deadline = space_for(keys), time.perf_counter() + seconds

    def weights(block):
        return st.lists(st.integers(0, 1000), min_size=block.length, max_size=block.length).filter(
            any
        )

    def cases(shape):
        return st.tuples(st.just(shape), st.tuples(*map(weights, space.blocks(shape))))

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=10**9, deadline=None, suppress_health_check=list(hypothesis.HealthCheck)
    )
    @hypothesis.given(st.one_of(*map(cases, space.shapes)))
    def holds(case):
        refuted = space.judge(space.at_point(*case)) is False
        if refuted or time.perf_counter() > deadline:
            raise Over(refuted)

    try:
        holds()
    except Over as over:
        return over.args[0]


def refuting(way, keys, seed, limit):
    """Seconds by the clock and of CPU; infinite if it fails. A short run is the best of three."""
    runs = [measure(with_cpu_seconds, way, keys, seed, limit)]
    if not runs[0].answer[0]:
        return float("inf"), float("inf")
    if runs[0].seconds < 2:
        runs += [measure(with_cpu_seconds, way, keys, seed, limit) for _ in range(2)]
    return min(run.seconds for run in runs), min(run.answer[1] for run in runs)


def time_to_refute(quick):
    seeds, limit = (1, 20) if quick else (3, 30)
    header = "False conjecture", "Plain Hypothesis", "otsproof", "Speed", "By CPU time"
    table("Time to refute", *header)
    checkout()
    for name, keys in list(FALSE.items())[: 1 if quick else None]:
        runs = [[refuting(way, keys, seed, limit) for way in WAYS] for seed in range(seeds)]
        clock, cpu = ([median(run[way][i] for run in runs) for way in (0, 1)] for i in (0, 1))
        shown = [f"{s:.2f} s" if s < float("inf") else f"none in {limit} s" for s in clock]
        if clock[0] < float("inf"):
            row(name, *shown, ratio(clock[0] / clock[1]), ratio(cpu[0] / cpu[1]))
        else:
            row(name, *shown, f"over {ratio(limit / clock[1])}", "")


WAYS = (by_hypothesis, by_otsproof)
