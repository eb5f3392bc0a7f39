"""Under uniform sampling, a fixed guess has a flat curve."""

from collections.abc import Iterator
from dataclasses import replace

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Case, Claim, Corollary, Example, Premise, is_constant
from otsproof.claims.settings import DISTINCT
from otsproof.model.learners import Constant, majority
from otsproof.model.priors import all_words
from otsproof.search import generators


def _fixed_guesses(case: Case) -> Iterator[Case]:
    for word in all_words(case.model.n, len(case.model.guesses)):
        yield replace(case, learner=Constant("g", word))


claim = Claim(
    id="lemma-3",
    source="§4.1, Lemma 3",
    title="Under uniform sampling, a fixed guess has a flat curve",
    setting=(premises.ots_test, premises.distinct_inputs),
    premises=(
        premises.uniform_sampling,
        Premise(
            "ignores-data",
            "The learner guesses a fixed function.",
            lambda case: isinstance(case.learner, Constant),
            reads=(),
        ),
    ),
    conclusion=lambda case: is_constant(case.curve(case.learner)) if case.has_a_shape else None,
    corollaries=(Corollary("A(m + 1) == A(m) and A(m) == A(0)"),),
    cases=cases.with_learner(
        models(
            inputs="2..5",
            prior="any-stochastic",
            noise="any-by-input",
            guesses="any",
            loss="any-signed",
            size="distinct",
        ),
        generators.constant_learners,
        below=1,
    ),
    scope="2 to 5 inputs and 2 to 4 labels",
    space=DISTINCT,
    variants=lambda case: [*_fixed_guesses(case), replace(case, learner=majority)],
    rests_on=("lemma-2",),
    argument=r"""
The paper refers to a manuscript for this proof. The guess at q is g(q) whatever d is, so the labels
of d sum out, and the cost depends only on the law of q. On no data that law is uniform, and by the
counting step of Lemma 2 one more input leaves it as it is. Hence

```math
E_g(c \mid m') = \frac1n \sum_{q, y} L(g(q), y)\, E f(q, y),
```

in which m′ does not occur. Under other samplings P(q) moves toward the rare inputs as data arrives.
""",
    example=Example(
        "The fixed function 000 beside Bayes.",
        {
            "inputs": 3,
            "size": "distinct",
            "prior": {"001": 2, "011": 1, "110": 1},
            "learners": {"g": {"kind": "constant", "guess": "000"}},
        },
        ("g", "bayes"),
    ),
)
