"""Small valid certificates of every kind, and ways to alter them."""

import copy
import json
from pathlib import Path

from otsproof import Conjecture, Problem, verifier
from otsproof.claims.catalogue import CLAIMS
from otsproof.claims.checking import certificate_of
from otsproof.conjectures.conjecture import space_of
from otsproof.formats.problem import learners_of, model_of
from otsproof.proofs import coupling
from otsproof.proofs.conjectures import conjecture_certificate
from otsproof.proofs.statements import certificate, problem_spec

GONE = object()
RELEASED = Path(__file__).parents[1] / "released" / "1"


def spec(inputs=2, **keys):
    """A problem as the verifier reads it, from the keys of a problem file."""
    holes = {key: keys.pop(key) for key in ("prior", "truth") if keys.get(key) == "any"}
    problem = Problem(inputs=inputs, **keys)
    return problem_spec(model_of(problem), learners_of(problem).values()) | holes


def paper(claim, *parts, **scope):
    proof = {key: value for part in parts for key, value in part.items()}
    return certificate({"claim": claim, "scope": scope}, proof)


def counterexample(condition, problem=None, m=0, assume=()):
    statement = {"condition": condition, "assume": list(assume), "m": m}
    return certificate({"claim": "counterexample", **statement, "problem": problem or spec()}, {})


def conjecture(condition, *parts, problem=None, m=0, assume=()):
    """One case, with a part of the proof for each inequality."""
    statement = {"claim": "conjecture", "condition": condition, "assume": list(assume)}
    cases = [{"m": m, "problem": problem or spec(prior="any")}]
    return certificate(statement | {"cases": cases}, {"cases": [list(parts)]})


def leaf(*multipliers, **strategy):
    return {"multipliers": list(multipliers), "strategy": strategy}


def proved(claim, inputs=2, **keys):
    """What the prover makes of a conjecture, as it would be read from a file."""
    space = space_of(Conjecture(claim=claim, inputs=inputs, **{"prior": "any"} | keys))
    return json.loads(json.dumps(conjecture_certificate(space, space.shapes)))


def accepts(made):
    try:
        return bool(verifier.verify(json.loads(json.dumps(made))))
    except verifier.Rejected:
        return False


def altered(original, path, value):
    """A copy with one part replaced, or `GONE`. A path is a tuple, or like "proof.keep.1"."""
    if isinstance(path, str):
        path = [int(key) if key.isdigit() else key for key in path.split(".")]
    result = copy.deepcopy(original)
    if value is GONE:
        del part_at(result, path[:-1])[path[-1]]
    else:
        part_at(result, path[:-1])[path[-1]] = value
    return result


def part_at(value, path):
    for key in path:
        value = value[key]
    return value


def paths_in(value, path=()):
    """The path of each part inside."""
    keys = value if type(value) is dict else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield (*path, key)
        yield from paths_in(value[key], (*path, key))


def released(claim, *keys):
    """Parts of the proof in a released certificate."""
    proof = json.loads((RELEASED / f"{claim}.json").read_text())["proof"]
    return {key: proof[key] for key in keys}


KEEP, CHAIN = released("lemma-1", "keep"), released("lemma-2", "keep")
GUESSES, EDGE = released("theorem-1", "guesses"), released("theorem-2", "edge")
FLOWS, SQUARE = released("gibbs-monotone-ots", "flows"), released("gibbs-monotone-ots", "z")
SHARE = released("baxter-theorem-1", "share")
TWOS, THREE_INPUTS = {"inputs": 2, "labels": 2, "size": 2}, {"inputs": 3, "labels": 2, "size": 2}
RISING = {"problems": certificate_of(CLAIMS["curves-can-rise"])["proof"]["problems"][:2]}

# Each proof is cut to its scope, so every part of it is needed.
RETIRED = {
    made["statement"]["claim"]: made
    for made in [
        paper("lemma-1", KEEP, **TWOS),
        paper("lemma-2", CHAIN, released("lemma-2", "counting"), **THREE_INPUTS),
        paper("lemma-3", CHAIN, inputs=3, labels=2),
        paper("lemma-4", CHAIN, inputs=3, labels=2),
        paper("theorem-1", GUESSES, labels=2),
        paper("theorem-2", CHAIN, EDGE, GUESSES, released("theorem-2", "chains"), inputs=3),
        paper("theorem-3", released("gibbs-monotone-iid", "z"), labels=3),
        paper("corollary-1", CHAIN, released("corollary-1", "edges"), inputs=3),
        paper("bayes-monotone-iid", KEEP, GUESSES, **TWOS),
        paper("gibbs-monotone-iid", KEEP, SQUARE, **TWOS),
        paper("bayes-monotone-ots", CHAIN, FLOWS, GUESSES, **THREE_INPUTS),
        paper("gibbs-monotone-ots", CHAIN, FLOWS, SQUARE, **THREE_INPUTS),
        paper("ideal-defect", CHAIN, EDGE, inputs=3),
        paper("baxter-theorem-1", SHARE, inputs=3),
        paper("baxter-disjoint-supports", SHARE, inputs=3, size=2),
    ]
}
UNIVERSAL = RETIRED | {
    "ots-coupling": paper("ots-coupling", coupling.flows(4, 4), inputs=4, size=4)
}
WITNESSED = {
    name: certificate_of(claim)
    for name, claim in CLAIMS.items()
    if claim.proof and not claim.proof.scope
}
PAPERS = UNIVERSAL | WITNESSED | {"curves-can-rise": paper("curves-can-rise", RISING, inputs=3)}

G = {"g": {"kind": "constant", "guess": "01"}}
CONJECTURES = {
    "monotone": proved("bayes(m + 1) <= bayes(m)", m="0..1"),
    "noisy": proved("bayes(m) <= majority(m)", m=1, noise="1/10"),
    "strict": proved("0 <= bayes(0) < 3/5"),
    "constant": proved("g(m + 1) == g(m)", m=0, learners=G),
    "truth": proved(
        "bayes(1) <= 1/2 + g(1) / 2", prior={"01": 2, "11": 1}, truth="any", learners=G
    ),
    "assuming": proved("bayes(1) <= 1/10", assume="bayes(0) <= 1/10"),
    "split": proved("bayes(0) >= 1/4", assume="majority(1) == 1/2"),
}
SKEWED = spec(sampling=[2, 1], prior={"00": 1, "01": 1})
URN = spec(prior={"family": "dirichlet", "alpha": [1, 1], "shared": True})
NEAR = spec(3, prior={"001": 1, "011": 2}, noise="1/5", learners={"g": {"kind": "nearest"}})
COUNTEREXAMPLES = {
    "rising": counterexample("bayes(m + 1) <= bayes(m)", SKEWED, assume=["min(sampling) > 0"]),
    "spread": counterexample(
        "gibbs(m) == 1/2 or variance(bayes, m, 'both') > 1/9",
        spec(prior="uniform", truth={"00": 1, "01": 1}, test="iid"),
        1,
    ),
    "shared": counterexample("bayes(m) > 1/3", URN, 1),
    "nearest": counterexample("g(m) <= bayes(m) + noise / 9", NEAR, 1),
}
EVERY = PAPERS | CONJECTURES | COUNTEREXAMPLES
