"""The named families of priors. The schema, the reader and the manual follow this table."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from otsproof.formats.schema import NUMBER, WORD, Key, as_given, list_of
from otsproof.formats.values import ValueReader
from otsproof.model import priors
from otsproof.model.alphabets import Word
from otsproof.model.number_types import Vector
from otsproof.model.numbers import whole
from otsproof.model.priors import ClassConditional, Dirichlet, Prior


class Family(NamedTuple):
    about: str
    """The manual's description of the family's targets."""
    build: Callable[..., Prior]
    """Makes the prior from the numbers of inputs and labels, and then each key's value."""
    keys: Mapping[str, Key[ValueReader]] = {}
    two_labels: bool = False
    """Whether the problem must have exactly two labels."""
    on_bits: bool = False
    """Whether the inputs must be the points of a cube {0, 1}ᵏ."""


def _center(reader: ValueReader, spec: object) -> Word:
    return bytes(reader.n) if spec is None else reader.word(spec)


def _masses(reader: ValueReader, spec: object) -> Vector:
    return reader.distribution(spec, reader.n + 1, "count of ones")


def _alpha(reader: ValueReader, spec: object) -> Vector:
    alpha = reader.number_for_each_label(spec)
    for value in alpha:
        reader.check_sign(value, "an entry", strict=True)
    return alpha


def _one_alpha(reader: ValueReader, spec: object) -> Vector:
    reader.check_sign(alpha := reader.number(spec), "it", strict=True)
    return (alpha,) * reader.n


FAMILIES = {
    "uniform": Family("all rⁿ functions, alike", priors.uniform),
    "hamming-ball": Family(
        "the words within the radius, alike",
        lambda n, r, radius, center: priors.hamming_ball(center, r, radius),
        {
            "radius": Key(NUMBER, lambda reader, spec: whole(spec)),
            "center": Key(WORD, _center, "(default: the first label everywhere)", None),
        },
    ),
    "thresholds": Family(
        "the n + 1 words 0…01…1, alike", lambda n, r: priors.thresholds(n), two_labels=True
    ),
    "singletons": Family(
        "the n words with one 1, alike", lambda n, r: priors.singletons(n), two_labels=True
    ),
    "intervals": Family(
        "the words with at most one run of ones, alike",
        lambda n, r: priors.intervals(n),
        two_labels=True,
    ),
    "parities": Family(
        "on `{ bits = k }`: the XOR of each subset of the bits, alike",
        lambda n, r: priors.parities(n),
        two_labels=True,
        on_bits=True,
    ),
    "conjunctions": Family(
        "on `{ bits = k }`: the AND of each subset of the bits, alike",
        lambda n, r: priors.conjunctions(n),
        two_labels=True,
        on_bits=True,
    ),
    "exchangeable": Family(
        "the words with k ones share `weights[k]`",
        lambda n, r, weights: priors.exchangeable(weights),
        {"weights": Key(list_of(NUMBER), _masses, "(n + 1 of them)")},
        two_labels=True,
    ),
    "dirichlet": Family(
        "a label distribution is drawn for each input, or one for all; it takes no `noise`",
        lambda n, r, alpha, shared: Dirichlet(alpha, shared),
        {
            "alpha": Key(list_of(NUMBER), _alpha, "(one for each label)"),
            "shared": Key({"type": "boolean"}, as_given, "(default `false`)", False),
        },
    ),
    "class-conditional": Family(
        "Hughes's prior: labels are equally likely, and each has a distribution over the inputs, "
        "drawn from a symmetric Dirichlet law",
        lambda n, r, alpha: ClassConditional(alpha),
        {"alpha": Key(NUMBER, _one_alpha, "(default 1)", 1)},
    ),
}
