"""The abstract's equivalence, over all targets."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import Case, is_constant, rises
from otsproof.claims.claim import WHOLE_CURVE, Claim, Example, Generation
from otsproof.model.priors import all_words


def _some_function_rises(case: Case) -> bool:
    return any(rises(case.target_curve(f)) for f in all_words(case.model.n, 2))


def _average_falls(case: Case) -> bool:
    return not is_constant(case.curve())


claim = Claim(
    source="Abstract",
    setting=premises.CUBE_SETTING,
    premises=(*premises.CUBE_PREMISES, premises.ties_to_center),
    conclusion=lambda case: _some_function_rises(case) == _average_falls(case),
    draws=Generation(inputs="2..4", varies=(), steps=(cases.any_prior_on_the_cube,)),
    side=_average_falls,
    searched=WHOLE_CURVE,
    variants=cases.with_each_tie_rule,
    rests_on=("nfl-over-priors", "bayes-monotone-ots", "theorem-2", "corollary-1"),
    argument="""
The abstract does not say which targets it means. Here they are all functions, and the average is
weighted by the prior. We prove the equivalence in the setting of §4.2, and not for the arbitrary
noise and loss that the abstract goes on to mention.

Suppose that the average falls at some step. Then some target's cost falls there. By no free lunch
the costs of all functions have the same sum at every size, so another's rises at that step. This
direction holds for any tie rule.

Suppose that the average never falls. It never rises either, so it is constant, and by Theorem 2 the
prior is a relative ideal. With ties toward its center, by Corollary 1 no function's cost changes.
This direction needs the tie rule.
""",
    example=Example(
        "The average falls, and the costs of the two functions that the prior rules out rise.",
        {"inputs": 2, "size": "distinct", "ties": "00", "prior": {"00": 2, "11": 1}},
        exhibits=("all-functions",),
    ),
)
