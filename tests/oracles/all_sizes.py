"""Statements about every size, true and false, as certificates."""

from otsproof.proofs.statements import certificate
from tests.oracles.certificates import counterexample, spec

ERM = {"erm": {"kind": "erm", "words": [[0, 0, 0], [0, 0, 1], [0, 1, 1], [1, 1, 1]]}}
T3 = spec(3, test="iid", hypotheses="thresholds") | {"learners": ERM}
"""Here erm(m) is (2/3)ᵐ/4 + (1/3)ᵐ/9, from m = 1."""
OTS = T3 | {"test": "ots"}
IN_CLASS = T3 | {"truth": "in-class"}
NOISY = spec(2, noise="1/10", test="iid")
RISING = spec(3, sampling=[21, 19, 23], prior={"000": 2, "001": 2, "011": 1})


def every(condition, problem=T3, start=0, assume=()):
    statement = {"claim": "all-sizes", "condition": condition, "assume": list(assume)}
    return certificate(statement | {"from": start, "cases": [{"problem": problem}]}, {})


def late(condition, problem, m):
    made = counterexample(condition, problem, m)
    return certificate(made["statement"], {"rule": "seen-sets"})


TRUE = [
    every("erm(m) == (2/3)**m/4 + (1/3)**m/9", start=1),
    every("erm(m + 1) < erm(m) and erm(2*m) <= erm(m) and erm(m - 1) > erm(m)"),
    every("erm(m/2) * (-1)**m >= erm(m)"),
    every("erm(m) + gibbs(m) - erm(m + 1) >= 0", IN_CLASS),
    every("erm(m) <= 1/2 and gibbs(m) >= 0", IN_CLASS),
    every("(-1)**(2*m + 3) == -1 and (-1)**(4*m + 4) == 1"),
    every("2 * erm(m) / 3 <= 1", IN_CLASS),
    every("erm(5 - m) >= erm(5)"),
    every("0**m + 0**(m - 3) + 1/(m - 5) < 5 or m == 3"),
    every("abs(erm(m) - gibbs(m)) <= 0 and not min(erm(m), 1/(m + 100)) > 1/100"),
    every("1000 * (999/1000)**m < 1", start=6905),
    every("1000 * (999/1000)**m < 1", assume=["m > 6904"]),
    every("m * (999999/1000000)**m < 368000"),
    every("P(risk(erm, m, ties='worst') > 1/4) <= len(hypotheses) * (3/4)**m", IN_CLASS),
    every("worst(P(risk(erm, m) > 1/(m + 1))) <= 4 * (m + 1) * (2/3)**m"),
    every("P(risk(erm, m + 1) > risk(erm, m)) < 1/2 and Var(risk(erm, m)) <= erm(m)", OTS),
    every("majority(m) <= 1/2", NOISY, assume=["m <= 4"]),
    every("bayes(m + 1) <= bayes(m)", spec(3, prior="thresholds", size="distinct")),
    every("bayes(m + 1) <= bayes(m)", RISING, assume=["m < 21"]),
]

FAILING = {
    # Each first fails at this size, and at no earlier one.
    21: [every("bayes(m + 1) <= bayes(m)", RISING)],
    0: [every("erm(m) == (2/3)**m/4 + (1/3)**m/9")],
    1: [
        every("erm(m/2) >= erm(m) and (-1)**m > 0"),
        every("E(1/(risk(erm, m) + 1/(m + 1))) < 1", OTS | {"truth": [[1, [0, 0, 1]]]}, 1),
    ],
    **{m: [every(f"majority(m) < 0 or m != {m}", NOISY, assume=["m <= 5"])] for m in (2, 3, 4)},
    1099: [every("erm(m) <= 3/4 * (666/1000)**m", start=1)],
    1500: [
        every("erm(m) > 0 and m != 1500"),
        every("erm(m) * (m - 1500)**2 > 0"),
        every("erm(m) > 1 or abs(m - 1500) >= 1", IN_CLASS),
        every("erm(m) < 0", assume=["m == 1500"]),
    ],
    1501: [every("(-1)**m * (m - 1500) > -1 or m < 1500")],
    6904: [every("1000 * (999/1000)**m < 1", start=6904)],
    13_823: [every("(1001/1000)**m <= 10**6")],
    10**9 + 1: [every("m <= 10**9"), every("erm(m) <= 1 and 1/m >= 1/10**9", IN_CLASS)],
}
INVALID = {f"the condition fails at m = {m}": forged for m, forged in FAILING.items()} | {
    "a term has no closed form, and its sizes have no end": [
        every("bayes(m) <= 1", NOISY),
        every("majority(m) <= 1"),
        every("erm(m) <= 1", T3 | {"truth": [[1, [0, 1, 0]]]}),
        every("E(train(erm, m)) <= 1"),
        every("erm(m*m) <= 1"),
        every("m**m >= 1"),
        every("m**(1/2) >= 0"),
    ],
    "the condition holds": [late("erm(m) <= 3/4 * (666/1000)**m", T3, 1098)],
    "a term is undefined": [
        late("erm(m - 2000) > 1", T3, 1500),
        late("erm(m/2) > 1", T3, 1501),
        late("E(1/risk(erm, m)) < 0", T3, 1500),
    ],
    'a prior "any" takes no truth': [every("1 < 2", IN_CLASS | {"prior": "any"})],
    "it uses what version 1 does not have": [
        late("m < 20", spec(), 20) | {"version": 1},
        every("1 < 2", spec()) | {"version": 1},
    ],
}
NOT_LINEAR = {
    "the condition is not linear": [
        every(condition, IN_CLASS)
        for condition in (
            "erm(m) * gibbs(m) <= 1",
            "erm(m) != 1/7",
            "erm(m) < 1/100 or erm(m) > 1/99",
            "not erm(m) == 1/7",
            "Var(risk(erm, m)) <= 1",
            "E(risk(erm, m) * erm(m)) <= 1",
            "P(risk(erm, m) > erm(m)) <= 1",
            "E(risk(erm, m), given=risk(erm, m) > 0) <= 1",
            "max(truth) == 1",
            "1/erm(m) > 0",
            "min(erm(m), gibbs(m)) <= 1",
            "variance(erm, 1, 'targets') == 0",
        )
    ],
    "here bayes is not linear": [every("bayes(m) <= 0", T3 | {"prior": "in-class"})],
}
