"""A problem, read from JSON and put in words. The words come from what was read."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import product

from .classes import read_orientations
from .designs import DESIGNS, Target
from .evaluation import interpret
from .learners import BUILT_IN, KINDS, require_known
from .model import Dirichlet, Learner, Listed, Prior, Problem, is_hole, unit, weight_name
from .parsing import Definitions, Statement, is_familiar, parse_learner
from .polynomials import ZERO, Value, distribution, dot, var
from .reading import (
    Budget,
    Matrix,
    Rejected,
    Vector,
    Word,
    count,
    fields,
    listed,
    mapping,
    number,
    numbers,
    one_of,
    part,
    positions,
    require,
    some,
    weights,
)
from .terms import RESERVED, Term, identifier, learners_in, printed, quoted, renamed
from .values import LOSSES, Datum, Vocabulary

Noise = tuple[Matrix, ...] | None
_KEYS = "inputs labels sampling test size noise loss answers ties prior truth learners"
_TERMS = {"choose": ("d",), "predict": ("d", "q")}
"""The kinds of learner that a term defines, each with the names that the term reads."""


def read_problem(
    spec: object, budget: Budget, version: int = 3, statement: Statement | None = None
) -> Problem:
    """A problem from its JSON. Every part is checked, whether or not it is used."""
    optional = ["hypotheses", "values"] if version >= 3 else ["hypotheses"]
    present = [key for key in optional if type(spec) is dict and key in spec]
    inputs, labels, sampling, test, size, noise, loss, answers, ties, prior, truth, learners = (
        fields(spec, " ".join([_KEYS, *present]))[:12]
    )
    n, r, options = count(inputs, 1, 1000), count(labels, 1, 250), count(len(some(loss)), 1, 250)
    channels = None if noise is None else tuple(_stochastic(c, r, r) for c in listed(noise, n))
    names = None if answers is None else positions(answers, r, options)
    require(names is None or len(set(names)) == r, "two labels have the same guess")
    words = []
    if "hypotheses" in present:
        words = [positions(h, n, r) for h in some(part(spec, "hypotheses"))]
    require(len(set(words)) == len(words), "a word of the class is listed twice")
    budget.spend(len(words) * n * r * r)
    problem = Problem(
        n,
        r,
        distribution(sampling, n),
        read_prior(prior, n, r, channels, budget, words),
        str(test) if test in ("ots", "iid") else distribution(test, n),
        one_of(size, DESIGNS, "the size must be draws or distinct"),
        None if truth is None else read_prior(truth, n, r, channels, budget, words),
        tuple(numbers(row, r) for row in listed(loss)),
        channels,
        str(ties) if ties in ("split", "first", "last") else positions(ties, n, options),
        names,
        budget=budget,
        digits=max(map(len, re.findall("[0-9]+", json.dumps(spec)))),
        hypotheses=tuple(_target(ZERO, list(h), n, r, channels) for h in words),
        version=version,
    )
    reader = _LearnerReader(problem, mapping(learners), {})
    if statement is not None:  # each name must mean the same in all cases
        reader = _LearnerReader(problem, statement.declared, statement.definitions)
    declared = {_name(name): reader.read(each) for name, each in mapping(learners).items()}
    values = _values(part(spec, "values"), problem) if "values" in present else None
    problem = replace(problem, learners=declared, values=values)
    _check_calls(problem)
    return problem


def _values(spec: object, p: Problem) -> Vocabulary:
    """The inputs, labels and guesses as values. They must agree with `answers` and `loss`."""
    *given, loss = fields(spec, "inputs labels guesses loss")
    lengths = p.n, p.r, len(p.loss)
    inputs, labels, guesses = (
        list(map(_value, listed(each, k))) for each, k in zip(given, lengths, strict=True)
    )
    name = None if loss is None else one_of(loss, LOSSES, "a loss is not known")
    found = Vocabulary.of(inputs, labels, guesses, name)
    are_different = all(len(set(each)) == len(each) for each in (inputs, labels, guesses))
    require(are_different, "a value is listed twice")
    answers = tuple(map(found.guesses.positions.get, labels))
    fits = p.answers == (None if None in answers else answers)
    require(
        fits and (not name or p.loss == tuple(map(found.losses, guesses))),
        "the values do not fit the problem",
    )
    return found


def _value(spec: object) -> Datum:
    """A number; a name, written {"name": …}; or a point, as a list of these."""
    if type(spec) is list:
        return tuple(map(_value, spec))
    if type(spec) is dict and set(spec) == {"name"} and type(spec["name"]) is str:
        return spec["name"]
    return number(spec)


def _stochastic(rows: object, height: int, width: int) -> Matrix:
    return tuple(distribution(row, width) for row in listed(rows, height))


def read_prior(
    spec: object, n: int, r: int, noise: Noise, budget: Budget, hypotheses: Sequence[Word] = ()
) -> Prior:
    """Listed targets, a Dirichlet law, or a hole: a variable for the weight of each function."""
    if isinstance(spec, dict):
        given, shared = fields(spec, "alpha shared")
        alpha = weights(given, r)
        require(type(shared) is bool, "shared must be true or false")
        require(all(alpha) and not noise, "a Dirichlet prior needs positive alpha and no noise")
        return Dirichlet(alpha, bool(shared))
    if spec in ("any", "in-class"):
        require(spec == "any" or hypotheses, '"in-class" needs the key hypotheses')
        budget.spend((r**n if spec == "any" else len(hypotheses)) * n * r * r)
        words = product(range(r), repeat=n) if spec == "any" else hypotheses
        return Listed(tuple(_target(var(weight_name(f)), list(f), n, r, noise) for f in words))
    budget.spend(len(some(spec)) * n * r * r)
    pairs = [listed(pair, 2) for pair in listed(spec)]
    chances = distribution([weight for weight, _ in pairs], len(pairs))
    targets = [_target(p, f, n, r, noise) for p, (_, f) in zip(chances, pairs, strict=True)]
    require(len({f.word or f.clean for f in targets}) == len(targets), "a target is listed twice")
    return Listed(tuple(f for f in targets if f.weight))


def _target(weight: Value, spec: object, n: int, r: int, noise: Noise) -> Target:
    word: Word | None = None
    if type(listed(spec, n)[0]) is int:
        word = positions(spec, n, r)
        clean = tuple(unit(y, r) for y in word)
    else:
        clean = _stochastic(spec, n, r)
        require(not all(1 in row for row in clean), "a function must be written as a word")
    shown = clean if noise is None else tuple(map(_through, clean, noise))
    return Target(weight, word, clean, shown)


def _through(chances: Vector, channel: Matrix) -> Vector:
    return tuple(dot(chances, column) for column in zip(*channel, strict=True))


def _name(name: str) -> str:
    free = name not in BUILT_IN and identifier(name) not in RESERVED
    require(free and re.fullmatch("[a-z][a-z0-9-]*", name), "a learner may not have this name")
    return name


@dataclass(frozen=True)
class _LearnerReader:
    p: Problem
    declared: Collection[str]
    definitions: Definitions

    def read(self, spec: object) -> Learner:
        p = self.p
        kinds = KINDS.keys() if p.version >= 3 else KINDS.keys() - _TERMS.keys()
        kind = one_of(part(spec, "kind"), kinds, "a kind of learner is not known")
        match KINDS[kind].keys, fields(spec, " ".join(["kind", *KINDS[kind].keys]))[1:]:
            case (), []:
                return Learner(kind)
            case ("words",), [words]:
                each = listed(words, 1) if kind == "constant" else some(words)
                return Learner(kind, words=tuple(positions(h, p.n, len(p.loss)) for h in each))
            case ("k", "points"), [k, points]:
                dimension = len(listed(listed(points, p.n)[0]))
                places = tuple(numbers(point, dimension) for point in listed(points))
                return Learner(kind, k=count(k, 1, 10**9), points=places)
            case ("pick", "among"), [pick, among]:
                choice = one_of(pick, ("best", "worst"), "pick must be best or worst")
                return Learner(kind, pick=choice, among=tuple(map(self.read, some(among))))
            case ("orientations",), [given]:
                fits = p.hypotheses and p.r == 2
                require(fits, "one-inclusion needs the key hypotheses, and two labels")
                edges = read_orientations(given, p.words(), p.n, p.budget)
                return Learner(kind, orientations=edges)
            case ("term",), [text]:
                term = parse_learner(text, _TERMS[kind], self.declared, self.definitions)
                p.budget.spend(20 * term.weight)
                return Learner(kind, term=term, interpret=partial(interpret, term))
        raise NotImplementedError(f"the keys of {kind} have no reader")


def terms_of(learner: Learner) -> Iterator[Term]:
    """The learner's own term, and those of the learners that it picks among."""
    if learner.term is not None:
        yield learner.term
    for other in learner.among:
        yield from terms_of(other)


def _check_calls(p: Problem) -> None:
    calls = {name: learners_in(tuple(terms_of(each))) for name, each in p.learners.items()}
    require_known(p, set[str]().union(*calls.values()))
    try:
        TopologicalSorter(calls).prepare()
    except CycleError:
        raise Rejected("learners call each other in a circle") from None


def with_those_called(p: Problem, names: Collection[str]) -> set[str]:
    """The declared learners among these, and those that they call, directly or not."""
    found, waiting = set[str](), list(names)
    while waiting:
        if (name := waiting.pop()) in p.learners and name not in found:
            found.add(name)
            waiting += learners_in(tuple(terms_of(p.learners[name])))
    return found


def marks(problems: Sequence[Problem]) -> dict[str, str]:
    """A mark such as learner[sqrt], for each learner whose name would mislead."""
    return {
        name: f"learner[{name}]" for p in problems for name in p.learners if is_misleading(p, name)
    }


def is_misleading(p: Problem, name: str) -> bool:
    """Whether a declared learner's name reads as a function, or as another built-in learner."""
    if (learner := p.learners.get(name)) is None:
        return False
    if name not in KINDS or name in _TERMS:
        return is_familiar(identifier(name))
    if name == learner.kind == "erm" and p.hypotheses:
        return p.answers is None or learner.words != tuple(p.words_as_guesses())
    return name != learner.kind or learner.k > 1


def describe(p: Problem, learners: Collection[str], holes: Mapping[str, str] | None = None) -> str:
    """All of a problem, with the learners that a statement calls, and words for `filled` holes."""
    labels = tuple(range(p.r))
    even = len(set(p.sampling)) == 1
    said = {
        "sampling": "uniform sampling" if even else f"sampling {_written(p.sampling)}",
        "test": f"testing {'off the training set' if p.test == 'ots' else _written(p.test)}",
        "noise": _noise(p.noise),
        "truth": _prior(p, "truth", p.nature),
        **(holes or {}),
    }
    zero_one = p.answers == labels and p.loss == tuple(
        tuple(int(g != y) for y in labels) for g in labels
    )
    parts = [
        f"{_counted(p.n, 'input')} and {_counted(p.r, 'label')}",
        said["sampling"],
        said["test"],
        p.design.in_words,
        said["noise"],
        "zero-one loss" if zero_one else f"loss {_written(p.loss)}",
        f"ties {_written(p.ties)}",
    ]
    if p.answers is None:
        parts.append("guesses that do not name the labels")
    elif p.answers != labels:
        parts.append(f"labels named by the guesses {_written(p.answers)}")
    if p.hypotheses:
        parts.append(f"hypotheses {_written(tuple(p.words()))}")
    if p.values is not None:
        alphabets = {
            "inputs": p.values.inputs,
            "labels": p.values.labels,
            "guesses": p.values.guesses,
        }
        parts += [f"the {key} being {_value_text(each.values)}" for key, each in alphabets.items()]
        if p.values.loss:
            parts.append(f"{p.values.loss} loss for any number")
    for name in sorted(with_those_called(p, learners)):
        parts.append(f"learner {identifier(name)} {_learner_text(p.learners[name], marks([p]))}")
    parts.append(_prior(p, "prior", p.prior))
    if p.truth is not None:
        parts.append(said["truth"])
    return ", ".join(parts)


def _counted(k: int, noun: str) -> str:
    return f"1 {noun}" if k == 1 else f"{k} {noun}s"


def _noise(noise: Noise) -> str:
    if noise is None:
        return "no noise"
    if all(channel == noise[0] for channel in noise):
        return f"noise {_written(noise[0])} at every input"
    return f"noise {_written(noise)}"


def _prior(p: Problem, role: str, prior: Prior) -> str:
    if isinstance(prior, Dirichlet):
        return f"Dirichlet {role} (alpha {_written(prior.alpha)}, shared {prior.shared})"
    if is_hole(prior):
        return f"every {role} on {'functions' if len(prior.targets) == p.r**p.n else 'the class'}"
    terms = (f"{f.weight} × {_written(f.word or f.clean)}" for f in prior.targets)
    return f"{role} {' + '.join(terms)}"


def _learner_text(learner: Learner, marked: Mapping[str, str]) -> str:
    if learner.kind == "one-inclusion":
        return "(kind one-inclusion, by the optimal orientations that this case lists)"
    if learner.term is not None:
        verb = "on d chooses" if learner.kind == "choose" else "on d and q predicts"
        return f"(which {verb} {printed(renamed(learner.term, marked))})"
    texts = {
        key: _written(getattr(learner, key))
        for key in ("kind", *KINDS[learner.kind].keys)
        if key != "among"
    }
    if learner.among:
        texts["among"] = f"[{' '.join(_learner_text(other, marked) for other in learner.among)}]"
    return "(" + ", ".join(f"{key} {text}" for key, text in texts.items()) + ")"


def _value_text(value: Datum) -> str:
    if isinstance(value, tuple):
        return f"[{' '.join(map(_value_text, value))}]"
    return quoted(value) if isinstance(value, str) else str(value)


def _written(value: object) -> str:
    return f"[{' '.join(map(_written, value))}]" if isinstance(value, tuple) else str(value)
