"""Terms with binders beside plain scripts, and defined learners beside the same ones in Python."""

from collections import Counter
from fractions import Fraction
from math import prod

from benchmarks.baselines import plain_ideas as plain
from benchmarks.measure import agree, cpu_measure, ratio, row, table

LEARNERS = {
    "soft": {"choose": "draw({h: 2**-mistakes(h, d) for h in hypotheses})"},
    "thirds": {"predict": "sum(erm(d[i*len(d)//3:(i + 1)*len(d)//3], q) for i in range(3)) >= 2"},
    "average": {"predict": "mean(y for x, y in d)"},
    "closure": {"predict": "any(y == 1 and x <= q for x, y in set(d))"},
    "cautious": {"predict": "predictive(d, q)(1) > 2/3"},
}
GAP = {"let": ["gap(h, d) = risk(h) - error(h, d)"]}
UNIFORM_CONVERGENCE = "E(max(gap(h, sample(m)) for h in hypotheses))"
IDEAS = {
    "Uniform convergence": (plain.uniform_convergence, 6, 7, GAP, UNIFORM_CONVERGENCE),
    "The same, with noise": (
        plain.noisy_uniform_convergence,
        4,
        6,
        GAP | {"noise": 0.1},
        UNIFORM_CONVERGENCE,
    ),
    "Teaching dimension": (
        plain.teaching_dimension,
        135,
        0,
        {},
        "max(min(k for k in range(n + 1) if any(all(g == h or any(g(x) != h(x) for x in s) "
        "for g in hypotheses) for s in subsets(inputs, k))) for h in hypotheses)",
    ),
    "Stability": (
        plain.stability,
        4,
        6,
        {"noise": 0.1, "let": ["h = erm(sample(m))", "g = erm(sample(m - 1))"]},
        "E(sum(sampling(x) * (h(x) != g(x)) for x in inputs))",
    ),
    "Rademacher complexity": (
        plain.rademacher_complexity,
        4,
        7,
        {"let": ["signs = [draw([-1, 1]) for i in range(m)]"]},
        "E(max(mean(s * loss(h(x), y) for s, (x, y) in zip(signs, sample(m))) "
        "for h in hypotheses))",
    ),
    "Conditional mutual information": (
        plain.conditional_mutual_information,
        3,
        5,
        {
            "let": [
                "z = sample(2*m)",
                "u = [draw([0, 1]) for i in range(m)]",
                "h = erm([z[2*i + u[i]] for i in range(m)])",
            ]
        },
        "entropy(u, given=z) - entropy(u, given=(z, h))",
    ),
    "Majority of three ERMs": (plain.majority_of_three, 4, 9, {}, "thirds(m)"),
    "The exponential mechanism": (plain.exponential_mechanism, 5, 7, {}, "soft(m)"),
    "Its privacy": (
        plain.privacy,
        5,
        5,
        {"let": ["pairs = [(x, y) for x in inputs for y in labels]"]},
        "max(P(soft(d) == h) / P(soft(d[:-1] + [z]) == h) "
        "for d in tuples(pairs, m) for z in pairs for h in hypotheses)",
    ),
    "The variance of a guess": (
        plain.variance_of_a_guess,
        3,
        13,
        {"labels": 3, "truth": "012", "loss": "quadratic", "hypotheses": ["012"]},
        "Var(average(sample(m), 0))",
    ),
}
"""The plain script, n, m, the problem's own keys, and the term."""


def problem(n, **keys):
    from otsproof import Problem

    truth = "0" * (n - 1) + "1"
    common = {"test": "iid", "hypotheses": "thresholds", "truth": truth, "ties": "first"}
    return Problem(inputs=n, **common | {"learners": LEARNERS} | keys)


def by_otsproof(n, m, keys, term):
    from otsproof import curve

    return curve(problem(n, **keys), of=term, start=m, upto=m)[m]


def ideas(quick):
    table("Terms with binders", "Idea", "n", "m", "`plain_ideas.py`", "otsproof", "Speed")
    for idea, (script, n, m, keys, term) in list(IDEAS.items())[: 1 if quick else None]:
        size = (3, 2) if quick else (n, m)
        theirs, ours = cpu_measure(script, *size), cpu_measure(by_otsproof, *size, keys, term)
        if isinstance(theirs.answer, float):
            agree(round(theirs.answer, 9), round(float(ours.answer), 9))
        else:
            agree(theirs.answer, ours.answer)
        row(idea, *size, theirs, ours, ratio(theirs.seconds / ours.seconds))


def in_python(name, n):
    """One of `LEARNERS` as a function, with each declaration that is true of it."""
    from otsproof import ignores_order, ignores_repeats

    words = plain.thresholds(n)

    @ignores_order
    def soft(d, q):
        guess = Counter()
        for h, chance in plain.soft(words, d).items():
            guess[h[q]] += chance
        return guess

    def thirds(d, q):
        parts = (d[i * len(d) // 3 : (i + 1) * len(d) // 3] for i in range(3))
        return int(sum(plain.erm(words, part)[q] for part in parts) >= 2)

    @ignores_order
    def average(d, q):
        return Fraction(sum(y for x, y in d), len(d))

    @ignores_repeats
    def closure(d, q):
        return int(any(y == 1 and x <= q for x, y in set(d)))

    @ignores_order
    def cautious(d, q):
        weights = {h: prod(9 if h[x] == y else 1 for x, y in d) for h in words}
        one = sum(weight * (9 if h[q] else 1) for h, weight in weights.items())
        return int(3 * one > 2 * 10 * sum(weights.values()))

    return {f.__name__: f for f in (soft, thirds, average, closure, cautious)}[name]


LEARNER_JOBS = {
    "soft": (6, 13, {}),
    "thirds": (4, 8, {}),
    "average": (4, 11, {"noise": 0.1, "loss": "quadratic"}),
    "closure": (14, 14, {}),
    "cautious": (4, 11, {"noise": 0.1, "prior": "thresholds"}),
}
"""n, m and the problem's own keys."""


def cost_of(name, is_defined, n, m, keys):
    from otsproof import curve

    learner = name if is_defined else in_python(name, n)
    return curve(problem(n, **keys), learner, start=m, upto=m, force=True)[m]


def learners(quick):
    table("Defined learners", "Learner", "n", "m", "In Python", "Defined", "Speed")
    for name, (n, m, keys) in list(LEARNER_JOBS.items())[: 1 if quick else None]:
        size = (3, 2) if quick else (n, m)
        theirs, ours = (
            cpu_measure(cost_of, name, defined, *size, keys) for defined in (False, True)
        )
        agree(theirs.answer, ours.answer)
        row(f"`{name}`", *size, theirs, ours, ratio(theirs.seconds / ours.seconds))
