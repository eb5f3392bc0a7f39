"""Certificates of the kind `polynomial` that are small enough to write out, and some that fail."""

from otsproof.proofs.statements import certificate
from tests.oracles.certificates import spec
from tests.oracles.second_version import with_class

HALVES = {"from": 0, "to": "1/2"}
OPEN = spec(test="iid") | {"sampling": "any"}
"""With sampling (x, y), memoriser(1) is xy."""
IN_CLASS = with_class("00 01 11", ["truth"]) | {"sampling": "any"}
NOISY = spec(1, test="iid") | {"noise": HALVES}


def polynomial(condition, *steps, problem=OPEN, m=1, assume=()):
    statement = {"claim": "polynomial", "condition": condition, "assume": list(assume)}
    cases = [{"m": m, "problem": problem}]
    return certificate(statement | {"cases": cases}, {"cases": [list(steps)]})


def signs(*multipliers, **degrees):
    return {"degrees": degrees, "multipliers": list(multipliers)}


def cut(at, *cases, edge=(0, 1), simplex="sampling"):
    return {"cut": simplex, "edge": list(edge), "at": at, "cases": list(cases)}


def expand(*cases, **degrees):
    return {"expand": degrees, "cases": list(cases)}


def less(times, facts, then):
    return {"less": facts, "times": times, "then": then}


SQUARE, QUARTER = signs(sampling=2), "memoriser(m) <= 1/4"
INSIDE = ["min(sampling) > 0"]
WRITTEN = {
    "raised": polynomial("memoriser(m) <= 1/3", signs(sampling=3)),
    "cut": polynomial(QUARTER, cut("1/2", SQUARE, SQUARE)),
    "strict": polynomial("memoriser(m) < 1/2", expand(*[signs()] * 3, sampling=2)),
    "less": polynomial("memoriser(m) > 0", less(1, [0, 1], signs(0, 0, sampling=2)), assume=INSIDE),
    "noise": polynomial("memoriser(m) >= noise", signs(noise=2), problem=NOISY),
}


def refused(condition, problem=OPEN):
    return polynomial(condition, problem=problem)


INVALID = {
    "a range of noise rates must lie within 0..1": [
        refused("1 < 2", NOISY | {"noise": {"from": low, "to": high}})
        for low, high in [(0, 2), (-1, 1), (1, 0)]
    ],
    "this hole needs two labels or more": [
        refused("1 < 2", spec(labels=1) | hole)
        for hole in ({"noise": "any"}, {"truth": "any-distribution"})
    ],
    "a multiplier is not positive": [polynomial("0 > 0", less(t, [], signs())) for t in (0, -1)],
    "a cut must lie inside an edge": [
        polynomial(QUARTER, cut(at, SQUARE, SQUARE, edge=edge))
        for at, edge in [(0, (0, 1)), (1, (0, 1)), (2, (0, 1)), ("1/2", (0, 0))]
    ],
    "a part is missing or malformed: a simplex is not known": [polynomial(QUARTER, signs(test=2))],
    "a part is missing or malformed: a row is not known": [
        polynomial(QUARTER, {"least": "q0|", "cases": []})
    ],
    "the bound fails at the Bernstein weight": [
        polynomial(QUARTER, SQUARE),
        polynomial(QUARTER, cut("1/3", SQUARE, SQUARE)),
        polynomial("memoriser(m) > 0", expand(*[signs()] * 3, sampling=2)),
        polynomial(
            "memoriser(m) > 0",
            less(1, [0, 1], signs(0, 0, sampling=2)),
            assume=["min(sampling) >= 0"],
        ),
    ],
    "expected a list of 2 entries": [polynomial(QUARTER, cut("1/2", SQUARE))],
    "a term is undefined, or a case is outside": [polynomial("1 < 2", signs(), assume=["m > 1"])],
}
NOT_LINEAR = {
    "a degree is too low": [polynomial(QUARTER, signs(sampling=1))],
    "a step is not linear": [polynomial(QUARTER, signs())],
    "under any sampling, a cost is a ratio": [
        refused(QUARTER, OPEN | change) for change in ({"test": "ots"}, {"size": "distinct"})
    ],
    "here gibbs is not linear in the prior": [
        refused("gibbs(m) < 1", problem) for problem in (NOISY, OPEN | {"prior": "any"})
    ],
    "here bayes is not linear in the prior or the noise": [
        refused("bayes(m) < 1", NOISY | {"truth": [[1, [0]]]}),
        refused("E(risk(bayes, m)) < 1", NOISY),
    ],
    "any noise matrix is no single rate": [refused("noise < 1", NOISY | {"noise": "any"})],
    "a minimum or maximum holds another": [
        refused("abs(bayes(m)) + 0 < 1", OPEN | {"prior": "any"})
    ],
    "the truth's weights are defined in some cases only": [
        refused("min(truth) < 1", OPEN | {"truth": "any-distribution"})
    ],
    "worst holds a minimum or maximum": [refused("worst(abs(erm(m))) < 1", IN_CLASS)],
    "the rule for polynomials does not cover": [
        refused(f"{term} < 1", IN_CLASS) for term in ("minimax(m)", "variance(erm, m, 'both')")
    ],
    "the rule for polynomials has no E, Var or P under a Dirichlet law": [
        refused("Var(risk(gibbs, m)) < 1", OPEN | {"prior": {"alpha": [1, 1], "shared": False}})
    ],
    "what is given makes a ratio": [refused("E(risk(erm, m), given=m > 0) < 1", IN_CLASS)],
    "an outcome leaves a term undefined": [refused("E(1 / train(erm, m)) < 1", IN_CLASS)],
    "the claim is no polynomial, as": [
        refused(condition, IN_CLASS)
        for condition in (
            "1 / erm(m) > 1",
            "erm(m) ** (-1) > 1",
            "erm(m) < 1 or 1 < 2",
            "P(risk(erm, m) > 1/4) < 1",
            "P(min(sampling) > 0) > 0",
            "E(risk(erm, m, ties='worst')) < 1",
        )
    ],
}
