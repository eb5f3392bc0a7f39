"""False as printed: Corollary 1, under any tie rule."""

from otsproof.claims import premises
from otsproof.claims.claim import refuted, rises
from otsproof.claims.settings import DISTINCT

claim = refuted(
    {"inputs": 2, "size": "distinct", "prior": {"00": 1, "01": 1, "11": 1}},
    shown={"exhibits": ("targets",)},
    id="corollary-1-any-ties",
    source="§4.2, Corollary 1, with §2.3",
    title="Corollary 1, under any tie rule",
    setting=premises.CUBE_SETTING,
    premises=(*premises.ON_THE_CUBE, premises.relative_ideal),
    conclusion=lambda case: not any(map(rises, case.target_curves())) if case.has_a_shape else None,
    space=DISTINCT,
    rests_on=("corollary-1",),
    repair="Break ties toward the ideal's center.",
    argument="""
§2.3 allows any tie rule, and for the average over targets that is harmless. The corollary's proof
picks one Bayes learner, the one that always guesses the center, and the corollary is true of it.

It is not true of all the others. The uniform prior on 00, 01 and 11 is an ideal with center 01,
which Bayes guesses on no data. After either label of 01, the other label is a tie. So the target 01
goes from a cost of 0 to 1/2, whether ties are split, go to the first label or go to the last.
""",
)
