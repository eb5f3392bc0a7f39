"""A certificate for a true conjecture: its statement, and a proof for each shape.

A shape is a number of inputs, a number of labels and a size. A hole is a key that is left open.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from math import lcm
from typing import TypeAlias

from otsproof import verifier
from otsproof.conjectures.holes import Point
from otsproof.conjectures.scopes import describe_shapes
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import Space
from otsproof.conjectures.statement import Condition
from otsproof.formats.problem import model_of
from otsproof.formats.schema import Json
from otsproof.language.evaluation import Instance
from otsproof.language.series import value_of
from otsproof.language.terms import atoms
from otsproof.model.errors import InputError
from otsproof.model.numbers import show
from otsproof.model.priors import Mixture
from otsproof.proofs.linear import Prover
from otsproof.proofs.solutions import solutions
from otsproof.proofs.statements import case_spec, certificate
from otsproof.proofs.subdivision import Failed, Subdivider
from otsproof.proofs.texts import conditions_of, middle_of
from otsproof.verifier.holes import FUNCTIONS, WORDS, Polynomials, filled, read_holes
from otsproof.verifier.model import Problem
from otsproof.verifier.parsing import Statement

KeepTime: TypeAlias = Callable[[], None]
_LINEAR = [(key, hole) for key in ("prior", "truth") for hole in ("any", "in-class")]
"""The holes in which a table is linear."""


class NoProof(InputError):
    """No proof was found at this shape. The point is where the search for one fell short."""

    def __init__(self, space: Space, shape: Shape, point: Point | None = None) -> None:
        super().__init__(f"no proof was found for {describe_shapes(space, [shape])}")
        self.shape, self.point = shape, point


def conjecture_certificate(
    space: Space, shapes: Sequence[Shape], keep_time: KeepTime = lambda: None
) -> Json:
    """A certificate that the claim holds at these shapes. An input error says why there is none.

    `keep_time` is called before each linear program, and may raise.
    """
    try:
        if all(hole in _LINEAR for hole in open_keys(space).items()):
            try:
                return _certificate("conjecture", space, shapes, keep_time)
            except verifier.NotLinear:
                if model_of(space.first).design_keys:  # otherwise it may be a polynomial
                    raise
        return _certificate("polynomial", space, shapes, keep_time)
    except verifier.Rejected as error:
        raise InputError(str(error)) from None


def open_keys(space: Space) -> Json:
    """The holes, as the verifier reads them. An input error names one that it cannot."""
    holes: Json = {}
    design = model_of(space.first).design_keys
    for key, hole in space.holes.items():
        if design and (key, hole) not in _LINEAR:
            raise InputError(f"under {design[0]}, a proof can cover no hole but the prior or truth")
        if isinstance(hole, tuple):
            # A range of noise that stands alone is read as a parameter, but is not given as one.
            if "parameters" in space.given and space.parameters and key in space.parameters.ranges:
                raise InputError(f"a proof cannot cover the parameter {key}")
            holes[key] = {"from": show(hole[0]), "to": show(hole[1])}
        elif (key, hole) in (*_LINEAR, *WORDS):
            holes[key] = hole
        else:
            raise InputError(f'a proof cannot cover {key} = "{hole}"')
    if others := [key for key in space.keys_with_parameters(space.all_shapes[0]) if key != "noise"]:
        raise InputError(f"a proof cannot cover a rate of noise that also stands in {others[0]}")
    if "prior" in holes and ("truth" in holes or space.first.to_dict().get("truth")):
        raise InputError("a proof cannot cover a prior that is a hole beside a truth")
    return holes


def _without_targets_that_lack_a_label(space: Space, instance: Instance) -> Json:
    """The true targets' hole, less those that leave every part of the claim undefined."""
    model, claim = instance.model, space.statement.conclusion
    key = "truth" if "truth" in space.given else "prior"
    lacking = {each.target for each in model.drawn_labels if each.need and not each.chance}
    if not (lacking and key in space.holes and isinstance(claim, Condition)):
        return {}
    for target, atom in product(lacking, atoms(claim.term)):
        alone = model.but(truth=Mixture((target,), (1,)))
        if value_of(atom, replace(instance, model=alone, known={})) is not None:
            return {}
    words = [list(f) for f in model.nature.listed().targets if f not in lacking]
    return {key: {"any-on": words}} if words else {}


def _certificate(kind: str, space: Space, shapes: Sequence[Shape], keep_time: KeepTime) -> Json:
    statement: Json = {"claim": kind, **conditions_of(space, {}), "cases": []}
    holes, proofs, solved = open_keys(space), [], []
    for shape in shapes:
        instance = middle_of(space, shape)
        narrowed = holes | _without_targets_that_lack_a_label(space, instance)
        case: Json = {"m": shape.m, "problem": case_spec(space, instance, narrowed)}
        terms = verifier.read_statement(statement | {"cases": [case]})
        found = solutions(space, instance) if holes.keys() <= {"prior", "truth"} else {}
        prove = partial(_steps, kind, space, shape, case["problem"], found, terms, keep_time)
        try:
            parts = prove(undefined=False)
        except verifier.Undefined:
            try:  # beside an undefined conjunct, the others must still not be false
                parts, case["undefined"] = prove(undefined=True), True
            except verifier.Undefined:  # an assumption is never true
                continue
            if not parts:
                continue
        statement["cases"].append(case)
        proofs.append(parts)
        solved.append(found)
    return certificate(
        statement, {"cases": proofs} | ({"solutions": solved} if any(solved) else {})
    )


def _problem(spec: Json, solved: Json, terms: Statement) -> Problem:
    budget = verifier.Budget(5 * verifier.MAX_WORK)
    problem = verifier.read_problem(filled(spec, read_holes(spec), budget), budget, statement=terms)
    return replace(problem, solution=lambda function, size: solved.get(f"{function}({size})"))


def _steps(
    kind: str,
    space: Space,
    shape: Shape,
    spec: Json,
    solved: Json,
    terms: Statement,
    keep_time: KeepTime,
    undefined: bool,
) -> Sequence[Json | None]:
    """A step for each inequality that one shape requires."""
    problem = _problem(spec, solved, terms)
    if kind == "conjecture":
        checker = verifier.ProofChecker(problem, shape.m)
        goals, facts = checker.obligations(terms, undefined)
        known = [fact for fact, _ in facts]
        steps = [Prover(checker, keep_time).prove(goal, strict, known) for goal, strict in goals]
        if None in steps:
            raise NoProof(space, shape)
        return steps
    polynomials = Polynomials(problem, shape.m, read_holes(spec))
    subdivider = Subdivider(polynomials.simplices, polynomials.cells, keep_time)
    try:
        return [*map(subdivider.prove, polynomials.goals(terms, undefined))]
    except Failed as failure:
        raise NoProof(space, shape, _point(space, shape, polynomials, failure.point)) from None


def _point(space: Space, shape: Shape, terms: Polynomials, values: Mapping[str, Fraction]) -> Point:
    """Values of the verifier's variables, as whole weights for each of the search's blocks."""
    point, rows = [], Counter[str]()
    for block in space.blocks(shape):
        name = FUNCTIONS if block.kind in ("words", "members") else block.key
        if block.kind == "labels":
            name += str(rows[block.key])
            rows[block.key] += 1
        weights = [values.get(x, Fraction(1)) for x in terms.named[name]]
        scale = lcm(*(weight.denominator for weight in weights))
        point.append(tuple(int(scale * weight) for weight in weights))
    return tuple(point)
