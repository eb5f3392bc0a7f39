"""From a statement's text to its terms. The text is parsed, and never run.

Each use of a definition holds that definition's body, read anew for its arguments. So a walk over a
term sees all that the term does. Versions 1 and 2 have only the terms of `_Parser.familiar`.
"""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cache
from itertools import count
from pathlib import Path

from . import terms
from .learners import BUILT_IN, KINDS
from .reading import MALFORMED, Rejected, Unreadable, listed, mapping, part, problems_in, require
from .terms import Node, Term, inside

MAX_LENGTH = 20_000
MAX_DEFINITIONS = 200
MAX_NODES = 100_000
"""The most nodes that the uses of definitions may add to one statement, or to one learner."""
CAPITALS = r"\b(?:E|Var|P)\("
"""Before version 3, the only use of capital letters."""
_ESCAPE = r"\\(?:[\\'nrt]|x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"
_QUOTED = rf"""'(?:[ -&(-\[\]-~]|{_ESCAPE})*'|"(?:[ !#-\[\]-~]|{_ESCAPE})*\""""
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_ROUNDING = {ast.FloorDiv: "//", ast.Mod: "%"}
_MEMBERSHIP = {ast.In: "in", ast.NotIn: "not in"}
_CONNECTIVES = {ast.And: "and", ast.Or: "or"}
_NUMERIC = {"len", "sum", "prod", "mean", "floor", "ceil", "comb", "loss", "distance", "risk"}


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    source: ast.expr
    earlier: Definitions | None
    """The user's definitions that this one may use; None if it belongs to the prelude."""
    is_parameter: bool = False
    """Whether it is only the name of a statement's parameter, with a stand-in for its value."""


Definitions = Mapping[str, Definition]


@dataclass(frozen=True)
class Statement:
    condition: Term
    assumptions: tuple[Term, ...]
    length: int
    """The length of the text, by which its evaluation is charged."""
    definitions: Definitions
    declared: frozenset[str]
    """The learners that its problems declare."""
    learners: frozenset[str]
    lists: frozenset[str]
    """The learners and the lists that it names."""
    needs_class: bool
    has_risk: bool
    has_cost: bool


def read_statement(
    statement: object, version: int = 3, parameters: Sequence[str] = ()
) -> Statement:
    """The `condition`, `assume` and `let` of a certificate's statement."""
    given = [part(statement, "condition"), *listed(part(statement, "assume"))]
    texts = [_line(text, version) for text in given]
    declared = {name for p in problems_in(statement) for name in mapping(p.get("learners", {}))}
    definitions = read_definitions(mapping(statement).get("let", []), declared, parameters)
    parser = _Parser(declared, definitions, version)
    conditions = list(map(parser.whole_condition, texts))
    nodes = list(inside(tuple(conditions)))
    return Statement(
        conditions[0],
        tuple(conditions[1:]),
        max(sum(map(len, texts)), len(nodes)),
        definitions,
        frozenset(declared),
        frozenset(terms.learners_in(tuple(conditions))),
        frozenset(node.name for node in nodes if isinstance(node, terms.Entries)),
        any(isinstance(node, terms.Measure | terms.Worst | terms.Minimax) for node in nodes),
        any(isinstance(node, terms.Variable) and node.function == "risk" for node in nodes),
        any(isinstance(node, terms.Cost | terms.Variance | terms.Minimax) for node in nodes),
    )


def parse(text: str, declared: Collection[str] = (), let: Sequence[str] = ()) -> Term:
    """One condition, of the latest version."""
    return _Parser(declared, read_definitions(list(let), declared)).whole_condition(text)


def parse_learner(
    text: object, names: Sequence[str], declared: Collection[str], definitions: Definitions
) -> Term:
    """A term in d, or in d and q. It may not read the experiment in which the learner is run."""
    parser = _Parser(declared, definitions, bound=dict.fromkeys(names, _Bound.VALUE))
    term = parser.term(_tree(_line(text, 3)))
    require(not any(map(_reads_experiment, inside(term))), "a learner reads what it cannot see")
    return term


def _reads_experiment(node: Node) -> bool:
    match node:
        case terms.Symbol(name):
            return name not in ("n", "r")
        case terms.Entries(name) | terms.Property(_, name):
            return name == "truth"
    is_cost = isinstance(node, terms.Cost | terms.Variance | terms.Worst | terms.Minimax)
    return is_cost or terms.reads_outcome(node)


def _line(text: object, version: int) -> str:
    allowed = rf"(?:[a-z0-9_ ()+*/<>=!,'-]|{CAPITALS})+"
    if version >= 3:
        allowed = rf"(?:[A-Za-z0-9_ ()\[\]{{}}:%+*/<>=!,-]|{_QUOTED})+"
    if type(text) is str and len(text) <= MAX_LENGTH and re.fullmatch(allowed, text):
        return text
    raise Unreadable("a condition must be one short line of ASCII, in its version's characters")


def _tree(text: str) -> ast.expr:
    unquoted = re.sub(_QUOTED, "''", text)
    require(not re.search(r"\b[0-9]+[A-Za-z_]", unquoted), "a numeral must be plain digits")
    try:
        return ast.parse(text, mode="eval").body
    except SyntaxError:
        raise Rejected(f"{MALFORMED}: a condition cannot be parsed") from None


def read_definitions(
    spec: object, declared: Collection[str], parameters: Sequence[str] = ()
) -> Definitions:
    """A statement's `let`. Each definition must be a term, whether or not it is used."""
    found = {name: Definition(name, (), ast.Constant(0), {}, True) for name in parameters}
    length = len(found) + len(listed(spec))
    require(length <= MAX_DEFINITIONS, "it has too many definitions", Unreadable)
    for text in listed(spec):
        definition = _definition(_line(text, 3), dict(found))
        require(definition.name not in found, "a name is defined twice")
        as_written(definition, declared)
        found[definition.name] = definition
    return found


def _definition(text: str, earlier: Definitions | None) -> Definition:
    head, _, body = text.partition(" = ")
    match _tree(head):
        case ast.Name(name):
            return Definition(name, (), _tree(body), earlier)
        case ast.Call(ast.Name(name), [_, *_] as arguments, []):
            names = tuple(dict.fromkeys(a.id for a in arguments if isinstance(a, ast.Name)))
            if len(names) == len(arguments):
                return Definition(name, names, _tree(body), earlier)
    raise Rejected("a definition must be name = term, or name(a, b) = term")


@cache
def prelude() -> Definitions:
    """The definitions that every term may use."""
    text = Path(__file__).with_name("prelude.txt").read_text("utf-8")
    lines = re.sub(r"\n +", " ", re.sub("#.*", "", text)).splitlines()
    return {each.name: each for each in (_definition(line, None) for line in lines if line)}


def as_written(definition: Definition, declared: Collection[str]) -> tuple[Term, Term]:
    """The two sides of a definition, for any arguments. They serve only to be printed."""
    parser = _Parser(declared, {}, expands=False)
    inner = parser.within(definition, dict.fromkeys(definition.parameters, _Bound.ANYTHING))
    arguments = tuple(map(terms.Name, definition.parameters))
    return parser.use_of(definition, arguments), inner.term(definition.source)


def label_of(definition: Definition, declared: Collection[str]) -> str:
    """A definition's name in print. A user's name that would mislead is marked: defined[bayes]."""
    name, spelt = definition.name, terms.hyphenated(definition.name.lower())
    is_taken = spelt in KINDS or spelt in declared
    if definition.is_parameter:  # the sentence binds it, so it may be called e or gamma
        misleads = is_taken or (is_familiar(name) and not hasattr(math, name.lower()))
        return f"parameter[{name}]" if misleads else name
    misleads = is_taken or is_familiar(name)
    return f"defined[{name}]" if misleads and definition.earlier is not None else name


def is_familiar(name: str) -> bool:
    """Whether a reader would take this name for one of the language, or of mathematics."""
    word = name.lower()
    return word in terms.FAMILIAR or word in prelude()


class _Bound(Enum):
    """What the parser knows of a bound name that is no learner."""

    NUMBER = auto()
    VALUE = auto()
    ANYTHING = auto()
    """A parameter of a definition that is read without its arguments."""


@dataclass(frozen=True)
class _Parser:
    """A bound name hides a definition, which hides a learner, which hides a built-in function."""

    declared: Collection[str]
    definitions: Definitions
    version: int = 3
    bound: Mapping[str, _Bound | terms.LearnerName] = field(default_factory=dict)
    expands: bool = True
    """Whether a use of a definition gets its body."""
    in_definition: bool = False
    nodes: Iterator[int] = field(default_factory=count)

    def whole_condition(self, text: str) -> Term:
        condition = self.condition(_tree(text))
        callers = terms.Cost | terms.Variance | terms.Variable | terms.Worst | terms.Minimax
        numbers = [node.children for node in inside(condition) if isinstance(node, callers)]
        stray = terms.variables((condition, *numbers))
        require(not stray, "a random variable stands where a number must")
        return condition

    def condition(self, node: ast.expr) -> Term:
        found = self.logical(node)
        if found is None and self.version >= 3 and not isinstance(node, ast.Constant):
            found = self.term(node)
        if found is None or isinstance(found, terms.Arithmetic | terms.Quantity | terms.Variable):
            raise Rejected("a condition is not known")
        return found

    def logical(self, node: ast.expr) -> Term | None:
        known = _RELATIONS | _MEMBERSHIP if self.version >= 3 else _RELATIONS
        match node:
            case ast.BoolOp(op, parts):
                return terms.Junction(_CONNECTIVES[type(op)], tuple(map(self.condition, parts)))
            case ast.UnaryOp(ast.Not(), operand):
                return terms.Not(self.condition(operand))
            case ast.Compare(left, ops, rights) if all(type(op) in known for op in ops):
                return terms.Comparison(
                    self.each(left, *rights), tuple(known[type(o)] for o in ops)
                )
            case ast.Call(ast.Name(name), [ast.Name(of)], []):
                if of in terms.PROPERTIES.get(name, ()) and not (
                    self.hides(name) or self.hides(of)
                ):
                    return terms.Property(name, of)
        return None

    def term(self, node: ast.expr) -> Term:
        if self.in_definition:
            require(
                next(self.nodes) < MAX_NODES, "its definitions are too long in full", Unreadable
            )
        match node:
            case ast.Name(name) | ast.Call(ast.Name(name)) if self.hides(name):
                found = self.own(name, node)
            case _ if self.version >= 3:
                found = (
                    self.logical(node) or self.call(node) or self.familiar(node) or self.new(node)
                )
            case _:
                found = self.familiar(node)
        if found is None:
            raise Rejected("a term is not known")
        return found

    def each(self, *nodes: ast.expr) -> tuple[Term, ...]:
        return tuple(map(self.term, nodes))

    # The terms of every version

    def familiar(self, node: ast.expr) -> Term | None:
        match node:
            case ast.Constant(value) if type(value) is int:
                return terms.Numeral(value)
            case ast.Name(name) if name in terms.SYMBOLS:
                return terms.Symbol(name)
            case ast.UnaryOp(ast.USub(), operand):
                return terms.Negative(self.term(operand))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return terms.Operation(_OPERATORS[type(op)], self.term(left), self.term(right))
            case ast.Call(ast.Name("abs"), [operand], []):
                return terms.Absolute(self.term(operand))
            case ast.Call(ast.Name("min" | "max" as function), [_, *_] as arguments, []):
                return terms.Extreme(function, tuple(self.listed(a, arguments) for a in arguments))
            case ast.Call(
                ast.Name("variance"), [ast.Name(name), size, ast.Constant(str(over))], []
            ) if over in terms.OVER:
                return terms.Variance(self.learner(name), self.term(size), over)
            case ast.Call(ast.Name("E" | "Var" as function), [operand], keywords):
                return terms.Moment(function, self.term(operand), self.given(keywords))
            case ast.Call(ast.Name("P"), [event], keywords):
                return terms.Probability(self.condition(event), self.given(keywords))
            case ast.Call(
                ast.Name("risk"),
                [ast.Name(name), size],
                [ast.keyword("ties", ast.Constant("worst"))],
            ):
                return terms.Variable("risk", self.learner(name), self.each(size), worst_ties=True)
            case ast.Call(ast.Name(f), [ast.Name(name), *rest], []) if (
                f,
                len(rest),
            ) in terms.VARIABLES:
                return terms.Variable(f, self.learner(name), self.each(*rest))
            case ast.Call(ast.Name(function), [argument], []) if self.is_measure(
                function, argument
            ):
                return terms.Measure(function)
            case ast.Call(ast.Name(name), [argument], []) if name == name.lower():
                if name == "worst" and not self.is_learner(name):
                    return terms.Worst(self.term(argument))
                if name in ("minimax", "proper_minimax") and not self.is_learner(name):
                    return terms.Minimax(name, self.term(argument))
                return terms.Cost(terms.hyphenated(name), self.term(argument))
        return None

    def is_measure(self, function: str, argument: ast.expr) -> bool:
        is_class = isinstance(argument, ast.Name) and argument.id == "hypotheses"
        return is_class and function in ("len", "vc") and not self.hides("hypotheses")

    def given(self, keywords: list[ast.keyword]) -> Term | None:
        require([word.arg for word in keywords] in ([], ["given"]), "a keyword is not known")
        return self.condition(keywords[0].value) if keywords else None

    def listed(self, node: ast.expr, arguments: Sequence[ast.expr]) -> Term:
        """An argument of `min` or `max`. Only there may the prior, the truth or the loss stand."""
        if isinstance(node, ast.Name) and node.id in terms.LISTS and not self.hides(node.id):
            return terms.Entries(node.id)
        return self.reduced(node) if len(arguments) == 1 else self.term(node)

    def reduced(self, node: ast.expr) -> Term:
        """The only argument of `sum`, `min` and the like, which may be a bare `… for …`."""
        if isinstance(node, ast.GeneratorExp) and self.version >= 3:
            return replace(self.comprehension(node.elt, node.generators), bare=True)
        return self.term(node)

    def is_learner(self, name: str) -> bool:
        spelt = terms.hyphenated(name)
        return spelt in BUILT_IN or spelt in self.declared

    def learner(self, name: str) -> str:
        """The learner that a name stands for, in a place where only a learner can stand."""
        meaning = self.bound.get(name)
        if isinstance(meaning, terms.LearnerName):
            return meaning.learner
        require(meaning is _Bound.ANYTHING or not self.hides(name), "a learner is not known")
        return terms.hyphenated(name)

    # The terms of version 3

    def hides(self, name: str) -> bool:
        return name in self.bound or name in self.definitions

    def own(self, name: str, node: ast.expr) -> Term | None:
        """A bound name or a user's definition, or a call of one."""
        meaning = self.bound.get(name)
        if not isinstance(node, ast.Call):
            if isinstance(meaning, _Bound):
                return terms.Name(name)
            return None if meaning else self.use(self.definitions[name], [])
        if node.keywords:
            return None
        if isinstance(meaning, terms.LearnerName):
            return self.of_learner(meaning.learner, node.args)
        if meaning is None and self.definitions[name].parameters:
            return self.use(self.definitions[name], node.args)
        if len(node.args) != 1 and meaning is not _Bound.ANYTHING:
            return None
        return terms.At(self.term(node.func), self.each(*node.args))

    def call(self, node: ast.expr) -> Term | None:
        """A call of a learner, or of a function that only version 3 has."""
        match node:
            case ast.Call(ast.Name(name), [first, *rest] as arguments, []):
                if self.is_measure(name, first) or (name, len(rest)) in terms.VARIABLES:
                    return None
                is_function = len(arguments) in terms.FUNCTIONS.get(name, ())
                is_listed = isinstance(first, ast.GeneratorExp | ast.ListComp | ast.List)
                if self.is_learner(name) and not (is_function and (rest or is_listed)):
                    return self.of_learner(terms.hyphenated(name), arguments)
                if is_function and name in terms.REDUCERS:
                    return terms.Apply(name, (self.reduced(first),))
                if is_function:
                    return terms.Apply(name, self.each(*arguments))
                if name in ("sampling", "test", *terms.SEQUENCES) and not rest:
                    return terms.At(self.term(node.func), self.each(first))
                if name in prelude() and name != "erm":  # erm(m) is the cost of a declared learner
                    return self.use(prelude()[name], arguments)
        return None

    def of_learner(self, learner: str, nodes: Sequence[ast.expr]) -> Term | None:
        """A cost, a chosen word or a guess."""
        arguments = self.each(*nodes)
        if len(arguments) == 1 and self.is_number(arguments[0]):
            return terms.Cost(learner, arguments[0])
        return terms.Run(learner, arguments) if len(arguments) in (1, 2) else None

    def new(self, node: ast.expr) -> Term | None:
        match node:
            case ast.Constant(str(text)):
                return terms.Text(text)
            case ast.Name("sampling" | "test" as name):
                return terms.Entries(name)
            case ast.Name(name) if name in terms.SEQUENCES:
                return terms.Apply(name, ())
            case ast.Name(name) if name in prelude():
                return self.use(prelude()[name], [])
            case ast.BinOp(left, op, right) if type(op) in _ROUNDING:
                return terms.Operation(_ROUNDING[type(op)], self.term(left), self.term(right))
            case ast.IfExp(test, then, otherwise):
                return terms.Conditional(
                    self.term(then), self.condition(test), self.term(otherwise)
                )
            case ast.List(entries) | ast.Tuple(entries):
                return terms.Listing(self.each(*entries))
            case ast.ListComp(body, loops) | ast.GeneratorExp(body, loops):
                return self.comprehension(body, loops)
            case ast.Dict(keys, values) if None not in keys:
                pairs = [ast.Tuple([k, v]) for k, v in zip(keys, values, strict=True) if k]
                return terms.Table(terms.Listing(self.each(*pairs)))
            case ast.DictComp(key, value, loops):
                return terms.Table(self.comprehension(ast.Tuple([key, value]), loops))
            case ast.Subscript(entries, ast.Slice(low, high, None)):
                start, stop = (self.term(end) if end else None for end in (low, high))
                return terms.Slice(self.term(entries), start, stop)
            case ast.Subscript(entries, position):
                return terms.Index(self.term(entries), self.term(position))
            case ast.Call(function, [argument], []) if not isinstance(function, ast.Name):
                return terms.At(self.term(function), self.each(argument))
        return None

    def comprehension(
        self, body: ast.expr, loops: Sequence[ast.comprehension]
    ) -> terms.Comprehension:
        inner, clauses = self, []
        for loop in loops:
            entries, pattern = inner.term(loop.iter), _pattern(loop.target)
            require(not loop.is_async, "a term is not known")
            names = dict.fromkeys(terms.names_in(pattern), _Bound.VALUE)
            if isinstance(pattern, str) and inner.lists_numbers(entries):
                names[pattern] = _Bound.NUMBER
            inner = replace(inner, bound={**inner.bound, **names})
            clauses.append(terms.Clause(pattern, entries))
            clauses += [terms.Clause(None, inner.condition(test)) for test in loop.ifs]
        return terms.Comprehension(inner.term(body), tuple(clauses))

    def use(self, definition: Definition, nodes: Sequence[ast.expr]) -> Term | None:
        if len(nodes) != len(definition.parameters):
            return None
        use = self.use_of(definition, tuple(map(self.argument, nodes)))
        if not self.expands:
            return use
        inner = self.within(
            definition, dict(zip(use.parameters, map(self.meaning, use.arguments), strict=True))
        )
        return replace(use, body=inner.term(definition.source))

    def use_of(self, definition: Definition, arguments: tuple[Term, ...]) -> terms.Use:
        """A use that has no body yet."""
        label = label_of(definition, self.declared)
        return terms.Use(label, definition.parameters, arguments, terms.Listing(()))

    def within(
        self, definition: Definition, bound: Mapping[str, _Bound | terms.LearnerName]
    ) -> _Parser:
        """The parser for a definition's body. Nothing of the user's hides a name in the prelude."""
        inner = replace(self, definitions=definition.earlier or {}, bound=bound)
        inner = replace(inner, in_definition=self.expands)
        return replace(inner, declared=()) if definition.earlier is None else inner

    def argument(self, node: ast.expr) -> Term:
        """An argument of a definition, which may be a learner."""
        if isinstance(node, ast.Name):
            meaning = self.bound.get(node.id)
            if isinstance(meaning, terms.LearnerName):
                return meaning
            is_free = not self.hides(node.id) and node.id not in terms.SEQUENCES
            if is_free and self.is_learner(node.id):
                return terms.LearnerName(terms.hyphenated(node.id))
        return self.term(node)

    def meaning(self, argument: Term) -> _Bound | terms.LearnerName:
        if isinstance(argument, terms.LearnerName):
            return argument
        return _Bound.NUMBER if self.is_number(argument) else _Bound.VALUE

    def is_number(self, term: Term) -> bool:
        """Whether the tree shows that a term is a number, so that A(term) is a cost."""
        match term:
            case terms.Name(name):
                return self.bound.get(name) is _Bound.NUMBER
            case terms.Operation("+", a, b) | terms.Conditional(a, _, b):
                return self.is_number(a) or self.is_number(b)
            case terms.Apply(function):
                return function in _NUMERIC
            case terms.Use(_, parameters, arguments, body):
                meanings = dict(zip(parameters, map(self.meaning, arguments), strict=True))
                return replace(self, bound=meanings).is_number(body)
        return isinstance(term, terms.Numeral | terms.Arithmetic | terms.Quantity | terms.Variable)

    def lists_numbers(self, term: Term) -> bool:
        match term:
            case terms.Listing(entries):
                return all(map(self.is_number, entries))
            case terms.Use(_, (), _, body):
                return self.lists_numbers(body)
        return isinstance(term, terms.Apply) and term.function == "range"


def _pattern(node: ast.expr) -> terms.Pattern:
    match node:
        case ast.Name(name):
            return name
        case ast.Tuple([_, *_] as parts) | ast.List([_, *_] as parts):
            return tuple(map(_pattern, parts))
    raise Rejected("a term is not known")
