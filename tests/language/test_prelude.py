"""Each definition of the prelude has the values of the native code that stands in for it."""

import re
from collections import Counter
from random import Random

import pytest
from hypothesis import settings

from otsproof import InputError, Problem, curve
from otsproof.language.definitions import prelude
from tests.oracles import features

NATIVE = "erm majority anti_majority memoriser random bayes gibbs nearest".split()
NATIVE += "loo kfold vc best_in_class bayes_risk information".split()


def own(text):
    """The text, with a user's name in place of each one that has native code."""
    return re.sub(rf"\b({'|'.join(NATIVE)})\b", r"own_\1", text)


def copied_prelude():
    """The prelude as a user's `let`, so that no native code can stand in for it."""
    for each in prelude().values():
        head = f"{each.name}({', '.join(each.parameters)})" if each.parameters else each.name
        if each.name != "mean":  # a user's definition of that name would hide the binder
            yield own(f"{head} = {each.source.text}")


LEARNERS = {f"as_{name}": {"predict": f"own_{name}(d, q)"} for name in NATIVE[1:8]}
LEARNERS |= {
    "as_erm": {"choose": "own_erm(d)"},
    "as_two_nearest": {"predict": "own_majority(neighbours(d, q, 2), q)"},
}
PAIRS = {
    **{f"Var(risk({name}, m))": f"Var(risk(as_{name}, m))" for name in NATIVE[:8]},
    "two_nearest(m)": "as_two_nearest(m)",
    "Var(loo(majority, m))": "Var(own_loo(majority, m))",
    "Var(kfold(erm, m, 2))": "Var(own_kfold(erm, m, 2))",
    "vc(hypotheses)": "own_vc(hypotheses)",
    "best_in_class": "own_best_in_class",
    "bayes_risk": "own_bayes_risk",
    "information(m)": "own_information(m)",
}
PAIRS["gibbs(m)"] = "as_gibbs(m)"  # its definition gives each guess, and not the drawn target
del PAIRS["Var(risk(gibbs, m))"]


@pytest.mark.slow
def test_the_native_code_equals_the_prelude():
    compared, definitions = Counter(), list(copied_prelude())
    for seed in range(settings().max_examples // 2):
        rng = Random(seed)
        keys = features.problem_keys(rng)
        if keys.get("loss") == "log":
            continue
        native = Problem(**keys)
        defined = native.replace(let=definitions, learners=LEARNERS)
        size = features.largest_size(native, runs=40)
        for term in rng.sample(sorted(PAIRS), 6):
            if "dirichlet" in repr(keys) and term.startswith("information"):
                continue  # a continuous target has no entropy
            try:
                expected = list(curve(native, of=term, upto=size, force=True))
            except InputError:
                continue
            found = curve(defined, of=PAIRS[term], upto=size, force=True)
            assert list(found) == expected, (seed, term)
            compared[term] += expected[-1] is not None
    assert min(compared[term] for term in PAIRS) >= 3, compared


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("kl(1/3, 1/3) == 0", 1),
        ("kl(1, 1/4) == log(4)", 1),
        ("kl(0, 1/4) == log(4/3)", 1),
        ("kl(1/2, 1/4) == log(4/3) / 2", 1),
        ("kl(1/2, 0) > 0", None),
        ("kl(2, 1/2) > 0", None),
    ],
)
def test_the_divergence_of_two_coins(term, expected):
    assert curve(Problem(inputs=1), of=term, upto=0)[0] == expected
