"""Writing pages into a folder. Nothing is deleted, and no page of someone else's is replaced."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from otsproof.formats.files import FilePath
from otsproof.formats.outputs import check_writable, is_stream, write_together
from otsproof.model.errors import InputError
from otsproof.report.document import Document, Picture, to_markdown
from otsproof.report.plots import render

MARK = "<!-- Written by otsproof. Edits are lost when it is written again. -->"
_OURS = {".md": MARK.encode(), ".json": b'"otsproof-certificate"', ".svg": MARK.encode()}


def page_of(path: FilePath) -> Path:
    """The page of a report: `path` if that ends in .md, or else README.md in that folder."""
    if Path(path).suffix.lower() == ".md" and not _names_a_folder(path):
        return Path(path)
    return folder_of(path, "a folder, or a file that ends in .md") / "README.md"


def folder_of(path: FilePath, wanted: str = "a folder") -> Path:
    """The folder of a report. A name such as x.html is refused, as a file was surely meant."""
    if _names_a_folder(path):
        return Path(path)
    if not os.fspath(path):
        raise InputError(f"a report takes {wanted}, and the name is empty")
    if os.path.exists(path):
        raise InputError(f"{path}: this is a file, and a report takes {wanted}")
    if re.fullmatch(r"\.[A-Za-z][A-Za-z0-9]*", Path(path).suffix):
        raise InputError(
            f"{path}: a report is written in markdown, and takes {wanted}; "
            f"for a folder of this name, write {path}/"
        )
    return Path(path)


def _names_a_folder(path: FilePath) -> bool:
    return os.fspath(path).endswith(("/", os.sep)) or os.path.isdir(path)


def picture_name(page: Path, name: str) -> str:
    """A picture's name beside this page, so that several pages can share a folder."""
    stem = "".join(c if c.isalnum() and c.isascii() else "-" for c in page.stem)
    return f"{stem}-{name}".removeprefix("README-")


def page_files(name: str, document: Document, ending: str = ".md") -> dict[str, bytes]:
    """A page and its pictures, by their paths within a report."""
    files = {f"{name}{ending}": f"{MARK}\n\n{to_markdown(document)}".encode()}
    for block in document:
        if isinstance(block, Picture):
            head, body = render(block.draw(), "svg").split(b"\n", 1)
            files[str(Path(name).with_name(f"{block.name}.svg"))] = b"\n".join(
                [head, MARK.encode(), body]
            )
    return files


def check_replaceable(paths: Iterable[Path]) -> None:
    """Refuse the files of a report if one cannot be written, or is someone else's."""
    for path in paths:
        check_writable(path, make_folders=True)
        if is_stream(path) or not path.exists():
            continue
        try:
            with path.open("rb") as file:
                start = file.read(300)
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}") from None
        if _OURS[path.suffix.lower()] not in start:
            raise InputError(f"{path} is not a file that otsproof wrote, so nothing was written")


def write_files(folder: FilePath, files: Mapping[str, bytes]) -> None:
    """Write a whole report, or leave the old one as it was."""
    paths = {Path(folder, name): content for name, content in files.items()}
    check_replaceable(paths)
    write_together(paths)
