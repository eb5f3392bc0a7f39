"""One target's cost can rise, even under uniform sampling."""

from otsproof.claims import premises
from otsproof.claims.claim import Case, Claim, Example, Proof, rises
from otsproof.engine import table

_NO_TIES = {"inputs": 2, "size": "distinct", "prior": {"00": 1, "01": 2, "10": 2}}


def _rises_without_ties(case: Case) -> bool:
    rows = (row for k in range(case.model.n) for row in table.joint_table(case.model, k).values())
    return all(zero != one for zero, one in rows) and any(map(rises, case.target_curves()))


claim = Claim(
    id="fixed-target-can-rise",
    source="§4.2, before Corollary 1",
    title="One target's cost can rise, even under uniform sampling",
    setting=premises.CUBE_SETTING,
    premises=premises.ON_THE_CUBE,
    conclusion=_rises_without_ties,
    scope="a witness on 2 inputs",
    witnesses=lambda: [Case.of(**_NO_TIES)],
    proof=Proof.by_witness(Case.of(**_NO_TIES)),
    argument="""
Give the words 00, 01 and 10 the weights 1, 2 and 2. On no data each input is 0 with probability
3/5, so Bayes guesses 00, and the target 00 costs nothing. After it sees a 0 at either input, a 1 at
the other is twice as likely as a 0. Bayes guesses 1, and the target 00 now costs 1. The average
over targets still falls, since the other two gain more than this one loses.
""",
    example=Example("The witness, target by target.", _NO_TIES, exhibits=("targets",)),
)
