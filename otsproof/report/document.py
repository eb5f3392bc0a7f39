"""A result as a list of blocks, and those blocks as text, markdown or HTML.

Users' text is escaped here, in `latex` and in `tables.to_csv`, and nowhere else. Only a `Prose`
block is ever read as markup.
"""

from __future__ import annotations

import html
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from otsproof.report.plots import data_url

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Heading:
    text: str | Typeset
    level: int = 2


@dataclass(frozen=True)
class Prose:
    """Markdown that this package wrote, and which is therefore not escaped."""

    markdown: str


@dataclass(frozen=True)
class Code:
    text: str
    language: str = ""


@dataclass(frozen=True)
class Typeset:
    """Text that has a better form in LaTeX, as a fraction or a term has."""

    text: str
    latex: str


GridCell: TypeAlias = str | Prose | Typeset


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[GridCell]]


@dataclass(frozen=True)
class Picture:
    """A matplotlib figure, which is drawn only if it is shown."""

    name: str
    caption: str
    draw: Callable[[], Figure]


Part: TypeAlias = str | Heading | Prose | Code | Grid | Picture
Document: TypeAlias = list[Part]


def plain(cell: GridCell) -> str:
    if isinstance(cell, Typeset):
        return cell.text
    return cell if isinstance(cell, str) else cell.markdown


def to_text(document: Document) -> str:
    parts = []
    for block in document:
        match block:
            case Heading(text):
                parts.append(plain(text))
            case Code(text):
                parts.append(textwrap.indent(text.rstrip(), "    "))
            case Grid(header, rows):
                lines = [list(header), *([plain(cell) for cell in row] for row in rows)]
                widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
                lines.insert(1, ["-" * min(width, 60) for width in widths])
                parts.append(
                    "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
                )
            case str() | Prose():
                wrapped = textwrap.wrap(
                    plain(block), 100, break_long_words=False, break_on_hyphens=False
                )
                parts.append("\n".join(wrapped))
    return "\n\n".join(parts)


def escape_markdown(text: str) -> str:
    text = re.sub(r"[\\`*_\[\]<>|$~&#@]|:(?=//)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+=.)])(?=\s|$|[-=])", r"\1\\\2", text)


def _markdown_of(cell: GridCell) -> str:
    return cell.markdown.strip() if isinstance(cell, Prose) else escape_markdown(plain(cell))


def to_markdown(document: Document) -> str:
    """The document in markdown. Pictures are linked as `NAME.svg`, beside the page."""
    parts = []
    for block in document:
        match block:
            case Heading(text, level):
                parts.append(f"{'#' * level} {_markdown_of(text)}")
            case Code(text, language):
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
                parts.append(f"{fence}{language}\n{text.rstrip()}\n{fence}")
            case Grid(header, rows):
                lines = [list(map(_markdown_of, row)) for row in (header, *rows)]
                lines.insert(1, ["---"] * len(header))
                parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
            case Picture(name, caption):
                parts.append(f"![{escape_markdown(caption)}]({name}.svg)")
            case str() | Prose():
                parts.append(_markdown_of(block))
    return "\n\n".join(parts) + "\n"


def _html_of(cell: GridCell) -> str:
    """Escaped text. Each $ gets a tag, or a notebook would typeset what lies between two."""
    return html.escape(plain(cell)).replace("$", "<span>$</span>")


def to_html(document: Document) -> str:
    parts = []
    for block in document:
        match block:
            case Heading(text):
                parts.append(f"<h4>{_html_of(text)}</h4>")
            case Code(text):
                parts.append(f"<pre>{_html_of(text)}</pre>")
            case Grid(header, rows):
                lines = ["".join(f"<th>{_html_of(cell)}</th>" for cell in header)]
                lines += ["".join(f"<td>{_html_of(cell)}</td>" for cell in row) for row in rows]
                parts.append(f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")
            case Picture(_, caption, draw):
                parts.append(f'<img alt="{html.escape(caption)}" src="{data_url(draw())}">')
            case str() | Prose():
                parts.append(f"<p>{_html_of(block)}</p>")
    return "\n".join(parts)
