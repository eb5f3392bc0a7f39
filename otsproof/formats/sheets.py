"""A table as a grid of text, from a CSV file or from the keys `columns` and `rows`."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, zip_longest
from numbers import Real
from typing import NamedTuple

from otsproof.formats.cells import is_missing, is_number, tidy_cell
from otsproof.formats.files import read_text
from otsproof.model.errors import InputError, LimitError, at, quoted
from otsproof.model.numbers import Numeral, as_text, whole

MAX_CELLS = 1_000_000
DELIMITERS = ",;\t|"
SNIFFED = 30_000
"""The number of characters, at the start of a file, from which its delimiter is found."""


class Line(NamedTuple):
    """A row of the table, or its header."""

    place: str
    """Where the row stands, for messages: "line 7" or "row 7"."""
    cells: list[str]


class Sheet(NamedTuple):
    """A table whose cells are not yet read as numbers or words."""

    header: Line
    rows: list[Line]
    delimiter: str | None = None
    """None unless the table comes from a CSV file."""
    string_columns: frozenset[int] = frozenset()
    """The positions of the columns whose cells were all given as strings, in TOML or Python."""


# CSV files


def from_file(
    path: str, delimiter: str | None, header: int | bool | None, named_columns: Sequence[str]
) -> Sheet:
    """Read a CSV file. Empty rows are skipped, and so are titles of one cell above the table.

    `header` is the header's line, True for the first row, False for no header, or None if the
    user has not said. A first row that holds one of `named_columns` is the header.
    """
    text = read_text(path)
    if not text.strip():
        raise InputError("is empty")
    delimiter, quote = _dialect(text, delimiter)
    lines = _lines(text, delimiter, quote)
    if header is None or isinstance(header, bool):
        start = next((n for n, cells in lines.items() if sum(map(bool, cells)) > 1), None)
        if start is None:
            raise InputError(
                f"no line has two cells, separated by {quoted(delimiter)}; a table needs a feature "
                "and a label. If the delimiter is another, set data.delimiter in a problem file"
            )
    else:
        with at("header"):
            start = whole(header, least=1)
            if start not in lines:
                raise InputError(f"no row starts on line {start}")
    first, *others = (Line(f"line {n}", cells) for n, cells in lines.items() if n >= start)
    if header is None:
        header = any(name in first.cells for name in named_columns) or _is_header(first, others)
    if header:
        return Sheet(first, others, delimiter)
    width = max(i for i, cell in enumerate(first.cells, 1) if cell)
    return Sheet(Line(first.place, default_names(width)), [first, *others], delimiter)


def _is_header(first: Line, others: list[Line]) -> bool:
    """Whether the first row names the columns, or is data. Raises if that cannot be told."""
    different = [row.cells for row in others if row.cells != first.cells]
    words_over_numbers, numbers_over_numbers, recurring, new_words = [], [], [], []
    for cell, *column in zip_longest(first.cells, *different, fillvalue=""):
        below = {other for other in column if not is_missing(other)}
        of_numbers = 2 * sum(map(is_number, below)) >= len(below) > 0
        if is_missing(cell):
            continue
        if cell in below:
            recurring.append(cell)
        if of_numbers and is_number(cell):
            numbers_over_numbers.append(cell)
        elif of_numbers:
            words_over_numbers.append(cell)
        elif cell not in below:
            new_words.append(cell)

    # Whole numbers may be names, such as years, or the 0, 1, 2 that pandas writes.
    unlike_names = recurring + [cell for cell in numbers_over_numbers if not cell.isdecimal()]
    if words_over_numbers:
        if len(words_over_numbers) > len(set(unlike_names)):
            return True
    elif not recurring and not numbers_over_numbers:
        if len(different) == len(others):
            return True
    elif not new_words and not _are_rising_integers(first.cells):
        return False
    line = first.place.removeprefix("line ")
    raise InputError(
        f"{first.place}: {quoted(', '.join(first.cells), 40)} may be the header or a row of data; "
        f"say which with --header {line} or --no-header (data.header = {line} or false)"
    )


def _are_rising_integers(cells: list[str]) -> bool:
    cells = [cell for cell in cells if cell]
    if not all(cell.isdecimal() for cell in cells):
        return False
    return all((len(a), a) < (len(b), b) for a, b in pairwise(cells))


def _dialect(text: str, given: str | None) -> tuple[str, str]:
    """The delimiter, which the user may have given, and the quotation mark."""
    from clevercsv import Sniffer

    if given in ("tab", "\\t"):
        given = "\t"
    if given is not None and (len(given) != 1 or given in "\"'\r\n"):
        raise InputError('delimiter: must be one character, such as ";" or "\\t", and no quote')
    if "\0" in text:
        raise InputError("holds a NUL character, so it is not text; save it as CSV in UTF-8")
    found = Sniffer().sniff(text[:SNIFFED], delimiters=given or DELIMITERS)
    delimiter = given or (found and found.delimiter)
    if not delimiter:
        raise InputError(
            "its delimiter cannot be told; a table needs a feature and a label. "
            "If it has both, set data.delimiter in a problem file"
        )
    if delimiter == "," and not given:
        _check_commas_are_delimiters(text[:SNIFFED])
    return delimiter, (found and found.quotechar) or '"'


def _check_commas_are_delimiters(text: str) -> None:
    """If a semicolon or a tab splits the same lines, the commas may be decimal marks."""
    lines = [line.strip() for line in text.split("\n")[:-1] if "," in line]
    for other in ";\t":
        if len(lines) > 1 and all(re.search(f"[^,]{other}[^,]", line) for line in lines):
            raise InputError(
                f"the delimiter may be ',' or {other!r}; set data.delimiter in a problem file"
            )


def _lines(text: str, delimiter: str, quote: str) -> dict[int, list[str]]:
    """The rows that are not empty, by the number of the line on which each starts."""
    file = io.StringIO(text + "\n\n")  # so the last row is empty, unless a quote is left open
    reader = csv.reader(file, delimiter=delimiter, quotechar=quote, skipinitialspace=True)
    lines, start, size, cells = {}, 1, 0, list[str]()
    try:
        for cells in reader:
            size += max(len(cells), 1)
            check_size(size)
            if any(tidied := list(map(tidy_cell, cells))):
                lines[start] = tidied
            last, start = start, reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start}: {error}; is a quote left open?") from None
    if cells:
        raise InputError(f"line {last}: a quote is opened and never closed")
    return lines


# The keys `columns` and `rows`


def from_rows(columns: Sequence[object] | None, rows: Sequence[Sequence[object]]) -> Sheet:
    check_size(sum(map(len, rows)))
    header = _line("columns", columns or default_names(len(rows[0])))
    lines = [_line(f"row {n}", row) for n, row in enumerate(rows, 1)]
    return Sheet(header, lines, string_columns=string_columns(rows))


def string_columns(rows: Sequence[Sequence[object]]) -> frozenset[int]:
    """The positions of the columns whose cells are all strings, and not TOML's decimals."""
    return frozenset(
        i
        for i, cells in enumerate(zip(*rows, strict=False))
        if all(isinstance(cell, str) and not isinstance(cell, Numeral) for cell in cells)
    )


def _line(place: str, cells: Sequence[object]) -> Line:
    with at(place):
        return Line(place, list(map(_cell_text, cells)))


def _cell_text(cell: object) -> str:
    """A cell as a CSV file would have it. A float is the decimal that it prints as."""
    if isinstance(cell, list | tuple | Mapping):
        raise InputError(f"{quoted(cell)} is not a cell: give a number or a text")
    if isinstance(cell, str):
        return tidy_cell(cell)
    if isinstance(cell, bool):
        return str(int(cell))
    text = as_text(cell)
    absent = text == "nan" if isinstance(cell, Real) else text in ("None", "<NA>", "NaT")
    return "" if absent else tidy_cell(text)


def default_names(width: int) -> list[str]:
    return [f"column {i}" for i in range(1, width + 1)]


def check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        raise LimitError(f"a table may have at most {MAX_CELLS:,} cells")
