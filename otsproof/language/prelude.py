"""The built-in learners as `prelude.txt` defines them, for the reference engine."""

from functools import cache

from otsproof.engine.reference import DEFINITIONS
from otsproof.language.definitions import prelude
from otsproof.language.learners import Defined
from otsproof.language.parsing import parse_learner
from otsproof.model import learners
from otsproof.model.learners import Learner


@cache
def _defined(name: str, term: str = "") -> Learner:
    """The prelude's learner of this name; or the one that predicts by this term."""
    definition = prelude()[name]
    names = definition.parameters
    own = {} if term else {name: definition}  # or else the name would mean the built-in learner
    parsed = parse_learner(term or f"{name}({', '.join(names)})", names, (), (), own)
    return Defined(name, parsed, "q" not in names, (("majority", learners.majority),))


DEFINITIONS.update(
    {
        learners.Bayes: lambda learner: _defined("bayes"),
        learners.Gibbs: lambda learner: _defined("gibbs"),
        learners.Random: lambda learner: _defined("random"),
        learners.Memoriser: lambda learner: _defined("memoriser"),
        learners.Majority: lambda learner: _defined(learner.name.replace("-", "_")),
        learners.Nearest: lambda each: _defined(
            "nearest", f"majority(neighbours(d, q, {each.k}), q)"
        ),
        learners.LeastTrainingLoss: lambda learner: None if learner.hypotheses else _defined("erm"),
    }
)
