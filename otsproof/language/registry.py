"""The registry of functions, predicates and names.

The parser, the printer, the evaluator, the search and the manual's table know each of them only
from its entry. The verifier has a vocabulary of its own.
"""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Literal, TypeAlias

from otsproof.engine.quantities import Quantity
from otsproof.language.terms import Parameter, Term, calls, parts
from otsproof.model.number_types import Num

Sign: TypeAlias = Literal["positive", "not negative", "unknown"]
Need: TypeAlias = tuple[str, int, Quantity]
"""A learner's name, a size, and a quantity."""


class Type(Enum):
    NUMBER = "a number"
    TRUTH = "true or false"
    LIST = "a list"
    SIZE = "a whole number that n, r and m settle"
    LEARNER = "a learner's name"
    OPTION = "a word in quotes"


@dataclass(frozen=True)
class Argument:
    type: Type
    _: KW_ONLY
    among: tuple[str, ...] = ()
    """The options, or the lists, that it may be."""
    keyword: str | None = None
    """The name by which it may be given."""
    optional: bool = False
    """If so, it is given by its keyword or is None. With no keyword, it must be the first."""
    many: bool = False
    """One or more numbers, or lists of them. It is the entry's only argument."""
    unevaluated: bool = False
    """The entry gets the term itself, as to evaluate it in other problems."""


@dataclass(frozen=True)
class Entry:
    """Its functions take an `Instance`, and then what is said of each."""

    name: str
    type: Type
    arguments: tuple[Argument, ...]
    """A name has none."""
    value: Callable[..., Num]
    """Of the arguments' values. It branches only through the model's arithmetic."""
    _: KW_ONLY
    latex: str
    """With #1, #2, … for the arguments, or #* for all of them, or #| for all with bars between."""
    example: str
    meaning: str
    """With the example, its row in the manual."""
    notation: str = ""
    """For a paper, in LaTeX: what its symbol stands for, unless that is plain."""
    usage: str = "{name} takes one argument, as in {name}(m)"
    """The message for a call with the wrong arguments."""
    sign: Sign | Callable[..., Sign] = "unknown"
    """Whatever fills the holes."""
    check: Callable[..., object] | None = None
    """Of the arguments' terms. It raises an input error if no filling of the holes would do."""
    work: Callable[..., int] | None = None
    """Of the arguments' values: the microseconds that its value takes, if they count."""
    needs: Callable[..., Iterable[Need]] | None = None
    """Of the arguments' values: what it asks of the engine's paths, which is not in `work`."""
    closed: Callable[..., Num] | None = None
    """In place of `value`, where an argument is a `Form` or a term in m, and m is a `Form`."""
    inside: tuple[str, ...] = ()
    """If it has a meaning only within some functions, as a random variable has: their names."""
    random: bool = False
    """Whether it is a random variable. Its `value` is then only its name, a `Named`."""
    static: bool = False
    """Whether its arguments, with n, r and m, settle it."""
    symmetric: bool = False
    """Whether it stays the same when the inputs are permuted, if its learners do."""
    needs_test_point: bool = False
    """Whether it is undefined at a size that leaves none."""
    rational: bool = True
    """Whether its value is rational wherever its arguments and the problem's costs are."""
    domain: Sign | None = None
    """For a function of one number alone, as `log` is: the sign which that number must have."""
    reserved: bool = False
    """If not, a user's learner or parameter of the same name wins, so that old files still open."""

    def argument(self, position: int) -> Argument:
        return self.arguments[0 if self.arguments[0].many else position]


ENTRIES: dict[str, Entry] = {}


def register(*entries: Entry) -> None:
    for entry in entries:
        if entry.name.lower() in map(str.lower, ENTRIES):
            raise ValueError(f"the language has {entry.name} already")
        ENTRIES[entry.name] = entry


def functions() -> dict[str, Entry]:
    """The entries that can be called, by their names in lower case."""
    return {n.lower(): e for n, e in ENTRIES.items() if e.arguments and n.isidentifier()}


def names() -> dict[str, Entry]:
    return {name.lower(): entry for name, entry in ENTRIES.items() if not entry.arguments}


def is_static(term: Term) -> bool:
    """Whether n, r and m alone settle it."""
    if any(isinstance(part, Parameter) for part in parts(term)):
        return False
    return all(ENTRIES[call.name].static for call in calls(term))
