"""One training set, worked through."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from math import prod
from typing import Any

from otsproof.api import guard, timing
from otsproof.api.learners import LearnerLike, resolve, resolve_all
from otsproof.api.results import Result
from otsproof.engine import cube
from otsproof.engine.prices import (
    CALL,
    FRACTION,
)
from otsproof.formats.problem import Problem, model_of, parameters_of
from otsproof.formats.writing import spell_target
from otsproof.model.alphabets import name_of
from otsproof.model.callables import Foreign
from otsproof.model.core import Model, Training
from otsproof.model.errors import InputError, LimitError, at, quoted
from otsproof.model.learners import (
    Bayes,
    OneInclusion,
    expected_loss,
    is_random,
)
from otsproof.model.number_types import Num
from otsproof.model.numbers import brief, dot, normalised, show
from otsproof.model.priors import Dirichlet, observed
from otsproof.model.rows import Rows
from otsproof.report import exhibits, inclusion, notes, plots
from otsproof.report.choices import Choices
from otsproof.report.data import as_json, spell_row, what_was_read
from otsproof.report.document import Document, Grid, Heading, Picture
from otsproof.report.tables import guess_text, problem_block, with_decimal

MAX_ROWS = 32
MAX_LABELS_LISTED = 2 * 10**6
Pairs = str | Sequence[Any]


def read_training(model: Model, training: Pairs) -> Training:
    """Pairs of values, or text such as "0:1 2:0"; with semicolons between, if names have spaces."""
    pairs: Sequence[Sequence[object]]
    if isinstance(training, str) and isinstance(model.inputs, Rows) and ":" not in training:
        pairs = re.findall(r"[^\s,;]+", training)
    elif isinstance(training, str):
        text = re.sub(r"\s*([:,])\s*", r"\1", training)
        parts = text.split(";") if ";" in text else re.findall(r"[^\s,][^:]*(?::[^\s,]*)?", text)
        pairs = [part.rsplit(":", 1) for part in parts if part.strip()]
    else:
        pairs = training
    found: list[tuple[int, int]] = []
    for pair in pairs:
        if isinstance(model.inputs, Rows):
            found.append(_row(model.inputs, pair, found))
            continue
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise InputError(f'{quoted(pair)} is no pair; write input:label, as in "0:1 2:0"')
        x, y = pair
        if isinstance(x, str) and isinstance(first := model.inputs.values[0], tuple):
            x = x.strip(" ()[]")
            x = list(x) if x.isdigit() and len(x) == len(first) else x.split(",")
        found.append((model.inputs.find(x, "input"), model.labels.find(y)))
    return tuple(found)


def _row(rows: Rows, given: object, taken: Sequence[tuple[int, int]]) -> tuple[int, int]:
    """A row by its number or its features, and a label, which a row's number may stand for."""
    x, *label = given if isinstance(given, list | tuple) and len(given) == 2 else [given]
    alike, labels = rows.matching(x), [rows.data.classes.find(y) for y in label]
    own = [pair for pair in rows.data.pairs if pair[0] in alike and pair[1] in (labels or pair)]
    if not labels and len({y for _, y in own}) > 1:
        raise InputError(f"{quoted(x)} has several labels; write row:label")
    return min(own, key=taken.count) if own else (alike[0], labels[0])


def _test_points(nature: Model, d: Training) -> list[tuple[int, Num]]:
    """Each possible test point q, with P(q | d)."""
    if nature.design.independent:
        return nature.design.test_points(x for x, _ in d)
    posterior = nature.posterior(d)
    assert posterior is not None
    weights = {q: factor * sum(row) for q, factor, row in nature.test_rows(posterior, d)}
    return list(zip(weights, normalised(weights.values()), strict=True))


class Explanation(Result):
    """The posterior after one training set, and each learner's guess and cost at each input."""

    _title = "One training set"
    _no_picture = (
        f"the cube is drawn for a prior on binary words of at most {plots.MAX_CUBE} inputs"
    )

    def __init__(
        self, problem: Problem, training: Pairs, learners: object, force: bool = False
    ) -> None:
        self._problem, self._learners = problem, resolve_all(problem, learners)
        self._model = model = model_of(problem)
        if learners is None and model.hypotheses and model.r == 2:
            with suppress(InputError):  # it guesses labels, which may not be allowed
                self._learners.setdefault("one-inclusion", resolve(problem, "one-inclusion"))
        self._has_graph = any(isinstance(each, OneInclusion) for each in self._learners.values())
        guard.needs_numbers(parameters_of(problem), "an explanation")
        self._lists_prior = any(each.reads_prior for each in self._learners.values()) or (
            not isinstance(model.inputs, Rows) and model.prior.count * model.n <= MAX_LABELS_LISTED
        )
        self._nature = model.but(prior=model.nature)
        self._listed = model if self._lists_prior else self._nature
        if max(self._listed.prior.count, model.nature.count) * model.n > MAX_LABELS_LISTED:
            raise LimitError(
                f"an explanation lists the targets: at most {MAX_LABELS_LISTED} labels in all"
            )
        with at("training"):
            self._d = d = read_training(model, training)
            self._check_possible()
        self._ruled_out = not any(self._listed.predictive(d, 0))
        self._points = _test_points(self._nature, d)
        if not force:
            self._refuse_if_out_of_reach()
        self._labels = {q: normalised(self._nature.predictive(d, q)) for q, _ in self._points}
        self._guesses = {
            q: {name: learner.guess(model, d, q) for name, learner in self._learners.items()}
            for q in self._labels
        }
        self.posterior: dict[str, Fraction] = {
            row[0]: row[3] for row in self._posterior_rows() if row[3]
        }
        """Each target that is still possible, with its probability, if the prior is listed."""
        self.costs: dict[str, Num | None] = {
            name: dot([p for _, p in self._points], [self._cost(name, q) for q in self._labels])
            if self._points
            else None
            for name in self._learners
        }
        """E(c | d) for each learner, or None if no test point is left."""
        quick = force or guard.fits(self._further_work())
        self._choices = Choices(model, d, self._learners if quick else {})
        if not quick:
            self._choices.notes.append(
                "Choices and errors on d are left out, as they would take too long. "
                "To insist, use --force (in Python, force=True)."
            )

    def _check_possible(self) -> None:
        model, d = self._model, self._d
        if never := [model.inputs.names[x] for x, _ in d if not model.sampling[x]]:
            raise InputError(f"the input {never[0]} is never drawn")
        if not model.design.repeats and len(dict(d)) < len(d):
            raise InputError('an input is repeated, which size = "distinct" does not allow')
        if not any(self._nature.predictive(d, 0)):
            raise InputError(
                f"no target of the {'truth' if model.truth else 'prior'} can yield these labels"
            )

    def _refuse_if_out_of_reach(self) -> None:
        model, d, points = self._model, self._d, [q for q, _ in self._points]
        shared, each = explanation_work(self._listed, len(d), len(points), len(self._learners)), {}
        for name, learner in self._learners.items() if points else ():
            if isinstance(learner, Foreign):
                watch = timing.Stopwatch(model, learner)
                watch.time([(d, points)])
                learner = watch.learner
            steps = learner.effort(model, 0 if isinstance(learner, Bayes) else len(d))
            work = len(points) * steps * (1 if learner.measured else FRACTION)
            each[name] = int(work) + learner.repeating(int(work))
        if not guard.fits(total := shared + sum(each.values())):
            quick = [name for name, work in each.items() if guard.fits(shared + work)]
            ways = [f"it fits with only {' or '.join(quick)} (--learner)"] if quick else []
            ways.append("a list under the key test can leave fewer test points")
            raise guard.refusal("this explanation", guard.duration(total), ways)

    def _further_work(self) -> float:
        """Each pair is guessed from d, and from the rest of d."""
        total, size = 0.0, len(self._d)
        for learner in self._learners.values() if size else ():
            if isinstance(learner, Foreign):
                watch = timing.Stopwatch(self._model, learner)
                watch.time([(self._d, [self._d[0][0]])])
                learner = watch.learner
            pairs = len(set(self._d)) if learner.ignores_order else size
            total += 2 * pairs * (size + learner.effort(self._model, size)) * FRACTION
        return total

    def _cost(self, name: str, q: int) -> Num:
        return expected_loss(self._model, self._guesses[q][name], self._labels[q])

    @property
    def _evidence(self) -> Num:
        """The sum of prior × likelihood over the targets."""
        posterior = self._model.posterior(self._d)
        return posterior.mass if posterior else 0

    def _posterior_rows(self) -> list[tuple[str, Num, Num, Num]]:
        """Each target with its prior, likelihood and posterior; the most probable first."""
        model = self._model
        if isinstance(model.prior, Dirichlet) or not self._lists_prior:
            return []
        evidence, rows = self._evidence or 1, []
        for f, p in model.prior.listed().merged().items():
            likelihood = model.design.likelihood(observed(f, model.r, model.noise), self._d)
            rows.append((spell_target(model.labels, f), p, likelihood, p * likelihood / evidence))
        return sorted(rows, key=lambda row: -row[3])

    def _alphas(self, prior: Dirichlet) -> dict[str, list[str]]:
        inputs = (
            {"all": 0}
            if prior.shared
            else {name: x for x, name in enumerate(self._model.inputs.names)}
        )
        counts = Counter((0 if prior.shared else x, y) for x, y in self._d)
        return {
            name: [show(a + counts[x, y]) for y, a in enumerate(prior.alpha)]
            for name, x in inputs.items()
        }

    def _notes(self) -> list[str]:
        guesses = self._guesses.values()
        tossing = [name for name in self._learners if any(is_random(g[name]) for g in guesses)]
        ruled_out = [f"The prior rules d out. So {notes.RULED_OUT}"] if self._ruled_out else []
        return ruled_out + notes.own_coin(tossing) + self._choices.notes

    def _centers(self) -> list[list[int]]:
        return cube.center_labels(cube.weights_of(self._model), self._model.n)

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        model = self._model
        data: dict[str, Any] = {
            "training": [[model.inputs.names[x], model.labels.names[y]] for x, y in self._d]
        }
        data["posterior"] = {target: show(p) for target, p in self.posterior.items()}
        if isinstance(model.prior, Dirichlet):
            data["alpha"] = self._alphas(model.prior)
        data["test_points"] = [
            {
                "input": model.inputs.names[q],
                "probability": show(p),
                "labels": dict(zip(model.labels.names, map(show, self._labels[q]), strict=True)),
                "guesses": {
                    n: {name_of(g): show(c) for g, c in guess.items() if c}
                    for n, guess in self._guesses[q].items()
                },
                "cost": {name: show(self._cost(name, q)) for name in self._learners},
            }
            for q, p in self._points
        ]
        data["cost"] = {
            name: None if cost is None else show(cost) for name, cost in self.costs.items()
        }
        data |= self._choices.as_json()
        if self._lists_prior and cube.is_binary(model):
            data["relative_ideal"] = all(self._centers())
        if self._has_graph:
            data["one_inclusion"] = inclusion.as_json(model, self._d, list(self._labels))
        return data | {"notes": self._notes()} | as_json(model)

    def __repr__(self) -> str:
        return f"Explanation({self._model.spell_training(self._d)})"

    def _preamble(self) -> Document:
        return [problem_block(self._problem)]

    def _table(self) -> Document:
        return what_was_read(self._model)

    def _document(self) -> Document:
        document: Document = [
            f"Training set d: {self._model.spell_training(self._d)}",
            *self._notes(),
        ]
        if isinstance(rows := self._model.inputs, Rows) and self._d:
            names = self._model.labels.names
            pairs = [[rows.names[x], spell_row(rows.values[x]), names[y]] for x, y in self._d]
            document.insert(1, Grid(["row", "features", rows.data.label], pairs))
        document += self._posterior_part() + self._test_part() + self._choices.part()
        if self._has_graph and self._points:
            document += inclusion.part(self._model, self._d, list(self._labels))
        return document + self._ideal_part()

    def _posterior_part(self) -> Document:
        model = self._model
        if isinstance(model.prior, Dirichlet):
            rows = [[name, *alpha] for name, alpha in self._alphas(model.prior).items()]
            heading = Heading(
                "1. The posterior is Dirichlet too: each label seen adds 1 to its alpha"
            )
            return [heading, Grid(["input", *(f"alpha of {y}" for y in model.labels.names)], rows)]
        if not self._lists_prior:
            return [Heading("1. No learner here reads the prior, so it is not listed")]
        rows = [
            [f, brief(p), brief(like), with_decimal(post)]
            for f, p, like, post in self._posterior_rows()
        ]
        if len(rows) > MAX_ROWS:
            rows[MAX_ROWS:] = [[f"… {len(rows) - MAX_ROWS} more", "", "", ""]]
        evidence = brief(self._evidence)
        heading = Heading(
            f"1. The posterior is prior × likelihood, over the sum of those products, {evidence}"
        )
        return [heading, Grid(["target", "prior", "likelihood", "posterior"], rows)]

    def _test_part(self) -> Document:
        model, names = self._model, self._model.inputs.names
        if not self._points:
            return [
                "Every input that can be drawn is in d. No test point is left, so the cost is "
                "undefined."
            ]
        header = ["test point", "P(q | d)", *(f"P(y = {y})" for y in model.labels.names)]
        matrix = model.loss.entries  # the log loss has too many guesses to list
        header += [f"loss of {g}" for g in model.guesses.names[: len(matrix)]]
        labels = [
            [
                names[q],
                *map(
                    brief,
                    (
                        p,
                        *self._labels[q],
                        *(dot(loss, self._labels[q]) for loss in matrix),
                    ),
                ),
            ]
            for q, p in self._points
        ]
        if isinstance(model.inputs, Rows):
            header.append("features")
            for row, (q, _) in zip(labels, self._points, strict=True):
                row.append(spell_row(model.inputs.values[q]))
        guesses = [
            [name, names[q], guess_text(self._guesses[q][name]), with_decimal(self._cost(name, q))]
            for name in self._learners
            for q in self._labels
        ]
        source = ", under the truth" if model.truth else ""
        losses = ", and each guess's expected loss" if matrix else ""
        return [
            Heading(f"2. At each test point: the label's probabilities{source}{losses}"),
            Grid(header, labels),
            Heading("3. What each learner guesses, and what that costs"),
            Grid(["learner", "test point", "guess", "cost"], guesses),
            Heading("4. The mean over test points"),
            Grid(
                ["learner", "E(c | d)"],
                [[name, with_decimal(cost)] for name, cost in self.costs.items()],
            ),
        ]

    def _ideal_part(self) -> Document:
        model = self._model
        if not (self._lists_prior and cube.is_binary(model)):
            return []
        options, center = self._centers(), exhibits.first_guess(model)
        if all(options):
            others = prod(map(len, options)) - 1
            text = f"The prior is a relative ideal, with center {model.labels.spell(center)}"
            text += f" and {others} more." if others else "."
        else:
            text = f"The prior is no relative ideal. {exhibits.conflict_text(model)}"
        if model.n > plots.MAX_CUBE:
            return [text]
        draw = partial(plots.hamming_cube, cube.weights_of(model), center, model.labels)
        return [text, Picture("cube", "The prior on the Hamming cube", draw)]


def explain(
    problem: Problem,
    training: Pairs = (),
    learners: LearnerLike | Sequence[LearnerLike] | dict[str, LearnerLike] | None = None,
    *,
    force: bool = False,
) -> Explanation:
    """Work through one training set, given as (input, label) pairs or as text such as "0:1 2:0".

    A table's rows go by their numbers, from 1, and need no label: "1 4 5".

    >>> from otsproof import Problem
    >>> found = explain(Problem(inputs=2, noise=0.1, prior={"00": 1, "11": 1}), [(0, 1)])
    >>> found.posterior["11"], found.costs["bayes"]
    (Fraction(9, 10), Fraction(9, 50))
    """
    return Explanation(problem, training, learners, force)


def explanation_work(model: Model, size: int, points: int, learners: int) -> int:
    """The posterior, and at each test point the labels' chances, and the guesses' losses."""
    targets = model.prior.count + model.nature.count
    posterior = 3 * targets * (4 + size) * FRACTION + targets * model.n * CALL
    losses = 2 * (1 + learners) * model.r * len(model.guesses)
    point = (targets + 4 * model.r + losses) * FRACTION
    return int(posterior + points * point)
