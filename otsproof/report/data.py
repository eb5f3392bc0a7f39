"""A summary of the table that was read, so that a user sees a mistake in it at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from otsproof.model.alphabets import name_of
from otsproof.model.core import Model
from otsproof.model.numbers import decimal, is_numeral
from otsproof.model.rows import Data, Row, Rows, TableCell
from otsproof.report.document import Document, Grid
from otsproof.report.tables import more_rows

MAX_VALUES, MAX_COLUMNS, MAX_WIDTH = 8, 40, 24
_AN_ID = "; each row has its own: is it an id?"


def what_was_read(model: Model) -> Document:
    if not isinstance(model.inputs, Rows):
        return []
    data, tally = model.inputs.data, Counter(model.inputs.data.labels)
    labels = _some(f"{_short(y)} ({_rows(tally[y])})" for y in data.classes.values)
    text = f"The table has {_rows(len(data.labels))}"
    if data.counts is not None:
        counted = f", counted by {data.count}," if data.count else ""
        text += f", which{counted} are a distribution on {model.n} inputs"
    elif repeats := model.n - len(model.inputs.positions):
        text += f", {repeats} of them with the features of an earlier one"
    rows = [[name, _type(cells), _values(cells)] for name, cells in _columns(data)]
    if len(rows) > MAX_COLUMNS:  # a text column may be a mistyped number, so it is kept
        texts = [row for row in rows[MAX_COLUMNS:] if row[1] == "text"][:MAX_COLUMNS]
        rows[MAX_COLUMNS:] = [*texts, more_rows(len(rows) - MAX_COLUMNS - len(texts), 3)]
    document: Document = [
        f"{text}. The label is {data.label}: {labels}.",
        Grid(["feature", "type", "values"], rows),
    ]
    if any(values.endswith(_AN_ID) for _, _, values in rows):
        document.append(
            "To leave a column out, name the others with --feature, or as data.features."
        )
    return document


def as_json(model: Model) -> dict[str, Any]:
    """The summary under the key `data`; or nothing, if the problem is no table."""
    if not isinstance(model.inputs, Rows):
        return {}
    data = model.inputs.data
    read = {"rows": len(data.labels), "inputs": model.n, "label": data.label}
    features = {name: _type(cells) for name, cells in _columns(data)}
    return {"data": read | {"labels": list(model.labels.names), "features": features}}


def spell_row(row: Row) -> str:
    return _some(map(_short, row))


def _columns(data: Data) -> Iterable[tuple[str, Sequence[TableCell]]]:
    return zip(data.columns, zip(*data.features, strict=True), strict=True)


def _type(cells: Sequence[TableCell]) -> str:
    return "text" if isinstance(cells[0], str) else "number"


def _values(cells: Sequence[Any]) -> str:
    values = set(cells)
    if not isinstance(cells[0], str):
        text = " to ".join(map(_short, dict.fromkeys([min(values), max(values)])))
        counting = all(v == cells[0] + i for i, v in enumerate(cells))
    else:
        text = _some(map(_short, sorted(values)))
        counting = len(values) == len(cells) and not any(map(is_numeral, values))
    if counting and len(cells) > 3:
        text += _AN_ID
    return f"{len(values)}: {text}"


def _short(cell: TableCell) -> str:
    """A cell as short text. A number is written as a decimal where that is exact."""
    text = name_of(cell)
    if not isinstance(cell, str) and cell.denominator > 1:
        rounded = decimal(cell, 12)
        exactly = "e" not in rounded and 10**12 % cell.denominator == 0
        if exactly:
            text = rounded.rstrip("0")
        elif len(text) >= 12:
            text = f"≈{decimal(cell)}"
    return text if len(text) <= MAX_WIDTH else text[: MAX_WIDTH - 1] + "…"


def _some(texts: Iterable[str]) -> str:
    texts = list(texts)
    if len(texts) > MAX_VALUES:
        texts[MAX_VALUES:] = ["…"]
    return ", ".join(texts)


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count} rows"
