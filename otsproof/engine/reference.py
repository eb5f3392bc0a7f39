"""The definitions, computed literally. This is slow, and every path is held equal to it.

It sums over each target and each sequence of pairs, as the design's two functions give them, and
merges nothing. It shares no sum with the joint table or the fast paths, and takes each built-in
learner from its definition in the prelude. Equation numbers are those of Grossman, Knill and
Wolpert (1995).
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, product
from math import prod
from typing import Any, TypeAlias

from otsproof.engine.information import hypotheses
from otsproof.engine.outcomes import Law, Outcome
from otsproof.engine.training_sets import Sample
from otsproof.engine.variables import Variable, Variables
from otsproof.model.continuous import unknown_target
from otsproof.model.core import Model, per_model
from otsproof.model.designs import Training
from otsproof.model.forecasts import DrawnForecast, Forecast
from otsproof.model.learners import Bayes, Drawn, Guess, Learner, is_gibbs
from otsproof.model.number_types import Matrix, Num
from otsproof.model.numbers import balanced_sum, ratio
from otsproof.model.priors import (
    ClassConditional,
    Dirichlet,
    Noise,
    Prior,
    Situated,
    Target,
    as_tested,
    own_sampling,
)
from otsproof.model.reals import log2

Nature: TypeAlias = Target | Dirichlet
"""One target, or a Dirichlet law, which stands for all its targets at once."""

# The experiment


def label_chances(model: Model, f: Nature, d: Training = ()) -> Matrix:
    """f(x, y), the probability of seeing y at x, noise included.

    For a Dirichlet law this is its mean given d, which by conjugacy predicts the next label.
    """
    if isinstance(f, ClassConditional):  # P(x, y), as in `ClassConditional.target`
        sums = [sum(f.alpha) + sum(seen == y for _, seen in d) for y in range(model.r)]
        joint = (
            tuple(ratio(alpha + d.count((x, y)), model.r * sums[y]) for y in range(model.r))
            for x, alpha in enumerate(f.alpha)
        )
        return Situated(joint, (1,) * model.n)
    rows = _through_noise(model, f, d, model.noise)
    if isinstance(f, Dirichlet) or model.design.independent:
        return rows
    own = own_sampling(f)
    if model.test_noise is None:
        return Situated(rows, own)
    return Situated(rows, own, Situated(_through_noise(model, f, d, model.test_noise), own))


def _through_noise(model: Model, f: Nature, d: Training, noise: Noise) -> Matrix:
    labels, rows = range(model.r), []
    for x in range(model.n):
        if isinstance(f, Dirichlet):
            alpha = _updated_alpha(f, d, x)
            rows.append(tuple(ratio(a, sum(alpha)) for a in alpha))
            continue
        clean = tuple(int(f[x] == y) for y in labels) if isinstance(f, bytes) else f[x]
        if noise is None:
            rows.append(clean)
        else:
            channel = noise[x]
            rows.append(tuple(sum(clean[z] * channel[z][y] for z in labels) for y in labels))
    return tuple(rows)


def _updated_alpha(prior: Dirichlet, d: Training, q: int) -> tuple[Num, ...]:
    """The parameters of the Dirichlet posterior at the input q."""
    seen = [y for x, y in d if prior.shared or x == q]
    return tuple(a + seen.count(y) for y, a in enumerate(prior.alpha))


def runs(model: Model, size: int) -> Iterator[tuple[Nature, Matrix, Training, Num]]:
    """Each target f, its `label_chances` and each training set d, with P(f, d) by Eq. 1."""
    model.require_labels(size, tested=False)
    nature = model.nature
    targets = [(nature, 1)] if isinstance(nature, Dirichlet) else nature.listed().merged().items()
    for target, weight in targets:
        f, waiting = label_chances(model, target), [(Training(), weight)]
        while waiting:
            d, chance = waiting.pop()
            if isinstance(target, Dirichlet):
                f = label_chances(model, target, d)
            if len(d) == size:
                yield target, f, d, chance
            else:
                following = model.design.next_pair(f, d).items()
                waiting += [((*d, pair), chance * p) for pair, p in following]


# Learners


def weighted_targets(model: Model, prior: Prior, d: Training) -> list[tuple[Matrix, Num]]:
    """The `label_chances` of each target that can yield d, with a weight in proportion to P(f | d).

    Under a vertical design, the weight is P(f) Π f(x, y).
    """
    if isinstance(prior, Dirichlet):
        steps = (label_chances(model, prior, d[:i])[x][y] for i, (x, y) in enumerate(d))
        return [(label_chances(model, prior, d), prod(steps))]
    found = []
    for target, weight in prior.listed().merged().items():
        f = label_chances(model, target)
        if joint := weight * model.design.likelihood(f, d):
            found.append((f, joint))
    return found


def predictive(model: Model, prior: Prior, d: Training, q: int) -> list[Num]:
    """Weights in proportion to P(y | d, q). They are all 0 if the prior rules d out."""
    targets, labels = weighted_targets(model, prior, d), range(model.r)
    if model.design.test_is_evidence:  # unless it cannot be asked at all
        tests = [(model.design.test_pair(f, d), weight) for f, weight in targets]
        row = [sum(weight * test.get((q, y), 0) for test, weight in tests) for y in labels]
        if any(row):
            return row
    return [sum(weight * as_tested(f)[q][y] for f, weight in targets) for y in labels]


DEFINITIONS: dict[type[Learner], Callable[[Model, Any], Learner | None]] = {}
"""For a kind of built-in learner: the same learner, as the language's prelude defines it."""


@per_model
def _literally(model: Model) -> Model:
    """The model, marked so that the learners that a definition calls go by theirs too."""
    return model.but(engine="reference")


def _defined(model: Model, learner: Learner) -> Learner:
    """The learner by its definition in the prelude, if it has one."""
    definition = DEFINITIONS.get(type(learner))
    return (definition and definition(model, learner)) or learner


def hypothesis(model: Model, learner: Learner, d: Training, q: int) -> Guess:
    """P(y_h | d, q): the law of the learner's guess."""
    if not (model.loss.is_log and isinstance(learner, Bayes)):
        return _defined(model, learner).guess(
            model if model.engine == "reference" else _literally(model), d, q
        )
    believed = predictive(model, model.prior, d, q)
    if is_gibbs(learner) and any(believed):
        return _drawn_forecast(model, model.prior, d, q)
    weights = believed if any(believed) else [1] * model.r  # if d is ruled out, all labels alike
    return {Forecast(tuple(ratio(weight, sum(weights)) for weight in weights)): 1}


def _drawn_forecast(model: Model, prior: Prior, d: Training, q: int) -> Guess:
    """The law of f(q, ·), for f drawn from the posterior."""
    if isinstance(prior, Dirichlet):
        return {DrawnForecast(_updated_alpha(prior, d, q)): 1}
    targets, law = weighted_targets(model, prior, d), Guess()
    rows = [(as_tested(f)[q], weight) for f, weight in targets]
    if model.design.test_is_evidence:
        tests = [(model.design.test_pair(f, d), weight) for f, weight in targets]
        asked = [(tuple(test.get((q, y), 0) for y in range(model.r)), w) for test, w in tests]
        rows = [(row, weight) for row, weight in asked if any(row)] or rows
    total = sum(weight * sum(row) for row, weight in rows)
    for row, weight in rows:
        said = Forecast(tuple(ratio(p, sum(row)) for p in row))
        law[said] = law.get(said, 0) + ratio(weight * sum(row), total)
    return law


def choices(model: Model, learner: Learner, d: Training) -> list[tuple[Learner, Num]]:
    """P(h | d): each choice that the learner can make, with its probability."""
    if is_gibbs(learner) and model.design.test_is_evidence:
        return list(learner.choices(model, d).items())
    if not is_gibbs(learner):
        made = (_defined(model, learner) if learner.chooses else learner).choices(model, d)
        return [(h, chance) for h, chance in made.items() if chance]
    if isinstance(model.prior, Dirichlet):
        return [(Drawn(unknown_target(model.prior, model.n, model.r, d, owner=object())), 1)]
    targets = weighted_targets(model, model.prior, d)
    if not targets:  # the prior rules d out
        return [(Drawn(((Fraction(1, model.r),) * model.r,) * model.n), 1)]
    total = sum(weight for _, weight in targets)
    return [(Drawn(as_tested(f)), ratio(weight, total)) for f, weight in targets]


# Costs


def loss(model: Model, h: Learner, d: Training, x: int, y: int) -> Num:
    """The loss at the pair (x, y) of a learner trained on d, averaged over its coins."""
    return _loss_of_guess(model, hypothesis(model, h, d, x), y)


def _loss_of_guess(model: Model, guess: Guess, y: int) -> Num:
    losses: list[Num] = [p * model.losses(value)[y] for value, p in guess.items() if p]
    return sum(losses)


def _costs(
    model: Model, learner: Learner, size: int
) -> Iterator[tuple[Nature, Training, Num, Num]]:
    """Each f and d that leave a test point, with P(f, d) and E(c | f, d)."""
    model.require_labels(size, tested=True)
    guess = cache(partial(hypothesis, model, learner))
    for target, f, d, chance in runs(model, size):
        if test := model.design.test_pair(f, d):
            losses = (p * _loss_of_guess(model, guess(d, q), y) for (q, y), p in test.items())
            yield target, d, chance, sum(losses)


def cost(model: Model, learner: Learner, size: int) -> Num | None:
    """E(c | m) by Eq. 8, given that a test point exists; None if none can."""
    total: Num = 0
    mass: Num = 0
    for _, _, chance, given_both in _costs(model, learner, size):
        total += chance * given_both
        mass += chance
    return ratio(total, mass) if mass else None


def cost_variance(model: Model, learner: Learner, size: int, over: str) -> Num | None:
    """The variance of E(c | f), E(c | d) or E(c | f, d), as `over` says."""
    masses, totals = defaultdict[object, Num](int), defaultdict[object, Num](int)
    for f, d, chance, given_both in _costs(model, learner, size):
        given = {"targets": f, "training-sets": d, "both": (f, d)}[over]
        masses[given] += chance
        totals[given] += chance * given_both
    if not masses:
        return None
    mass, mean = sum(masses.values()), sum(totals.values())
    square = sum(ratio(totals[given] * totals[given], masses[given]) for given in masses)
    return ratio(square, mass) - ratio(mean * mean, mass * mass)


# Random variables


def outcomes(model: Model, learner: Learner, size: int, variables: Variables) -> Iterator[Outcome]:
    """Each target, training set and choice, if each risk among the variables has a test point."""
    choosers = {(v.other, v.fewer): v for v in variables.each if v.chosen}
    ends = [0, *accumulate(variables.blocks(size))]
    for target, f, d, chance in _tested_runs(model, size, variables):
        pairs = {v: d[: size - v.fewer] for v in variables.each}
        sample = Sample(tuple(d[:end] for end in ends), chance, model.true_belief)
        if isinstance(target, Dirichlet):
            f = unknown_target(target, model.n, model.r, d, owner=object())
        laws_of_choices = (choices(model, v.learner(learner), pairs[v]) for v in choosers.values())
        for made in product(*laws_of_choices):
            chosen = dict(zip(choosers, (h for h, _ in made), strict=True))
            asked = {v: chosen[v.other, v.fewer] if v.chosen else v.learner(learner) for v in pairs}
            values: tuple[Any, ...] = tuple(
                _value(model, v, asked[v], f, pairs[v]) for v in variables.each
            )
            values += (f,) if variables.reads_target else ()
            named = None if isinstance(target, Dirichlet) else target
            yield Outcome(named, sample, chance * prod(p for _, p in made), values)


def _tested_runs(
    model: Model, size: int, variables: Variables
) -> Iterator[tuple[Nature, Matrix, Training, Num]]:
    tested = variables.tested_size(size)
    model.require_labels(size, tested is not None)
    for target, f, d, chance in runs(model, size):
        if tested is None or model.design.test_pair(f, d[:tested]):
            yield target, f, d, chance


def total_of_outcomes(model: Model, learner: Learner, size: int, variables: Variables) -> Num:
    """What the chances of the `outcomes` add up to."""
    total = sum(chance for _, _, _, chance in _tested_runs(model, size, variables))
    model.arithmetic.require_nonzero(total)
    return total


def joint_law(model: Model, learner: Learner, size: int, variables: Variables) -> Law:
    """The joint law of the variables."""
    total, law = total_of_outcomes(model, learner, size, variables), Law()
    for _, _, chance, values in outcomes(model, learner, size, variables):
        law[values] = law.get(values, 0) + ratio(chance, total)
    return law


def _value(model: Model, v: Variable, h: Learner, f: Matrix, d: Training) -> Num:
    """The variable's value. `h` is the choice if the variable depends on one, else the learner."""
    match v.kind:
        case "risk":
            return _risk(model, h, f, d)
        case "worst":
            tied = choices(model.but(ties="split"), h, d)
            return -model.arithmetic.minimum(-_risk(model, each, f, d) for each, _ in tied)
        case "train":
            return ratio(sum(loss(model, h, d, x, y) for x, y in d), len(d))
        case "kfold":
            k = v.folds or len(d)
            in_folds = list(zip(d, sorted(i % k for i in range(len(d))), strict=True))
            rests = [tuple(pair for pair, i in in_folds if i != j) for j in range(k)]
            return ratio(sum(loss(model, h, rests[j], *pair) for pair, j in in_folds), len(d))


def _risk(model: Model, h: Learner, f: Matrix, d: Training) -> Num:
    return sum(p * loss(model, h, d, q, y) for (q, y), p in model.design.test_pair(f, d).items())


# Information


def information(model: Model, learner: Learner | None, size: int) -> Num:
    """Σ P(a, d) log₂ P(a | d) / P(a), where a is the learner's choice, or else the target."""
    joint: dict[tuple[object, Training], Num] = {
        (target, d): chance for target, _, d, chance in runs(model, size)
    }
    mass, of_d = sum(joint.values()), defaultdict[Training, Num](int)
    for (_, d), chance in joint.items():
        of_d[d] += chance
    model.arithmetic.require_nonzero(mass)
    if learner is not None:
        joint = {
            (h, d): chance * p
            for d, chance in of_d.items()
            for h, p in _law_of_choice(model, learner, d).items()
        }
    elif isinstance(prior := model.nature, Dirichlet):
        if not model.design.independent:
            prior.listed()  # this refuses: only under independent draws is the gain exact
        return balanced_sum(ratio(p, mass) * _gain(model, prior, d) for d, p in of_d.items())
    of_a = defaultdict[object, Num](int)
    for (a, _), chance in joint.items():
        of_a[a] += chance
    return balanced_sum(
        ratio(p, mass) * log2(ratio(p * mass, of_a[a] * of_d[d])) for (a, d), p in joint.items()
    )


def _law_of_choice(model: Model, learner: Learner, d: Training) -> dict[Hashable, Num]:
    law = defaultdict[Learner, Num](int)
    for h, p in choices(model, learner, d):
        law[h] += p
    return hypotheses(model, learner, law)


def _gain(model: Model, prior: Dirichlet, d: Training) -> Num:
    """The posterior mean of log₂ P(d | f) / P(d), for a continuous target f."""
    ((_, evidence),) = weighted_targets(model, prior, d)
    losses = (DrawnForecast(_updated_alpha(prior, d, x)).losses[y] for x, y in d)
    return -sum(losses) - log2(evidence)
