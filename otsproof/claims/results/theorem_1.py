"""Refinement never hurts Bayes."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Claim, Example
from otsproof.claims.settings import SMALL, TWINS
from otsproof.model.learners import bayes

claim = Claim(
    id="theorem-1",
    source="§4, Theorem 1",
    title="Refinement never hurts Bayes",
    premises=(premises.refines,),
    conclusion=lambda case: case.finer_costs_no_more(bayes),
    cases=cases.refinements(models(prior="any", guesses="any", loss="any-signed")),
    scope="tables of 2 to 8 rows, 2 to 4 labels, and any map",
    space=SMALL,
    variants=cases.as_refinement,
    rests_on=("bayes-is-optimal",),
    argument=r"""
Each row of P₁ is a sum of rows of P₂, and each row of P₂ is in exactly one such sum. So it is
enough to compare one merged row with its parts. Let g be the Bayes guess on the merged row. Then

```math
\min_a L_a \cdot \sum_i v_i = \sum_i L_g \cdot v_i \ge \sum_i \min_a L_a \cdot v_i .
```

In words: a learner on the finer table could apply T first and guess as Bayes does on the coarser
one. That costs the same, and Bayes on the finer table does at least as well. Nothing was assumed
of the loss, so backwards losses are covered.
""",
    example=Example(
        "One row and the rows that refine it, with the Bayes cost of each.",
        TWINS | {"test": "iid"},
        upto=0,
        exhibits=("merged-costs",),
    ),
)
