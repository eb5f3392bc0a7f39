"""The properties of a term on which the search's shortcuts rest.

Each function gives the answer that allows no shortcut for a kind of node that it does not know.
"""

from collections.abc import Callable

from otsproof.language.registry import ENTRIES, Type, is_constant, type_of
from otsproof.language.terms import (
    COST,
    Call,
    Comparison,
    LearnerName,
    Number,
    Operation,
    Option,
    Parameter,
    Term,
    calls,
    children,
    parts,
)

NONLINEAR = 2
_FIXED = "hypotheses noise sampling test loss negative_type len vc minimax proper_minimax".split()
"""The entries that are known not to depend on the true targets."""


def _is_understood(term: Term) -> bool:
    """Whether a term has only the kinds of node that this module was written for."""
    known = Number | Parameter | LearnerName | Option | Call | Operation | Comparison
    return all(isinstance(part, known) for part in parts(term))


def is_symmetric(term: Term) -> bool:
    """Whether renaming the inputs or labels, in the problem and learners alike, keeps its value."""
    for part in parts(term):
        if isinstance(part, Comparison | Operation) and Type.LIST in map(type_of, children(part)):
            return False  # sequences are compared and joined in the order of the inputs
    return _is_understood(term) and all(ENTRIES[call.name].symmetric for call in calls(term))


def is_semialgebraic(term: Term) -> bool:
    """Whether z3 can express a term: by rational functions, square roots and bounded constants."""
    return _is_understood(term) and all(map(_has_z3_term, calls(term)))


def _has_z3_term(call: Call) -> bool:
    entry = ENTRIES[call.name]
    varies = any(isinstance(part, LearnerName | Parameter) for part in parts(call))
    is_root = call.name == "sqrt" and is_constant(call)  # an outcome may have chance 0
    return entry.rational or is_root or (entry.domain is not None and not varies)


def degree(term: Term, reads_weights: Callable[[str], bool]) -> int:
    """The degree of a term in the weights of the true targets: 0, 1, or at least `NONLINEAR`.

    A condition has degree 1 if the weights that meet it form a convex set. `reads_weights` says
    whether the learner of a name is told those weights.
    """
    if not _is_understood(term):
        return NONLINEAR
    inner = [degree(child, reads_weights) for child in children(term)]
    match term:
        case LearnerName(name):
            return NONLINEAR if reads_weights(name) else 0
        case Call("worst"):
            named = (p for p in parts(term) if isinstance(p, LearnerName) or p == Call("prior"))
            return sum(degree(part, reads_weights) for part in named)
        case Call(name, arguments) if name == COST or (name in ("E", "P") and not arguments[1]):
            return 1 + sum(inner)
        case Operation("+" | "-" | "negative" | "and"):
            return max(inner)
        case Comparison(_, relations) if "!=" not in relations:
            return max(inner)
        case Operation("*" | "or"):
            return sum(inner)
        case Operation("/"):
            return inner[0] + NONLINEAR * inner[1]
        case Call(name) if not (ENTRIES[name].static or ENTRIES[name].variable or name in _FIXED):
            return NONLINEAR
    return NONLINEAR * sum(inner)
