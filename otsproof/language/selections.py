"""Pairs that are picked from the training set at random positions, as with a ghost sample.

In `[z[2*i + u[i]] for i in range(m)]`, swapping two twin pairs of z is the same as flipping one
coin of u. So a term that ignores the order of that list has the same law on both training sets.
"""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from otsproof.language.drawing import law_on_outcome
from otsproof.language.instance import Instance
from otsproof.language.reading import Reading, SamplePart
from otsproof.language.registry import random_names
from otsproof.language.terms import LIST, Call, Term
from otsproof.language.values import WrongValue, whole
from otsproof.model.arithmetic import Undefined
from otsproof.model.errors import InputError
from otsproof.model.number_types import Num

MAX_PAIRS = 24
"""In a longer training set no swap is sought, since the positions have too many values to list."""


def cuts_of_selections(reading: Reading) -> set[int]:
    """The places at which the reading's selections tell the pair before from the pair after."""
    cuts: set[int] = set()
    for name, selections in (reading.selections or {}).items():
        own = {cut for _, part in selections for cut in range(part.start, (part.end or 0) + 1)}
        if reading.case.is_exact and name not in reading.names_read and max(own) <= MAX_PAIRS:
            with suppress(Undefined, InputError, WrongValue, IndexError):  # evaluation tells
                picks = _picks(reading.case, name, selections)
                unswapped = _swapped(picks, 0)
                own = {cut for cut in own if _swapped(picks, cut) != unswapped}
        cuts |= own
    return cuts


Picks = list[tuple[Num, list[list[int]]]]
"""For each value of a random name: its chance, and the places that each selection then picks."""


def _picks(case: Instance, name: str, selections: Collection[tuple[Term, SamplePart]]) -> Picks:
    lists = [positions for positions, _ in selections]
    ranges = [range(part.start, part.end or 0) for _, part in selections]
    together = Call(LIST, (random_names(lists[0])[name], *lists))
    picks: Picks = []
    for (_, *positions), chance in law_on_outcome(case.inner(), together, None, 1).items():
        each = zip(ranges, positions, strict=True)
        picks.append((chance, [[places[whole(i)] for i in picked] for places, picked in each]))
    return picks


def _swapped(picks: Picks, cut: int) -> Counter[object]:
    """The picks in no order, after the two pairs beside this cut have changed places, if any."""
    swap = {cut - 1: cut, cut: cut - 1} if cut else {}
    return Counter(
        (chance, *(tuple(sorted(swap.get(i, i) for i in places)) for places in lists))
        for chance, lists in picks
    )
