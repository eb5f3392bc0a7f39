"""Whether the proof in a certificate of the papers is right, worked out without the verifier."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from math import comb, prod

import sympy

from otsproof.engine.refinement import Refinement
from otsproof.engine.table import joint_table
from otsproof.proofs import coupling
from otsproof.proofs.identities import symbolic_model


def polynomial(terms):
    return sum(sympy.Rational(c) * prod(map(sympy.Symbol, m.split())) for m, c in terms.items())


@cache
def refines(n, m, test, size, kept):
    """By the engine's tables, on two labels."""
    model = symbolic_model(n, 2, test).but(size=size)
    fine, coarse = joint_table(model, m + 1), joint_table(model, m)
    return Refinement(fine, coarse, lambda cell: (tuple(cell[0][i] for i in kept), cell[1])).holds()


def keep(claim, scope, maps):
    if claim == "lemma-1" or claim.endswith("iid"):
        shapes = [(2, m, "iid", "draws") for m in range(scope["size"] + 1)]
    elif claim == "lemma-2":
        sizes = range(min(scope["size"] + 1, scope["inputs"] - 1))
        shapes = [(m + 2, m, "ots", "draws") for m in sizes]
    else:
        shapes = [(m + 2, m, "ots", "distinct") for m in range(scope["inputs"] - 1)]
    return len(maps) >= len(shapes) and all(
        refines(*shape, tuple(kept)) for shape, kept in zip(shapes, maps, strict=False)
    )


def counting(claim, scope, counts):
    n, k = sympy.symbols("n k")
    return (polynomial(counts["repeats"]), polynomial(counts["new"])) == (k, n - 1 - k)


def guesses(claim, scope, answers):
    return answers[:8] == [[g, g] for g in range(8)]


def z(claim, scope, vectors):
    """Since the loss is symbolic, only ±(t·u − s·v) will do."""

    def is_right(r):
        u, v = sympy.symbols(f"u_:{r}"), sympy.symbols(f"v_:{r}")
        wanted = [sympy.expand(sum(v) * a - sum(u) * b) for a, b in zip(u, v, strict=True)]
        return list(map(polynomial, vectors[r - 1])) in (wanted, [-entry for entry in wanted])

    return len(vectors) >= scope["labels"] and all(map(is_right, range(1, scope["labels"] + 1)))


def flows(claim, scope, by_inputs):
    def couples(n, m):
        before, after = coupling.pattern_law(n, m), coupling.pattern_law(n, m + 1)
        sent, received = Counter(), Counter()
        for pattern, amounts in zip(before, by_inputs[n - 2][m], strict=True):
            for larger, amount in zip(coupling.grown(pattern, n), amounts, strict=True):
                sent[pattern] += Fraction(amount)
                received[larger] += Fraction(amount)
        mass = sent.total()
        margins = [(sent, before), (received, after)]
        return mass > 0 and all(sums[p] == mass * law[p] for sums, law in margins for p in law)

    shapes = product(range(2, scope["inputs"] + 1), range(scope["size"] + 1))
    return all(couples(n, m) for n, m in shapes)


def edge(claim, scope, shares):
    return all(Fraction(shares[n - 1]) * n == 1 for n in range(1, scope["inputs"] + 1))


def edges(claim, scope, shares):
    sizes = ((n, k) for n in range(1, scope["inputs"] + 1) for k in range(n))
    return all(Fraction(shares[n - 1][k]) * comb(n, k) * (n - k) == 1 for n, k in sizes)


def chains(claim, scope, paths):
    inputs = range(scope["inputs"])
    subsets = {u: {x for x in inputs if u >> x & 1} for u in range(2 ** len(inputs))}
    order = {(u, v) for u, v in product(subsets, repeat=2) if subsets[v] <= subsets[u]}
    steps = {(u, v) for u, v in order if len(subsets[u] - subsets[v]) == 1}
    return order <= {(path[0], path[-1]) for path in paths if set(pairwise(path)) <= steps}


def share(claim, scope, value):
    return Fraction(value) == Fraction(1, 2)


PARTS = {
    "lemma-1": [keep],
    "lemma-2": [keep, counting],
    "lemma-3": [keep],
    "lemma-4": [keep],
    "theorem-1": [guesses],
    "theorem-2": [keep, edge, guesses, chains],
    "theorem-3": [z],
    "corollary-1": [keep, edges],
    "bayes-monotone-iid": [keep, guesses],
    "gibbs-monotone-iid": [keep, z],
    "bayes-monotone-ots": [keep, flows, guesses],
    "gibbs-monotone-ots": [keep, flows, z],
    "ots-coupling": [flows],
    "ideal-defect": [keep, edge],
    "baxter-theorem-1": [share],
    "baxter-disjoint-supports": [share],
}
"""Each function judges the part of the proof that has its name."""


def proof_is_right(claim, scope, proof):
    return all(part(claim, scope, proof[part.__name__]) for part in PARTS[claim])
