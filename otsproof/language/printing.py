"""From a term to text, which parses back to it, or to LaTeX, which needs no package."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import assert_never

from otsproof.language.escaping import escape_latex
from otsproof.language.registry import ENTRIES
from otsproof.language.terms import (
    APPLY,
    AS_CONDITION,
    AS_NUMBER,
    CHOICE,
    COST,
    GUESS,
    INDEX,
    LIST,
    SLICE,
    TABLE,
    Binder,
    Call,
    Clause,
    Comparison,
    LearnerName,
    Local,
    Number,
    Operation,
    Option,
    Parameter,
    Pattern,
    Term,
    Text,
    Type,
    Use,
    children,
)
from otsproof.model.numbers import show

# How tightly each operator binds, as in Python.
_BINDING = {"if": 0, "or": 1, "and": 2, "not": 3, "+": 5, "-": 5, "negative": 7, "**": 8}
_BINDING |= dict.fromkeys(("*", "/", "//", "%"), 6)
_COMPARISON, _ATOM = 4, 9
_ROUND = r"\left({}\right)"
_LATEX = {"<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne", "in": r"\in", "not in": r"\notin"}
_LATEX |= {"*": r"\cdot", "%": r"\bmod", "and": r"\land", "or": r"\lor"}
_REDUCERS = {"sum": r"\sum", "prod": r"\prod", "min": r"\min", "max": r"\max"}
_REDUCERS |= {"mean": r"\mathop{\mathrm{mean}}", "all": r"\bigwedge", "any": r"\bigvee"}


def text(term: Term) -> str:
    """The term with the brackets that it needs. A definition is given by its name.

    >>> from otsproof.language.parsing import Type, parse
    >>> text(parse("(Anti-Majority(m+1)) ≤ 2^-m", Type.TRUTH))
    'anti_majority(m + 1) <= 2 ** (-m)'
    """
    match term:
        case Number(value):
            return _decimal(value)
        case Parameter(name) | Local(name) | Use(name, ()):
            return name
        case LearnerName(name):
            return name.replace("-", "_")
        case Option(name) | Text(name):
            return repr(name)
        case Use(name, arguments):
            return f"{name}({', '.join(map(text, arguments))})"
        case Call():
            return _call_text(term)
        case Binder(
            "sum" | "prod" | "mean" | "all" | "any",
            Local("entry") | Call(_, (Local("entry"),)) as body,
            (Clause(Local("entry", _, Type.ANY), source),),
        ) if text(body) == "entry":  # as the parser reads sum(s)
            return f"{term.reducer}({text(source)})"
        case Binder(reducer, body, clauses):
            loops = " ".join(map(_clause_text, clauses))
            if reducer == TABLE:
                return f"{{{_entry_text(body)} {loops}}}"
            return (
                f"[{text(body)} {loops}]" if reducer == LIST else f"{reducer}({text(body)} {loops})"
            )
        case Operation("if", (then, condition, otherwise)):
            return f"{_text_at(then, 1)} if {_text_at(condition, 1)} else {text(otherwise)}"
        case Operation(operator):
            prefix = {"negative": "-", "not": "not "}.get(operator, "")
            return prefix + f" {operator} ".join(_operands(term, text, "({})"))
        case Comparison(sides, relations):
            first, *others = (_text_at(side, _COMPARISON + 1) for side in sides)
            return first + "".join(
                f" {r} {side}" for r, side in zip(relations, others, strict=True)
            )
        case _:
            assert_never(term)


def _call_text(term: Call) -> str:
    name, entry, given = term.name, ENTRIES[term.name], children(term)
    if name in (AS_NUMBER, AS_CONDITION):
        return text(given[0])
    if name == LIST:
        return f"[{', '.join(map(text, given))}]"
    if name == TABLE:
        return f"{{{', '.join(map(_entry_text, given))}}}"
    if name in (INDEX, SLICE):
        ends = (text(end) if end else "" for end in term.arguments[1:])
        return f"{_text_at(given[0], _ATOM)}[{':'.join(ends)}]"
    if name in (COST, CHOICE, GUESS, APPLY):
        return f"{_text_at(given[0], _ATOM)}({', '.join(map(text, given[1:]))})"
    if name in ("argmin", "argmax"):  # the parser adds the test point by itself
        return f"{name}({text(given[0])})"
    texts = []
    for position, each in enumerate(term.arguments):
        argument = entry.argument(position)
        if each is not None:
            by_keyword = argument.optional and argument.keyword
            texts.append(f"{argument.keyword}={text(each)}" if by_keyword else text(each))
    return f"{entry.spelling}({', '.join(texts)})" if entry.arguments else name


def _entry_text(pair: Term) -> str:
    key, value = children(pair)
    return f"{text(key)}: {text(value)}"


def _clause_text(clause: Clause) -> str:
    if clause.pattern is None:
        return f"if {_text_at(clause.term, 1)}"
    return f"for {_pattern(clause.pattern, text)} in {_text_at(clause.term, 1)}"


def _pattern(pattern: Pattern, printer: Callable[[Term], str]) -> str:
    if isinstance(pattern, Local):
        return printer(pattern)
    names = [_pattern(part, printer) for part in pattern]
    return f"({', '.join(names)}{',' if len(names) == 1 else ''})"


def _text_at(term: Term, least: int) -> str:
    return _bracketed(term, least, text, "({})")


def as_written(term: Term) -> str:
    """The term as the user wrote it, if one did."""
    return term.span.text if term.span else text(term)


def latex(term: Term) -> str:
    r"""The term for mathematics mode.

    >>> from otsproof.language.parsing import Type, parse
    >>> print(latex(parse("bayes(m) <= 1/(m + 1)", Type.TRUTH)))
    \mathrm{bayes}\left(m\right) \le \frac{1}{m + 1}
    """
    match term:
        case Number(value):
            return _decimal(value)
        case Parameter(name) | Local(name) | Use(name, ()):
            return name if re.fullmatch("[A-Za-z]", name) else rf"\mathit{{{_escaped(name)}}}"
        case LearnerName(name) | Option(name):
            return rf"\mathrm{{{_escaped(name)}}}"
        case Text(name):
            return rf"\mbox{{``{escape_latex(name)}''}}"
        case Use(name, arguments):
            return rf"\mathrm{{{_escaped(name)}}}{_ROUND.format(', '.join(map(latex, arguments)))}"
        case Call():
            return _call_latex(term)
        case Binder(reducer, body, clauses):
            loops = "_{" + r",\ ".join(map(_clause_latex, clauses)) + "}"
            if reducer == TABLE:
                return rf"\left\{{{_entry_latex(body)}\right\}}{loops}"
            inside = _ROUND.format(latex(body))
            return inside + loops if reducer == LIST else _REDUCERS[reducer] + loops + inside
        case Operation("/", (top, bottom)):
            return rf"\frac{{{latex(top)}}}{{{latex(bottom)}}}"
        case Operation("//", (top, bottom)):
            return rf"\left\lfloor\frac{{{latex(top)}}}{{{latex(bottom)}}}\right\rfloor"
        case Operation("**", (base, power)):
            return f"{_latex_at(base, _ATOM)}^{{{latex(power)}}}"
        case Operation("not", (negated,)):
            return rf"\lnot {_latex_at(negated, _ATOM)}"
        case Operation("if", (then, condition, otherwise)):
            a, c = _latex_at(then, 1), _latex_at(condition, 1)
            return rf"{a} \mbox{{ if }} {c} \mbox{{ else }} {latex(otherwise)}"
        case Operation(operator):
            joined = f" {_LATEX.get(operator, operator)} ".join(_operands(term, latex, _ROUND))
            return f"-{joined}" if operator == "negative" else joined
        case Comparison(sides, relations):
            first, *others = (_latex_at(side, _COMPARISON + 1) for side in sides)
            links = zip(relations, others, strict=True)
            return first + "".join(f" {_LATEX.get(r, r)} {side}" for r, side in links)
        case _:
            assert_never(term)


def _call_latex(term: Call) -> str:
    entry, given = ENTRIES[term.name], children(term)
    if term.name == TABLE:
        return rf"\left\{{{', '.join(map(_entry_latex, given))}\right\}}"
    shown = {str(i): latex(each) if each else "" for i, each in enumerate(term.arguments, 1)}
    if term.name in (INDEX, SLICE, APPLY):
        shown["1"] = _latex_at(given[0], _ATOM)
    if term.name == APPLY:  # in a definition, a parameter may be a learner, as in A(d, q)
        shown["2"] = ", ".join(map(latex, given[1:]))
    shown["*"] = ", ".join(filter(None, shown.values()))
    shown["|"] = r" \mid ".join(map(latex, given))
    plain = rf"\mathrm{{{_escaped(entry.spelling)}}}" + (_ROUND.format("#*") if given else "")
    return re.sub(r"#([\d*|])", lambda place: shown[place[1]], entry.latex or plain)


def _entry_latex(pair: Term) -> str:
    key, value = children(pair)
    return rf"{latex(key)} \mapsto {latex(value)}"


def _clause_latex(clause: Clause) -> str:
    if clause.pattern is None:
        return latex(clause.term)
    return rf"{_pattern(clause.pattern, latex)} \in {_latex_at(clause.term, _COMPARISON + 1)}"


def _latex_at(term: Term, least: int) -> str:
    return _bracketed(term, least, latex, _ROUND)


def _operands(term: Operation, printer: Callable[[Term], str], brackets: str) -> list[str]:
    """Each operand, in brackets unless it binds more tightly or starts a run like a - b + c."""
    binding = _BINDING[term.operator]
    first = binding + 1 if term.operator in ("**", "and", "or") else binding
    return [
        _bracketed(operand, binding + 1 if position else first, printer, brackets)
        for position, operand in enumerate(term.operands)
    ]


def _bracketed(term: Term, least: int, printer: Callable[[Term], str], brackets: str) -> str:
    """The printed term, in brackets if it binds less tightly than `least`."""
    inner = term
    while isinstance(inner, Call) and inner.name in (AS_NUMBER, AS_CONDITION):
        (inner,) = children(inner)
    binding = _COMPARISON if isinstance(inner, Comparison) else _ATOM
    if isinstance(inner, Operation):
        binding = _BINDING[inner.operator]
    if printer is latex and isinstance(term, Call) and term.name == AS_NUMBER:
        binding = _ATOM  # it has Iverson's brackets
    return printer(term) if binding >= least else brackets.format(printer(term))


def _decimal(value: Fraction) -> str:
    if value.denominator == 1:
        return show(value)
    places = value.denominator.bit_length()  # enough, since it divides a power of 10
    digits = show(value * 10**places).zfill(places + 1)
    return f"{digits[:-places]}.{digits[-places:]}".rstrip("0")


def _escaped(name: str) -> str:
    """A name in mathematics mode, where a hyphen is a minus, and an accent is an error."""
    spelt = re.sub("[^A-Za-z0-9_]+", lambda run: rf"\mbox{{{escape_latex(run[0])}}}", name)
    return spelt.replace("_", r"\_")
