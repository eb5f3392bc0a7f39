"""Exact curves: beside the baselines, and how each path grows."""

from importlib import import_module
from importlib.util import find_spec

from benchmarks import workloads as w
from benchmarks.measure import agree, measure, ratio, row, table

PEERS = [  # its module, the package that it needs, and n in a quick run and in a full one
    ("with_storm", "stormpy", 3, 8),
    ("with_lea", "lea", 4, 11),
    ("plain", "fractions", 6, 16),
]
FURTHER = 4
"""otsproof also runs with this many more inputs than the last of them."""

# What grows, the learner, and for a size the keys and the last m; then the sizes of a quick run
# and of a full one. The second size is ten times the first where the method is polynomial.
GROWTH = {
    "W(n)": ("bayes", lambda n: (w.dense(n), n - 1), (5, 6), (20, 22)),
    "W(n), Gibbs": ("gibbs", lambda n: (w.dense(n), n - 1), (5, 6), (14, 16)),
    "W(n), three labels, quadratic loss": (
        "bayes",
        lambda n: (w.dense(n, 3) | {"loss": "quadratic"}, n - 1),
        (3, 4),
        (11, 13),
    ),
    "4 inputs and targets, noise, skew: m draws": (
        "bayes",
        lambda m: (w.NOISY, m),
        (2, 3),
        (20, 40),
    ),
    "2 inputs, skew: m draws": ("bayes", lambda m: (w.TWO_INPUTS, m), (3, 30), (1000, 10_000)),
    "Thresholds on n inputs": (
        "bayes",
        lambda n: (w.family(n, "thresholds"), n - 1),
        (2, 20),
        (20, 200),
    ),
    "2 targets on n inputs, n/3 draws": (
        "bayes",
        lambda n: (w.few_targets(n, 2), n // 3),
        (3, 30),
        (300, 3000),
    ),
    "Exchangeable, n inputs": ("bayes", lambda n: (w.exchangeable(n), n - 1), (3, 30), (100, 1000)),
    "The same, by n draws": (
        "bayes",
        lambda n: (w.exchangeable(n, "draws"), n),
        (3, 30),
        (100, 1000),
    ),
    "Hamming ball of radius n/4": (
        "bayes",
        lambda n: (w.family(n, "hamming-ball", radius=n // 4), n - 1),
        (4, 40),
        (100, 1000),
    ),
    "Uniform, n inputs": (
        "bayes",
        lambda n: ({"inputs": n, "size": "distinct"}, n - 1),
        (3, 30),
        (1000, 10_000),
    ),
    "Shared Dirichlet, n inputs": (
        "bayes",
        lambda n: (w.family(n, "dirichlet", alpha=[1, 2], shared=True), n - 1),
        (3, 30),
        (100, 1000),
    ),
    "Hughes's prior, 50 inputs: m draws per class": (
        "bayes",
        lambda m: (w.family(50, "class-conditional", "per-class") | {"test": "iid"}, m),
        (2, 20),
        (20, 200),
    ),
    "Bisection, thresholds on n inputs: 10 queries": (
        "bayes",
        lambda n: (w.family(n, "thresholds", "draws") | {"test": "iid", "query": w.BISECTION}, 10),
        (2, 20),
        (20, 200),
    ),
    "A clean test, 4 inputs and targets: m draws": (
        "bayes",
        lambda m: (w.NOISY | {"test": "iid", "test_noise": 0}, m),
        (2, 3),
        (5, 10),
    ),
}


def by_peer(name, n):
    return import_module(f"benchmarks.baselines.{name}").curve(n, w.weights(2**n))


def by_otsproof(n):
    from otsproof import Problem, curve

    return list(curve(Problem(**w.dense(n)), upto=n - 1, force=True))


def beside_peers(quick):
    table("Beside the baselines", "Baseline", "Problem", "It takes", "otsproof takes", "Speed")
    if not quick:
        measure(by_otsproof, 15)  # the kernel is compiled once, on its first use
    for name, package, *sizes in PEERS:
        n = sizes[not quick]
        if find_spec(package) is None:
            row(f"`{name}.py`", f"W({n})", f'needs {package}: pip install ".[bench]"', "", "")
            continue
        theirs, ours = measure(by_peer, name, n), measure(by_otsproof, n)
        agree(theirs.answer, ours.answer)
        row(f"`{name}.py`", f"W({n})", theirs, ours, ratio(theirs.seconds / ours.seconds))
    ours, more_work = measure(by_otsproof, n + FURTHER), (n + FURTHER) / n * 3**FURTHER
    speed = ratio(more_work * theirs.seconds / ours.seconds)
    row(f"`{name}.py`", f"W({n + FURTHER})", f"{ratio(more_work)} as long, by n·3ⁿ", ours, speed)


def by_best_path(name, size):
    """The path that ran, and the seconds that it was estimated to take."""
    from otsproof import Problem, curve
    from otsproof.engine import paths
    from otsproof.formats.problem import model_of
    from otsproof.model.learners import BUILT_IN

    learner, (keys, upto) = GROWTH[name][0], GROWTH[name][1](size)
    problem = Problem(**keys)
    curve(problem, learner, upto, force=True)
    model = model_of(problem)
    pairs = [size * model.design.step for size in range(upto + 1)]
    path, estimate = paths.plan(model, BUILT_IN[learner], pairs)
    return path.name, estimate.microseconds / 10**6


def growth(quick):
    header = "Problem", "Path", "Size", "Takes", "Larger size", "Takes", "Estimate", "Growth"
    table("Reach and growth", *header)
    for name, (_, _, *sizes) in GROWTH.items():
        small, large = sizes[not quick]
        before, after = (measure(by_best_path, name, size) for size in (small, large))
        path, estimate = after.answer
        grown = ratio(after.seconds / before.seconds), ratio(after.megabytes / before.megabytes)
        cells = f"{small:,}", before, f"{large:,}", after, f"{estimate:.1f} s"
        row(name, f"`{path}`", *cells, "{} time, {} memory".format(*grown))
