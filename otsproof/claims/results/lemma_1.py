"""Under iid testing, one more draw refines the table."""

from otsproof.claims import cases, premises
from otsproof.claims.cases import models
from otsproof.claims.claim import Case, Claim, Example
from otsproof.claims.settings import SMALL, TWINS
from otsproof.proofs import identities

claim = Claim(
    id="lemma-1",
    source="§3, Lemma 1",
    title="Under iid testing, one more draw refines the table",
    setting=(premises.in_draws,),
    premises=(premises.iid_test,),
    conclusion=Case.one_more_pair_refines,
    cases=cases.with_size(
        models(sampling="any", prior="any-stochastic", noise="any-by-input", test="iid"),
        ahead=1,
        ordered=True,
        work=4000,
    ),
    scope=cases.ANY,
    identities=lambda: identities.on_a_symbolic_target("iid", (2, 2, 2), (3, 2, 1), (2, 3, 1)),
    space=SMALL | {"sampling": "any", "test": "iid"},
    argument=r"""
For one target f, with its noise folded in, a cell of the table is a product:

```math
P(d, q, y \mid f) = \pi(q)\, f(q, y) \prod_{i=1}^{m+1} \pi(x_i)\, f(x_i, y_i).
```

T merges the cells that differ only in the last pair. That pair occurs in one factor, whose sum
over the label is π(x), and then over the input is 1. What is left is the cell at size m. Both sides
are linear in the prior, so the identity carries over to any mixture of targets.

The noise must be the same process at both sizes: the proof uses one f for both tables.
""",
    example=Example(
        "The cells at size 1 that T merges into the first row at size 0.",
        TWINS | {"sampling": [2, 1], "test": "iid"},
        upto=0,
        exhibits=("merged-cells",),
    ),
)
