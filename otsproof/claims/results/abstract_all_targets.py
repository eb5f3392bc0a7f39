"""The abstract's equivalence, over all targets."""

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.claim import Case, Claim, Example, is_constant, rises
from otsproof.claims.settings import DISTINCT
from otsproof.engine import cube
from otsproof.model.priors import all_words
from otsproof.search.strategies import words


def _average_falls(case: Case) -> bool:
    return not is_constant(case.curve())


def _some_function_rises_iff_the_average_falls(case: Case) -> bool | None:
    if not case.has_a_shape:
        return None
    curves = map(case.target_curve, all_words(case.model.n, 2))
    return any(map(rises, curves)) == _average_falls(case)


@st.composite
def with_ties_toward_a_center(draw: st.DrawFn) -> Case:
    """Any prior on the cube. Ties go toward a center, or toward any function if there is none."""
    case = draw(cases.on_the_cube(most_inputs=4))
    centers = cube.centers(cube.weights_of(case.model), case.model.n)
    return case.but(ties=draw(st.sampled_from(centers) if centers else words(case.model.n, 2)))


claim = Claim(
    id="abstract-all-targets",
    source="Abstract",
    title="The abstract's equivalence, over all targets",
    setting=premises.CUBE_SETTING,
    premises=(*premises.ON_THE_CUBE, premises.ties_to_center),
    conclusion=_some_function_rises_iff_the_average_falls,
    cases=with_ties_toward_a_center(),
    scope="2 to 4 inputs",
    side=_average_falls,
    space=DISTINCT,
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
