"""Unless the loss is of negative type, some Gibbs curve rises."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from otsproof.claims import cases, premises
from otsproof.claims.claim import Case, Claim, Example, Premise, says
from otsproof.engine.negative_type import quadratic_form
from otsproof.model.learners import gibbs
from otsproof.model.losses import Loss
from otsproof.model.numbers import dot
from otsproof.model.priors import Mixture, all_words
from otsproof.search import generators


def with_the_prior_of_z(case: Case) -> Case:
    z, words = case.z, all_words(2, case.model.r)
    weights = (max(map(abs, z)) ** 2 + z[a] * z[b] for a, b in words)
    return case.but(prior=Mixture(tuple(words), tuple(weights)))


def _gibbs_rises_by_the_formula(case: Case) -> bool:
    z, r, built = case.z, case.model.r, with_the_prior_of_z(case)
    largest = max(map(abs, z))
    rise = built.cost(gibbs, 1) - built.cost(gibbs, 0)
    formula = Fraction(dot(z, z), r**3 * largest**4) * quadratic_form(case.model.label_losses, z)
    return bool(rise == formula > 0)


@st.composite
def violations(draw: st.DrawFn) -> Case:
    """Any loss and z; where the form is not positive at z, enough of zzᵀ is added to the loss."""
    r = draw(st.integers(2, 4))
    head = draw(st.lists(st.integers(-4, 4), min_size=r - 1, max_size=r - 1).filter(any))
    z, loss = (*head, -sum(head)), draw(generators.any_losses(r, r)).matrix
    lift = Fraction(max(0, 1 - quadratic_form(loss, z)), dot(z, z) ** 2)
    lifted = tuple(tuple(loss[a][b] + lift * z[a] * z[b] for b in range(r)) for a in range(r))
    return Case(cases.plain(2, r, size="distinct", loss=Loss(lifted)), z=z)


def _small_vectors(case: Case) -> Iterator[Case]:
    vectors = product((1, -1, 0, 2, -2), repeat=case.model.r)
    return (replace(case, z=z) for z in vectors if any(z) and sum(z) == 0)


claim = Claim(
    id="theorem-3-converse",
    source="Not in the papers",
    title="Unless the loss is of negative type, some Gibbs curve rises",
    setting=(
        Premise("two-inputs", "There are two inputs.", says("n == 2")),
        Premise(
            "zero-sum",
            "z has an entry for each label, and they sum to 0.",
            lambda case: len(case.z) == case.model.r and sum(case.z) == 0,
        ),
        premises.uniform_sampling,
        premises.ots_test,
        premises.no_noise,
        premises.guesses_are_labels,
        premises.true_prior,
    ),
    premises=(
        Premise(
            "positive-form",
            "zᵀLz > 0, so that the loss is not of negative type.",
            lambda case: bool(quadratic_form(case.model.label_losses, case.z) > 0),
        ),
    ),
    conclusion=_gibbs_rises_by_the_formula,
    cases=violations(),
    scope="2 to 4 labels, any loss and z",
    space={"inputs": 2, "labels": "2..3", "size": "distinct", "loss": "any", "m": 0},
    variants=_small_vectors,
    rests_on=("cost-formula",),
    argument=r"""
The weights are not negative, and since z sums to 0 each input's label is uniform. Write u for the
uniform law, so that Gibbs costs uᵀLu on no data. After the label a is seen at one input, the other
has the law $`u + z_a z/(rB^2)`$. Average the quadratic form over the r equally likely labels a. The
terms that are linear in $`z_a`$ vanish, and what is left is

```math
u^\top L u + \frac{1}{r} \sum_a \frac{z_a^2}{r^2 B^4}\; z^\top L z .
```

With Theorem 3: under uniform sampling, the Gibbs curve off the training set is monotone for every
right prior if and only if the loss is of negative type.
""",
    example=Example(
        "The cubic loss, with z = (1, −2, 1).",
        {
            "inputs": 2,
            "labels": 3,
            "size": "distinct",
            "loss": [[0, 1, 8], [1, 0, 1], [8, 1, 0]],
            "prior": {
                "00": 5,
                "01": 2,
                "02": 5,
                "10": 2,
                "11": 8,
                "12": 2,
                "20": 5,
                "21": 2,
                "22": 5,
            },
        },
        ("gibbs",),
        exhibits=("squares", "curves"),
    ),
)
