"""Under non-uniform sampling, more data can hurt at every step."""

from itertools import pairwise

from otsproof.claims import premises
from otsproof.claims.cases import Case
from otsproof.claims.claim import Claim, Example, Proof
from otsproof.model.learners import bayes, gibbs
from otsproof.proofs.statements import problem_spec


def _coin_at_a_rare_input(n: int) -> dict[str, object]:
    prior = {"0" * n: 1, "0" * (n - 1) + "1": 1}
    return {"inputs": n, "sampling": [2] * (n - 1) + [1], "size": "distinct", "prior": prior}


def _witnesses() -> list[Case]:
    return [Case.of(0, **_coin_at_a_rare_input(n)) for n in range(2, 8)]


def _both_curves_rise(case: Case) -> bool:
    return all(a < b for learner in (bayes, gibbs) for a, b in pairwise(case.curve(learner)))


claim = Claim(
    source="§2.3",
    setting=(premises.ots_test, premises.distinct_inputs, premises.true_prior),
    conclusion=_both_curves_rise,
    tested_on="2 to 7 inputs",
    witnesses=_witnesses,
    proof=Proof(
        {"inputs": 7}, lambda: {"problems": [problem_spec(case.model) for case in _witnesses()]}
    ),
    searched=None,
    argument=r"""
Give the last input sampling weight 1 and each other input weight 2. Let the last label be a fair
coin, and all others be 0. Both learners are right everywhere but at the last input, where, while
it is unseen, they are wrong half the time. So the cost is half the chance of being asked there.

Among sets of k distinct inputs, those without the last one have the share 2(n − k)/(2n − k). Given
such a set, the last input is asked with probability 1/(2(n − k) − 1). With j = n − k,

```math
E(c \mid m' = k) = \frac{1}{n + j} \cdot \frac{j}{2j - 1},
```

and both factors grow as j falls. Data never makes a guess worse here. It uses up the easy inputs,
and so changes the question that is asked.
""",
    example=Example("The witness on five inputs.", _coin_at_a_rare_input(5), ("bayes", "gibbs")),
)
