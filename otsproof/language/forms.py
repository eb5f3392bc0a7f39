"""A term at every size: on stretches of sizes, and as one formula from some size on."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Rational

from otsproof.engine.forms.powers import FLAT, ONE, Growth, NoForm, Powers
from otsproof.engine.forms.stretches import Form, Stretch, Walk
from otsproof.language import analysis
from otsproof.language.evaluation import MAX_SIZE, Instance, evaluate, mentions_m
from otsproof.language.registry import ENTRIES
from otsproof.language.series import value_of
from otsproof.language.terms import Call, Term, children
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction, latex_fraction, show

GROUP = 50
"""A longer sum is bracketed in groups, since parsers nest a level deeper for each term."""


def fixed_work(term: Term, instance: Instance) -> int:
    """The estimated microseconds for those of its parts that are the same at every m."""
    if isinstance(term, Call) and not mentions_m(term):
        return 0 if ENTRIES[term.name].inside else analysis.work(term, instance)
    return sum(fixed_work(child, instance) for child in children(term))


def by_forms(term: Term, instance: Instance) -> Num:
    """Its value at one size, however large, through the closed forms. It may raise `NoForm`."""

    def compute(m: Form) -> Num:
        m.stretch.shorten()
        return evaluate(term, instance.along(m))

    _, value = next(Walk().stretches(instance.m, compute))
    if isinstance(value, NoForm):
        raise value
    return value.at(instance.m) if isinstance(value, Form) else value


@dataclass(frozen=True)
class Closed:
    """A ratio of sums of terms c·mᵏ·λᵐ, which holds at every size from `since`."""

    top: Powers
    bottom: Powers
    since: int

    def at(self, m: int) -> Fraction | None:
        return fraction(self.top.at(m) / bottom) if (bottom := self.bottom.at(m)) else None

    def _leading(self, top: Powers) -> tuple[Growth, Num]:
        if not top:
            return FLAT, 0
        ((a, j), c), ((b, k), e) = top.leading(), self.bottom.leading()
        return (a / b, j - k), c / e

    @property
    def limit(self) -> Fraction | None:
        """None if it grows without bound."""
        growth, c = self._leading(self.top)
        return None if growth > FLAT else fraction(c if growth == FLAT else 0)

    @property
    def leading(self) -> tuple[Growth, Num]:
        """The dominant term of its distance from the limit, or of itself if that is infinite."""
        return self._leading(self.top - self.bottom.times(self.limit or 0))

    def text(self) -> str:
        """A term of the language."""
        top, bottom = (_sum(part, text_of, "({})") for part in (self.top, self.bottom))
        if self.bottom == ONE:
            return top
        top = f"({top})" if len(self.top) > 1 or "/" in top else top
        return f"{top} / {bottom}" if bottom == "m" else f"{top} / ({bottom})"

    def latex(self) -> str:
        top, bottom = (_sum(part, latex_of, "{}") for part in (self.top, self.bottom))
        return top if self.bottom == ONE else rf"\frac{{{top}}}{{{bottom}}}"


def text_of(growth: Growth, c: Num, number: Callable[[Num], str] = show) -> str:
    """One term c·mᵏ·λᵐ.

    >>> text_of((Fraction(2, 3), 0), Fraction(-1, 4)), text_of((2, -1), 3)
    ('-(2/3)**m/4', '3*2**m/m')
    """
    (base, k), top = growth, number(abs(c.numerator))
    power = "m" if abs(k) == 1 else f"m**{abs(k)}"
    factors = [power] if k > 0 else []
    if base != 1:
        factors.append(f"{show(base)}**m" if base.denominator == 1 else f"({show(base)})**m")
    divisors = [number(c.denominator)] * (c.denominator != 1) + [power] * (k < 0)
    product = "*".join(factors if factors and top == "1" else [top, *factors])
    return ("-" if c < 0 else "") + "/".join([product, *divisors])


def latex_of(growth: Growth, c: Num) -> str:
    base, k = growth
    factors = ["m" if k == 1 else f"m^{{{k}}}"] if k else []
    if base != 1:
        shown = latex_fraction(base)
        factors.append(rf"\cdot {shown}^m" if base.denominator == 1 else rf"\left({shown}\right)^m")
    if abs(c) != 1 or not factors:
        factors.insert(0, latex_fraction(abs(c)))
    return ("-" if c < 0 else "") + " ".join(factors).removeprefix(r"\cdot ")


def _sum(total: Powers, printer: Callable[[Growth, Num], str], brackets: str) -> str:
    def joined(parts: Sequence[str]) -> str:
        return " + ".join(parts).replace("+ -", "- ")

    parts = [printer(*term) for term in sorted(total.terms.items(), reverse=True)] or ["0"]
    while len(parts) > GROUP:
        parts = [brackets.format(joined(parts[i : i + GROUP])) for i in range(0, len(parts), GROUP)]
    return joined(parts)


def closed(term: Term, instance: Instance, spend: Callable[[float], None]) -> Closed:
    """Its formula for all large m. `spend` is told of the work, as that comes up."""
    work = fixed_work(term, instance)

    def compute(m: Form) -> Num:
        spend(work)
        return value_of(term, instance.along(m))

    pieces: list[tuple[Stretch, Num]] = []
    for stretch, value in Walk(spend).stretches(0, compute):
        if stretch.end is None and isinstance(value, NoForm):
            raise value
        if stretch.end is None and stretch.period > 1:
            raise NoForm(f"it depends on the remainder of m on division by {stretch.period}")
        pieces.append((stretch, value))
    last, value = pieces.pop()
    if value is None:
        why = (
            ""
            if instance.model.design.repeats
            else "sizes in distinct inputs are finitely many, and "
        )
        raise NoForm(f"{why}it is undefined from m = {last.first} on")
    if not isinstance(value, Form | Rational):
        raise NoForm("it is not rational")
    form = value if isinstance(value, Form) else Form(last, Powers([(FLAT, value)]))
    found = Closed(form.top, form.bottom, last.first)
    with suppress(NoForm):
        for m, value in _earlier(term, instance, found, pieces, spend):
            if value is None or value != found.at(m):
                break
            found = replace(found, since=m)
    return found


def _earlier(
    term: Term,
    instance: Instance,
    found: Closed,
    pieces: list[tuple[Stretch, Num]],
    spend: Callable[[float], None],
) -> Iterator[tuple[int, Num]]:
    """Ever smaller sizes with their values. A stretch with the same formula is one step."""
    for stretch, value in reversed(pieces):
        if stretch.period > 1 or stretch.end is None:
            return
        if isinstance(value, Rational):
            value = Form(stretch, Powers([(FLAT, value)]))
        if isinstance(value, Form) and (value.top, value.bottom) == (found.top, found.bottom):
            yield stretch.first, value.at(stretch.first)
            continue
        for m in reversed(range(stretch.first, stretch.end)):
            if isinstance(value, NoForm) and m <= MAX_SIZE:
                spend(analysis.work(term, case := replace(instance, m=m)))
                yield m, value_of(term, case)
            else:
                yield m, value.at(m) if isinstance(value, Form) else None
