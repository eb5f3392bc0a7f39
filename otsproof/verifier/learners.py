"""Each kind of learner, and its cost. A new kind is a function and an entry in `KINDS`.

A learner gives P(guess | d, q). The built-in kinds are also defined in `prelude.txt`, and a test
holds the two equal. They are written out here because stored certificates were charged their steps,
and because the rules for Bayes rows and seen sets name them.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import comb

from . import merging
from .classes import edge_name, inputs_name
from .designs import Pairs
from .model import Cell, JointTable, Learner, Problem, is_hole, targets_of
from .polynomials import ONE, ZERO, Value, dot, rational, total
from .reading import NotLinear, Vector, Word, require
from .values import Datum, as_sequence, expect

Law = dict[int, Fraction]
"""The probability of each guess, or other option, that can occur."""


def least_cost(p: Problem, costs: Sequence[Fraction | int], preferred: Iterable[int]) -> Law:
    """The law of an option of least cost, under the tie rule. A word prefers the `preferred`."""
    least = min(costs)
    best = [i for i, cost in enumerate(costs) if cost == least]
    match p.ties:
        case "split":
            pass
        case "first":
            best = best[:1]
        case "last":
            best = best[-1:]
        case tuple():
            best = ([i for i in preferred if i in best] or best)[:1]
        case _:
            raise NotImplementedError(f"the tie rule {p.ties} has no meaning")
    return dict.fromkeys(best, Fraction(1, len(best)))


def least_loss(p: Problem, row: Vector, q: int) -> Law:
    """The best guess at q, if the labels have these weights."""
    p.budget.spend(len(p.loss) * p.r)
    preferred = [] if isinstance(p.ties, str) else [p.ties[q]]
    return least_cost(p, [dot(losses, row) for losses in p.loss], preferred)


def _mixture(p: Problem, options: Law, law_of: Callable[[int], Law]) -> Law:
    """The law of the guess, if an option is drawn first."""
    p.budget.spend(len(options) * len(p.loss))
    law: Law = {}
    for option, chance in options.items():
        for g, further in law_of(option).items():
            law[g] = law.get(g, ZERO) + chance * further
    return law


def _as_guesses(p: Problem, labels: Law) -> Law:
    return {p.label_guesses()[y]: chance for y, chance in labels.items() if chance}


def _vote(p: Problem, labels: list[int], q: int, sign: int = 1) -> Law:
    """The most frequent label; or the least frequent, if the sign is −1."""
    p.budget.spend(p.r * len(p.loss))
    names = p.label_guesses()
    preferred = [] if isinstance(p.ties, str) else [y for y in range(p.r) if names[y] == p.ties[q]]
    return _as_guesses(p, least_cost(p, [-sign * labels.count(y) for y in range(p.r)], preferred))


def _pick(p: Problem, costs: list[Fraction], words: Iterable[object]) -> Law:
    """An option of least cost, where each option has a word that the tie rule may prefer."""
    return least_cost(p, costs, [i for i, word in enumerate(words) if word == p.ties])


def consult_prior(p: Problem, learner: Learner, d: Pairs) -> None:
    """Called before a learner reads the prior, which holds the noise too."""
    reason = f"here {learner.kind} is not linear in the prior{' or the noise' if p.noise else ''}"
    require(not is_hole(p.prior) and "noise" not in p.filled, reason, NotLinear)
    p.budget.spend(p.prior.effort * (len(d) + 1))


def _bayes(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    consult_prior(p, learner, d)
    return least_loss(p, tuple(map(rational, p.predictive(d, q))), q)


def _predictive(p: Problem, learner: Learner, d: Pairs, q: int) -> list[Fraction]:
    consult_prior(p, learner, d)
    row = list(map(rational, p.predictive(d, q)))
    mass = sum(row)
    return [chance / mass for chance in row] if mass else row


def predictive(p: Problem, d: Pairs, q: int) -> list[Fraction]:
    """The posterior probability of each label at q. All are 0 if the prior rules d out."""
    p.budget.spend(10 + p.r * (1 + len(d)) ** 2 * p.slowness(len(d)))
    return _predictive(p, Learner("predictive"), d, q)


def _gibbs(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    row = _predictive(p, learner, d, q)
    return _as_guesses(p, dict(enumerate(row if any(row) else [ONE / p.r] * p.r)))


def posterior(p: Problem, learner: Learner, d: Pairs) -> list[Fraction]:
    """P(f, d) for each target f of the prior, up to a positive factor."""
    consult_prior(p, learner, d)
    return [rational(f.weight) * p.design.likelihood(f, d) for f in targets_of(p.prior)]


def target_chances(p: Problem, learner: Learner, d: Pairs) -> Law:
    """How `map` picks among the prior's targets."""
    costs, names = [-chance for chance in posterior(p, learner, d)], p.answers
    words = (
        tuple(names[y] for y in f.word) if names and f.word else None for f in targets_of(p.prior)
    )
    return _pick(p, costs, words)


def _most_probable(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    picked, targets = target_chances(p, learner, d), targets_of(p.prior)
    return _mixture(p, picked, lambda i: least_loss(p, p.design.at_test(targets[i])[q], q))


def _random(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    return dict.fromkeys(range(len(p.loss)), ONE / len(p.loss))


def _majority(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    return _vote(p, [y for _, y in d], q)


def _anti_majority(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    return _vote(p, [y for _, y in d], q, sign=-1)


def _memoriser(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    return _vote(p, [y for x, y in d if x == q], q)


def word_chances(p: Problem, learner: Learner, d: Pairs) -> Law:
    """How `erm` picks among its words."""
    p.budget.spend(len(learner.words) * (len(p.loss) + len(d)))
    costs = [sum((p.loss[h[x]][y] for x, y in d), ZERO) for h in learner.words]
    return _pick(p, costs, learner.words)


def _least_training_loss(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    return _mixture(p, word_chances(p, learner, d), lambda i: {learner.words[i][q]: ONE})


def _one_inclusion(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    p.budget.spend(len(p.hypotheses) * (1 + len(d)))
    fitting = [h for h in p.words() if all(h[x] == y for x, y in d)]
    if not fitting:
        return _least_training_loss(p, Learner("erm", tuple(p.words_as_guesses())), d, q)
    if len({h[q] for h in fitting}) == 1:
        return _as_guesses(p, {fitting[0][q]: ONE})
    xs = sorted({q, *(x for x, _ in d)})
    edge = inputs_name(xs), edge_name(tuple(fitting[0][x] for x in xs), xs.index(q))
    require(edge in learner.orientations, "a set of inputs has no orientation")
    return _as_guesses(p, {0: 1 - learner.orientations[edge], 1: learner.orientations[edge]})


def _nearest(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    k, points = min(learner.k, len(d)), learner.points
    p.budget.spend(comb(len(d), k) * (10 + k) + p.n * len(points[q]))
    far = [sum((a - b) ** 2 for a, b in zip(point, points[q], strict=True)) for point in points]
    least = sum(sorted(far[x] for x, _ in d)[:k])
    nearest = [pairs for pairs in combinations(d, k) if sum(far[x] for x, _ in pairs) == least]
    evenly = dict.fromkeys(range(len(nearest)), ONE / len(nearest))
    return _mixture(p, evenly, lambda i: _vote(p, [y for _, y in nearest[i]], q))


def learner_chances(p: Problem, learner: Learner, d: Pairs) -> Law:
    """How `cross-validation` picks among its learners."""

    def leave_one_out(other: Learner) -> Fraction:
        return total(
            rational(mean_loss(p, guess(p, other, d[:i] + d[i + 1 :], x), y))
            for i, (x, y) in enumerate(d)
        )

    sign = {"best": 1, "worst": -1}[learner.pick]
    costs = [sign * leave_one_out(other) for other in learner.among]
    words = [other.words[0] if other.kind == "constant" else None for other in learner.among]
    return _pick(p, costs, words)


def _cross_validation(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    chances = learner_chances(p, learner, d)
    return _mixture(p, chances, lambda i: guess(p, learner.among[i], d, q))


def _interpreted(p: Problem, learner: Learner, d: Pairs, q: int | None) -> Mapping[Datum, Fraction]:
    assert learner.interpret is not None
    if (key := (id(learner), d, q)) not in p.laws:
        p.laws[key] = learner.interpret(p, d, q)
    p.budget.spend(3 * len(p.laws[key]))
    return p.laws[key]


def chosen_words(p: Problem, learner: Learner, d: Pairs) -> list[tuple[Fraction, Word]]:
    """The words that a learner with a `choose` term may choose, each after its probability."""
    found = []
    for datum, chance in _interpreted(p, learner, d, None).items():
        word = as_sequence(datum)
        p.budget.spend(len(word))
        expect(len(word) == p.n, "a word, with a value for each input,")
        found.append((chance, tuple(map(p.vocabulary.guesses.position, word))))
    return found


def _by_choice(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    words = chosen_words(p, learner, d)
    options = {i: chance for i, (chance, _) in enumerate(words)}
    return _mixture(p, options, lambda i: {words[i][1][q]: ONE})


def _by_prediction(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    law = _interpreted(p, learner, d, q)
    return {p.vocabulary.guess_position(value): chance for value, chance in law.items()}


@dataclass(frozen=True)
class Kind:
    guess: Callable[[Problem, Learner, Pairs, int], Law]
    keys: tuple[str, ...] = ()


BUILT_IN = {
    "bayes": Kind(_bayes),
    "gibbs": Kind(_gibbs),
    "majority": Kind(_majority),
    "anti-majority": Kind(_anti_majority),
    "memoriser": Kind(_memoriser),
    "random": Kind(_random),
}
"""The kinds that a term may call with no declaration."""
KINDS = BUILT_IN | {
    "map": Kind(_most_probable),
    "constant": Kind(_least_training_loss, ("words",)),
    "erm": Kind(_least_training_loss, ("words",)),
    "nearest": Kind(_nearest, ("k", "points")),
    "cross-validation": Kind(_cross_validation, ("pick", "among")),
    "one-inclusion": Kind(_one_inclusion, ("orientations",)),
    "choose": Kind(_by_choice, ("term",)),
    "predict": Kind(_by_prediction, ("term",)),
}


def require_known(p: Problem, names: Collection[str]) -> None:
    require(all(name in BUILT_IN or name in p.learners for name in names), "a learner is not known")


def guess(p: Problem, learner: Learner, d: Pairs, q: int) -> Law:
    p.budget.spend(10 + len(d) + len(p.loss) * p.r)
    return KINDS[learner.kind].guess(p, learner, d, q)


def mean_loss(p: Problem, guesses: Mapping[int, Value], y: int) -> Value:
    return dot((p.losses(g)[y] for g in guesses), guesses.values())


def _row_cost(p: Problem, name: str, cell: Cell, row: list[Value]) -> Value:
    guesses = guess(p, p.learner(name), *cell)
    return dot((mean_loss(p, guesses, y) for y in range(p.r)), row)


def _table(p: Problem, name: str, m: int) -> JointTable:
    return p.table(m, ordered=not merging.ignores_order(p, p.learner(name)))


def cost(p: Problem, name: str, m: int) -> Value:
    table = _table(p, name, m)
    with p.defined_throughout():
        return total(_row_cost(p, name, cell, row) for cell, row in table.items())


def variance(p: Problem, name: str, m: int, over: str) -> Fraction:
    """The variance of the mean cost given the target, the training set, or both."""
    require(not is_hole(p.nature), "a variance is not linear", NotLinear)
    masses: dict[object, Fraction] = {}
    costs: dict[object, Fraction] = {}
    parts = [(ONE, p)] if over == "training-sets" else p.by_target(m)
    for i, (weight, part) in enumerate(parts):
        for (d, q), row in _table(part, name, m).items():
            key = {"targets": i, "training-sets": d, "both": (i, d)}[over]
            masses[key] = masses.get(key, 0) + rational(weight * total(row))
            costs[key] = costs.get(key, 0) + rational(weight * _row_cost(part, name, (d, q), row))
    return total(costs[key] ** 2 / masses[key] for key in masses) - total(costs.values()) ** 2
