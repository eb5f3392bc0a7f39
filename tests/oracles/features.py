"""Small random problems in which every feature is drawn independently, so that features meet."""

from contextlib import suppress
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


DEFINED = {
    "soft": {"choose": "draw({h: 2**-sum(h(x) != y for x, y in set(d)) for h in hypotheses})"},
    "seen-one": {"predict": "any(x == q and y == 1 for x, y in d)"},
    "later-half": {"predict": "majority(d[len(d) // 2:], q)"},
    "believer": {"predict": "predictive(d, q)(1) > 1/3"},
    "last-seen": {"predict": "d[-1][1]"},
    "set-vote": {"predict": "draw(set(d))[1]"},
}
"""Learners that read the training set in different ways. The last two need a pair."""
DECLARED = ["constant", "own-erm", "map", "two-nearest", "cv", *DEFINED]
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
    "E(max(risk(h) - error(h, sample(m)) for h in hypotheses))",
    "Var(mistakes(A(sample(m)), sample(m)[:1]) + risk(A, m))",
    "P(A(set(sample(m)), inputs[0]) == 1, given=target(inputs[0])(1) > 0)",
    "entropy(A(sample(m), inputs[-1]), given=sample(m)[1:])",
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
        "size": rng.choice(["draws", "draws", "distinct"]),
        "test": rng.choice(["ots", "iid", weights(rng, n)]),
        "ties": rng.choice(["split", "split", "first", "last", word(rng, n, r)]),
        "prior": prior(rng, n, r, words),
        "learners": DEFINED
        | {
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


QUERIES = [
    "argmax({x: min(predictive(d, x)) for x in inputs})",
    "draw({x: 1 + predictive(d, x)(labels[0]) for x in inputs})",
    "inputs[(inputs[:1] != [d[-1][0]]) * len(d) % n] if len(d) > 0 else draw(inputs)",
    "argmin({x: sum(u == x for u, y in d) for x in inputs})",
    "inputs[sum(y == labels[0] for x, y in d) % n]",
]


def with_design(rng, keys):
    """The keys with one or more of the settings that depart from independent draws."""
    plain = Problem(**keys)
    n, r = len(plain.inputs), len(plain.labels)
    while True:
        more = {"size": rng.choice([*SIZES])}
        if rng.random() < 0.3:
            more["test_noise"] = rng.choice([0, "1/5", matrix(rng, r, r)])
        if rng.random() < 0.3:
            more |= {"test_labels": weights(rng, r), "test": "iid"}
        if rng.random() < 0.3:
            more |= {"query": rng.choice(QUERIES), "size": "draws"}
        for key in ["prior"] if "data" in keys else ["prior", "truth"]:
            if rng.random() < 0.2:
                targets = [rng.choice([word(rng, n, r), matrix(rng, n, r)]) for _ in range(2)]
                more[key] = [
                    {"target": rng.choice(targets), "sampling": weights(rng, n)} for _ in range(2)
                ] + [{"target": targets[0], "weight": rng.randint(0, 2)}]
            elif rng.random() < 0.12:
                more[key] = {"family": "class-conditional", "alpha": rng.choice([1, "1/2", 3])}
                learners = {k: v for k, v in keys["learners"].items() if k != "map"}
                more |= {"test": "iid", "learners": learners}
        with suppress(InputError):  # two of the keys do not go together
            if not model_of(Problem(**keys | more)).design.independent:
                return keys | more


def problem_and_learner(rng, designed=False):
    """A problem, and a learner that makes sense in it."""
    keys = problem_keys(rng)
    problem = Problem(**with_design(rng, keys) if designed else keys)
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


def design_and_learner(rng):
    """Bayes or Gibbs, under Hughes's prior or after a query."""
    n, r = rng.randint(1, 4), rng.choice([2, 2, 3])
    keys = {"inputs": n, "labels": r, "test": "iid", "loss": matrix(rng, r, r)}
    keys |= rng.choice([{}, {"test_labels": [w + 1 for w in weights(rng, r)]}])
    if rng.random() < 0.5:
        keys["prior"] = {"family": "class-conditional", "alpha": rng.choice([1, "2/3", 3])}
        keys["size"] = rng.choice(["draws", "per-class"])
    else:
        keys["prior"] = [{"target": word(rng, n, r)} for _ in range(3)]
        keys["prior"][0] |= rng.choice([{}, {"sampling": weights(rng, n)}])
        keys |= {"query": rng.choice(QUERIES), "ties": rng.choice(["split", "last"])}
        keys |= rng.choice([{}, {"noise": "1/5"}, {"noise": "1/5", "test_noise": "1/3"}])
        if "noise" not in keys:  # then a target may lack a label
            keys.pop("test_labels", None)
        elif "sampling" not in repr(keys) and "test_labels" not in keys:
            keys["test"] = weights(rng, n)
    return Problem(**keys), rng.choice(["bayes", "gibbs"])


def largest_size(problem, runs):
    """The largest size, up to two past n, at which the reference engine lists so few runs."""
    model = model_of(problem)
    pairs = len(model.support) * (1 if model.labels_are_certain else model.r)
    if not model.design.independent:
        pairs = (model.n * model.r) ** model.design.step
    return max(m for m in range(model.n + 3) if m < 2 or model.nature.count * pairs**m <= runs)


# Wider problems, for the paths: more inputs, huge weights, and guesses that are no labels

BOUNDS = [2**31, 2**50, 2**51, 2**63, 2**64]
"""Where a total weight outgrows one kind of machine integer, or its product with a loss does."""


def huge(rng):
    return rng.choice([*BOUNDS, 10**30]) // rng.choice([1, 2, 4]) + rng.randint(-2, 2)


def wide_weights(rng, length):
    """Whole weights, of which some are huge in a third of the lists."""
    share = rng.choice([0, 0, 0.5])
    return [huge(rng) if rng.random() < share else weight for weight in weights(rng, length)]


def wide_prior(rng, n, r):
    kind = rng.choice(["listed", "listed", "dense", "radial", "radial", "named", "other", "other"])
    if kind in ("listed", "dense"):
        targets = [word(rng, n, r) for _ in range(rng.randint(1, 6))]  # one may come twice
        if kind == "dense" and r**n <= 32:
            targets = ["".join(labels) for labels in product("012"[:r], repeat=n)]
        listed = zip(targets, wide_weights(rng, len(targets)), strict=True)
        return [{"target": f, "weight": weight} for f, weight in listed]
    if kind == "radial" and r == 2 and rng.random() < 0.5:
        return {"family": "exchangeable", "weights": wide_weights(rng, n + 1)}
    if kind == "radial":
        return {"family": "hamming-ball", "radius": rng.randint(0, n), "center": word(rng, n, r)}
    if kind == "named":
        return rng.choice(["uniform", "thresholds", "intervals"]) if r == 2 else "uniform"
    if rng.random() < 0.5:
        alpha = [rng.choice([1, 2, "1/2", "7/3", huge(rng)]) for _ in range(r)]
        return {"family": "dirichlet", "alpha": alpha, "shared": rng.random() < 0.5}
    return [
        {"target": [wide_weights(rng, r) for _ in range(n)], "weight": rng.choice([1, huge(rng)])}
        for _ in range(rng.randint(1, 3))
    ]


def wide_inputs(rng, n, r):
    """Numbered inputs, points of the plane with tied distances, or a table with equal rows."""
    kind = rng.choice(["numbers", "numbers", "numbers", "points", "table"])
    if kind == "table" and n >= r:
        labels = rng.sample([*range(r), *(rng.randrange(r) for _ in range(n - r))], n)
        rows = [[rng.choice([0, 1, "1/2"]), rng.choice("ab"), label] for label in labels]
        return {"data": {"columns": ["x", "z", "y"], "rows": rows}}
    points = rng.sample([list(point) for point in product([0, 1, 2, "1/2"], repeat=2)], n)
    return {
        "inputs": points if kind == "points" else n,
        "labels": r,
        "prior": wide_prior(rng, n, r),
    }


def plain_table_and_learner(rng):
    """A table of up to seven rows as it comes, with tied distances; often a regression."""
    n, learner = rng.randint(2, 7), rng.choice(["mean", "majority", "nearest", "near", "near"])
    values = rng.choice([[0, 1, 2, 3], [0, 1, 2, 3], ["1/2", -3, 4, "7/3", huge(rng)]])
    near = rng.choice([[0, 1, 2, "1/2"], [0, 1, 10**20, 10**20 + 1, 2 * 10**20]])
    rows = [[rng.choice(near), rng.choice("aab"), rng.choice(values)] for _ in range(n)]
    losses = ["quadratic", "quadratic", "absolute"] + ["zero-one"] * (learner != "mean")
    return Problem(
        data={"rows": rows, "regression": "auto", "merge": rng.random() < 0.15},
        loss="zero-one" if learner == "majority" else rng.choice(losses),
        ties=rng.choice(["split", "split", "first", "last"]),
        learners={"near": {"kind": "nearest", "k": rng.randint(2, 5)}},
    ), learner


def class_around_targets(rng, problem):
    """Hypotheses that include the best guesses for each target, if targets are functions."""
    model = model_of(problem)
    words = [word(rng, model.n, len(model.guesses)) for _ in range(rng.randint(1, 4))]
    if model.nature.on_functions and rng.random() < 0.7:
        best = [column.index(min(column)) for column in zip(*model.loss.matrix, strict=True)]
        words += ["".join(str(best[y]) for y in f) for f in model.nature.listed().merged()]
    return rng.sample(words, len(words))


def wide_problem_and_learner(rng):
    """A problem of up to seven inputs, and a learner for which some fast path is made."""
    name = rng.choice(["bayes", "gibbs"] * 3 + ["erm", "nearest", "memoriser"] * 2 + ["map"])
    name = rng.choice([name] * 5 + ["majority", "anti-majority"])
    r = rng.choice([2, 2, 3])
    n = rng.randint(1, 7 if r == 2 else 4)
    keys = wide_inputs(rng, n, r)
    guesses = r if name == "gibbs" or "data" in keys else rng.choice([r, r + 1])
    entries = [0, 1, 2, 3, -1, "1/2", "2/3", rng.choice([0, huge(rng)])]
    losses = [rng.choices(entries, k=r) for _ in range(guesses)]
    keys |= {
        "loss": rng.choice(["zero-one", "quadratic", "absolute", losses, losses]),
        "size": rng.choice(["draws", "distinct"]),
        "test": rng.choice(["ots", "iid"]),
        "ties": rng.choice(["split", "first", "last", word(rng, n, r)]),
    }
    if guesses > r:
        keys["guesses"] = guesses
        if name not in ("erm", "map") and rng.random() < 0.7:  # then no label keeps its position
            keys["guesses"] = [r, *range(r)]
    if rng.random() < 0.4:
        some_inputs = [min(weight, 1) for weight in weights(rng, n)]
        keys["sampling"] = rng.choice(["uniform", some_inputs, wide_weights(rng, n)])
        keys["test"] = rng.choice(["ots", "iid", wide_weights(rng, n)])
    if rng.random() < 0.25 and "data" not in keys:
        keys["truth"] = rng.choice([wide_prior(rng, n, r), word(rng, n, r)])
    if "dirichlet" in repr(keys):
        name = "bayes" if name == "map" else name
    elif rng.random() < 0.25:
        by_input = [[wide_weights(rng, r) for _ in range(r)] for _ in range(n)]
        keys["noise"] = rng.choice(["1/10", "1/2", 1, by_input[0], by_input])
    if name == "erm":
        words = class_around_targets(rng, Problem(**keys))
        keys["learners"] = {"erm": {"kind": "erm", "hypotheses": words}}
        keys["ties"] = rng.choice([keys["ties"], keys["ties"], words[-1]])
    elif name == "nearest":
        keys["learners"] = {"nearest": {"kind": "nearest", "k": rng.choice([1, 1, 2, 3, 4, 5])}}
    elif name == "map":
        keys["learners"] = {"map": {"kind": "map"}}
    return Problem(**keys), name
