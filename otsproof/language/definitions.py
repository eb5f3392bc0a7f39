"""Definitions, as `let` and the prelude write them: `name = term`, or `name(a, b) = term`."""

from __future__ import annotations

import keyword
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import TypeAlias

from otsproof.language import printing
from otsproof.language.source import Source
from otsproof.language.terms import Term
from otsproof.model.errors import InputError, quoted

_HEAD = re.compile(r"\s*(\w+)\s*(?:\(([\w\s,]*)\))?\s*:?=(?!=)(.*)", re.DOTALL)


@dataclass(frozen=True)
class Definition:
    name: str
    parameters: tuple[str, ...]
    source: Source = field(compare=False, repr=False)
    """The term after `=`. The parser reads it anew for each use, with that use's arguments."""
    earlier: Definitions | None = field(compare=False, repr=False)
    """The user's definitions that it may use; None for one of the prelude, which uses none."""
    term: Term | None = None
    """The term for any arguments, once the parser has checked it. One of the prelude has none."""

    @cached_property
    def text(self) -> str:
        """The whole definition as the printer writes it; empty for one of the prelude."""
        head = f"{self.name}({', '.join(self.parameters)})" if self.parameters else self.name
        return f"{head} = {printing.text(self.term)}" if self.term else ""


Definitions: TypeAlias = Mapping[str, Definition]
"""Definitions by their names in lower case, in the order written."""


def read_definition(
    text: str, earlier: Definitions | None, parameters: Collection[str], learners: Iterable[str]
) -> Definition:
    """Split a definition at its `=`. The parser has yet to check the term."""
    match = _HEAD.fullmatch(re.sub(r"\A(\s*#.*)+", "", text))
    if not match:
        raise InputError(
            f"{quoted(text)} is no definition; write name = term, or name(a, b) = term"
        )
    name, listed, body = match.groups()
    own = tuple(each.strip() for each in listed.split(",")) if listed is not None else ()
    if own == ("",):
        raise InputError(f"{name}() has no parameters, so write {name} = …")
    for each in (name, *own):
        if not (each.isidentifier() and each.isascii()) or keyword.iskeyword(each):
            raise InputError(f"{quoted(each)} is no name: use ASCII letters, digits and _")
    if len(set(own)) < len(own):
        raise InputError(f"{name} has two parameters of one name")
    return Definition(name, own, Source(body, parameters, learners), earlier)


def prelude_text() -> str:
    return files(__package__).joinpath("prelude.txt").read_text("utf-8")


@cache
def prelude() -> Definitions:
    """The definitions that every term may use."""
    lines = re.sub(r"\n +", " ", re.sub("#.*", "", prelude_text())).splitlines()
    found = (read_definition(line, None, (), ()) for line in lines if line.strip())
    return {each.name: each for each in found}
