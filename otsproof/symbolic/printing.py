"""sympy's expressions as text and as LaTeX, however far past Python's limit on printed digits."""

import re
from typing import Any, TypeAlias

from sympy.core.alphabets import greeks
from sympy.printing.latex import LatexPrinter
from sympy.printing.str import StrPrinter

from otsproof.model.numbers import latex_fraction, show

SympyObject: TypeAlias = Any
"""An expression or a polynomial of sympy, which has no types."""
_LETTER = re.compile(rf"([a-z]|{'|'.join(greeks)})(_?\d+|_[a-z])?", re.I)


class _Text(StrPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: SympyObject) -> str:
        return show(number)

    _print_Integer = _print_Rational


class _Latex(LatexPrinter):  # type: ignore[misc]
    def _print_Rational(self, number: SympyObject) -> str:
        return ("- " if number.p < 0 else "") + latex_fraction(abs(number))

    def _print_Symbol(self, symbol: SympyObject, style: str = "plain") -> str:
        """A letter with an index, or else a word: sympy would read markup into a longer name."""
        if _LETTER.fullmatch(symbol.name):
            return str(super()._print_Symbol(symbol, style))
        return "\\mathit{" + str(symbol.name).replace("_", "\\_") + "}"


def text(expression: SympyObject) -> str:
    return str(_Text({"order": None}).doprint(expression))


def latex(expression: SympyObject) -> str:
    return str(_Latex().doprint(expression))
