"""Zero-one and quadratic loss are of negative type."""

from fractions import Fraction

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.claim import Case, Claim, Example, Premise, says
from otsproof.engine import negative_type
from otsproof.model.alphabets import Alphabet
from otsproof.model.losses import named_loss
from otsproof.model.numbers import dot

CLAIM = "negative_type(loss)"


def _is_a_sum_of_squares(case: Case) -> bool:
    """The decision, and its squares multiplied out on a spanning set of the z with Σz = 0."""
    loss, labels = case.model.label_losses, range(case.model.r)
    found = negative_type.decide(loss)
    if not isinstance(found, negative_type.SumOfSquares):
        return False
    zs = (tuple((y == a) + (y == b) - 2 * (y == 0) for y in labels) for a in labels for b in labels)
    return all(weight > 0 for weight, _ in found.squares) and all(
        -negative_type.quadratic_form(loss, z) == sum(w * dot(f, z) ** 2 for w, f in found.squares)
        for z in zs
    )


@st.composite
def standard_losses(draw: st.DrawFn) -> Case:
    value = st.builds(Fraction, st.integers(-20, 20), st.integers(1, 6))
    labels = Alphabet(tuple(draw(st.lists(value, min_size=2, max_size=6, unique=True))))
    loss = named_loss(draw(st.sampled_from(["zero-one", "quadratic"])), labels, labels)
    return Case(cases.plain(1, len(labels), labels=labels, guesses=labels, loss=loss))


claim = Claim(
    id="standard-losses-qualify",
    source="§4.3, after Theorem 3",
    title="Zero-one and quadratic loss are of negative type",
    setting=(premises.guesses_are_labels,),
    premises=(
        Premise(
            "standard-loss",
            "The loss is zero-one or quadratic.",
            lambda case: case.model.loss.name in ("zero-one", "quadratic"),
            {"loss": "any"},
        ),
    ),
    conclusion=lambda case: says(CLAIM)(case) and _is_a_sum_of_squares(case),
    conjecture={"inputs": 1, "labels": "2..6", "loss": "quadratic", "claim": CLAIM},
    cases=standard_losses(),
    scope="2 to 6 labels with rational values",
    space={"inputs": 1, "labels": "2..3", "m": 0},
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
