"""Theorem 2 as an equation."""

from dataclasses import replace
from fractions import Fraction

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.claim import Case, Claim, Example, Premise
from otsproof.claims.settings import DISTINCT, NO_IDEAL
from otsproof.engine import cube
from otsproof.model.learners import (
    Constant,
    bayes,
)
from otsproof.model.number_types import Num


def defect(case: Case) -> Num:
    p, edges = cube.weights_of(case.model), cube.oriented(case.word).edges
    return sum(max(0, p.get(u, 0) - p.get(v, 0)) for u, v in edges) / Fraction(case.model.n)


def _defect_equation(case: Case) -> bool | None:
    last = case.cost(bayes, case.model.n - 1)
    return None if last is None else bool(case.cost(bayes, 0) - last == defect(case))


@st.composite
def with_a_first_guess(draw: st.DrawFn) -> Case:
    case = draw(cases.on_the_cube(1))
    options = (sorted(bayes.guess(case.model, (), q)) for q in range(case.model.n))
    return replace(case, word=bytes(draw(st.sampled_from(best)) for best in options))


claim = Claim(
    id="ideal-defect",
    source="Not in the papers",
    title="Theorem 2 as an equation",
    setting=(*premises.CUBE_SETTING, premises.binary_word),
    premises=(
        *premises.ON_THE_CUBE,
        Premise(
            "g-is-bayes",
            "The word g is a Bayes guess on no data.",
            lambda case: bool(case.cost(Constant("g", case.word), 0) == case.cost(bayes, 0)),
        ),
    ),
    conclusion=_defect_equation,
    cases=with_a_first_guess(),
    scope="1 to 5 inputs",
    space=DISTINCT,
    variants=cases.with_each_word,
    rests_on=("lemma-3",),
    argument="""
By Lemma 3, g costs at size n − 1 what it costs at size 0, which is bayes(0). At size n − 1, summed
over the orders of the training set, the table has one row for each edge u → v, with the entries
P(u)/n and P(v)/n. The guess g agrees with v, so it pays P(u)/n, and Bayes pays the smaller of the
two entries. The difference is max(0, P(u) − P(v))/n. Sum over the edges.

So all that Bayes can ever gain from data measures how far the prior is from an ideal around g.
""",
    example=Example(
        "The edges along which the weight falls.", NO_IDEAL, exhibits=("defect", "curves")
    ),
)
