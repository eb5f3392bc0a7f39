"""What all results share: they print, display in a notebook, plot, and write a page."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from otsproof.formats.files import FilePath
from otsproof.model.errors import InputError
from otsproof.report import plots
from otsproof.report.document import Document, Heading, Picture, to_html, to_text
from otsproof.report.pages import page_files, page_of, picture_name, write_files

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result:
    _title = "Result"

    def _document(self) -> Document:
        raise NotImplementedError

    def _preamble(self) -> Document:
        """What a page needs, beyond what is shown on screen, to stand by itself."""
        return []

    def _table(self) -> Document:
        """What was read, if the problem is a table."""
        return []

    def __str__(self) -> str:
        return to_text(self._table() + self._document())

    def _repr_html_(self) -> str:
        return to_html(self._table() + self._document())

    def plot(self, path: FilePath | None = None) -> Figure:
        """The picture as a matplotlib figure, also saved if an .svg, .png or .pdf path is given."""
        pictures = [block for block in self._document() if isinstance(block, Picture)]
        if not pictures:
            raise InputError(f"there is nothing to plot: {self._no_picture}")
        figure = pictures[0].draw()
        if path is not None:
            plots.save(figure, path)
        return figure

    _no_picture = "this result has no picture"

    def report(self, path: FilePath) -> Path:
        """Write a markdown page and its picture: to `path` if that ends in .md, else into it."""
        page = page_of(path)
        document = [
            Picture(picture_name(page, b.name), b.caption, b.draw) if isinstance(b, Picture) else b
            for b in (Heading(self._title, 1), *self._preamble(), *self._table(), *self._document())
        ]
        write_files(page.parent, page_files(page.stem, document, page.suffix))
        return page
