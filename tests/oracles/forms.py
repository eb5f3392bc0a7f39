"""Seeded problems without noise, whose curves have closed forms."""

import random
from itertools import product

from otsproof import Problem


def weights(rng, count, least=0):
    found = [rng.randint(least, 4) for _ in range(count)]
    found[rng.randrange(count)] += 1
    return found


def some_problem(seed, most_inputs=4):
    """Every target lies in the class. Inputs may have no weight, and the prior may be wrong."""
    rng = random.Random(seed)
    n, r = rng.randint(2, most_inputs), rng.choice([2, 2, 3])
    every = ["".join(word) for word in product("012"[:r], repeat=n)]
    words = rng.sample(every, rng.randint(1, min(6, len(every))))

    def prior():
        some = rng.sample(words, rng.randint(1, len(words)))
        return dict(zip(some, weights(rng, len(some), 1), strict=True))

    keys = {
        "sampling": rng.choice([[1] * n, weights(rng, n), weights(rng, n, 1)]),
        "test": rng.choice(["iid", "ots", "ots", weights(rng, n)]),
        "ties": rng.choice(["split", "first", "last"]),
        "prior": prior(),
    }
    if rng.random() < 0.3:
        keys["truth"] = prior()
    if rng.random() < 0.3:
        keys["loss"] = [[rng.randint(1, 3) * (g != y) for y in range(r)] for g in range(r)]
    return Problem(inputs=n, labels=r, hypotheses=words, **keys)
