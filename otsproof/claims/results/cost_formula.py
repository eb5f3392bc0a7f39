"""The expected cost is a sum over the joint table."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Case, Claim, Example
from otsproof.engine import reference, table
from otsproof.model.core import Model, Training
from otsproof.model.learners import Guess, Learner, bayes, gibbs, is_gibbs
from otsproof.model.number_types import Num, Vector
from otsproof.model.numbers import normalised
from otsproof.model.priors import Target
from otsproof.search import generators


def _likelihood(model: Model, f: Target, d: Training) -> Num:
    """Eq. 1."""
    shown = reference.label_chances(model, f)
    return prod(model.sampling[x] * shown[x][y] for x, y in d)


def _test_distribution(model: Model, d: Training) -> Vector:
    """P(q | d) of §2.1. It is all 0 where no off-training-set point is left."""
    if model.test != "ots":
        return model.design.test_weights
    weights = tuple(0 if q in dict(d) else p for q, p in enumerate(model.sampling))
    return normalised(weights) if any(weights) else weights


def _hypotheses(model: Model, learner: Learner, d: Training) -> Iterator[tuple[Num, list[Guess]]]:
    """Each h with P(h | d). Gibbs really draws a target here, as in Eq. 3."""
    posterior = {f: p * _likelihood(model, f, d) for f, p in model.prior.listed().merged().items()}
    if not is_gibbs(learner) or not any(posterior.values()):
        yield 1, [reference.hypothesis(model, learner, d, q) for q in range(model.n)]
        return
    for f, weight in posterior.items():
        h = [
            dict(zip(model.labels.values, row, strict=True))
            for row in reference.label_chances(model, f)
        ]
        yield weight / sum(posterior.values()), h


def _cost_formula(case: Case) -> bool | None:
    model, total, mass = case.model, Fraction(0), Fraction(0)
    shown = {f: reference.label_chances(model, f) for f in model.nature.listed().merged()}
    for d in product(product(range(model.n), range(model.r)), repeat=case.m):
        asked = _test_distribution(model, d)
        if not any(asked) or (model.size == "distinct" and len(dict(d)) < case.m):
            continue
        joint = {f: p * _likelihood(model, f, d) for f, p in model.nature.listed().merged().items()}
        mass += sum(joint.values())
        hypotheses = _hypotheses(model, case.learner, d) if any(joint.values()) else ()
        for (p_h, h), (f, p_fd) in product(hypotheses, joint.items()):
            total += (
                p_h
                and p_fd
                and p_h
                * p_fd
                * sum(  # E(c | f, h, d)
                    model.losses(y_h)[y_f] * chance * shown[f][q][y_f] * asked[q]
                    for q, y_f in product(range(model.n), range(model.r))
                    for y_h, chance in h[q].items()
                    if chance and asked[q]
                )
            )
    if not mass:
        return None
    folded = table.table_cost(model, case.learner, table.joint_table(model, case.m))
    return bool(total / mass == folded == case.cost(case.learner, case.m))


def within_reach(case: Case) -> Case:
    """The literal sum runs over impossible training sets too, which `work` does not count."""
    cells = case.model.n * case.model.r
    return replace(case, m=max(m for m in range(case.m + 1) if cells**m <= 1000))


def _cases(among: cases.Learners, **keys: str) -> st.SearchStrategy[Case]:
    drawn = models(
        sampling="any",
        prior="any-stochastic",
        noise="any-by-input",
        loss="any-signed",
        test="any-kind",
        size="any",
        ties="any",
        **keys,
    )
    few_targets = drawn.filter(lambda model: model.prior.count <= 9)
    return cases.with_learner(few_targets, among, ordered=True, work=1200).map(within_reach)


claim = Claim(
    id="cost-formula",
    source="§2.1, Eq. 8",
    title="The expected cost is a sum over the joint table",
    setting=(premises.finite_priors,),
    conclusion=_cost_formula,
    cases=_cases(lambda _: st.sampled_from([gibbs, bayes]))
    | _cases(generators.any_learners, guesses="any")
    | _cases(generators.any_learners, truth="any-stochastic"),
    scope=cases.ANY,
    argument=r"""
A learner sees only d, so P(f, h, d) = P(f) P(d | f) P(h | d). The test point depends only on d,
the true label only on f and q, and the guess only on h and q. Put that into the sum and move the
sums over f and over h inward:

```math
E(c \mid m) = \sum_{d,q,y_h,y_f} L(y_h, y_f)
\Big[\sum_h P(h \mid d)\, h(q, y_h)\Big]
\Big[P(q \mid d) \sum_f P(f)\, P(d \mid f)\, f(q, y_f)\Big].
```

The first bracket is the learner's chance of guessing $`y_h`$, and the second is the entry
P(d, q, y) of the joint table. So the cost is a sum over the table's rows v, one for each (d, q).
Bayes pays the least entry of Lv on a row. Gibbs draws a target from the posterior and a label from
that target, so its guess has the law v/Σv, and it pays vᵀLv/Σv.
""",
    example=Example(
        "Two inputs with one noisy target each way, after one draw.",
        {"inputs": 2, "noise": "1/10", "prior": {"00": 2, "11": 1}},
        ("bayes", "gibbs"),
        1,
        ("joint-table", "curves"),
    ),
)
