"""The work of each fast path, for a model and a learner that it serves, at rising sizes."""

from collections.abc import Sequence
from math import gcd, log2, prod

from otsproof.engine.estimates.prices import (
    ARRAY,
    CALL,
    ENTRY,
    KERNEL_ENTRY,
    KERNEL_LOAD,
    MOVE,
    OUT_OF_REACH,
    STEP,
    bits_of,
    capped,
    linear,
    product,
    reduction,
    summing,
    ways,
)
from otsproof.engine.estimates.tables import loss_products
from otsproof.engine.fast import conjugate, counts, occupancy, seen_sets, subcubes
from otsproof.engine.table import pays_by_row
from otsproof.model.core import Model, per_model
from otsproof.model.learners import Learner, is_gibbs
from otsproof.model.numbers import dot, integers
from otsproof.model.priors import Dirichlet, Mixture, Radial

CLOSER_FROM = 2000
"""Below this many microseconds, the length of the numbers is not worth a look."""


@per_model
def _sampling_bits(model: Model) -> float:
    return bits_of(model.sampling)


@per_model
def _weight_bits(model: Model) -> float:
    """The length of nature's total weight, found without listing a family."""
    nature = model.nature
    if isinstance(nature, Radial):
        farthest = min(nature.distances[-1], model.n - model.n // model.r)
        return bits_of(nature.weights) + nature.shell(farthest).bit_length()
    return bits_of(nature.alpha if isinstance(nature, Dirichlet) else nature.weights)


def _loss_entries(model: Model) -> int:
    return model.r * len(model.guesses)


def _mixing_work(model: Model, sizes: Sequence[int], bits: float) -> float:
    """`occupancy.costs`, for costs whose common denominator has this many bits."""
    if not model.design.repeats:
        return (50 + 10 * len(sizes)) * CALL
    m, k = sizes[-1], occupancy.reach(model, sizes) + 1
    length, width = m * log2(model.n) / 2, k - k * k / (2 * m + 2)  # on average over the sizes
    counting = m * width * (7 * STEP + 3 * linear(length))
    mixture = width * product(length, bits) + reduction(length + bits)
    return 50 * CALL + counting + len(sizes) * mixture + k * reduction(bits) / 4


def seen_sets_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """For each set of inputs and test point: a pass over the targets, and a guess a labelling."""
    n, targets = len(model.support), capped(model.nature.count)
    total, sets = 20 + targets, 0
    for k in seen_sets.set_sizes(model, sizes):
        guess = 2 + loss_products(model) // 20
        if not pays_by_row(model, learner):
            guess = 10 + loss_products(model) + learner.effort(model, k)
        labellings = min(targets, model.r ** min(k, 64))
        powers = len(sizes) * (1 + sizes[-1] // 200)
        total += ways(n, k) * (5 + model.n * (targets // 5 + 1 + guess * labellings) + powers)
        sets += ways(n, k)
        if total > OUT_OF_REACH:
            return OUT_OF_REACH
    return total if total < CLOSER_FROM else total + _long_fractions(model, learner, sizes, sets)


def _long_fractions(model: Model, learner: Learner, sizes: Sequence[int], sets: int) -> float:
    """The part of that work that grows with the length of the fractions."""
    drawn = _sampling_bits(model)
    bits = min(sets * drawn, 1.5 * 2 ** min(drawn, 64)) if model.design.off_training else drawn
    if is_gibbs(learner):  # the masses of the version spaces are the denominators
        mass = _weight_bits(model)
        spaces = min(sets * model.nature.count, (model.r + 1) ** min(model.n, 64))
        bits += min(spaces * mass / 2, 2 ** min(mass, 64) / 2)
    rational_sum = 20 * linear(bits)
    if not model.design.repeats:
        return sets * rational_sum
    power = drawn * sizes[-1] / 2
    term = rational_sum + product(power, power + bits) + reduction(min(power, bits)) / 4
    return sets * (len(sizes) + model.n / 2) * term + len(sizes) * reduction(power + bits)


def conjugate_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """A state is a count of each label at one input. Each has r successors, and is scored."""
    most, r, prior = conjugate.most_labels(model, sizes), model.r, model.prior
    states = most * r + 1 if model.noise_free else ways(most + r, r)
    if isinstance(prior, Dirichlet):
        bits = most * (bits_of(prior.alpha) + log2(most + 1)) / 1.5
    else:
        bits = most * bits_of(model.noise[0][0]) / 1.5 if model.noise else 1
    successor = (3 + r) * CALL + 15 * linear(bits)
    time = (100 + model.n + len(sizes)) * CALL + states * r * successor
    if is_gibbs(learner):
        time += states * (reduction(bits) / 2 + r * product(bits, bits))
        if model.noise:  # every state brings a denominator of its own
            time += most * summing(0, states / (most + 1) * bits / 2)
            bits *= states / 4
    if not conjugate.is_shared(model) and most > 1:  # a binomial mixture for each sampling weight
        bits += most * _sampling_bits(model) / 2
        mixture = most / 2 * (3 * STEP + 4 * linear(bits)) + 2 * reduction(bits)
        time += len(model.sampling_weights) * most * mixture
    return time


def radial_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """A triangle of marginals, and a row for each size and number of labels off center."""
    prior, n, k = model.prior, model.n, occupancy.reach(model, sizes) + 1
    assert isinstance(prior, Radial)
    bits, centers = _weight_bits(model), len(set(prior.center))
    entry = 1.2 * (STEP + linear(bits))
    row = 7 * STEP + centers * _loss_entries(model) * entry + 2 * product(k, bits / 2)
    time = 300 * CALL + n * n * entry + k * (8 + _loss_entries(model)) * ARRAY + k * k / 2 * row
    if is_gibbs(learner):  # every row brings a denominator of its own
        rows, length = min(k / 2, prior.distances[-1] + 1), bits * (1 - k / (2 * n + 1)) / 2
        time += k * centers * (summing(rows, rows * length) + rows * reduction(bits))
        bits += k * rows * length
    return time + _mixing_work(model, sizes, bits)


@per_model
def _total_weight(model: Model) -> int:
    prior = model.prior
    if isinstance(prior, Radial):
        return int(dot(integers(prior.weights)[0], map(prior.shell, range(model.n + 1))))
    return sum(integers(prior.listed().weights)[0])


def subcubes_work(
    model: Model, learner: Learner, sizes: Sequence[int], compiled: bool | None = None
) -> float:
    """Entries of marginals are summed, and rows are scored; by default, compiled if they can be."""
    if compiled is None:
        compiled = subcubes.suits_kernel(model, learner) and subcubes.has_numba()
        if compiled and isinstance(model.prior, Mixture) and model.prior.count > counts.MAX_ENTRIES:
            compiled = subcubes.load_kernel() is not None  # it loads anyway: no other path serves
    n, r, most, total = model.n, model.r, occupancy.reach(model, sizes), _total_weight(model)
    group, bits = subcubes.group_size(model, compiled), log2(total)
    dtype = subcubes.integer_type(model, learner, total, compiled)
    rows = n * sum(ways(n - 1, k) * r**k for k in range(most + 1))
    outside = n - min(group, n)  # the marginals within a group are all formed, needed or not
    marginals = sum(ways(outside, k) * r**k for k in range(most + 1)) * -(-n // group)
    entries, scored = marginals * (r + 1) ** (n - outside), rows * _loss_entries(model)
    listing = 3 * STEP + (5 * CALL if isinstance(model.prior, Radial) else 0)
    time = 200 * ARRAY + model.prior.count * listing
    time += min(2**n, marginals * 2 ** (n - outside)) * 2 * CALL
    if dtype == "object":
        time += (scored + 2 * entries + (most + 2) * n * r**n / 2) * (STEP / 3 + linear(bits))
    elif compiled:
        time += KERNEL_LOAD + entries * KERNEL_ENTRY[dtype] + n * r**n * MOVE
    else:
        time += (scored + 3 * entries) * ENTRY + n * r**n * MOVE
    if is_gibbs(learner):
        time += rows * (1.5 * CALL + r * product(bits, bits) if dtype == "object" else 3 * MOVE)
        for k in range(most + 1):  # the rows' masses are the denominators
            labellings = min(r**k, model.prior.count)
            typical = total // labellings + 2
            masses = min(ways(n, k) * labellings, typical)
            length = masses * max(1, log2(typical) - log2(masses))
            time += summing(masses, length)
            bits += length
    return float(time + _mixing_work(model, sizes, bits))


def counts_work(model: Model, learner: Learner, sizes: Sequence[int]) -> float:
    """A vector counts the draws of each kind, and a row those of each outcome of each kind."""
    kinds, weights, scale = counts.kinds_of(model)
    kinds, targets, m = [kind for kind in kinds if kind.weight], len(weights), sizes[-1]
    outcomes, asked = sum(len(k.outcomes) for k in kinds), float(sum(len(k.asked) for k in kinds))
    vectors, rows = ways(m + len(kinds), m), ways(m + outcomes, m)
    if not model.design.repeats:
        vectors = min(vectors, prod(kind.inputs + 1 for kind in kinds))
        rows = min(rows, prod(ways(k.inputs + len(k.outcomes), k.inputs) for k in kinds))
    elif model.design.off_training and all(kind.inputs == 1 for kind in kinds):
        rows = sum(ways(m + outcomes - len(kind.outcomes), m) for kind in kinds)
        asked /= len(kinds)  # a row counts once for each input that it misses
    if model.noise_free:
        rows = min(rows, vectors * targets)
    of_one_kind = sum(ways(m + len(kind.outcomes), m) for kind in kinds)
    if not model.design.repeats:
        of_one_kind = min(of_one_kind, rows * len(kinds))
    bits = bits_of(weights) + m * log2(scale * max(1, outcomes / len(kinds)))
    entry = 0.7 * STEP + 2 * linear(bits)
    per_vector = (5 + 2 * asked * model.r) * ARRAY + (12 + 2 * len(kinds)) * len(kinds) * CALL
    time = 100 * ARRAY + vectors * per_vector
    time += of_one_kind * (3 * ARRAY + m * STEP + targets * (entry + 4 * product(bits, bits)))
    time += rows * targets * (model.r * asked * entry + product(bits, bits) / 2)
    time += asked * loss_products(model) * (vectors * CALL + rows * entry)
    if model.design.off_training and model.design.repeats:
        time += vectors * _unseen_work(kinds, m)
    if is_gibbs(learner):  # every row brings a denominator of its own
        time += rows * asked * 2 * reduction(bits)
        if not model.noise_free:
            top = rows * min(1, outcomes / (m + 1))  # the rows of the largest size
            time += rows / top * (1 + asked / 2) * summing(0, top * bits / 2)
    return time


def _unseen_work(kinds: list[counts.Kind], m: int) -> float:
    """Weighing one vector's test points, which convolves the kinds' counts of distinct inputs."""
    spans = [min(kind.inputs, m / (len(kinds) + 1) + 1) for kind in kinds]
    unit, reached, sums, steps = gcd(*(kind.weight for kind in kinds)), 1.0, 1.0, 0.0
    for kind, span in zip(kinds, spans, strict=True):
        steps += sums * span
        reached += (span - 1) * capped(kind.weight // unit)
        sums = min(sums * span, reached)
    bits = m * log2(sum(kind.inputs for kind in kinds) + 1)
    step, share = 3 * STEP + product(bits / 3, bits / 3), 2 * CALL + 60 * linear(bits)
    return len(kinds) * (steps * step + sums * share)
