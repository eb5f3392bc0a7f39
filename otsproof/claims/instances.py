"""Recognise a user's conjecture as an instance of the catalogue's theorems.

Each inequality of the conjecture's conclusion must be one that a claim gives, at some size and for
some learner, and that claim's hypotheses must hold on every problem in the conjecture's range.
A conjecture for which this is in doubt is not recognised.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise
from operator import mul

from otsproof.claims.cases import Case
from otsproof.claims.catalogue import CLAIMS
from otsproof.claims.claim import ANY_LEARNER, Claim, Corollary
from otsproof.claims.premises import Premise, Says, log_loss
from otsproof.conjectures.shapes import Shape
from otsproof.conjectures.space import NUMERIC_KEYS, Space
from otsproof.conjectures.statement import Condition
from otsproof.formats.problem import model_of
from otsproof.language.terms import (
    COST,
    Call,
    Comparison,
    LearnerName,
    Local,
    Number,
    Operation,
    Term,
    Use,
)
from otsproof.model.arithmetic import Undefined
from otsproof.model.errors import InputError
from otsproof.proofs import lean
from otsproof.verifier.polynomials import Poly, var

MOST_TERMS = 20
_SIGNS = {"<=": (-1,), ">=": (1,), "==": (-1, 1)}


class NoMatch(Exception):
    """The term has a part that no claim has."""


@dataclass
class Polynomials:
    """Terms as polynomials in m and the costs, so that `1 + m` is `m + 1`, and a ≥ b is b ≤ a."""

    values: Mapping[str, Poly]
    """The values of m, n and r."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The learner that stands in for a corollary's arbitrary learner."""
    costs: list[tuple[str, Poly]] = field(default_factory=list)
    """The learner and the size of each cost that was read."""
    bound: Mapping[int, Poly] = field(default_factory=dict)
    """The arguments of the definitions that are being read, by their slots."""

    def _within(self, use: Use) -> "Polynomials":
        arguments = {local.slot: self.number(argument) for local, argument in use.bindings}
        return replace(self, bound={**self.bound, **arguments})

    def number(self, term: Term) -> Poly:
        match term:
            case Number(value):
                return Poly.of(value)
            case Call(name, ()) if name in self.values:
                return self.values[name]
            case Call(name, (LearnerName(learner), size)) if name == COST and size:
                learner, at = self.renamed.get(learner, learner), self.number(size)
                self.costs.append((learner, at))
                return var(learner, sorted(at.terms.items()))
            case Use():
                return self._within(term).number(term.body)
            case Local(_, slot) if slot in self.bound:
                return self.bound[slot]
            case Operation(operator, operands):
                result = _operate(operator, [*map(self.number, operands)])
                if len(result.terms) <= MOST_TERMS and all(len(t) <= 2 for t in result.terms):
                    return result
        raise NoMatch

    def inequalities(self, term: Term) -> Iterator[Poly]:
        """The condition as polynomials that are ≥ 0, each scaled to a first coefficient of ±1."""
        match term:
            case Use():
                yield from self._within(term).inequalities(term.body)
            case Operation("and", parts):
                for part in parts:
                    yield from self.inequalities(part)
            case Comparison(sides, relations) if set(relations) <= _SIGNS.keys():
                pairs = pairwise(map(self.number, sides))
                for relation, (left, right) in zip(relations, pairs, strict=True):
                    if not (difference := left - right):
                        raise NoMatch
                    scale = abs(min(difference.terms.items())[1])
                    yield from (difference * (sign / scale) for sign in _SIGNS[relation])
            case _:
                raise NoMatch


def _operate(operator: str, values: list[Poly]) -> Poly:
    last = values[-1].constant if values[-1].terms.keys() <= {()} else None
    match operator:
        case "+":
            return values[0] + values[1]
        case "-":
            return values[0] - values[1]
        case "*":
            return values[0] * values[1]
        case "negative":
            return -values[0]
        case "/" if last:
            return values[0] * (1 / last)
        case "**" if last in (1, 2):
            return reduce(mul, [values[0]] * int(last))
    raise NoMatch


def _open_keys(space: Space, case: Case) -> dict[str, object]:
    """The keys that vary among the conjecture's problems, each with its hole if it has one."""
    varying = space.keys_with_parameters(Shape(case.model.n, case.model.r, case.m))
    holes = {key: hole for key, hole in space.holes.items() if key in NUMERIC_KEYS}
    by_class = {"prior": "in-class"} if space.any_class else {}
    return {**by_class, **dict.fromkeys(varying), **holes}


def _assured(premise: Premise, space: Space, case: Case) -> bool:
    """Whether the conjecture assumes the premise, or meets it here by keys that do not vary."""
    assumed = [c.term for c in space.statement.assumptions if isinstance(c, Condition)]
    if isinstance(premise.holds, Says) and premise.holds.term in assumed:
        return True
    reads = tuple(premise.keys) if premise.keys else premise.reads
    if reads is None:
        return False
    changing = {(key, hole) for key, hole in _open_keys(space, case).items() if key in reads}
    with suppress(InputError, Undefined):
        return changing <= set(premise.despite) and bool(premise.holds(case))
    return False


def _gives(
    claim: Claim,
    corollary: Corollary,
    wanted: Poly,
    polynomials: Polynomials,
    space: Space,
    shape: Shape,
) -> bool:
    """Whether the corollary gives this inequality, at a size and learner that are named."""
    instance = space.default_case(shape)
    hypotheses = (*claim.hypotheses, *corollary.needs)
    needed = [premise for premise in hypotheses if premise.name not in corollary.without]
    for name, size in polynomials.costs:
        at = Polynomials({**polynomials.values, "m": size}, {ANY_LEARNER: name})
        case = Case(instance.model, learner=instance.learner(name))
        with suppress(NoMatch):
            same = any(wanted.terms == known.terms for known in at.inequalities(corollary.term))
            if same and all(_assured(premise, space, case) for premise in needed):
                return True
    return False


def claims_that_cover(space: Space) -> list[Claim]:
    """The claims that together give the conjecture's whole conclusion, or none if none do."""
    conclusion, used = space.statement.conclusion, dict[str, Claim]()
    if not isinstance(conclusion, Condition):
        return []
    model = model_of(space.first)
    if set(model.design_keys) - {"test_noise"}:
        return []  # the claims speak of independent draws
    is_log = model.loss.is_log  # the other claims speak of a matrix of losses
    claims = [claim for claim in CLAIMS.values() if (log_loss in claim.hypotheses) == is_log]
    for shape in {shape[:2]: shape for shape in space.shapes}.values():
        polynomials = Polynomials({"m": var("m"), "n": Poly.of(shape.n), "r": Poly.of(shape.r)})
        try:
            inequalities = list(polynomials.inequalities(conclusion.term))
        except NoMatch:
            return []
        for wanted in inequalities:
            giving = (
                claim
                for claim in (*used.values(), *claims)
                for corollary in claim.inequalities
                if _gives(claim, corollary, wanted, polynomials, space, shape)
            )
            if (claim := next(giving, None)) is None:
                return []
            used[claim.id] = claim
    return list(used.values())


def known_theorems(space: Space) -> dict[str, str]:
    """Each claim that the conjecture is an instance of, with the name of its theorem in Lean."""
    claims = claims_that_cover(space)
    theorems = (lean.recorded() if claims else None) or {}
    found = {claim.id: theorems[claim.id].name for claim in claims if claim.id in theorems}
    return found if len(found) == len(claims) else {}
