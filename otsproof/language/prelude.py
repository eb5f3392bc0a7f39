"""The built-in learners as `prelude.txt` defines them, for the reference engine."""

from functools import cache

from otsproof.engine.reference import DEFINITIONS
from otsproof.language.definitions import prelude
from otsproof.language.learners import Defined
from otsproof.language.parsing import parse_learner
from otsproof.model import learners
from otsproof.model.core import Model
from otsproof.model.learners import Learner


@cache
def _defined(name: str, term: str = "") -> Learner:
    """The prelude's learner of this name; or the one that predicts by this term."""
    definition = prelude()[name]
    names = definition.parameters
    own = {} if term else {name: definition}  # or else the name would mean the built-in learner
    parsed = parse_learner(term or f"{name}({', '.join(names)})", names, (), (), own)
    return Defined(name, parsed, "q" not in names, (("majority", learners.majority),))


def _nearest(model: Model, learner: learners.Nearest) -> Learner:
    combined = "majority"
    if model.is_regression:
        combined = "median_label" if model.loss.name == "absolute" else "mean"
    return _defined("nearest", f"{combined}(neighbours(d, q, {learner.k}), q)")


DEFINITIONS.update(
    {
        learners.Bayes: lambda model, learner: _defined("bayes"),
        learners.Gibbs: lambda model, learner: _defined("gibbs"),
        learners.Random: lambda model, learner: _defined("random"),
        learners.Memoriser: lambda model, learner: _defined("memoriser"),
        learners.Majority: lambda model, learner: _defined(learner.name.replace("-", "_")),
        learners.Mean: lambda model, learner: _defined("mean"),
        learners.Nearest: _nearest,
        learners.LeastTrainingLoss: lambda model, g: None if g.hypotheses else _defined("erm"),
    }
)
