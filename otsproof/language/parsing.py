"""From text to a term. Python's parser finds the tree, and nothing is ever run as code."""

import ast
import keyword
import re
import warnings
from collections.abc import Collection, Iterable
from dataclasses import replace

from otsproof.language import registry
from otsproof.language.registry import ENTRIES, Argument, Entry, Type, is_static
from otsproof.language.terms import (
    COST,
    Call,
    Comparison,
    LearnerName,
    Number,
    Operation,
    Option,
    Parameter,
    Span,
    Term,
)
from otsproof.model.errors import InputError, LimitError, suggestion
from otsproof.model.learners import BUILT_IN, UNRESERVED, spelling
from otsproof.model.numbers import exact

MAX_LENGTH = 4000
MAX_DEPTH = 100
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "^": "**"}
_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**"}
_RELATIONS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}
_NO_ROUNDING = "nothing rounds; a size that is not whole is skipped, and 2*m is always even"
_INSTEAD = {
    "ln": "the natural logarithm is log",
    "e": "for e to a power write exp(…), and for a symbol declare it under [parameters]",
    **dict.fromkeys(("floor", "ceil", "round"), _NO_ROUNDING),
}


def _unknown(name: str, known: Iterable[str]) -> str:
    return f"unknown name {name}; {_INSTEAD.get(name) or suggestion(name, known)}"


def _needs_keyword(entry: Entry, argument: Argument) -> str:
    """The message for an optional argument that is given by position."""
    if argument.type is not Type.TRUTH:
        return entry.usage.format(name=entry.name)
    joint = "P(A and B)" if entry.arguments[0].type is Type.TRUTH else "given=A and B"
    return (
        f"a comma is ambiguous in {entry.name}(…): to join two conditions write and, as in "
        f"{joint}; to condition on one, write {argument.keyword}= before it"
    )


def parse(
    text: str,
    wanted: Type,
    learners: Iterable[str] = (),
    parameters: Collection[str] = (),
    within: str | None = None,
) -> Term:
    """A number or a condition, which may name the built-in learners, these, and the parameters.

    It is read as an argument of the function `within`, if one is named.

    >>> parse("Bayes(m) ≤ .5", Type.TRUTH) == parse("(bayes(m)) <= 0.50", Type.TRUTH)
    True
    """
    known = [*dict.fromkeys(map(spelling, (*BUILT_IN, *UNRESERVED, *learners)))]
    for name in known:  # anti-majority(m) is one name, not a difference
        pattern = rf"(?i)\b{re.escape(name)}(?=\s*[(,])"
        text = re.sub(pattern, lambda match: match[0].replace("-", "_"), text)
    text = re.sub(r"(?i)\b(and|or|not)\b", lambda match: match[0].lower(), text)
    parser = _ClaimParser(text, parameters, known)
    parser.enclosing += [within] if within else []
    return parser.argument(Argument(wanted), parser.tree)


def parse_formula(text: str, parameters: Collection[str]) -> Term:
    """A number of a problem file: arithmetic on its parameters."""
    parser = _Parser(text, parameters)
    return parser.number(parser.tree)


def _tree(text: str, keywords: set[str]) -> ast.expr:
    """`keywords` are Python's, such as lambda, and are names here."""
    masked = re.sub(r"\w+", lambda w: "x" * len(w[0]) if w[0] in keywords else w[0], text)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(masked, mode="eval").body
    except SyntaxError as error:
        hint = "; write == to compare" if re.search(r"(?<![<>=!])=(?!=)", text) else ""
        if "invalid decimal literal" in error.msg:
            hint = "; a name cannot start with a digit, and a product needs *"
        column = error.offset - 1 if error.offset else len(text)
        raise Span(text, column, column + 1).error(error.msg + hint) from None
    except ValueError:
        raise InputError("a formula must be plain text") from None
    except (RecursionError, MemoryError):
        raise LimitError(f"a formula may nest at most {MAX_DEPTH} deep") from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise LimitError(f"a formula may nest at most {MAX_DEPTH} deep")
    return tree


class _Parser:
    """Reads arithmetic on numbers and parameters."""

    def __init__(self, text: str, parameters: Collection[str]) -> None:
        if len(text) > MAX_LENGTH:
            raise LimitError(f"a formula may have at most {MAX_LENGTH} characters")
        text = re.sub("#.*", "", text)  # before the lines are joined, or it would hide the rest
        self.text = " ".join(text.translate(str.maketrans(_SPELLINGS)).split())
        self.parameters, keywords = parameters, set(filter(keyword.iskeyword, parameters))
        self.tree = _tree(self.text, keywords)
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Name) and self.span(node).text in keywords:
                node.id = self.span(node).text

    def span(self, node: ast.expr) -> Span:
        """Python counts in bytes."""
        ends = (self.text.encode()[:end] for end in (node.col_offset, node.end_col_offset))
        return Span(self.text, *(len(before.decode()) for before in ends))

    def number(self, node: ast.expr) -> Term:
        span = self.span(node)
        match node:
            case ast.Constant():
                try:
                    return Number(exact(span.text), span=span)  # from its digits: 0.1 is 1/10
                except InputError as error:
                    raise span.error(str(error)) from None
            case ast.UnaryOp(ast.USub(), operand):
                return Operation("negative", (self.number(operand),), span=span)
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                operands = self.number(left), self.number(right)
                return Operation(_OPERATORS[type(op)], operands, span=span)
        return self.other_number(node, span)

    def other_number(self, node: ast.expr, span: Span) -> Term:
        if not isinstance(node, ast.Name):
            raise span.error("only numbers, parameters and + - * / ** are allowed here")
        if node.id not in self.parameters:
            raise span.error(f"{node.id} is no parameter; {suggestion(node.id, self.parameters)}")
        return Parameter(node.id, span=span)


class _ClaimParser(_Parser):
    """Reads conditions too, and the registry's entries."""

    def __init__(self, text: str, parameters: Collection[str], learners: list[str]) -> None:
        super().__init__(text, parameters)
        self.learners, self.names = learners, registry.names()
        self.functions = registry.functions()
        self.enclosing: list[str] = []
        """The functions, of those that take a term itself, whose arguments are being read."""

    def truth(self, node: ast.expr) -> Term:
        span = self.span(node)
        if self.enclosing and any(isinstance(part, ast.BitOr) for part in ast.walk(node)):
            raise span.error("write a condition as given=…, as in P(risk(erm, m) > 0, given=…)")
        match node:
            case ast.BoolOp(op, parts):
                operator = "and" if isinstance(op, ast.And) else "or"
                return Operation(operator, tuple(map(self.truth, parts)), span=span)
            case ast.UnaryOp(ast.Not(), operand):
                return Operation("not", (self.truth(operand),), span=span)
            case ast.Compare(left, ops, rights) if all(type(op) in _RELATIONS for op in ops):
                relations = tuple(_RELATIONS[type(op)] for op in ops)
                return Comparison(tuple(map(self.number, (left, *rights))), relations, span=span)
        if (entry := self.entry_of(node)) and entry.type is Type.TRUTH:
            return self.call(entry, node)
        self.number(node)
        hint = f", such as {span.text} > 1/4" if self.enclosing else ""
        raise span.error(f"this is a number, but a comparison is needed here{hint}")

    def number(self, node: ast.expr) -> Term:
        match term := super().number(node):
            case Operation("**", (_, power)) if not is_static(power):
                raise power.error("a power may use only numbers, m, n and r")
        return term

    def other_number(self, node: ast.expr, span: Span) -> Term:
        entry = self.entry_of(node)
        if entry and entry.type is Type.LIST:
            raise span.error(f"this is a list; use min({entry.name}) or max({entry.name})")
        if entry and entry.type is Type.TRUTH:
            raise span.error("this is true or false, but a number is needed here")
        match node:
            case ast.Name() if self.name(node) in self.parameters:
                return Parameter(self.name(node), span=span)
            case ast.Name() if spelling(name := self.name(node)) in self.learners:
                random = self.enclosing and self.enclosing[-1] in ENTRIES["risk"].inside
                example = f"risk({name}, m)" if random else f"{name}(m)"
                raise span.error(f"a learner needs a size, as in {example}")
            case ast.Subscript(ast.Name(name)) if name.lower() in self.functions:
                raise span.error(f"write {name}(…), with round brackets")
            case _ if entry:
                return self.call(entry, node)
            case ast.Name():
                lists = [name for name, e in self.names.items() if e.type is Type.LIST]
                known = [*(n for n in self.names if n not in lists), *self.parameters, *lists]
                raise span.error(_unknown(self.name(node), known))
            case ast.UnaryOp(ast.UAdd(), operand):
                return replace(self.number(operand), span=span)
            case ast.Call(ast.Name() as function, sizes, keywords):
                learner = self.learner(function, self.name(function))
                if keywords or len(sizes) != 1:
                    raise span.error(ENTRIES[COST].usage.format(name=self.name(function)))
                return Call(COST, (learner, self.size(sizes[0])), span=span)
            case ast.Compare(ast.BinOp(_, ast.BitOr()) as left) if self.enclosing:
                return self.number(left)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                hint = f"; for its probability, write P({span.text})" if self.enclosing else ""
                raise span.error(f"a number is needed here, and this is true or false{hint}")
            case ast.BinOp(_, ast.BitOr()) if self.enclosing:
                raise span.error("write a condition as given=…, as in E(risk(erm, m), given=…)")
            case ast.GeneratorExp() | ast.ListComp():
                raise span.error("a claim has no loop; over the class, use best_in_class or worst")
            case ast.Attribute() | ast.Call(ast.Attribute()):
                raise span.error("attributes are not allowed in a claim")
        raise span.error("a number is needed here, and this is not allowed")

    def name(self, node: ast.Name) -> str:
        """Letter case matters only among parameters."""
        return node.id if node.id in self.parameters else node.id.lower()

    def entry_of(self, node: ast.expr) -> Entry | None:
        match node:
            case ast.Name() if self.name(node) not in self.parameters:
                return self.names.get(self.name(node))
            case ast.Call(ast.Name(name)):  # a parameter is never called
                entry = self.functions.get(name.lower())
                return None if entry is None or self.is_learners(node, entry) else entry
        return None

    def is_learners(self, node: ast.Call, entry: Entry) -> bool:
        """Whether a call is that of a user's learner, which has the name of this function.

        A learner takes one argument. Beside E, Var or P, that must look like a size.
        """
        if entry.reserved or spelling(entry.name) not in self.learners:
            return False
        if node.keywords or len(node.args) != 1:
            return False
        if entry.name.islower():
            return True
        static = {name for name, each in ENTRIES.items() if each.static}
        return not any(
            isinstance(part, ast.Compare)
            or (isinstance(part, ast.Name) and self.name(part) not in static)
            for part in ast.walk(node.args[0])
        )

    def learner(self, node: ast.expr, name: str) -> Term:
        if spelling(name) not in self.learners:
            if entry := self.functions.get(name.lower()) or self.names.get(name.lower()):
                raise self.span(node).error(f"{name} is no learner; it stands as {entry.example}")
            known = [word.replace("-", "_") for word in (*self.learners, *self.functions)]
            raise self.span(node).error(_unknown(name, known))
        return LearnerName(spelling(name), span=self.span(node))

    def size(self, node: ast.expr) -> Term:
        if not is_static(size := self.number(node)):
            raise size.error("a size may use only numbers, m, n and r")
        return size

    def call(self, entry: Entry, node: ast.expr) -> Term:
        span = self.span(node)
        if entry.inside and not set(entry.inside) & set(self.enclosing[-1:]):
            places = " or ".join(f"{name}(…)" for name in entry.inside)
            hint = f": it is random, so write E({span.text}) for its mean" if entry.random else ""
            raise span.error(f"{entry.name} has a meaning only inside {places}{hint}")
        given = self.given(entry, node) if isinstance(node, ast.Call) else []
        if given is None:
            raise span.error(entry.usage.format(name=entry.name))
        outer = self.enclosing
        if any(argument.unevaluated for argument in entry.arguments):
            self.enclosing = [*outer, entry.name]
        terms = tuple(
            None if a is None else self.argument(entry.argument(i), a) for i, a in enumerate(given)
        )
        self.enclosing = outer
        return Call(entry.name, terms, span=span)

    def given(self, entry: Entry, node: ast.Call) -> list[ast.expr | None] | None:
        """A call's arguments in the entry's order; None if they do not fit it."""
        if entry.arguments[0].many:
            return None if node.keywords or not node.args else [*node.args]
        named = {word.arg or "**": word.value for word in node.keywords}
        first, placed = entry.arguments[0], list[ast.expr | None](node.args)
        if first.optional and not first.keyword and len(placed) < len(entry.arguments):
            placed.insert(0, None)
        for argument, value in zip(entry.arguments, placed, strict=False):
            if value and argument.optional and argument.keyword:
                raise self.span(value).error(_needs_keyword(entry, argument))
        rest = entry.arguments[len(placed) :]
        given = [*placed, *(named.get(argument.keyword or "") for argument in rest)]
        used = sum(argument is not None for argument in given)
        if used < len(node.args) + len(node.keywords) or len(given) > len(entry.arguments):
            return None
        return given if all(map(self.fits, entry.arguments, given)) else None

    def fits(self, argument: Argument, node: ast.expr | None) -> bool:
        match argument.type, node:
            case _, None:
                return argument.optional
            case Type.OPTION, ast.Constant(str(word)):
                return spelling(word) in argument.among
            case Type.LIST, ast.Name() as name:
                return (entry := self.entry_of(name)) is not None and entry.name in argument.among
            case Type.LEARNER, ast.Name():
                return True
        return argument.type in (Type.NUMBER, Type.TRUTH, Type.SIZE)

    def argument(self, argument: Argument, node: ast.expr) -> Term:
        entry = self.entry_of(node)
        if entry and entry.type is Type.LIST and (argument.many or argument.type is Type.LIST):
            return self.call(entry, node)
        match argument.type, node:
            case Type.OPTION, ast.Constant(str(word)):
                return Option(spelling(word), span=self.span(node))
            case Type.LEARNER, ast.Name(name):
                return self.learner(node, name)
        read = {Type.NUMBER: self.number, Type.TRUTH: self.truth, Type.SIZE: self.size}
        return read[argument.type](node)
