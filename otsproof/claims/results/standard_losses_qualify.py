"""Zero-one and quadratic loss are of negative type."""

from fractions import Fraction

from hypothesis import strategies as st

from otsproof.claims import premises
from otsproof.claims.cases import Case
from otsproof.claims.claim import Claim, Example, Generation
from otsproof.claims.premises import Premise, says
from otsproof.model.alphabets import Alphabet
from otsproof.model.losses import named_loss


@st.composite
def _any_standard_loss(draw: st.DrawFn, case: Case) -> Case:
    """Give the labels any rational values, and draw either loss on them."""
    value, r = st.builds(Fraction, st.integers(-20, 20), st.integers(1, 6)), case.model.r
    labels = Alphabet(tuple(draw(st.lists(value, min_size=r, max_size=r, unique=True))))
    loss = named_loss(draw(st.sampled_from(["zero-one", "quadratic"])), labels, labels)
    return case.but(labels=labels, guesses=labels, loss=loss)


claim = Claim(
    source="§4.3, after Theorem 3",
    setting=(premises.guesses_are_labels,),
    premises=(
        Premise(
            "standard-loss",
            "The loss is zero-one or quadratic.",
            lambda case: case.model.loss.name in ("zero-one", "quadratic"),
            keys={"loss": "quadratic"},
            impose=_any_standard_loss,
            without={"loss": "any"},
        ),
    ),
    conclusion=says("negative_type(loss)"),
    draws=Generation(inputs=1, labels="2..6", varies=()),
    tested_on="2 to 6 labels with rational values",
    searched={"inputs": 1, "labels": "2..3", "prior": None, "m": 0},
    argument=r"""
For zero-one loss, L is the matrix of ones less the identity, so zᵀLz = (Σz)² − Σz², which is −Σz².

For quadratic loss on the values $`a_y`$, expand the square. The two terms that depend on one label
only carry a factor Σz, and vanish:

```math
\sum_{y, y'} (a_y - a_{y'})^2 z_y z_{y'} = -2 \Big( \sum_y a_y z_y \Big)^2 .
```
""",
    example=Example(
        "Quadratic loss on the labels 0, 1 and 3.",
        {"inputs": 1, "labels": [0, 1, 3], "loss": "quadratic"},
        exhibits=("squares",),
    ),
)
