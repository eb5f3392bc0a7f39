"""Under an ideal, with ties toward its center, no target's cost changes."""

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.claim import Case, Claim, Example, is_constant
from otsproof.claims.settings import DISTINCT
from otsproof.search import generators


def _no_target_changes(case: Case) -> bool | None:
    return all(map(is_constant, case.target_curves())) if case.has_a_shape else None


@st.composite
def _ideals_with_their_ties(draw: st.DrawFn) -> Case:
    n = draw(st.integers(2, 5))
    prior, center = draw(generators.ideals(n).filter(lambda pair: pair[0].count <= 16))
    return Case(cases.plain(n, size="distinct", prior=prior, ties=center))


claim = Claim(
    id="corollary-1",
    source="§4.2, Corollary 1",
    title="Under an ideal, with ties toward its center, no target's cost changes",
    setting=premises.CUBE_SETTING,
    premises=(
        *premises.ON_THE_CUBE,
        premises.relative_ideal,
        premises.ties_to_center,
    ),
    conclusion=_no_target_changes,
    cases=_ideals_with_their_ties(),
    scope="2 to 5 inputs, with at most 16 targets",
    space=DISTINCT,
    variants=cases.with_each_tie_rule,
    rests_on=("theorem-2", "lemma-3"),
    argument="""
Take any training set and test point q. Pair each word that fits the data with its neighbour across
q, which fits too. In each pair the word that agrees with the center g at q weighs at least as much
as the other. Summing over the pairs, g's label is at least as probable as the other label. With
ties going to g, Bayes therefore guesses g on every training set.

So Bayes is a learner that ignores the data. Apply Lemma 3 to it, with the prior that is certain of
the one target f.
""",
    example=Example(
        "A relative ideal with center 00, and ties broken toward it.",
        {"inputs": 2, "size": "distinct", "ties": "00", "prior": {"00": 1, "01": 1, "10": 1}},
        exhibits=("targets",),
    ),
)
