"""Under non-uniform sampling, more data can hurt at every step."""

from itertools import pairwise

from otsproof.claims import premises
from otsproof.claims.claim import Case, Claim, Example, Proof
from otsproof.model.learners import bayes, gibbs
from otsproof.proofs.statements import problem_spec


def _rising(n: int) -> Case:
    prior = {"0" * n: 1, "0" * (n - 1) + "1": 1}
    return Case.of(inputs=n, sampling=[2] * (n - 1) + [1], size="distinct", prior=prior)


def _both_curves_rise(case: Case) -> bool | None:
    steps = [step for learner in (bayes, gibbs) for step in pairwise(case.curve(learner))]
    return all(a < b for a, b in steps) if steps else None


claim = Claim(
    id="curves-can-rise",
    source="§2.3",
    title="Under non-uniform sampling, more data can hurt at every step",
    setting=(premises.ots_test, premises.distinct_inputs, premises.true_prior),
    conclusion=_both_curves_rise,
    scope="2 to 7 inputs",
    witnesses=lambda: [_rising(n) for n in range(2, 8)],
    proof=Proof(
        {"inputs": 7}, lambda: [{"problems": [problem_spec(_rising(n).model) for n in range(2, 8)]}]
    ),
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
    example=Example(
        "The witness on five inputs.", _rising(5).problem().to_dict(), ("bayes", "gibbs")
    ),
)
