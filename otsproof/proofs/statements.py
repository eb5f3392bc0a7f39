"""Problems and conditions, written out as the verifier reads them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from typing import TypeAlias

from otsproof import verifier
from otsproof.conjectures.space import Space
from otsproof.conjectures.statement import Condition, PythonCondition
from otsproof.engine.minimax import Solution
from otsproof.formats.kinds import for_verifier
from otsproof.formats.schema import Json
from otsproof.language import printing
from otsproof.language.evaluation import Instance
from otsproof.language.terms import COST, Call, Number, Parameter, Term, rational, with_leaves
from otsproof.model.core import Model
from otsproof.model.errors import InputError
from otsproof.model.learners import Learner, as_guesses, spelling
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction, show
from otsproof.model.priors import Dirichlet, Prior
from otsproof.model.rows import Rows
from otsproof.proofs.solutions import sizes_named, solution_spec, solutions
from otsproof.verifier.learners import BUILT_IN
from otsproof.verifier.terms import OF_A_CLASS, VOCABULARY

Nested: TypeAlias = "Num | Sequence[Nested]"
LONGEST_LITERAL = 4300
"""The most digits that Python's parser, and so the verifier's, takes."""
WRITTEN = "inputs labels guesses sampling prior loss test noise size ties truth hypotheses".split()
"""The fields of `Model` that a certificate states."""
IMMATERIAL = ["arithmetic", "engine"]
"""The fields that change no value. Any other must be at its default."""


def certificate(statement: Json, proof: Json) -> Json:
    return {
        "format": verifier.FORMAT,
        "version": verifier.VERSION,
        "statement": statement,
        "proof": proof,
    }


def to_text(certificate: Json) -> str:
    """A certificate's file: a line for each of its parts."""
    parts = (f'  "{k}": {json.dumps(v, separators=(",", ":"))}' for k, v in certificate.items())
    return "{\n" + ",\n".join(parts) + "\n}\n"


def numbers(values: Nested) -> object:
    """Nested exact numbers, as text."""
    return list(map(numbers, values)) if isinstance(values, Sequence) else show(values)


def problem_spec(model: Model, used: Iterable[Learner] = (), size: int | None = None) -> Json:
    """A problem as the verifier reads it. With `size`, learners are described only up to that."""
    for field in fields(model):
        if field.name not in WRITTEN + IMMATERIAL and getattr(model, field.name) != field.default:
            raise InputError(f"the verifier has no version of a problem with {field.name}")
    model.labels.check_words()
    if not model.design.independent:
        raise InputError(f"the verifier has no version of {model.design_keys[0]}")
    words = model.hypotheses
    specs = {learner.name: for_verifier(model, learner, size) for learner in used}
    answers = as_guesses(model, bytes(range(model.r)))
    if answers is None and not isinstance(model.ties, str) and _has_kind(specs.values(), "map"):
        raise InputError("the verifier's map prefers a word only if each label is a guess")
    return {
        "inputs": model.n,
        "labels": model.r,
        "sampling": numbers(model.sampling),
        "test": model.test if isinstance(model.test, str) else numbers(model.test),
        "size": model.size,
        "noise": None if model.noise is None else numbers(model.noise),
        "loss": numbers(model.loss.matrix),
        "answers": None if answers is None else list(answers),
        "ties": model.ties if isinstance(model.ties, str) else list(model.ties),
        "prior": _prior_spec(model.prior),
        "truth": None if model.truth is None else _prior_spec(model.truth),
        "learners": {spelling(name): spec for name, spec in specs.items() if name not in BUILT_IN},
    } | ({"hypotheses": list(map(list, words))} if words else {})


def _prior_spec(prior: Prior) -> object:
    if isinstance(prior, Dirichlet):
        return {"alpha": numbers(prior.alpha), "shared": prior.shared}
    chances = prior.listed().merged().items()
    return [[numbers(p), list(f) if isinstance(f, bytes) else numbers(f)] for f, p in chances]


def conditions_of(space: Space, parameters: Mapping[str, Num]) -> Json:
    """The claim and the assumptions, with decimals and parameters' values in whole numbers."""

    def in_whole_numbers(leaf: Term) -> Term:
        if leaf == Parameter("noise") and "noise" not in parameters:  # its range is left open
            return Call("noise")
        if not isinstance(leaf, Number | Parameter):
            return leaf
        value = leaf.value if isinstance(leaf, Number) else fraction(parameters[leaf.name])
        if max(abs(value.numerator), value.denominator) >= 10**LONGEST_LITERAL:
            raise InputError(f"a number in the claim has more than {LONGEST_LITERAL} digits")
        return rational(value)

    def text(condition: Condition | PythonCondition) -> str:
        if not isinstance(condition, Condition):
            raise InputError("a certificate needs a claim in text, and this one is a function")
        if lacking := sorted(condition.names - {COST, *VOCABULARY}):
            raise InputError(f"the verifier has no version of {' or '.join(lacking)}")
        return printing.text(with_leaves(condition.term, in_whole_numbers))

    statement = space.statement
    return {"condition": text(statement.conclusion), "assume": [*map(text, statement.assumptions)]}


def case_spec(
    space: Space, instance: Instance, holes: Json | None = None, every_size: bool = False
) -> Json:
    """A case's problem, with these keys left open. It has the class only if something reads it."""
    model, used = instance.model, list(map(instance.learner, space.statement.learners))
    needed = "prior" in space.statement.names or any(each.reads_prior for each in used)
    if isinstance(model.inputs, Rows) and not needed:  # its own has every labelling of the rows
        model = model.but(prior=model.nature)
    largest = max((size for _, size in sizes_named(space, instance)), default=0)
    spec = problem_spec(model, used, None if every_size else largest) | (holes or {})
    if not (
        space.statement.names & OF_A_CLASS
        or "in-class" in (spec["prior"], spec["truth"])
        or _has_kind(spec["learners"].values(), "one-inclusion")
    ):
        spec.pop("hypotheses", None)
    return spec


def _has_kind(learners: Iterable[Json], kind: str) -> bool:
    """Whether some learner is of this kind, or may pick one that is."""
    return any(each["kind"] == kind or _has_kind(each.get("among", ()), kind) for each in learners)


def counterexample_certificate(space: Space, instance: Instance, by_sets: bool = False) -> Json:
    conditions, problem = conditions_of(space, instance.parameters), case_spec(space, instance)
    statement = {"claim": "counterexample", **conditions, "m": instance.m, "problem": problem}
    solved = solutions(space, instance)
    rule = {"rule": "seen-sets"} if by_sets else {}
    return certificate(statement, rule | ({"solutions": [solved]} if solved else {}))


def minimax_certificate(solution: Solution) -> Json:
    statement = {
        "claim": "minimax",
        "function": "proper_minimax" if solution.proper else "minimax",
        "m": solution.size,
        "value": show(solution.value),
        "problem": problem_spec(solution.model),
    }
    return certificate(statement, solution_spec(solution))
