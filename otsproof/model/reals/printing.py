"""A `Real` as a term of the claim language, as LaTeX that needs no package, and as a decimal."""

from math import prod

from otsproof.model.numbers import brief, decimal, latex_fraction, show
from otsproof.model.reals.order import Infinite
from otsproof.model.reals.values import LN_2, Applied, Atom, Product, Real, approximation, terms_of
from otsproof.model.sums import LATEX, TEXT, Notation, sum_text

BRIEF_WIDTH = 48
_LATEX_FUNCTIONS = {
    "": r"\left({}\right)",
    "log": r"\ln({})",
    "log2": r"\log_2({})",
    "exp": r"\exp({})",
    "sqrt": r"\sqrt{{{}}}",
}


def _factors(product: Product) -> list[tuple[Applied, int]]:
    """A product as a reader expects it: log(3) for log(2)*log2(3), and one root of integers."""
    powers: dict[Atom, int] = dict(product)
    for base in sorted(atom for atom in powers if isinstance(atom, int)):
        natural = powers.get(LN_2, 0) >= powers[base]
        power = powers[Applied("log" if natural else "log2", base)] = powers.pop(base)
        if natural:
            powers[LN_2] -= power
    found = [(atom, k) for atom, k in powers.items() if k and isinstance(atom, Applied)]
    roots = [a for a, _ in found if a.function == "sqrt" and not isinstance(a.argument, Real)]
    found = [(atom, k) for atom, k in found if atom not in roots]
    return [*found, (Applied("sqrt", prod(a.argument for a in roots)), 1)] if roots else found


def _atom(atom: Applied, notation: Notation) -> str:
    inner = notation.number(atom.argument)
    if not atom.function and len(terms_of(atom.argument)) == 1:
        return inner
    if notation is LATEX:
        return _LATEX_FUNCTIONS[atom.function].format(inner)
    return f"{atom.function}({inner})"


def _terms(value: Real, notation: Notation) -> list[str]:
    """The written terms, shortest first; but a positive one leads, if there is any."""
    products = [
        (sorted((_atom(atom, notation), k) for atom, k in _factors(product)), coefficient)
        for product, coefficient in terms_of(value).items()
    ]
    products.sort(key=lambda term: (len(term[0]), sum(len(base) for base, _ in term[0]), term))
    terms = [notation.term(coefficient, factors) for factors, coefficient in products]
    first = next((i for i, term in enumerate(terms) if not term.startswith("-")), 0)
    return [terms.pop(first), *terms]


@show.register
def _text(value: Real) -> str:
    return sum_text(_terms(value, TEXT))


@latex_fraction.register
def _latex(value: Real) -> str:
    return sum_text(_terms(value, LATEX))


@brief.register
def _brief(value: Real, digits: int = 20) -> str:
    terms = _terms(value, TEXT)
    if len(text := sum_text(terms)) <= BRIEF_WIDTH:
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
