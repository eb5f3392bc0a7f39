"""Search a claim of the papers for a counterexample, perhaps without one of its hypotheses."""

from functools import partial

from otsproof.claims import stored
from otsproof.claims.cases import Case
from otsproof.claims.catalogue import CLAIMS
from otsproof.claims.claim import Claim
from otsproof.claims.premises import Premise
from otsproof.conjectures.space import Space
from otsproof.conjectures.statement import PythonCondition
from otsproof.formats.problem import Problem, model_of
from otsproof.formats.schema import Json
from otsproof.language.evaluation import Instance
from otsproof.model.core import Model
from otsproof.model.errors import InputError, quoted, suggestion
from otsproof.model.learners import spelling


def premise_of(claim: Claim, name: str) -> Premise:
    """The hypothesis of this name, or the only one whose name is a prefix or extension of it."""
    names, typed = {p.name: p for p in (*claim.premises, *claim.setting)}, spelling(name)
    near = [known for known in names if typed.startswith(known) or known.startswith(typed)]
    near = [known for known in near if names[known] in claim.premises] or near
    if typed not in names and len(near) != 1:
        known = suggestion(name, names) if names else "it has none"
        raise InputError(f"{claim.id} has no hypothesis {quoted(name)}; {known}")
    return names[typed if typed in names else near[0]]


def judged(claim: Claim, model: Model, m: int, without: str | None) -> dict[bool | None, Case]:
    """Judge the claim's variants of a problem until one fails; keep the first of each answer."""
    if model.engine == "auto":
        model = model.but(engine="table")
    answers: dict[bool | None, Case] = {}
    for case in claim.variants(Case(model, m)):
        answers.setdefault(claim.judge(case, without), case)
        if False in answers:
            break
    return answers


def _holds(name: str, without: str | None, instance: Instance) -> bool | None:
    """Whether the claim with this id holds on a problem. An id can be sent to a worker."""
    answers = judged(CLAIMS[name], instance.model, instance.m, without)
    return False not in answers if answers.keys() & {True, False} else None


def space_without(claim: Claim, dropped: Premise | None) -> Space:
    """The claim as a conjecture to search, with one hypothesis dropped or none."""
    if claim.space is None:
        raise InputError(
            f"{claim.id} is not a claim about all problems, so there is nothing to search; "
            f"run otsproof check {claim.id}"
        )
    without = dropped.name if dropped else None
    text = f"{claim.id} without {without}" if without else claim.id
    predicate = PythonCondition(
        text, partial(_holds, claim.id, without), claim.space["m"] != 0, samples=True
    )
    return Space({**claim.space, **(dropped.without if dropped else {}), "claim": predicate})


def stored_counterexample(claim: Claim, premise: Premise) -> tuple[Case | None, Json]:
    """The stored counterexample without this hypothesis, recomputed, and the search's record."""
    record = stored.load("necessity").get(claim.id, {}).get(premise.name, {})
    if "problem" not in record:
        return None, record
    model = model_of(Problem(**record["problem"])).but(engine="reference")
    answers = judged(claim, model, record["m"], premise.name)
    if False not in answers:
        raise InputError(f"the stored problem does not refute {claim.id} without {premise.name}")
    return answers[False], record
