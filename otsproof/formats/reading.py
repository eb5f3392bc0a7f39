"""From a problem's keys to its model and learners. Every rule of the format is checked here."""

from __future__ import annotations

import warnings
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import compress, product
from typing import TYPE_CHECKING, Any, TypeVar

from otsproof.formats.data import implied_keys, read_data
from otsproof.formats.families import FAMILIES
from otsproof.formats.kinds import KINDS
from otsproof.formats.schema import check_shape, misplaced
from otsproof.formats.shapes import Json, Keys
from otsproof.model import learners, priors
from otsproof.model.alphabets import (
    MAX_INPUTS,
    MAX_LABELS,
    Alphabet,
    Word,
    checked_name,
    read_guesses,
    read_space,
)
from otsproof.model.core import Model
from otsproof.model.errors import InputError, LimitError, at, quoted, suggestion
from otsproof.model.learners import BUILT_IN, Learner, known_learners, spelling
from otsproof.model.losses import Loss, named_loss
from otsproof.model.numbers import (
    Num,
    Vector,
    as_text,
    brief,
    exact,
    is_numeral,
    nonzero,
    normalised,
)
from otsproof.model.priors import Dirichlet, Mixture, Noise, Prior, Target

if TYPE_CHECKING:
    from otsproof.formats.parameters import Parameters

MAX_LEARNERS = 100
MAX_LEARNER_DEPTH = 3
_HOLES = ("any", "any-stochastic", "any-distribution", "in-class")
T = TypeVar("T")


class Reader:
    """Reads tidied keys once; the results are `model`, `learners` and `parameters`."""

    def __init__(self, keys: Json) -> None:
        check_shape(keys)
        self.parameters: Parameters | None = None
        if keys.get("parameters"):
            from otsproof.formats.parameters import Parameters  # loads sympy

            with at("parameters"):
                self.parameters = Parameters(keys["parameters"])

        def read(key: str, reader: Callable[[Any], T], default: object = None) -> T:
            if self.parameters:
                self.parameters.key = key
            with at(key):
                return reader(keys.get(key, default))

        self.inputs: Alphabet
        if data := read_data(keys) if "data" in keys else None:
            self.inputs, self.labels, keys = data.inputs, data.classes, implied_keys(data) | keys
        else:
            self.inputs = read("inputs", lambda spec: read_space(spec, MAX_INPUTS, points=True))
            self.labels = read("labels", lambda spec: read_space(spec, MAX_LABELS), 2)
        self.guesses = self.labels
        if "guesses" in keys:
            self.guesses = read("guesses", lambda spec: read_guesses(spec, self.labels))
        self.n, self.r = len(self.inputs), len(self.labels)
        self.warn_of_parameters_as_names()
        self.sampling = read("sampling", self.on_inputs, "uniform")
        self.tested = read("test", self.test, "ots")
        hypotheses = read("hypotheses", self.hypotheses) if "hypotheses" in keys else None
        by_default = priors.evenly(hypotheses) if hypotheses else priors.uniform(self.n, self.r)
        self.model = Model(
            self.inputs,
            self.labels,
            self.guesses,
            sampling=self.sampling,
            prior=read("prior", self.prior) if "prior" in keys else by_default,
            loss=read("loss", self.loss, "zero-one"),
            test=self.tested,
            noise=read("noise", self.noise, 0),
            size=keys.get("size", "draws"),
            ties=read("ties", self.ties, "split"),
            truth=read("truth", self.prior) if "truth" in keys else None,
            hypotheses=hypotheses,
        )
        if data:  # a distribution is what the learners believe, unless they are told otherwise
            believed = data.counts is not None and "prior" not in keys
            self.model = self.model.but(**{"prior" if believed else "truth": data.target})
        conjugate = Dirichlet in (type(self.model.prior), type(self.model.truth))
        if conjugate and self.model.noise is not None:
            raise InputError("noise: a Dirichlet prior takes no noise; its labels are random as is")
        self.learners = self.all_learners(keys.get("learners", {}))

    def warn_of_parameters_as_names(self) -> None:
        if (parameters := self.parameters) is None:
            return
        spaces = {"inputs": self.inputs, "labels": self.labels}
        if self.guesses != self.labels:
            spaces["guesses"] = self.guesses
        for key, space in spaces.items():
            names = (value for value in space.values if isinstance(value, str))
            if name := next(filter(parameters.is_formula, names), None):
                warnings.warn(
                    f"{key} take no parameters, so {quoted(name)} is only a name here", stacklevel=1
                )

    def number(self, value: object) -> Num:
        if self.parameters and isinstance(value, str) and not is_numeral(value):
            return self.parameters.read(value)
        return exact(value)

    def check_sign(self, value: Num, what: str, strict: bool = False) -> None:
        if not isinstance(value, int | Fraction):
            assert self.parameters is not None
            self.parameters.check_sign(value, what, strict)
        elif value < 0 or (strict and value == 0):
            raise InputError(
                f"{what} is {brief(value)}, but must be {'above' if strict else 'at least'} 0"
            )

    def weights(self, values: list[Any]) -> Vector:
        """Whole weights, or else probabilities that sum to 1."""
        if set(map(type, values)) == {int} and min(values) >= 0 and 0 < max(values) < 2**64:
            return tuple(values)
        weights = tuple(map(self.number, values))
        for weight in weights:
            self.check_sign(weight, "a weight")
        total = sum(weights)
        if total == 0:
            raise InputError("the weights are all zero")
        self.check_sign(total, "the sum of the weights", strict=True)
        if total != 1 and any(isinstance(w, Fraction) and w.denominator != 1 for w in weights):
            shown = brief(total) if isinstance(total, Fraction) else "a formula"
            raise InputError(
                f"the probabilities sum to {shown}, not 1; "
                'write exact ones such as "1/3", or whole weights such as [1, 2]'
            )
        return weights

    def distribution(self, values: object, length: int, each: str) -> Vector:
        return normalised(self.weights(_sized(values, length, each)))

    def label_numbers(self, spec: object) -> Vector:
        return tuple(map(self.number, _sized(spec, self.r, "label")))

    def labels_at(self, x: int, spec: object) -> Vector:
        """A distribution over the labels. An input that is never drawn or tested needs none."""
        with at(f"input {quoted(self.inputs.names[x])}"):
            if isinstance(spec, list) and len(spec) in (0, self.r) and self.all_zero(spec):
                if self.sampling[x] != 0 or (
                    isinstance(self.tested, tuple) and self.tested[x] != 0
                ):
                    raise InputError(
                        "the weights are all zero, but an input that can be drawn or tested "
                        "needs labels"
                    )
                return priors.identity(self.r)[0]
            return self.distribution(spec, self.r, "label")

    def all_zero(self, values: list[Any]) -> bool:
        return all(self.number(value) == 0 for value in values)

    def on_inputs(self, spec: object) -> Vector:
        return self.distribution([1] * self.n if spec == "uniform" else spec, self.n, "input")

    def test(self, spec: object) -> str | Vector:
        return spec if isinstance(spec, str) else self.on_inputs(spec)

    def ties(self, spec: object) -> str | Word:
        rules = ("split", "first", "last")
        if isinstance(spec, str) and spelling(spec) in rules:
            return spelling(spec)
        try:
            return self.guess_word(spec)
        except InputError as error:
            raise InputError(f"must be split, first, last or a word; {error}") from None

    def guess_word(self, spec: object) -> Word:
        return self.guesses.word(spec, self.n, "guess")

    def loss(self, spec: object) -> Loss:
        if isinstance(spec, str):
            return named_loss(spec, self.guesses, self.labels)
        rows = _sized(spec, len(self.guesses), "guess")
        return Loss(tuple(map(self.label_numbers, rows)))

    def noise(self, spec: Any) -> Noise:
        if not isinstance(spec, list):
            rate = self.number(spec)
            if rate == 0:
                return None
            if self.r == 1:
                raise InputError("noise needs at least two labels")
            if isinstance(rate, Fraction) and not 0 <= rate <= 1:
                raise InputError(f"a rate must lie between 0 and 1, not {brief(rate)}")
            self.check_sign(rate, "the rate")
            self.check_sign(1 - rate, "1 minus the rate")
            return (priors.even_noise(rate, self.r),) * self.n
        clean = priors.identity(self.r)
        if not isinstance(spec[0][0], list):
            rows = _sized(spec, self.r, "label")
            channel = tuple(self.distribution(row, self.r, "label") for row in rows)
            return None if channel == clean else (channel,) * self.n
        noise = tuple(
            tuple(self.labels_at(x, row) for row in _sized(rows, self.r, "label"))
            for x, rows in enumerate(_sized(spec, self.n, "input"))
        )
        return None if all(channel == clean for channel in noise) else noise

    def prior(self, spec: object) -> Prior:
        if isinstance(spec, str) and spelling(spec) in FAMILIES:
            spec = {"family": spelling(spec)}
            check_shape({"inputs": 1, "prior": spec})
        if isinstance(spec, list) and not isinstance(spec[0], dict):
            return Mixture((self.listed_word(spec),), (1,))
        if isinstance(spec, list):
            targets = []
            for number, entry in enumerate(spec, 1):
                with at(f"entry {number}"):
                    targets.append(self.target(entry["target"]))
            return Mixture(tuple(targets), self.weights([entry.get("weight", 1) for entry in spec]))
        if not isinstance(spec, dict):
            try:
                return Mixture((self.target(spec),), (1,))
            except InputError:
                if is_hole(spec):
                    raise InputError(
                        f"{spec} is a hole in a conjecture, which `otsproof search` reads; "
                        'for all functions alike, write "uniform"'
                    ) from None
                raise
        if "family" in spec:
            return self.family(spec)
        words = self.labels.words(list(spec), self.n) or self.spelt_words(spec)
        return Mixture(tuple(words), self.weights(list(spec.values())))

    def listed_word(self, spec: list[object]) -> Word:
        """A prior's one word, as a list of labels. A list of words such as "01" is refused."""
        hint = 'for several words, give their weights, as in {"00" = 1, "11" = 1}'
        for part in spec:
            if isinstance(part, str) and part not in self.labels.names and self.is_word(part):
                raise InputError(f"{quoted(part)} is a word, and not one label; {hint}")
        try:
            return self.labels.word(spec, self.n)
        except InputError as error:
            raise InputError(f"{error}; {hint}") from None

    def is_word(self, spec: object) -> bool:
        """Whether this spells labels for two or more inputs."""
        try:
            return len(self.labels.word(spec, self.n)) > 1
        except InputError:
            return False

    def as_words(self, spec: list[object], alphabet: Alphabet) -> list[object]:
        """A list of words. If it has one label for each input, it is itself the only word."""
        is_one_word = len(spec) == self.n and all(map(alphabet.has, spec))
        return [spec] if is_one_word and not any(map(self.is_word, spec)) else spec

    def spelt_words(self, table: Json) -> list[Word]:
        words: dict[Word, None] = {}
        for key in table:
            try:
                word = self.labels.word(key, self.n)
            except InputError as error:
                family = "; for a family, write family = ..." if as_text(key).isalpha() else ""
                raise InputError(misplaced(key) or f"{error}{family}") from None
            if word in words:
                raise InputError(f"the word {quoted(key)} is listed twice")
            words[word] = None
        return list(words)

    def target(self, spec: object) -> Target:
        if not isinstance(spec, list) or not any(isinstance(part, list) for part in spec):
            return self.labels.word(spec, self.n)
        certain = priors.identity(self.r)
        rows = tuple(
            self.labels_at(x, part) if isinstance(part, list) else certain[self.labels.find(part)]
            for x, part in enumerate(_sized(spec, self.n, "input"))
        )
        return bytes(map(certain.index, rows)) if all(row in certain for row in rows) else rows

    def values(self, keys: Keys, table: Json) -> list[object]:
        """Those of a family's or a learner's keys, in the order that its entry lists them."""
        values = []
        for name, key in keys.items():
            with at(name):
                values.append(key.read(self, table.get(name, key.default)))
        return values

    def family(self, spec: Json) -> Prior:
        name, family = spec["family"], FAMILIES[spec["family"]]
        if family.two_labels and self.r != 2:
            raise InputError(f"the family {name} needs two labels, not {self.r}")
        bits = self.n.bit_length() - 1
        if family.on_bits and self.inputs.values != tuple(product((0, 1), repeat=bits)):
            raise InputError(f"the family {name} needs inputs = {{ bits = k }}")
        return family.build(self.n, self.r, *self.values(family.keys, spec))

    def all_learners(self, tables: Json) -> dict[str, Learner]:
        if len(tables) > MAX_LEARNERS:
            raise LimitError(f"learners: at most {MAX_LEARNERS} are allowed")
        self.tables: dict[str, tuple[str, Json]] = {}
        self.asking: list[str] = []
        """The learners that are being read, each of which names the next."""
        for name, table in tables.items():
            if spelling(name) in BUILT_IN or spelling(name) in self.tables:
                raise InputError(f"learners: the name {quoted(name)} is taken")
            with at("learners"):
                self.tables[spelling(name)] = checked_name(name), table
        return {name: self.learner(name) for name, _ in self.tables.values()}

    def learner(self, name: str) -> Learner:
        key = spelling(name)
        if key not in self.tables:
            if key in (undeclared := known_learners({})):
                return undeclared[key]
            known = suggestion(name, [*undeclared, *self.tables])
            raise InputError(f"there is no learner {quoted(name)}; {known}")
        if key in self.asking:
            raise InputError(f"{name} cannot choose among learners that include itself")
        if len(self.asking) >= MAX_LEARNER_DEPTH:
            raise LimitError(f"learners may nest at most {MAX_LEARNER_DEPTH} deep")
        name, table = self.tables[key]
        kind = KINDS[table["kind"]]
        self.asking.append(key)
        with at(f"learners.{name}"):
            learner: Learner = kind.learner(name, *self.values(kind.keys, table))
            learner.check(self.model)
        self.asking.pop()
        return learner

    def hypotheses(self, spec: object) -> tuple[Word, ...]:
        """Words of labels, in the order given."""
        if isinstance(spec, list):
            words = Counter(
                self.labels.word(word, self.n) for word in self.as_words(spec, self.labels)
            )
            if twice := [word for word, times in words.items() if times > 1]:
                raise InputError(f"the word {quoted(self.labels.spell(twice[0]))} is listed twice")
            return tuple(words)
        try:
            family = self.prior(spec)
        except InputError as error:
            if is_hole(spec) or not isinstance(spec, str) or spelling(spec) in FAMILIES:
                raise
            raise InputError(
                f"{quoted(spec)} is no word ({error}) and no family; {suggestion(spec, FAMILIES)}; "
                'for all functions, write "uniform"'
            ) from None
        if isinstance(family, Dirichlet):
            raise InputError("a class is a set of words, and the family dirichlet has none")
        listed = family.listed()
        possible = compress(listed.targets, map(nonzero, listed.weights))
        return tuple(f for f in dict.fromkeys(possible) if isinstance(f, bytes))

    def guess_words(self, spec: object) -> tuple[Word, ...]:
        if isinstance(spec, list):
            return tuple(map(self.guess_word, self.as_words(spec, self.guesses)))
        if is_hole(spec):
            raise InputError(f'{spec} is no set of hypotheses; for all functions, write "uniform"')
        words = [learners.as_guesses(self.model, f) for f in self.hypotheses(spec)]
        if None in words:
            raise InputError("a family's words are labels, so each label must be among guesses")
        return tuple(filter(None, words))


def is_hole(spec: object) -> bool:
    return isinstance(spec, str) and spelling(spec) in _HOLES


def _sized(values: object, length: int, each: str) -> list[Any]:
    if not isinstance(values, list) or len(values) != length:
        found = f"has {len(values)}" if isinstance(values, list) else "is no list"
        raise InputError(
            f"needs {length} entries, one for each {each}, but {quoted(values)} {found}"
        )
    return values
