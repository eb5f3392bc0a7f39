"""A scikit-learn estimator as a learner."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterable
from copy import copy
from functools import cached_property
from typing import Any

from otsproof.model.alphabets import Value
from otsproof.model.callables import Foreign, Unfitted
from otsproof.model.core import Model, Training
from otsproof.model.errors import InputError, quoted
from otsproof.model.learners import vote
from otsproof.model.numbers import unboxed
from otsproof.model.rows import Rows

MAX_REMEMBERED = 10**7
"""The guesses that are kept, over all training sets, each of which counts for 50 more."""


class Estimator(Foreign):
    first_trials = 4  # each trial needs new fits

    def __init__(self, estimator: Any, ignores_order: bool, name: str) -> None:
        self.template = _clone(estimator)
        self.kind = _kind(estimator)
        self.name, self.ignores_order = name, ignores_order
        self.fits = Fits()

    def suited_to(self, model: Model) -> Estimator:
        """A copy that has fitted nothing yet. A table's rows reach it in the table's order."""
        suited = copy(self)
        suited.fits = Fits()
        suited.ignores_order = self.ignores_order or isinstance(model.inputs, Rows)
        return suited

    def check(self, model: Model) -> None:
        super().check(model)
        if self.kind == "regressor" and not model.labels.numeric:
            raise InputError(f"{self.name} is a regressor, so the labels must be numbers")
        if isinstance(model.inputs, Rows):
            model.inputs.check_one_hot()

    def answer(self, model: Model, d: Training, q: int) -> object:
        guesses = self.fits.guesses(self, model, d)
        if isinstance(guesses, str):
            reason = (
                f"{self.name} cannot be fitted on some training sets of {len(d)}, such as "
                f"{model.spell_training(d)} (row:label): {guesses}"
            )
            self.fits.failures.setdefault(len(d), reason)
            raise Unfitted(reason)
        return guesses[q] if guesses else vote(model, q, (y for _, y in d))

    def guessed_effort(self, model: Model, size: int) -> int:
        return 4000 // model.n + 20


Fit = list[Any] | str
"""A guess for each input; none where there is nothing to fit; or why the fit failed."""


class Fits:
    """What an estimator guesses after each training set. Its copies share this."""

    def __init__(self) -> None:
        self.fitter: Fitter | None = None
        self.known: OrderedDict[Training, Fit] = OrderedDict()
        self.failures: dict[int, str] = {}
        """For each size at which it could not be fitted, the reason, with an example."""
        self.ahead: Callable[[Fitter, Model, Training], Iterable[tuple[Training, Fit]]] | None = (
            None
        )
        """If set, it fits many training sets at once, and with luck the one that it is given."""

    def guesses(self, estimator: Estimator, model: Model, d: Training) -> Fit:
        if self.fitter is None or self.fitter.key != Fitter.key_of(model):
            self.fitter = Fitter(estimator, model)
            self.known.clear()
        d = tuple(sorted(d)) if self.fitter.on_table else d
        if d not in self.known:
            while len(self.known) * (model.n + 50) > MAX_REMEMBERED:
                self.known.popitem(last=False)
            is_trial = estimator.ignores_order and list(d) != sorted(d)  # of that declaration
            if self.ahead and not is_trial:
                self.known.update(self.ahead(self.fitter, model, d))
            if d not in self.known:
                self.known[d] = self.fitter.fit(d)
        return self.known[d]


class Fitter:
    """An estimator with a model's inputs and labels, as it takes them."""

    def __init__(self, estimator: Estimator, model: Model) -> None:
        import numpy as np

        self.template, self.kind, self.key = estimator.template, estimator.kind, self.key_of(model)
        self.targets, self.by_position = self._targets(model)
        self.labels: dict[Any, Value] = dict(zip(self.targets, model.labels.values, strict=True))
        inputs = model.inputs
        self.on_table, self.table = isinstance(inputs, Rows), Training()
        if isinstance(inputs, Rows):
            self.features, self.table = np.array(inputs.one_hot(), float), inputs.data.pairs
        elif any(isinstance(value, str) for value in inputs.values):
            self.features = np.eye(model.n)
        else:
            self.features = np.array(inputs.values, float).reshape(model.n, -1)

    @staticmethod
    def key_of(model: Model) -> object:
        return model.inputs, model.labels, model.loss.name

    def fit(self, d: Training) -> Fit:
        """On a table, a failure is put down to too few rows or classes only if all rows fit."""
        if not d:
            return []
        if self.on_table:
            try:
                return self._predict(self._fitted(d))
            except Exception as error:
                self._on_all_rows  # noqa: B018
                return f"{type(error).__name__}: {' '.join(str(error).split())}"
        one_class = len({y for _, y in d}) == 1
        if one_class and self.kind == "classifier":
            return []
        try:
            fitted = self._fitted(d)
        except ValueError:
            if one_class and self.kind is None:  # so it is a classifier
                return []
            raise
        return self._predict(fitted)

    @cached_property
    def _on_all_rows(self) -> list[Any]:
        return self._predict(self._fitted(self.table))

    def _fitted(self, d: Training) -> Any:
        import numpy as np

        estimator = self._fresh(len(d))
        estimator.fit(self.features[[x for x, _ in d]], np.array([self.targets[y] for _, y in d]))
        return estimator

    def _predict(self, fitted: Any) -> list[Any]:
        import numpy as np

        predicted = unboxed(np.asarray(fitted.predict(self.features)).reshape(len(self.features)))
        if self.by_position and (odd := set(predicted) - set(self.labels)):
            raise ValueError(
                f"{odd.pop()} is no class; a regressor needs scikit-learn's RegressorMixin, or "
                "quadratic or absolute loss"
            )
        return [self.labels.get(value, value) for value in predicted]

    def _targets(self, model: Model) -> tuple[list[Any], bool]:
        """What the estimator is given for each label, and whether that is only its position."""
        labels = model.labels
        if not labels.numeric:
            return list(labels.names), False
        whole = all(y.denominator == 1 and abs(y) < 2**63 for y in labels.values)
        if whole and self.kind != "regressor":
            return list(labels.values), False
        if self.kind == "regressor" or (self.kind is None and model.loss.on_numbers):
            return list(map(float, labels.values)), False
        return list(range(model.r)), True

    def _fresh(self, pairs: int) -> Any:
        """A clone that gives one answer to one question. Off a table, so few pairs will do."""
        estimator, changes = _clone(self.template), {}
        settings = estimator.get_params() if hasattr(estimator, "get_params") else {}
        for key, value in settings.items():
            if key.endswith("random_state") and value is None:
                changes[key] = 0
            elif key.endswith("n_neighbors") and isinstance(value, int) and not self.on_table:
                changes[key] = min(value, pairs)
        if hasattr(estimator, "set_params"):
            estimator.set_params(**changes)
        else:  # by scikit-learn's rules, each setting is an attribute of that name
            vars(estimator).update(changes)
        return estimator


def _clone(estimator: Any) -> Any:
    try:
        from sklearn.base import clone
    except ImportError:
        raise InputError(
            'this needs scikit-learn: in the checkout, run pip install ".[sklearn]"'
        ) from None
    if isinstance(estimator, type):
        name = estimator.__name__
        raise InputError(f"{name} is a class; give an instance, as in {name}()")
    for method in ("fit", "predict"):
        if not hasattr(estimator, method):
            raise InputError(f"{quoted(estimator)} is no estimator: it lacks the method {method}")
    try:
        return clone(estimator, safe=False)
    except Exception as error:
        raise InputError(f"{quoted(estimator)} cannot be cloned: {error}") from error


def _kind(estimator: Any) -> str | None:
    """Whether it is a classifier or a regressor, if it says so."""
    from sklearn.base import is_classifier, is_regressor

    try:
        if is_regressor(estimator) or is_classifier(estimator):
            return "regressor" if is_regressor(estimator) else "classifier"
    except AttributeError:  # it has no tags
        pass
    kind = getattr(estimator, "_estimator_type", None)  # what stood for tags before version 1.6
    return kind if kind in ("classifier", "regressor") else None
