"""Definitions, binders and learners in the language: values that were found by brute force."""

from fractions import Fraction as F

import pytest

from otsproof import Problem, curve

GAP = "gap(h, d) = risk(h) - error(h, d)"
BASE = {
    "inputs": 3,
    "test": "iid",
    "hypotheses": "thresholds",
    "truth": "001",
    "ties": "first",
    "learners": {
        "soft": {"choose": "draw({h: 2**-mistakes(h, d) for h in hypotheses})"},
        "thirds": {
            "predict": "sum(erm(d[i*len(d)//3:(i + 1)*len(d)//3], q) for i in range(3)) >= 2"
        },
    },
}
UNIFORM_CONVERGENCE = "E(max(gap(h, sample(m)) for h in hypotheses))"
TEACHING = (
    "max(min(k for k in range(n + 1) if any(all(g == h or any(g(x) != h(x) for x in s) "
    "for g in hypotheses) for s in subsets(inputs, k))) for h in hypotheses)"
)
AVERAGE = {"average": {"predict": "mean(y for x, y in d)"}}
VALUES = {
    "uniform convergence": ({"let": [GAP]}, UNIFORM_CONVERGENCE, 2, F(1, 3)),
    "the same with noise": ({"let": [GAP], "noise": 0.1}, UNIFORM_CONVERGENCE, 2, F(4601, 13500)),
    "teaching dimension": ({}, TEACHING, 0, 2),
    "stability": (
        {"noise": 0.1, "let": ["h = erm(sample(m))", "g = erm(sample(m - 1))"]},
        "E(sum(sampling(x) * (h(x) != g(x)) for x in inputs))",
        2,
        F(49, 450),
    ),
    "Rademacher complexity": (
        {"let": ["signs = [draw([-1, 1]) for i in range(m)]"]},
        "E(max(mean(s * loss(h(x), y) for s, (x, y) in zip(signs, sample(m))) "
        "for h in hypotheses))",
        3,
        F(8, 27),
    ),
    "conditional mutual information": (
        {
            "let": [
                "z = sample(2*m)",
                "u = [draw([0, 1]) for i in range(m)]",
                "h = erm([z[2*i + u[i]] for i in range(m)])",
            ]
        },
        "entropy(u, given=z) - entropy(u, given=(z, h))",
        1,
        F(4, 9),
    ),
    "majority of three": ({}, "thirds(m)", 6, F(304, 2187)),
    "exponential mechanism": ({}, "soft(m)", 2, F(30847, 115830)),
    "privacy": (
        {"let": ["pairs = [(x, y) for x in inputs for y in labels]"]},
        "max(P(soft(d) == h) / P(soft(d[:-1] + [z]) == h) "
        "for d in tuples(pairs, m) for z in pairs for h in hypotheses)",
        2,
        F(13, 4),
    ),
    "variance of a guess": (
        {"hypotheses": None, "labels": 3, "truth": "012", "loss": "quadratic", "learners": AVERAGE},
        "Var(average(sample(m), 0))",
        2,
        F(1, 3),
    ),
}


def value(term, m=0, engine="auto", **keys):
    return curve(Problem(**BASE | keys), of=term, start=m, upto=m, engine=engine)[m]


@pytest.mark.parametrize("engine", ["auto", "reference"])
@pytest.mark.parametrize("idea", VALUES)
def test_each_idea_has_its_value(idea, engine):
    keys, term, m, expected = VALUES[idea]
    assert value(term, m, engine, **keys) == expected
