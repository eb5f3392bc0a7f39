"""A problem, read from JSON and put in words. The words come from what was read."""

import json
import math
import re
from collections.abc import Collection, Mapping, Sequence
from itertools import product

from .classes import read_orientations
from .designs import DESIGNS, Target
from .learners import BUILT_IN, KINDS
from .model import Dirichlet, Learner, Listed, Prior, Problem, is_hole, unit, weight_name
from .polynomials import ZERO, Value, distribution, dot, var
from .reading import (
    Budget,
    Matrix,
    Vector,
    Word,
    count,
    fields,
    listed,
    mapping,
    numbers,
    one_of,
    part,
    positions,
    require,
    some,
    weights,
)
from .terms import RESERVED, VOCABULARY, identifier

Noise = tuple[Matrix, ...] | None
FAMILIAR = {
    *map(str.lower, VOCABULARY),
    *dir(math),
    *"bayes_risk best_in_class information memorizer ln lg mean round sign sum".split(),
}
"""Names that a reader would take for a function of the language, or of mathematics."""


def read_problem(spec: object, budget: Budget) -> Problem:
    """A problem from its JSON. Every part is checked, whether or not it is used."""
    has_class = type(spec) is dict and "hypotheses" in spec
    keys = "inputs labels sampling test size noise loss answers ties prior truth learners"
    inputs, labels, sampling, test, size, noise, loss, answers, ties, prior, truth, learners = (
        fields(spec, f"{keys} hypotheses" if has_class else keys)[:12]
    )
    n, r, options = count(inputs, 1, 1000), count(labels, 1, 250), count(len(some(loss)), 1, 250)
    channels = None if noise is None else tuple(_stochastic(c, r, r) for c in listed(noise, n))
    names = None if answers is None else positions(answers, r, options)
    require(names is None or len(set(names)) == r, "two labels have the same guess")
    words = [positions(h, n, r) for h in some(part(spec, "hypotheses"))] if has_class else []
    require(len(set(words)) == len(words), "a word of the class is listed twice")
    budget.spend(len(words) * n * r * r)

    def read_learner(each: object) -> Learner:
        return _learner(each, n, options, words if r == 2 else [], budget)

    return Problem(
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
        {_name(name): read_learner(each) for name, each in mapping(learners).items()},
        budget,
        max(map(len, re.findall("[0-9]+", json.dumps(spec)))),
        tuple(_target(ZERO, list(h), n, r, channels) for h in words),
    )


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


def _learner(spec: object, n: int, options: int, binary: list[Word], budget: Budget) -> Learner:
    """A learner from its JSON. `binary` is the class, if there is one and it has two labels."""
    kind = one_of(part(spec, "kind"), KINDS, "a kind of learner is not known")
    match KINDS[kind].keys, fields(spec, " ".join(["kind", *KINDS[kind].keys]))[1:]:
        case (), []:
            return Learner(kind)
        case ("words",), [words]:
            each = listed(words, 1) if kind == "constant" else some(words)
            return Learner(kind, words=tuple(positions(word, n, options) for word in each))
        case ("k", "points"), [k, points]:
            dimension = len(listed(listed(points, n)[0]))
            places = tuple(numbers(point, dimension) for point in listed(points))
            return Learner(kind, k=count(k, 1, 10**9), points=places)
        case ("pick", "among"), [pick, among]:
            choice = one_of(pick, ("best", "worst"), "pick must be best or worst")
            others = tuple(_learner(other, n, options, binary, budget) for other in some(among))
            return Learner(kind, pick=choice, among=others)
        case ("orientations",), [given]:
            require(binary, "one-inclusion needs the key hypotheses, and two labels")
            return Learner(kind, orientations=read_orientations(given, binary, n, budget))
    raise NotImplementedError(f"the keys of {kind} have no reader")


def is_misleading(p: Problem, name: str) -> bool:
    """Whether a declared learner's name reads as a function, or as another built-in learner."""
    if (learner := p.learners.get(name)) is None:
        return False
    if name not in KINDS:
        return identifier(name) in FAMILIAR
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
    for name in sorted(p.learners.keys() & learners):
        parts.append(f"learner {identifier(name)} {_written(p.learners[name])}")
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


def _written(value: object) -> str:
    if isinstance(value, Learner) and value.kind == "one-inclusion":
        return "(kind one-inclusion, by the optimal orientations that this case lists)"
    if isinstance(value, Learner):
        keys = ("kind", *KINDS[value.kind].keys)
        return "(" + ", ".join(f"{key} {_written(getattr(value, key))}" for key in keys) + ")"
    return f"[{' '.join(map(_written, value))}]" if isinstance(value, tuple) else str(value)
