"""Random terms with binders, draws and names, and small problems to evaluate them in."""

import re
from fractions import Fraction as F

from tests.oracles.features import weights, word

LET = [
    "coin = draw([0, 1, 1])",
    "again = coin + draw([0, 1])",
    "risky = 1 / draw([0, 1, 2])",
    "signs = [draw([-1, 1]) for i in range(3)]",
    "chosen = erm(sample(m))",
    "first = sample(m)[0][1]",
    "twice(a) = a * a + a",
    "unused(a) = 1",
    "flipped(a) = a * draw([0, 1])",
    "ones(s) = sum(y for x, y in s)",
]

# Each capital stands for a term: a Number, a Condition, a Sample, an input X, a label Y, a Word,
# or an index I. After `for x, y in`, the lower-case forms n and c may read that pair, and t reads
# a triple of pairs. The first rules of each kind end a term.
RULES = {
    "N": """0; 1; 2; <Y>; <X>; len(<S>); ones(<S>); coin; again; first; sampling(<X>); risk(<W>)
        | <N> + <N>; <N> * <N>; <N> - <N>; <N> / <N>; (<C>) + 0; <N> if <C> else <N>; risky
        | twice(<N>); unused(<N>); flipped(<N>); draw([<N>, <N>]); max(<N>, <N>); sum(signs)
        | sum(<n> for x, y in <S>); sum(<n> for x, y in <S> if <c>); mean(<n> for x, y in <S>)
        | max(<n> for x, y in <S>); min(<n> for x, y in <S> if <c>); len(set(<S>))
        | max(sum(s * (x + y) for s, (x, y) in zip(signs, <S>)), 0); signs[0]
        | sum(i * y for i, (x, y) in zip(range(3), <S>)); sum(ones(<S>[:i]) for i in range(2))
        | max([<n> for x, y in <S>] + [0]); E(<N>); E(<N>); P(<C>); predictive(<S>, <X>)(1)
        | E(<N>, given=<C>); Var(<N>); sum(y * v for x, y in <S> for u, v in <S> if x < u)
        | sum(ones(s) for s in subsets(<S>, 2)); min(k for k in range(4) if k >= <N>)
        | max(<t> for t in tuples([(0, 0), (1, 0), (0, 1), (1, 1)], 3))""",
    "C": """<Y> == 1; <X> > 0; m > 1 | <N> < <N>; <N> == <N>; (<C>) and (<C>); (<C>) or (<C>)
        | not (<C>); any(<c> for x, y in <S>); all(<c> for x, y in <S>); (<X>, <Y>) in <S>
        | <N> <= <N> < <N>; <S> == <S>; (<C>) if <C> else (<C>)""",
    "S": """sample(m); sample(m); sample(m); sample(1); set(sample(m))
        | <S>[1:]; <S>[:-1]; <S>[:2]; set(<S>); sorted(<S>); <S> + <S>; <S> + [(<X>, <Y>)]
        | [(x, y) for x, y in <S> if <c>]; [(x, <Y>) for x, y in <S>]; <S> if <C> else <S>""",
    "X": "0; 1 | <S>[<I>][0]; draw(inputs); draw(<S>)[0]; argmin({x: y for x, y in <S>})",
    "Y": """0; 1; coin | <S>[<I>][1]; draw(labels); majority(<S>, <X>); <W>(<X>)
        | draw({g: sampling(g) for g in labels})""",
    "W": "chosen; hypotheses[0] | erm(<S>); draw(hypotheses)",
    "I": "0; -1; 1",
}
OF_A_PAIR = {"n": ["x + y", "y * <N>", "<N>", "x"], "c": ["y == 1", "x == <X>", "<C>", "x < <N>"]}
OF_A_PAIR["t"] = [
    "sum(s * (x + y) for s, (x, y) in zip(signs, t))",
    "ones(t[:2]) - 2 * t[2][0] * t[0][1] + len(set(t))",
    "P(majority(t[1:], 0) < t[0][1]) + ones(<S> + t)",
]


def _options(kind, ending):
    ends, _, others = RULES[kind].partition("|")
    return [each.strip() for each in re.split("[;|]", ends if ending or not others else others)]


def term(rng, template, depth, in_learner=False):
    """The template, with a random term for each <…>. A learner's term reads d and q."""

    def filled(match):
        kind = match[1]
        options = OF_A_PAIR.get(kind) or _options(kind, depth <= 0 or rng.random() < 0.3)
        if in_learner:
            options = [each.replace("sample(m)", "d") for each in options]
            options = [e for e in options if not re.search(r"sample|risk\(|chosen|first|\bm\b", e)]
            options += ["q", "q"] if kind == "X" else []
        return f"({term(rng, rng.choice(options), depth - 1, in_learner)})"

    return re.sub("<([A-Znct])>", filled, template)


def statistic(rng):
    template = rng.choice(["E(<N>)", "E(<N>)", "Var(<N>)", "P(<C>)", "E(<N>, given=<C>)"])
    return _reading(rng, template, "sample", False)


def guess(rng):
    """A term for `predict`."""
    template = rng.choice(["<Y>", "<C>", "<N> > <N>", "<N> >= 1"])
    return _reading(rng, template, "(d)", True)


def _reading(rng, template, sample, in_learner):
    """A short term that mostly reads the sample, and is often shallow, where merging is boldest."""
    while True:
        found = term(rng, template, rng.choice([1, 2, 3]), in_learner)
        if len(found) < 400 and (sample in found or rng.random() < 0.1):
            return found


def problem_keys(rng):
    n = rng.choice([2, 2, 3])
    return {
        "inputs": n,
        "test": "iid",
        "sampling": weights(rng, n),
        "noise": rng.choice([0, 0, F(1, 4)]),
        "ties": rng.choice(["split", "first", "last"]),
        "hypotheses": sorted({word(rng, n, 2) for _ in range(3)}),
        "prior": {word(rng, n, 2): rng.randint(1, 3) for _ in range(2)},
        "let": LET,
    }
