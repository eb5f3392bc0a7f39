"""A scikit-learn estimator as a learner."""

from __future__ import annotations

from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable
from copy import copy

from otsproof.api.fitter import Fit, Fitter, kind_of, seeded_clone
from otsproof.model.callables import Foreign, LearnerError, Unfitted
from otsproof.model.core import Model, Training
from otsproof.model.errors import InputError
from otsproof.model.learners import Guess, vote
from otsproof.model.rows import Rows

MAX_REMEMBERED = 10**7
"""The most guesses that are cached. Each training set takes the room of 50 more."""


class Estimator(Foreign):
    """The learner that fits a clone of an estimator to the training set, and lets it predict."""

    first_trials = 4  # each trial needs new fits

    def __init__(self, estimator: object, ignores_order: bool, name: str) -> None:
        self.template = seeded_clone(estimator)
        self.name, self.ignores_order = name, ignores_order
        self.fits = FitCache()

    def suited_to(self, model: Model) -> Estimator:
        """A copy with an empty cache. A table's rows are always fitted in the table's order."""
        suited = copy(self)
        suited.fits = FitCache()
        suited.ignores_order = self.ignores_order or isinstance(model.inputs, Rows)
        return suited

    def check(self, model: Model) -> None:
        super().check(model)
        if kind_of(self.template) == "regressor" and not model.labels.numeric:
            raise InputError(f"{self.name} is a regressor, so the labels must be numbers")

    def answer(self, model: Model, d: Training, q: int) -> object:
        guesses = self.fits.fit(self._fitter(model), model, d)
        if isinstance(guesses, str):
            reason = (
                f"{self.name} cannot be fitted on some training sets of {len(d)}, such as "
                f"{model.spell_training(d)} (row:label): {guesses}"
            )
            self.fits.failures.setdefault(len(d), reason)
            raise Unfitted(reason)
        return guesses[q] if guesses else vote(model, q, (y for _, y in d))

    def guess(self, model: Model, d: Training, q: int) -> Guess:
        """The guess at q. Some training sets are fitted again, to catch a random estimator."""
        guess = super().guess(model, d, q)
        if self.fits.is_due_for_check(d):
            fitter = self._fitter(model)
            if flaw := fitter.flaw(d, self.fits.fit(fitter, model, d)):
                raise LearnerError(
                    f"learner {self.name} has no exact curve: {flaw}\n"
                    f"  training set: {model.spell_training(d)}"
                )
        return guess

    def _read(self, model: Model, answer: object) -> Guess:
        """A regressor's float is the decimal that it prints as. Its rounding needs no warning."""
        is_estimate = model.loss.on_numbers and isinstance(answer, float)
        return super()._read(model, repr(answer) if is_estimate else answer)

    def guessed_effort(self, model: Model, size: int) -> int:
        return 4000 // model.n + 20

    def _fitter(self, model: Model) -> Fitter:
        """A search asks about one model after another, and the cache holds the fits of one."""
        if self.fits.fitter is None or not self.fits.fitter.suits(model):
            self.fits.fitter = Fitter(self.template, model)
            self.fits.known.clear()
        return self.fits.fitter


class FitCache:
    """An estimator's guesses after each training set. Copies of the learner share one cache."""

    def __init__(self) -> None:
        self.fitter: Fitter | None = None
        self.known: OrderedDict[Training, Fit] = OrderedDict()
        self.failures: dict[int, str] = {}
        """For each size at which a fit failed, the reason, with such a training set."""
        self.prefetch: Callable[[Fitter, Model, Training], Iterable[tuple[Training, Fit]]] | None
        self.prefetch = None
        """If set, it is called with a training set that is not known, and fits a batch of them."""
        self._last: Training = ()
        self._count_by_size: Counter[int] = Counter()

    def fit(self, fitter: Fitter, model: Model, d: Training) -> Fit:
        d = fitter.in_order(d)
        if d not in self.known:
            while len(self.known) * (model.n + 50) > MAX_REMEMBERED:
                self.known.popitem(last=False)
            if self.prefetch:
                self.known.update(self.prefetch(fitter, model, d))
            if d not in self.known:
                self.known[d] = fitter.fit(d)
        return self.known[d]

    def is_due_for_check(self, d: Training) -> bool:
        """True for the first four training sets of each size, and then the 8th, 16th, 32nd, …"""
        if d == self._last:
            return False
        self._last = d
        self._count_by_size[len(d)] += 1
        count = self._count_by_size[len(d)]
        return count <= 4 or count.bit_count() == 1
