"""The expected cost is a sum over the joint table."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.cases import Case, Sizes
from otsproof.claims.claim import Claim, Example, Generation
from otsproof.engine import reference, table
from otsproof.model.core import Model, Training
from otsproof.model.learners import Guess, Learner, bayes, gibbs, is_gibbs
from otsproof.model.number_types import Matrix, Num, Vector
from otsproof.model.numbers import normalised
from otsproof.model.priors import Target
from otsproof.search import generators


def _likelihood(model: Model, f: Target, d: Training) -> Num:
    """P(d | f), by Eq. 1."""
    shown = reference.label_chances(model, f)
    return prod(model.sampling[x] * shown[x][y] for x, y in d)


def _test_distribution(model: Model, d: Training) -> Vector:
    """P(q | d) of §2.1. It is all 0 where no off-training-set point is left."""
    if model.test != "ots":
        return model.design.test_weights
    weights = tuple(0 if q in dict(d) else p for q, p in enumerate(model.sampling))
    return normalised(weights) if any(weights) else weights


def _hypotheses(model: Model, learner: Learner, d: Training) -> Iterator[tuple[Num, list[Guess]]]:
    """Each hypothesis h with P(h | d). For Gibbs, h is a target from the posterior (Eq. 3)."""
    posterior = {f: p * _likelihood(model, f, d) for f, p in model.prior.listed().merged().items()}
    if not is_gibbs(learner) or not any(posterior.values()):
        yield 1, [reference.hypothesis(model, learner, d, q) for q in range(model.n)]
        return
    for f, weight in posterior.items():
        rows = reference.label_chances(model, f)
        h = [dict(zip(model.labels.values, row, strict=True)) for row in rows]
        yield weight / sum(posterior.values()), h


def _expected_loss(model: Model, f: Matrix, h: list[Guess], asked: Vector) -> Num:
    """E(c | f, h, d), where f[q][y] is P(y | f, q), and `asked` is P(q | d)."""
    terms = (
        model.losses(y_h)[y_f] * chance * f[q][y_f] * asked[q]
        for q, y_f in product(range(model.n), range(model.r))
        for y_h, chance in h[q].items()
        if chance and asked[q]
    )
    return sum(terms)


def _cost_formula(case: Case) -> bool:
    """Whether the sum over all f, h and d equals the sum over the joint table."""
    model, cost = case.model, case.cost(case.learner, case.m)
    total: Num = Fraction(0)
    mass: Num = Fraction(0)
    shown = {f: reference.label_chances(model, f) for f in model.nature.listed().merged()}
    for d in product(product(range(model.n), range(model.r)), repeat=case.m):
        asked = _test_distribution(model, d)
        if not any(asked) or (model.size == "distinct" and len(dict(d)) < case.m):
            continue
        joint = {f: p * _likelihood(model, f, d) for f, p in model.nature.listed().merged().items()}
        if not any(joint.values()):
            continue
        mass += sum(joint.values())
        for (p_h, h), (f, p_fd) in product(_hypotheses(model, case.learner, d), joint.items()):
            if p_h and p_fd:
                total += p_h * p_fd * _expected_loss(model, shown[f], h, asked)
    on_the_table = table.table_cost(model, case.learner, table.joint_table(model, case.m))
    return total / mass == on_the_table == cost


def _few_training_sets(case: Case) -> bool:
    """The literal sum visits impossible training sets too, which the estimate of work omits."""
    return bool((case.model.n * case.model.r) ** case.m <= 1000)


def _often_gibbs_or_bayes(model: Model) -> st.SearchStrategy[Learner]:
    if model.guesses != model.labels:
        return generators.any_learners(model)
    return st.one_of(st.just(gibbs), st.just(bayes), generators.any_learners(model))


claim = Claim(
    source="§2.1, Eq. 8",
    setting=(premises.finite_priors, premises.one_noise),
    conclusion=_cost_formula,
    draws=Generation(
        affordable=lambda model: model.prior.count <= 9,
        steps=(cases.learner_from(_often_gibbs_or_bayes),),
        sizes=Sizes(work=1200, ordered=True, allowed=_few_training_sets),
    ),
    searched=None,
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
that target, so its guess has the distribution v/Σv, and it pays vᵀLv/Σv.
""",
    example=Example(
        "Two inputs with one noisy target each way, after one draw.",
        {"inputs": 2, "noise": "1/10", "prior": {"00": 2, "11": 1}},
        ("bayes", "gibbs"),
        1,
        ("joint-table", "curves"),
    ),
)
