"""A statement as data, with its one parser and its one printer.

All of a statement is parsed before anything is checked, and from then on its text is gone: what is
evaluated is what is printed. A new term is a class here, with a case in the parser, the printer and
the evaluator; mypy names a missing one of the last two.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, TypeVar, assert_never

from .reading import MALFORMED, Rejected, Unreadable, listed, mapping, part, problems_in, require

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
VOCABULARY = RESERVED | OF_A_CLASS | {"E", "Var", "P", *dict(VARIABLES)}
"""All the names that the parser knows."""
CAPITALS = r"\b(?:E|Var|P)\("
"""The only use of capital letters, so that no learner has one of these names."""


@dataclass(frozen=True)
class Numeral:
    value: int


@dataclass(frozen=True)
class Symbol:
    name: str


@dataclass(frozen=True)
class Negative:
    operand: Term


@dataclass(frozen=True)
class Operation:
    operator: str
    left: Term
    right: Term


@dataclass(frozen=True)
class Absolute:
    operand: Term


@dataclass(frozen=True)
class Entries:
    """All the numbers of one of `LISTS`."""

    name: str


@dataclass(frozen=True)
class Extreme:
    function: str
    arguments: tuple[Term | Entries, ...]


@dataclass(frozen=True)
class Cost:
    learner: str
    size: Term


@dataclass(frozen=True)
class Variance:
    learner: str
    size: Term
    over: str


@dataclass(frozen=True)
class Variable:
    """A random variable. It has a value only within a `Moment` or a `Probability`."""

    function: str
    learner: str
    arguments: tuple[Term, ...]
    worst_ties: bool = False


@dataclass(frozen=True)
class Moment:
    """E or Var."""

    function: str
    operand: Term
    given: Condition | None


@dataclass(frozen=True)
class Probability:
    event: Condition
    given: Condition | None


@dataclass(frozen=True)
class Measure:
    """The `len` or the `vc` of the class."""

    function: str


@dataclass(frozen=True)
class Worst:
    operand: Term


@dataclass(frozen=True)
class Minimax:
    """`minimax` or `proper_minimax`."""

    function: str
    size: Term


@dataclass(frozen=True)
class Comparison:
    """A chain, with a relation between each two neighbouring sides."""

    sides: tuple[Term, ...]
    relations: tuple[str, ...]


@dataclass(frozen=True)
class Property:
    name: str
    subject: str


@dataclass(frozen=True)
class Not:
    operand: Condition


@dataclass(frozen=True)
class Junction:
    connective: str
    parts: tuple[Condition, ...]


Arithmetic = Negative | Operation | Absolute | Extreme
Quantity = Symbol | Cost | Variance | Moment | Probability | Measure | Worst | Minimax
"""A number that the problem settles, and so is the same in every outcome."""
Term = Numeral | Arithmetic | Quantity | Variable
Condition = Comparison | Property | Not | Junction
Node = Term | Entries | Condition
Part = TypeVar("Part", bound=Node)


@dataclass(frozen=True)
class Statement:
    condition: Condition
    assumptions: tuple[Condition, ...]
    length: int
    """The length of the text, by which its evaluation is charged."""
    learners: frozenset[str]
    lists: frozenset[str]
    """The learners and the lists that it names."""
    needs_class: bool = False
    has_risk: bool = False
    has_cost: bool = False


# The parser

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_CONNECTIVES = {ast.And: "and", ast.Or: "or"}


def read_statement(statement: object) -> Statement:
    """The `condition` and `assume` of a certificate's statement."""
    texts = list(map(_line, [part(statement, "condition"), *listed(part(statement, "assume"))]))
    declared = {name for p in problems_in(statement) for name in mapping(p.get("learners", {}))}
    conditions = [parse(text, declared) for text in texts]
    nodes = [node for condition in conditions for node in inside(condition)]
    return Statement(
        conditions[0],
        tuple(conditions[1:]),
        sum(map(len, texts)),
        frozenset(node.learner for node in nodes if isinstance(node, Cost | Variance | Variable)),
        frozenset(node.name for node in nodes if isinstance(node, Entries)),
        any(isinstance(node, Measure | Worst | Minimax) for node in nodes),
        any(isinstance(node, Variable) and node.function == "risk" for node in nodes),
        any(isinstance(node, Cost | Variance | Minimax) for node in nodes),
    )


def _line(text: object) -> str:
    allowed = rf"(?:[a-z0-9_ ()+*/<>=!,'-]|{CAPITALS})+"
    if type(text) is str and len(text) <= 20_000 and re.fullmatch(allowed, text):
        return text
    raise Unreadable("a condition must be one short line of ASCII, in lower case but for E, Var, P")


def parse(text: str, declared: Collection[str] = ()) -> Condition:
    """A learner that is declared wins over `worst`, `minimax` and `proper_minimax`."""
    require(not re.search(r"\b[0-9]+[a-z_]", text), "a numeral must be plain digits")
    try:
        condition = _Parser(declared).condition(ast.parse(text, mode="eval").body)
    except SyntaxError:
        raise Rejected(f"{MALFORMED}: a condition cannot be parsed") from None
    callers = Cost | Variance | Variable | Worst | Minimax
    numbers = [_parts(node) for node in inside(condition) if isinstance(node, callers)]
    require(not variables((condition, *numbers)), "a random variable stands where a number must")
    return condition


@dataclass(frozen=True)
class _Parser:
    declared: Collection[str]

    def condition(self, node: ast.expr) -> Condition:
        match node:
            case ast.BoolOp(op, parts):
                return Junction(_CONNECTIVES[type(op)], tuple(map(self.condition, parts)))
            case ast.UnaryOp(ast.Not(), operand):
                return Not(self.condition(operand))
            case ast.Compare(left, ops, rights) if all(type(op) in _RELATIONS for op in ops):
                relations = tuple(_RELATIONS[type(op)] for op in ops)
                return Comparison(tuple(map(self.term, (left, *rights))), relations)
            case ast.Call(ast.Name(name), [ast.Name(of)], []) if of in PROPERTIES.get(name, ()):
                return Property(name, of)
        raise Rejected("a condition is not known")

    def term(self, node: ast.expr) -> Term:
        match node:
            case ast.Constant(int(value)):
                return Numeral(value)
            case ast.Name(name) if name in SYMBOLS:
                return Symbol(name)
            case ast.UnaryOp(ast.USub(), operand):
                return Negative(self.term(operand))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return Operation(_OPERATORS[type(op)], self.term(left), self.term(right))
            case ast.Call(ast.Name("abs"), [operand], []):
                return Absolute(self.term(operand))
            case ast.Call(ast.Name("min" | "max" as function), [_, *_] as arguments, []):
                return Extreme(function, tuple(map(self.term_or_list, arguments)))
            case ast.Call(
                ast.Name("variance"), [ast.Name(name), size, ast.Constant(str(over))], []
            ) if over in OVER:
                return Variance(_hyphenated(name), self.term(size), over)
            case ast.Call(ast.Name("E" | "Var" as function), [operand], keywords):
                return Moment(function, self.term(operand), self.given(keywords))
            case ast.Call(ast.Name("P"), [event], keywords):
                return Probability(self.condition(event), self.given(keywords))
            case ast.Call(
                ast.Name("risk"),
                [ast.Name(name), size],
                [ast.keyword("ties", ast.Constant("worst"))],
            ):
                return Variable("risk", _hyphenated(name), (self.term(size),), worst_ties=True)
            case ast.Call(ast.Name(f), [ast.Name(name), *rest], []) if (f, len(rest)) in VARIABLES:
                return Variable(f, _hyphenated(name), tuple(map(self.term, rest)))
            case ast.Call(ast.Name("len" | "vc" as function), [ast.Name("hypotheses")], []):
                return Measure(function)
            case ast.Call(ast.Name(name), [argument], []):
                return self.call(name, self.term(argument))
        raise Rejected("a term is not known")

    def call(self, name: str, argument: Term) -> Term:
        if name not in ("worst", "minimax", "proper_minimax") or _hyphenated(name) in self.declared:
            return Cost(_hyphenated(name), argument)
        return Worst(argument) if name == "worst" else Minimax(name, argument)

    def given(self, keywords: list[ast.keyword]) -> Condition | None:
        require([word.arg for word in keywords] in ([], ["given"]), "a keyword is not known")
        return self.condition(keywords[0].value) if keywords else None

    def term_or_list(self, node: ast.expr) -> Term | Entries:
        is_list = isinstance(node, ast.Name) and node.id in LISTS
        return Entries(ast.unparse(node)) if is_list else self.term(node)


def _hyphenated(name: str) -> str:
    return name.replace("_", "-")


def _parts(node: Node) -> tuple[object, ...]:
    return tuple(vars(node).values())


def inside(root: object, closed: tuple[type, ...] = ()) -> Iterator[Node]:
    """A node, or each of a tuple, and all those in it; but none in a node of a `closed` class."""
    waiting = [root]
    while waiting:
        item = waiting.pop()
        if isinstance(item, tuple):
            waiting += item
        elif isinstance(item, Node):
            waiting += () if isinstance(item, closed) else _parts(item)
            yield item


def variables(root: object) -> list[Variable]:
    """The random variables in a term, but for those within an E, a Var or a P."""
    return [node for node in inside(root, (Moment, Probability)) if isinstance(node, Variable)]


def conjuncts(condition: Condition) -> list[Condition]:
    """The conditions that `and` joins, with a chain taken as its comparisons of two sides."""
    match condition:
        case Junction("and", parts):
            return [conjunct for each in parts for conjunct in conjuncts(each)]
        case Comparison(sides, relations):
            links = zip(pairwise(sides), relations, strict=True)
            return [Comparison(pair, (relation,)) for pair, relation in links]
    return [condition]


# The printer

_BINDING = {"+": 1, "-": 1, "*": 2, "/": 2, "**": 3}
_SIGN, _ATOM = 3, 4


def identifier(learner: str) -> str:
    """A learner's name as one word, since a hyphen would read as a minus."""
    return learner.replace("-", "_")


def renamed(node: Part, names: Mapping[str, str]) -> Part:
    """A node, with other names for some of its learners."""
    if not isinstance(node, Node):
        return node
    changes: dict[str, Any] = {}
    for key, value in vars(node).items():
        if key == "learner":
            changes[key] = names.get(value, value)
        elif isinstance(value, tuple):
            changes[key] = tuple(renamed(each, names) for each in value)
        else:
            changes[key] = renamed(value, names)
    return replace(node, **changes)


def printed(node: Node) -> str:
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
            steps = zip(relations, map(printed, sides[1:]), strict=True)
            return printed(sides[0]) + "".join(f" {relation} {side}" for relation, side in steps)
        case Property(name, subject):
            return f"{name}({subject})"
        case Not(Property() as said):
            return f"not {printed(said)}"
        case Not(negated):
            return f"not ({printed(negated)})"
        case Junction(connective, parts):
            texts = (f"({printed(p)})" if isinstance(p, Junction) else printed(p) for p in parts)
            return f" {connective} ".join(texts)
        case _:
            assert_never(node)


def _given(condition: Condition | None) -> str:
    return "" if condition is None else f", given={printed(condition)}"


def _operand(term: Term, least: int) -> str:
    """A term, in brackets unless it binds at least so tightly."""
    if isinstance(term, Operation):
        binding = _BINDING[term.operator]
    else:
        binding = _SIGN if isinstance(term, Negative) else _ATOM
    return printed(term) if binding >= least else f"({printed(term)})"
