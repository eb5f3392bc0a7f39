"""A statement as data, with its one printer.

All of a statement is parsed before anything is checked, and from then on its text is gone: what is
evaluated is what is printed. A new term is a class here, with a case in the parser, the printer and
the evaluator; mypy names a missing one of the last two.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, TypeAlias, TypeVar, assert_never

SYMBOLS = ("m", "n", "r", "noise")
LISTS = ("sampling", "test", "loss", "prior", "truth")
OVER = ("targets", "training-sets", "both")
PROPERTIES = {"relative_ideal": ("prior", "truth"), "negative_type": ("loss",)}
"""Each property, with the lists that it may be said of."""
RESERVED = {*SYMBOLS, *LISTS, *PROPERTIES} | set(
    "and or not abs min max variance targets training sets both".split()
)
"""The words that no learner may have for its name. Stored files have others, so it cannot grow."""
VARIABLES = (("risk", 1), ("train", 1), ("loo", 1), ("kfold", 2))
"""Each random variable, with how many numbers follow its learner."""
OF_A_CLASS = {"hypotheses", "len", "vc", "worst", "minimax", "proper_minimax"}
SEQUENCES = ("inputs", "labels", "guesses", "hypotheses", "target")
REDUCERS = ("sum", "prod", "mean", "all", "any")
FUNCTIONS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys((*REDUCERS, "len", "sorted", "set", "floor", "ceil"), (1,)),
    **dict.fromkeys(("sample", "risk", "draw", "argmin", "argmax"), (1,)),
    **dict.fromkeys(("subsets", "tuples", "comb", "loss", "distance", "predictive"), (2,)),
    "range": (1, 2, 3),
    "zip": tuple(range(1, 10)),
}
"""The functions that version 3 adds, each with the numbers of arguments that it may have."""
VOCABULARY = RESERVED | OF_A_CLASS | {"E", "Var", "P", *dict(VARIABLES), *SEQUENCES, *FUNCTIONS}
"""All the names that the parser knows, beside those of the prelude."""
FAMILIAR = {
    *map(str.lower, VOCABULARY),
    *dir(math),
    *"defined entropy given learner memorizer ln lg round sign test_labels test_noise".split(),
}
"""Names that a reader would take for a function of the language, or of mathematics."""
Pattern: TypeAlias = "str | tuple[Pattern, ...]"
"""What stands after `for`: a name, or several that take a sequence apart."""


@dataclass(frozen=True)
class Node:
    @cached_property
    def children(self) -> tuple[Any, ...]:
        """The nodes directly within this one. Those of a definition's use include its body."""
        values = (getattr(self, each.name) for each in fields(self))
        items = (item for v in values for item in (v if isinstance(v, tuple) else [v]))
        return tuple(item for item in items if isinstance(item, Node))

    @cached_property
    def weight(self) -> int:
        """The number of nodes, with all definitions written out."""
        return 1 + sum(child.weight for child in self.children)

    @cached_property
    def free_names(self) -> tuple[str, ...]:
        """The bound names that the node reads, and that are bound outside it."""
        names: set[str] = set()
        if isinstance(self, Name):
            names.add(self.name)
        elif isinstance(self, Comprehension):
            names.update(self.body.free_names)
            for clause in reversed(self.clauses):
                names = names - set(names_in(clause.pattern)) | set(clause.term.free_names)
        else:
            for child in self.arguments if isinstance(self, Use) else self.children:
                names.update(child.free_names)
        return tuple(sorted(names))

    @cached_property
    def own_parts(self) -> list[Node]:
        """The nodes within this one, but for those within another quantity."""
        return list(inside(self.children, Quantity.__args__))

    @cached_property
    def names_a_size(self) -> bool:
        """Whether a random variable or a `sample` stands here, outside any further quantity."""
        if isinstance(self, Variable) or (isinstance(self, Apply) and self.function == "sample"):
            return True
        return not isinstance(self, Quantity) and any(c.names_a_size for c in self.children)

    @cached_property
    def is_plain(self) -> bool:
        """Whether the node has no random part, and no quantity but symbols and measures."""
        is_costly = isinstance(self, Quantity) and not isinstance(self, Symbol | Measure)
        if is_costly or draws(self) or reads_outcome(self):
            return False
        return all(child.is_plain for child in self.children)

    @cached_property
    def is_new(self) -> bool:
        """Whether a node that only version 3 has stands here."""
        is_old = isinstance(self, Numeral | Arithmetic | Quantity | Variable | Entries | Condition)
        return not is_old or any(child.is_new for child in self.children)


@dataclass(frozen=True)
class Numeral(Node):
    value: int


@dataclass(frozen=True)
class Symbol(Node):
    name: str


@dataclass(frozen=True)
class Negative(Node):
    operand: Term


@dataclass(frozen=True)
class Operation(Node):
    operator: str
    left: Term
    right: Term


@dataclass(frozen=True)
class Absolute(Node):
    operand: Term


@dataclass(frozen=True)
class Entries(Node):
    """All the numbers of one of `LISTS`."""

    name: str


@dataclass(frozen=True)
class Extreme(Node):
    function: str
    arguments: tuple[Term, ...]


@dataclass(frozen=True)
class Cost(Node):
    learner: str
    size: Term


@dataclass(frozen=True)
class Variance(Node):
    learner: str
    size: Term
    over: str


@dataclass(frozen=True)
class Variable(Node):
    """A random variable. It has a value only within a `Moment` or a `Probability`."""

    function: str
    learner: str
    arguments: tuple[Term, ...]
    worst_ties: bool = False


@dataclass(frozen=True)
class Moment(Node):
    """E or Var."""

    function: str
    operand: Term
    given: Term | None


@dataclass(frozen=True)
class Probability(Node):
    event: Term
    given: Term | None


@dataclass(frozen=True)
class Measure(Node):
    """The `len` or the `vc` of the class."""

    function: str


@dataclass(frozen=True)
class Worst(Node):
    operand: Term


@dataclass(frozen=True)
class Minimax(Node):
    """`minimax` or `proper_minimax`."""

    function: str
    size: Term


@dataclass(frozen=True)
class Comparison(Node):
    """A chain, with a relation between each two neighbouring sides."""

    sides: tuple[Term, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True)
class Property(Node):
    name: str
    subject: str


@dataclass(frozen=True)
class Not(Node):
    operand: Term


@dataclass(frozen=True)
class Junction(Node):
    connective: str
    parts: tuple[Term, ...]


@dataclass(frozen=True)
class Name(Node):
    """A name that a `for` binds, or a parameter of a definition or of a learner."""

    name: str


@dataclass(frozen=True)
class Text(Node):
    """The name of an input, a label or a guess, in quotes."""

    text: str


@dataclass(frozen=True)
class Apply(Node):
    """One of `FUNCTIONS`; or, with no arguments, one of `SEQUENCES`."""

    function: str
    arguments: tuple[Term, ...]


@dataclass(frozen=True)
class Listing(Node):
    entries: tuple[Term, ...]


@dataclass(frozen=True)
class Clause(Node):
    """`for pattern in term`; or with no pattern, `if term`."""

    pattern: Pattern | None
    term: Term


@dataclass(frozen=True)
class Comprehension(Node):
    body: Term
    clauses: tuple[Clause, ...]
    bare: bool = False
    """Whether it stands without square brackets, as in `all(… for …)`."""


@dataclass(frozen=True)
class Table(Node):
    """`{key: value, …}` or `{key: value for …}`, as the sequence of its pairs."""

    pairs: Listing | Comprehension


@dataclass(frozen=True)
class Index(Node):
    entries: Term
    position: Term


@dataclass(frozen=True)
class Slice(Node):
    entries: Term
    start: Term | None
    stop: Term | None


@dataclass(frozen=True)
class At(Node):
    """A word at an input, or a distribution at a label."""

    word: Term
    arguments: tuple[Term, ...]


@dataclass(frozen=True)
class Conditional(Node):
    then: Term
    condition: Term
    otherwise: Term


@dataclass(frozen=True)
class Run(Node):
    """A(d), the word that a learner chooses; or A(d, q), its guess."""

    learner: str
    arguments: tuple[Term, ...]


@dataclass(frozen=True)
class LearnerName(Node):
    """A learner as the argument of a definition."""

    learner: str


@dataclass(frozen=True)
class Use(Node):
    """A use of a definition, with that definition's body as it reads for these arguments."""

    name: str
    """The name as it is printed. No two definitions share it, be they a user's or the prelude's."""
    parameters: tuple[str, ...]
    arguments: tuple[Term, ...]
    body: Term = field(hash=False)

    @property
    def bindings(self) -> list[tuple[str, Term]]:
        pairs = zip(self.parameters, self.arguments, strict=True)
        return [(name, term) for name, term in pairs if not isinstance(term, LearnerName)]


Arithmetic = Negative | Operation | Absolute | Extreme
Quantity = Symbol | Cost | Variance | Moment | Probability | Measure | Worst | Minimax
"""A number that the problem and the bound names settle, and so is the same in every outcome."""
Condition = Comparison | Property | Not | Junction
Structure = Name | Text | Apply | Listing | Comprehension | Table | Index | Slice | At | Conditional
Term = (
    Numeral
    | Arithmetic
    | Quantity
    | Variable
    | Entries
    | Condition
    | Structure
    | Run
    | LearnerName
    | Use
)
Part = TypeVar("Part", bound=Node)


def inside(root: object, closed: tuple[type, ...] = ()) -> Iterator[Node]:
    """A node, or each of a tuple, and all those in it; but none in a node of a `closed` class."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, tuple):
            waiting += item
        elif isinstance(item, Node):
            if not isinstance(item, closed):
                waiting += item.children
            yield item


def variables(root: object) -> list[Variable]:
    """The random variables in a term, but for those within an E, a Var or a P."""
    return [node for node in inside(root, (Moment, Probability)) if isinstance(node, Variable)]


def learners_in(root: object) -> set[str]:
    callers = Cost | Variance | Variable | Run | LearnerName
    return {node.learner for node in inside(root) if isinstance(node, callers)}


def reads_outcome(node: Node) -> bool:
    """Whether the node itself reads the target or the training set of an experiment."""
    is_part = isinstance(node, Apply) and node.function in ("sample", "target", "risk")
    return is_part or isinstance(node, Variable)


def draws(node: Node) -> bool:
    """Whether the node itself may draw."""
    is_draw = isinstance(node, Apply) and node.function in ("draw", "argmin", "argmax")
    return is_draw or isinstance(node, Run)


def is_over_guesses(term: Term) -> bool:
    """Whether a table is written {g: … for g in guesses}, or the same over the labels."""
    match term:
        case Table(Comprehension(Listing((Name(key), _)), (Clause(name, Apply(over, ())),))):
            return key == name and over in ("guesses", "labels")
    return False


def names_in(pattern: Pattern | None) -> list[str]:
    if isinstance(pattern, str):
        return [pattern]
    return [name for part in pattern or () for name in names_in(part)]


def links(condition: Term) -> list[Term]:
    """A chain as its comparisons of two sides, or any other condition by itself."""
    if not isinstance(condition, Comparison):
        return [condition]
    pairs = zip(pairwise(condition.sides), condition.relations, strict=True)
    return [Comparison(pair, (relation,)) for pair, relation in pairs]


# The printer

_LOOSEST, _COMPARED, _SIGN, _ATOM = -1, 0, 3, 4
_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2, "**": 3}


def hyphenated(name: str) -> str:
    """A learner's name as a problem has it."""
    return name.replace("_", "-")


def identifier(learner: str) -> str:
    """A learner's name as one word, since a hyphen would read as a minus."""
    return learner.replace("-", "_")


def renamed(node: Part, names: Mapping[str, str]) -> Part:
    """A node, with other names for some of its learners."""
    if not isinstance(node, Node):
        return node
    changes: dict[str, Any] = {}
    for key in (each.name for each in fields(node)):
        value = getattr(node, key)
        if key == "learner":
            changes[key] = names.get(value, value)
        elif isinstance(value, tuple):
            changes[key] = tuple(renamed(each, names) for each in value)
        else:
            changes[key] = renamed(value, names)
    return replace(node, **changes)


def printed(node: Term) -> str:
    """Text that parses to just this node. Logic, signs and powers are bracketed where they nest."""
    match node:
        case Numeral(value):
            return str(value)
        case Symbol(name) | Entries(name):
            return name
        case Negative(operand):
            return f"-{_operand(operand, _ATOM)}"
        case Operation("**", left, right):
            return f"{_operand(left, _ATOM)} ** {_operand(right, _ATOM)}"
        case Operation(operator, left, right):
            binding = _BINDING[operator]
            return f"{_operand(left, binding)} {operator} {_operand(right, binding + 1)}"
        case Absolute(operand):
            return f"abs({printed(operand)})"
        case Extreme(function, arguments):
            return f"{function}({', '.join(map(printed, arguments))})"
        case Cost(learner, size):
            return f"{identifier(learner)}({printed(size)})"
        case Variance(learner, size, over):
            return f"variance({identifier(learner)}, {printed(size)}, '{over}')"
        case Variable(function, learner, arguments, worst_ties):
            ties = ", ties='worst'" if worst_ties else ""
            return f"{function}({identifier(learner)}, {', '.join(map(printed, arguments))}{ties})"
        case Moment(function, operand, given):
            return f"{function}({printed(operand)}{_given(given)})"
        case Probability(event, given):
            return f"P({printed(event)}{_given(given)})"
        case Measure(function):
            return f"{function}(hypotheses)"
        case Worst(operand):
            return f"worst({printed(operand)})"
        case Minimax(function, size):
            return f"{function}({printed(size)})"
        case Comparison(sides, relations):
            first, *others = (_operand(side, 1) for side in sides)
            steps = zip(relations, others, strict=True)
            return first + "".join(f" {relation} {side}" for relation, side in steps)
        case Property(name, subject):
            return f"{name}({subject})"
        case Not(Property() as said):
            return f"not {printed(said)}"
        case Not(negated):
            return f"not ({printed(negated)})"
        case Junction(connective, parts):
            return f" {connective} ".join(_operand(part, _COMPARED) for part in parts)
        case Name(name) | Apply(name, ()) | Use(name, ()):
            return name
        case Text(text):
            return quoted(text)
        case LearnerName(learner):
            return identifier(learner)
        case Apply(name, arguments) | Use(name, _, arguments):
            return f"{name}({', '.join(map(printed, arguments))})"
        case Run(learner, arguments):
            return f"{identifier(learner)}({', '.join(map(printed, arguments))})"
        case At(word, arguments):
            return f"{_operand(word, _ATOM)}({', '.join(map(printed, arguments))})"
        case Listing(entries):
            return f"[{', '.join(map(printed, entries))}]"
        case Comprehension(body, clauses, bare):
            text = " ".join([printed(body), *map(_clause, clauses)])
            return text if bare else f"[{text}]"
        case Table(pairs):
            if isinstance(pairs, Listing):
                return "{" + ", ".join(map(_pair, pairs.entries)) + "}"
            return "{" + " ".join([_pair(pairs.body), *map(_clause, pairs.clauses)]) + "}"
        case Index(entries, position):
            return f"{_operand(entries, _ATOM)}[{printed(position)}]"
        case Slice(entries, start, stop):
            ends = (_operand(end, _COMPARED) if end else "" for end in (start, stop))
            return f"{_operand(entries, _ATOM)}[{':'.join(ends)}]"
        case Conditional(then, condition, otherwise):
            a, c, b = (_operand(part, _COMPARED) for part in (then, condition, otherwise))
            return f"{a} if {c} else {b}"
        case _:
            assert_never(node)


def quoted(text: str) -> str:
    """A name as one word in quotes. All else is escaped, so that it cannot imitate a sentence."""

    def escaped(found: re.Match[str]) -> str:
        code = ord(found[0])
        return f"\\x{code:02x}" if code < 256 else f"\\U{code:08x}"

    return "'" + re.sub("[^A-Za-z0-9_-]", escaped, text) + "'"


def _given(condition: Term | None) -> str:
    return "" if condition is None else f", given={printed(condition)}"


def _pair(pair: Term) -> str:
    return ": ".join(_operand(part, _COMPARED) for part in pair.children)


def _clause(clause: Clause) -> str:
    term = _operand(clause.term, _COMPARED)
    return f"if {term}" if clause.pattern is None else f"for {_pattern(clause.pattern)} in {term}"


def _pattern(pattern: Pattern) -> str:
    if isinstance(pattern, str):
        return pattern
    names = ", ".join(map(_pattern, pattern))
    return f"({names},)" if len(pattern) == 1 else f"({names})"


def _operand(term: Term, least: int) -> str:
    """A term, in brackets unless it binds at least so tightly."""
    match term:
        case Operation(operator):
            binding = _BINDING[operator]
        case Negative():
            binding = _SIGN
        case Comparison() | Not():
            binding = _COMPARED
        case Junction() | Conditional():
            binding = _LOOSEST
        case _:
            binding = _ATOM
    return printed(term) if binding >= least else f"({printed(term)})"
