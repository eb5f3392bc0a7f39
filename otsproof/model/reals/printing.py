"""A `Real` as a term of the claim language, as LaTeX that needs no package, and as a decimal."""

from collections.abc import Callable, Iterator
from math import prod
from typing import NamedTuple

from otsproof.model.number_types import Num
from otsproof.model.numbers import brief, decimal, latex_fraction, show
from otsproof.model.reals.functions import LOG_2
from otsproof.model.reals.order import Infinite
from otsproof.model.reals.values import (
    Applied,
    Atom,
    Product,
    Real,
    approximation,
    terms_of,
)

BRIEF_WIDTH = 48
((_IN_NATS, _),) = next(iter(terms_of(LOG_2)))


class _Style(NamedTuple):
    number: Callable[[Num], str]
    functions: dict[str, str]
    power: str
    times: str
    over: Callable[[str, list[str]], str]


_TEXT = _Style(
    show,
    {name: name + "({})" for name in ("", "log", "log2", "exp", "sqrt")},
    "{}**{}",
    "*",
    lambda top, below: f"{top}/{below[0]}" if len(below) == 1 else f"{top}/({'*'.join(below)})",
)
_LATEX = _Style(
    latex_fraction,
    {
        "": r"\left({}\right)",
        "log": r"\ln({})",
        "log2": r"\log_2({})",
        "exp": r"\exp({})",
        "sqrt": r"\sqrt{{{}}}",
    },
    "{}^{{{}}}",
    r"\,",
    lambda top, below: "\\frac{" + top + "}{" + r"\,".join(below) + "}",
)


def _factors(product: Product) -> list[tuple[Applied, int]]:
    """As a reader expects them: log(3) for log(2)*log2(3), and one root for those of integers."""
    powers: dict[Atom, int] = dict(product)
    for base in sorted(atom for atom in powers if isinstance(atom, int)):
        natural = powers.get(_IN_NATS, 0) >= powers[base]
        power = powers[Applied("log" if natural else "log2", base)] = powers.pop(base)
        if natural:
            powers[_IN_NATS] -= power
    found = [(atom, k) for atom, k in powers.items() if k and isinstance(atom, Applied)]
    roots = [a for a, _ in found if a.function == "sqrt" and not isinstance(a.argument, Real)]
    found = [(atom, k) for atom, k in found if atom not in roots]
    return [*found, (Applied("sqrt", prod(a.argument for a in roots)), 1)] if roots else found


def _atom(atom: Applied, style: _Style) -> str:
    inner = style.number(atom.argument)
    bare = not atom.function and len(terms_of(atom.argument)) == 1
    return inner if bare else style.functions[atom.function].format(inner)


def _side(whole: int, factors: list[tuple[str, int]], style: _Style) -> list[str]:
    """One side of a fraction's bar: the factors whose power is positive."""
    texts = [text if k == 1 else style.power.format(text, k) for text, k in factors if k > 0]
    return texts if whole == 1 else [show(whole), *texts]


def _terms(value: Real, style: _Style) -> Iterator[str]:
    """Each with its sign in front: the rational first, and then the shortest."""
    written = []
    for product, multiple in terms_of(value).items():
        factors = sorted((_atom(atom, style), k) for atom, k in _factors(product))
        written.append((len(factors), sum(len(text) for text, _ in factors), factors, multiple))
    for *_, factors, multiple in sorted(written):
        above = _side(abs(multiple.numerator), factors, style)
        below = _side(multiple.denominator, [(text, -k) for text, k in factors], style)
        top = style.times.join(above) or "1"
        yield (" - " if multiple < 0 else " + ") + (style.over(top, below) if below else top)


def _in_order(value: Real, style: _Style) -> list[str]:
    """One that is added leads, if there is any."""
    terms = list(_terms(value, style))
    first = next((i for i, term in enumerate(terms) if term.startswith(" + ")), 0)
    return [terms.pop(first), *terms]


def _joined(terms: list[str]) -> str:
    text = "".join(terms)
    return text[3:] if text.startswith(" + ") else f"-{text[3:]}"


@show.register
def _text(value: Real) -> str:
    return _joined(_in_order(value, _TEXT))


@latex_fraction.register
def _latex(value: Real) -> str:
    return _joined(_in_order(value, _LATEX))


@brief.register
def _brief(value: Real, digits: int = 20) -> str:
    terms = _in_order(value, _TEXT)
    if len(text := _joined(terms)) <= BRIEF_WIDTH:
        return text
    length = f"{len(terms)} terms" if terms[1:] else f"{len(text)} characters"
    start = text[: BRIEF_WIDTH // 2 + 3]
    return f"{start.rpartition(' ')[0] or start} …({length})"


@decimal.register
def _decimal(value: Real, places: int = 6) -> str:
    return decimal(approximation(value), places)


@show.register
@brief.register
@decimal.register
def _infinity(value: Infinite, digits: int = 0) -> str:
    return "inf" if value > 0 else "-inf"


@latex_fraction.register
def _latex_infinity(value: Infinite) -> str:
    return r"\infty" if value > 0 else r"-\infty"
