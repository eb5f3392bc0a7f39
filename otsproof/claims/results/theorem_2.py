"""In the setting of §4.2, the Bayes curve is constant iff the prior is an ideal."""

from otsproof.claims import cases, premises
from otsproof.claims.claim import Case, Claim, Corollary, Example, Premise, is_constant, says
from otsproof.claims.settings import DISTINCT, NO_IDEAL


def _theorem_2(case: Case) -> bool | None:
    if not 0 < case.m < case.model.n or not case.has_a_shape:
        return None
    return is_constant(case.curve(upto=case.m)) == premises.is_ideal(case)


claim = Claim(
    id="theorem-2",
    source="§4.2, Theorem 2",
    title="In the setting of §4.2, the Bayes curve is constant iff the prior is an ideal",
    setting=premises.CUBE_SETTING,
    premises=(
        *premises.ON_THE_CUBE,
        Premise(
            "all-sizes",
            "The curve is looked at on all sizes up to n − 1.",
            says("m == n - 1"),
        ),
    ),
    conclusion=_theorem_2,
    corollaries=(
        Corollary(
            "bayes(m + 1) == bayes(m) and bayes(m) == bayes(0)",
            (premises.relative_ideal,),
            without=("all-sizes",),
        ),
    ),
    cases=cases.on_the_cube(),
    scope="2 to 5 inputs",
    side=premises.is_ideal,
    space=DISTINCT | {"m": "1..2"},
    rests_on=("chain-argument", "constant-curve-criterion"),
    argument="""
With n − 1 inputs seen, a training set and its test point leave two candidate words, which differ
at the test point only: an edge of the Hamming cube. Orient each edge toward a word g, so that its
head agrees with g at that point. Under zero-one loss, guessing g is optimal on the edge's row just
if the head weighs at least as much as the tail.

By the criterion for a constant curve, the curve is constant just if one word g is optimal on all
these rows: just if the weight falls along no edge toward g. That is so for an ideal with center g,
since an edge is a pair in its order. Conversely, by the chain argument, a pair that breaks the
definition of an ideal has an edge between them along which the weight falls.
""",
    example=Example(
        "A prior that is no relative ideal, so that its curve must fall.",
        NO_IDEAL,
        exhibits=("chain", "conflict", "curves"),
    ),
)
