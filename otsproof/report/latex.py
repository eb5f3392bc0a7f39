"""Pieces of a paper, in ASCII that pdfLaTeX compiles. All but `text` and `code` take LaTeX."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from otsproof.language.escaping import escape_latex
from otsproof.model.number_types import Num
from otsproof.model.numbers import decimal, is_whole, latex_fraction, show
from otsproof.model.reals import Infinite
from otsproof.report.document import Code, Document, Grid, GridCell, Heading, Prose, Typeset, plain
from otsproof.report.tables import with_decimal

AMSMATH = r"\usepackage{amsmath}"
MAX_DIGITS = 40
"""A longer number does not fit in a table's cell, and is given there as a decimal."""
MAX_EXACT_DIGITS = 2000
"""A longer number does not fit in a paragraph, and is given there as a decimal."""
ROWS_A_TABLE = 20
"""A `tabular` cannot span pages, so a longer one is cut in several."""
WIDEST_CELL = 30
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


def fragment(paragraphs: Iterable[str], preamble: Sequence[str] = ()) -> str:
    """Paragraphs to paste into a paper, under a comment that says what its preamble needs."""
    needs = f"% Needs {' '.join(preamble)} in the preamble." if preamble else "% Needs no package."
    return needs + "\n" + "\n\n".join(map(_wrapped, filter(None, paragraphs))) + "\n"


def _wrapped(paragraph: str) -> str:
    """The paragraph in lines of at most 100 characters, except for the rows of a table."""
    wrap = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False).fill
    return "\n".join(line if " & " in line else wrap(line) for line in paragraph.split("\n"))


def text(words: str) -> str:
    """Escaped text. Straight quotes in pairs are curled, as LaTeX would turn them all one way."""
    return escape_latex(re.sub(r'"([^"]*)"', r"“\1”", words))


def sentence(words: str) -> str:
    """An escaped sentence, with <=, >= and != as mathematical signs."""
    return text(re.sub(r"(?<= )[<>!]=(?= )", lambda sign: _SIGNS[sign[0]], words))


def code(line: str) -> str:
    """A line in typewriter type. A word that is wider than a page may break."""
    pieces = re.split(r"(?<=\S{40})(?=\S)", unicodedata.normalize("NFC", line))
    escaped = r"\allowbreak{}".join(map(escape_latex, pieces))
    return r"\texttt{" + escaped.replace(r"\_", r"{\char95}") + "}"  # a rule cannot be copied


def number(value: Num) -> str:
    """A number for a table's cell: exact, or a decimal if that would be too long."""
    if len(show(value)) > MAX_DIGITS:
        return f"$\\approx {_rounded(value)}$"
    return f"${latex_fraction(value)}$"


def cell(value: Num | None) -> GridCell:
    """A number with its decimal, for a document."""
    if value is None:
        return with_decimal(value)
    alone = _needs_no_decimal(value) or len(show(value)) > MAX_DIGITS
    return Typeset(
        with_decimal(value), number(value) + ("" if alone else f" (${_rounded(value)}$)")
    )


def equals(value: Num) -> str:
    """The right side of an equation, such as "= 1/3 ≈ 0.333333". It may span lines."""
    if len(digits := show(value)) > MAX_EXACT_DIGITS:
        return rf"\approx {_rounded(value)}"
    exact = latex_fraction(value)
    if len(digits) > 2 * MAX_DIGITS and re.fullmatch(r"[-\d/]+", digits):
        exact = re.sub(r"\d{10}|/", r"\g<0>\\allowbreak ", digits)
    if _needs_no_decimal(value):
        return f"= {exact}"
    if re.fullmatch(r"-?\d+\.\d+", shown := decimal(value)) and digits == str(Fraction(shown)):
        return f"= {exact} = {shown.rstrip('0')}"
    return rf"= {exact} \approx {_rounded(value)}"


def _needs_no_decimal(value: Num) -> bool:
    return is_whole(value) or isinstance(value, Infinite)


def _rounded(value: Num) -> str:
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", decimal(value))


def environment(name: str, *lines: str, options: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{options}", *filter(None, lines), rf"\end{{{name}}}"])


def display(*formulas: str) -> str:
    r"""Centred formulas, each on its own line. Unlike one in \[ \], a long formula may break."""
    lines = (rf"$\displaystyle {formula}$" for formula in formulas)
    return environment("center", "\\\\[6pt]\n".join(lines))


def ragged(paragraph: str) -> str:
    return environment("flushleft", paragraph)


def small_print(note: str) -> str:
    return rf"{{\footnotesize\noindent {sentence(note)}\par}}"


def tabular(header: Sequence[str], rows: Iterable[Sequence[str]], columns: str) -> str:
    lines = [" & ".join(header) + r" \\ \hline\noalign{\vskip 2pt}"]
    lines += [" & ".join(row) + r" \\[2pt]" for row in rows]
    return environment("tabular", *lines, options=f"{{{columns}}}")


def blocks(document: Document) -> Iterator[str]:
    """A paragraph for each block but the pictures."""
    for block in document:
        match block:
            case Heading(title):
                yield rf"\medskip\noindent\textit{{{_inline(title)}.}}\par\nopagebreak"
            case Code(lines):
                shown = [code(line) + r"\par" for line in lines.splitlines() if line.strip()]
                yield environment(
                    "quote", r"\footnotesize\raggedright\parskip=0pt\frenchspacing", *shown
                )
            case Grid(header, rows):
                for start in range(0, len(rows), ROWS_A_TABLE):
                    some = [[*map(_boxed, row)] for row in rows[start : start + ROWS_A_TABLE]]
                    table = tabular([*map(_boxed, header)], some, "l" * len(header))
                    yield "\\smallskip{\\centering\\small\n" + table + r"\par}\medskip"
            case str() | Prose():
                yield r"\noindent " + sentence(plain(block))


def _inline(words: GridCell) -> str:
    return words.latex if isinstance(words, Typeset) else text(plain(words))


def _boxed(words: GridCell) -> str:
    if isinstance(words, Typeset) or len(plain(words)) <= WIDEST_CELL:
        return _inline(words)
    return rf"\parbox[t]{{0.35\linewidth}}{{\raggedright {_inline(words)}\strut}}"
