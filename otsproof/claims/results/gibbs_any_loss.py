"""False as printed: The Gibbs curve never rises, for any loss."""

from otsproof.claims import premises
from otsproof.claims.claim import refuted, says
from otsproof.claims.settings import DISTINCT

CLAIM = "gibbs(m + 1) <= gibbs(m)"


claim = refuted(
    {
        "inputs": 2,
        "size": "distinct",
        "prior": {"01": 1, "10": 1, "12": 1, "21": 1},
        "labels": 3,
        "loss": [[0, 1, 8], [1, 0, 1], [8, 1, 0]],
    },
    shown={"learners": ("gibbs", "bayes"), "exhibits": ("curves", "squares")},
    id="gibbs-any-loss",
    source="Abstract, and the end of §4.3",
    title="The Gibbs curve never rises, for any loss",
    setting=(premises.ots_test, premises.guesses_are_labels, premises.true_prior),
    premises=(premises.uniform_sampling,),
    conclusion=says(CLAIM),
    conjecture={
        "inputs": 2,
        "labels": 3,
        "prior": "any",
        "loss": [[0, 1, 8], [1, 0, 1], [8, 1, 0]],
        "m": 0,
        "claim": CLAIM,
    },
    space=DISTINCT | {"loss": "any", "m": "0..1"},
    rests_on=("gibbs-monotone-ots", "theorem-3-converse"),
    repair="Require a loss of negative type, as Theorem 3 and §5 do. For any other loss, some "
    "prior makes the Gibbs curve rise.",
    argument="""
The abstract claims its results for both learners and arbitrary losses, but Theorem 3 has a
condition on the loss. The end of §4.3 suggests that only a loss which shrinks as guess and truth
move apart can make Gibbs worse. The witness refutes both: its loss is the cube of the distance, on
the labels 0, 1 and 2.

On no data the label is 1 half the time, and Gibbs rarely guesses one end when the truth is the
other. After it sees a 1, it knows that the other label is 0 or 2 and guesses between them, at a
cost of 8 half the time. The cost goes from 3/2 to 2.
""",
)
