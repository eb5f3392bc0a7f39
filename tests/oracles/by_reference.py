"""What a certificate's statement says, worked out by the reference engine alone."""

from fractions import Fraction
from itertools import combinations_with_replacement, product

from hypothesis import reject

from otsproof.engine.quantities import MEAN_COST
from otsproof.language.evaluation import Instance, evaluate
from otsproof.language.parsing import parse
from otsproof.language.registry import Type
from otsproof.model import learners
from otsproof.model.alphabets import Alphabet
from otsproof.model.core import Model
from otsproof.model.losses import Loss
from otsproof.model.priors import Dirichlet, Mixture


class ByReference(Instance):
    def statistic(self, name, size, quantity=MEAN_COST):
        if size > 4:  # the reference engine would take minutes
            reject()
        return super().statistic(name, size, quantity)


def exact(values):
    return tuple(map(exact, values)) if isinstance(values, list) else Fraction(values)


def prior_from(spec):
    if isinstance(spec, dict):
        return Dirichlet(exact(spec["alpha"]), bool(spec["shared"]))
    targets = (exact(f) if isinstance(f[0], list) else bytes(f) for _, f in spec)
    return Mixture(tuple(targets), exact([weight for weight, _ in spec]))


def learner_from(name, spec):
    match spec["kind"]:
        case "constant":
            return learners.Constant(name, bytes(spec["words"][0]))
        case "erm":
            return learners.LeastTrainingLoss(name, tuple(map(bytes, spec["words"])))
        case "map":
            return learners.MostProbableTarget(name)
        case "nearest":
            return learners.Nearest(name, spec["k"])
    return learners.BUILT_IN[spec["kind"]]


def model_from(spec):
    """A certificate's problem, with no hole. At most one of its learners may have points."""
    answers, test, ties = spec["answers"] or [], spec["test"], spec["ties"]
    guesses = (answers.index(g) if g in answers else f"g{g}" for g in range(len(spec["loss"])))
    model = Model.standard(
        spec["inputs"],
        spec["labels"],
        guesses=Alphabet(tuple(guesses)),
        sampling=exact(spec["sampling"]),
        test=test if isinstance(test, str) else exact(test),
        size=spec["size"],
        noise=spec["noise"] and exact(spec["noise"]),
        loss=Loss(exact(spec["loss"])),
        ties=ties if isinstance(ties, str) else bytes(ties),
        prior=prior_from(spec["prior"]),
        truth=spec["truth"] and prior_from(spec["truth"]),
        engine="reference",
    )
    points = [learner["points"] for learner in spec["learners"].values() if "points" in learner]
    return model.but(inputs=Alphabet(exact(points[0]))) if points else model


def judge(statement, spec, m):
    """Whether the condition holds in a problem; None if an assumption fails."""
    own = {name: learner_from(name, learner) for name, learner in spec["learners"].items()}
    instance = ByReference(model_from(spec), m, own)
    texts = (statement["condition"], *statement["assume"])
    answer, *assumed = (evaluate(parse(text, Type.TRUTH, own), instance) for text in texts)
    return answer if all(assumed) else None


def fillings(spec, total=4):
    """The problem with each prior in its hole whose probabilities are multiples of 1/total."""
    if "any" not in (spec["prior"], spec["truth"]):
        yield spec
        return
    words = list(map(list, product(range(spec["labels"]), repeat=spec["inputs"])))
    for drawn in combinations_with_replacement(words, total):
        prior = [[Fraction(drawn.count(f), total), f] for f in words if f in drawn]
        yield spec | {"prior" if spec["prior"] == "any" else "truth": prior}


def counterexamples_to(statement):
    """Those of a conjecture, among `fillings`."""
    return [
        (spec, case["m"])
        for case in statement["cases"]
        for spec in fillings(case["problem"])
        if judge(statement, spec, case["m"]) is False
    ]
