"""The properties of a term on which the search's shortcuts rest.

Each function gives the answer that allows no shortcut for a kind of node that it does not know.
"""

from collections.abc import Callable, Mapping

from otsproof.language.registry import ENTRIES, Type, reads_outcome, type_of
from otsproof.language.terms import (
    COST,
    Binder,
    Call,
    Comparison,
    LearnerName,
    Local,
    Number,
    Operation,
    Option,
    Parameter,
    Term,
    Text,
    Use,
    calls,
    children,
    free_slots,
    names_in,
    parts,
)

NONLINEAR = 2
_LEAVES = Number | Text | Parameter | LearnerName | Option | Local
_OF_THE_PRIOR = ("prior", "predictive")
_FIXED = """
    hypotheses noise sampling test loss negative_type len vc minimax proper_minimax inputs labels
    guesses (loss) distance (apply) log log2 exp sqrt
""".split()
"""The entries whose arguments settle their values, whatever the true targets are."""


def _is_understood(term: Term) -> bool:
    """Whether a term has only the kinds of node that this module was written for."""
    known = _LEAVES | Call | Operation | Comparison | Binder | Use
    return all(isinstance(part, known) for part in parts(term))


def is_symmetric(term: Term) -> bool:
    """Whether renaming the inputs or labels, in the problem and learners alike, keeps its value."""
    return _is_understood(term) and all(map(_is_symmetric_node, parts(term)))


def _is_symmetric_node(term: Term) -> bool:
    match term:
        case Call(name):
            return ENTRIES[name].symmetric
        case Comparison() | Operation():  # sequences are compared and joined in the inputs' order
            return all(type_of(child) in (Type.NUMBER, Type.TRUTH) for child in children(term))
        case Binder(clauses=clauses):
            ranges = (clause.term for clause in clauses if clause.pattern is not None)
            return all(isinstance(each, Call) and each.name == "range" for each in ranges)
    return not isinstance(term, Text)


def is_semialgebraic(term: Term) -> bool:
    """Whether z3 can express a term: by rational functions, square roots and bounded constants.

    A term that branches on an unknown in some other way raises `NotSymbolic` when it is evaluated.
    """
    return _is_understood(term) and all(map(_has_z3_term, calls(term)))


def _has_z3_term(call: Call) -> bool:
    entry = ENTRIES[call.name]
    varies = any(isinstance(part, LearnerName | Parameter) for part in parts(call))
    return entry.rational or call.name == "sqrt" or (entry.domain is not None and not varies)


def degree(term: Term, prior_is_open: bool, reads_prior: Callable[[str], bool]) -> int:
    """The degree of a term in the weights of the true targets: 0, 1, or at least `NONLINEAR`.

    A condition has degree 1 if the weights that meet it form a convex set. If `prior_is_open`,
    those weights are the prior's too, and `reads_prior` says which learners are told them.
    """

    def is_told(part: Term) -> bool:
        if isinstance(part, LearnerName):
            return prior_is_open and reads_prior(part.name)
        return prior_is_open and isinstance(part, Call) and part.name in _OF_THE_PRIOR

    def of(term: Term, bound: Mapping[int, int]) -> int:
        """The degree, given that of each bound name by its slot."""
        match term:
            case _ if is_told(term):
                return NONLINEAR
            case Local(_, slot):
                return bound[slot]
            case Use(body=body):  # an argument must be defined, even if it is not used
                own = {local.slot: of(argument, bound) for local, argument in term.bindings}
                return max([of(body, {**bound, **own}), *own.values()])
            case Binder(reducer, body, clauses):
                for pattern, source in clauses:
                    if of(source, bound):
                        return NONLINEAR
                    bound = {**bound, **{name.slot: 0 for name in names_in(pattern)}}
                return of(body, bound) * (1 if reducer in ("sum", "mean", "all") else NONLINEAR)
            case Call("worst"):  # it sets the truth itself
                outside = (bound[slot] for slot in free_slots(term))
                return NONLINEAR * (any(map(is_told, parts(term))) or any(outside))
        return _degree_of_node(term, [of(child, bound) for child in children(term)])

    return of(term, {}) if _is_understood(term) else NONLINEAR


def _degree_of_node(term: Term, inner: list[int]) -> int:
    """The degree of a call, an operation or a comparison, from those of its children."""
    match term:
        case Call(name, arguments) if ENTRIES[name].statistic:
            if any(map(reads_outcome, children(term))):
                is_mean = name in ("E", "P") and not arguments[1]
                return 1 + sum(inner) if is_mean else NONLINEAR
        case Call(name) if name == COST:
            return 1 + NONLINEAR * sum(inner)
        case Call(name):
            entry = ENTRIES[name]
            is_fixed = entry.static or entry.reads_outcome or entry.draws or name in _FIXED
            if not (is_fixed or name == "predictive"):
                return NONLINEAR
        case Operation("+" | "-" | "negative" | "and"):
            return max(inner)
        case Comparison(_, relations) if {"<", "<=", ">", ">=", "=="}.issuperset(relations):
            return max(inner)
        case Operation("*" | "or"):
            return sum(inner)
        case Operation("/"):
            return inner[0] + NONLINEAR * inner[1]
        case Operation("if") if not inner[1]:
            return max(inner)
    return NONLINEAR * sum(inner)
