"""The dimension of a class, and its one-inclusion graph."""

from fractions import Fraction
from itertools import combinations
from random import Random

from otsproof.model import priors
from otsproof.model.alphabets import projected
from otsproof.model.inclusion import orientation, vc_dimension


def some_classes(n, count, most):
    rng, words = Random(n), priors.all_words(n, 2)
    return [tuple(rng.sample(words, rng.randint(1, most))) for _ in range(count)]


def subsets(items):
    return [some for k in range(len(items) + 1) for some in combinations(items, k)]


def density(words):
    steps = (sum(a != b for a, b in zip(u, v, strict=True)) for u, v in combinations(words, 2))
    return Fraction(sum(step == 1 for step in steps), len(words))


def test_the_dimension_is_the_size_of_the_largest_shattered_set():
    for words in some_classes(5, 100, 32):
        shattered = (s for s in subsets(range(5)) if len(projected(words, s)) == 2 ** len(s))
        assert vc_dimension(words) == max(map(len, shattered))
    families = [priors.thresholds(60), priors.intervals(20), priors.parities(16)]
    assert [vc_dimension(family.targets) for family in families] == [1, 2, 4]


def test_the_greatest_out_degree_is_the_greatest_density():
    for words in some_classes(4, 40, 9):
        found = orientation(words, range(4))
        assert found.density == density(found.densest) == max(map(density, subsets(words)[1:]))
        assert found.density <= vc_dimension(words)
        degrees = dict.fromkeys(words, 0)
        for u, v, chance in found.edges():
            assert 0 <= chance == 1 - found.chance(v, u) <= 1
            degrees[u] += chance
            degrees[v] += 1 - chance
        assert max(degrees.values()) == found.density
        assert sum(degrees.values()) == density(words) * len(words)
