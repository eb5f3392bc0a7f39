"""Small random problems in which every feature is drawn independently, so that features meet."""

from fractions import Fraction
from itertools import product

from otsproof import InputError, Problem, chooses, ignores_order, ignores_repeats
from otsproof.api.learners import resolve
from otsproof.formats.problem import model_of
from otsproof.model.designs import SIZES


def last_label(training, query):
    return training[-1][1] if training else 1


@ignores_order
def odd_ones(training, query):
    return {0: Fraction(1, 3), 1: Fraction(2, 3)} if sum(y for _, y in training) % 2 else 1


@ignores_repeats
def vote_here(training, query):
    """Without noise one pair settles the vote. Equal rows with different labels are noise."""
    labels = [y for x, y in training if x == query]
    return max(sorted(set(labels)), key=labels.count, default=0)


def constant_words(n):
    @chooses
    def first_label(training):
        return [training[0][1]] * n if training else {"0" * n: "1/3", "1" * n: "2/3"}

    return first_label


DECLARED = ["constant", "own-erm", "map", "two-nearest", "cv"]
BUILT_IN = "bayes gibbs majority anti-majority memoriser random nearest erm one-inclusion".split()
TERMS = [
    "A(m)",
    "A(m + 1) - gibbs(m)",
    'variance(A, m, over="targets")',
    'variance(A, m, over="training-sets")',
    'variance(A, m, over="both")',
    "Var(risk(A, m))",
    "P(risk(A, m) > 1/3)",
    'E(risk(A, m, ties="worst"))',
    "E(risk(A, m) * risk(A, m - 1))",
    "P(risk(A, m) <= risk(memoriser, m))",
    "E(risk(A, m), given=train(A, m) == 0)",
    "Var(train(A, m))",
    "E((loo(A, m) - risk(A, m - 1))**2)",
    "Var(kfold(A, m, 2))",
    "information(m)",
    "information(A, m)",
    "worst(A(m))",
    "worst(Var(risk(A, m)))",
]
"""Each kind of term that the engine sums, about the learner A."""


def word(rng, n, r):
    return "".join(str(rng.randrange(r)) for _ in range(n))


def weights(rng, length):
    """Whole weights, often with zeros and ties."""
    drawn = [rng.choice([0, 1, 1, 2, 5]) for _ in range(length)]
    return drawn if any(drawn) else weights(rng, length)


def matrix(rng, rows, columns):
    return [weights(rng, columns) for _ in range(rows)]


def prior(rng, n, r, hypotheses):
    every_word = ["".join(labels) for labels in product("012"[:r], repeat=n)]
    kinds = [
        "uniform",
        word(rng, n, r),
        {word(rng, n, r): rng.randint(1, 4) for _ in range(3)},
        {f: rng.randint(1, 4) for f in hypotheses},
        {f: rng.randint(1, 4) for f in rng.sample(hypotheses, rng.randint(1, len(hypotheses)))},
        {f: rng.randint(1, 3) for f in every_word[:: 1 + len(every_word) // 9]},
        [{"weight": rng.randint(1, 3), "target": matrix(rng, n, r)} for _ in range(2)],
        {"family": "hamming-ball", "radius": rng.randint(0, n), "center": word(rng, n, r)},
        {
            "family": "dirichlet",
            "alpha": [rng.choice([1, 2, "1/2"]) for _ in range(r)],
            "shared": rng.random() < 0.5,
        },
    ]
    return rng.choice(kinds)


def table_keys(rng, n):
    """A table of n rows, in which equal rows with different labels are common."""
    labels = [0, 1, *(rng.randrange(2) for _ in range(n - 2))]
    rng.shuffle(labels)
    rows = [[rng.choice([1, 1, 1, 2, 4]), label] for label in labels]
    return {"data": {"columns": ["x", "y"], "rows": rows}}


def problem_keys(rng):
    on_table = rng.random() < 0.35
    n, r = rng.choice([2, 3, 3, 3, 4] if on_table else [1, 2, 2, 3, 3]), 2
    keys = table_keys(rng, n) if on_table else {"inputs": n, "labels": (r := rng.choice([2, 2, 3]))}
    words = sorted({word(rng, n, r) for _ in range(4)}, key=lambda _: rng.random())
    keys |= {
        "hypotheses": words,
        "size": rng.choice([*SIZES, "draws"]),
        "test": rng.choice(["ots", "iid", weights(rng, n)]),
        "ties": rng.choice(["split", "split", "first", "last", word(rng, n, r)]),
        "prior": prior(rng, n, r, words),
        "learners": {
            "constant": {"kind": "constant", "guess": word(rng, n, r)},
            "own-erm": {"kind": "erm", "hypotheses": [word(rng, n, r) for _ in range(3)]},
            "two-nearest": {"kind": "nearest", "k": 2},
            "cv": {
                "kind": "cross-validation",
                "among": rng.sample(["erm", "constant", "gibbs"], 2),
            },
        },
    }
    if rng.random() < 0.5:
        keys["sampling"] = weights(rng, n)
    if rng.random() < 0.3 and not on_table:
        keys["truth"] = prior(rng, n, r, words)
    if rng.random() < 0.5:
        entries = [[rng.choice([0, 1, 3, -1, "1/2"]) for _ in range(r)] for _ in range(r)]
        keys["loss"] = rng.choice(["quadratic", "absolute", entries, entries])
    if "dirichlet" not in repr(keys):
        keys["learners"]["map"] = {"kind": "map"}
        if rng.random() < 0.3:
            by_input = [matrix(rng, r, r) for _ in range(n)]
            keys["noise"] = rng.choice(["1/10", "1/2", matrix(rng, r, r), by_input])
    if rng.random() < 0.15 and not on_table:  # the papers' own setting, which most fast paths need
        ball = {"family": "hamming-ball", "radius": rng.randint(1, n), "center": word(rng, n, r)}
        keys = {key: keys[key] for key in keys if key not in ("sampling", "truth", "noise")}
        keys |= {"test": rng.choice(["ots", "iid"]), "prior": rng.choice([ball, "uniform"])}
    if rng.random() < 0.5 and on_table:  # a table as it comes
        keys = {key: keys[key] for key in keys if key not in ("sampling", "prior", "noise")}
    if rng.random() < 0.1:
        keys |= {"loss": "log", "learners": {}}
    return keys


def problem_and_learner(rng):
    """A problem, and a learner that makes sense in it."""
    problem = Problem(**problem_keys(rng))
    in_python = [last_label, odd_ones, vote_here, constant_words(model_of(problem).n)]
    learners = [*BUILT_IN, *DECLARED, *in_python, "bayes", "gibbs", "erm", "memoriser"]
    if model_of(problem).inputs.has_equal_values:  # equal rows look alike to these two
        learners += ["memoriser", "memoriser", vote_here] * 5
    if model_of(problem).well_specified:
        learners += ["bayes", "gibbs"] * 2
    while True:
        learner = rng.choice(learners)
        try:
            resolve(problem, learner)
        except InputError:
            continue
        return problem, learner


def largest_size(problem, runs):
    """The largest size, up to two past n, at which the reference engine lists so few runs."""
    model = model_of(problem)
    pairs = len(model.support) * (1 if model.labels_are_certain else model.r)
    return max(m for m in range(model.n + 3) if m < 2 or model.nature.count * pairs**m <= runs)
