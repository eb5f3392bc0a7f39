"""An exact theorem checker for learning curves.

The names in `__all__` are the public interface; all else may change. They load on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

_HOMES = {
    "api.certificates": "Verification verify",
    "api.checks": "Checks ClaimResult check",
    "api.closed_forms": "ClosedForm closed_form",
    "api.curve_results": "Curve Curves",
    "api.curves": "curve curves",
    "api.explanation_results": "Explanation",
    "api.explanations": "explain",
    "api.formulas": "Formula",
    "api.learners": "chooses ignores_order ignores_repeats sklearn_learner",
    "api.minimaxes": "Minimax minimax",
    "api.searches": "SearchResult falsify",
    "api.spread_results": "Distribution Spread",
    "api.spreads": "spread",
    "conjectures.conjecture": "Conjecture",
    "model.errors": "InputError LimitError",
    "model.learners": "anti_majority bayes gibbs majority memoriser random",
    "formats.problem": "Problem",
}

if TYPE_CHECKING:
    from otsproof.api.certificates import Verification, verify
    from otsproof.api.checks import Checks, ClaimResult, check
    from otsproof.api.closed_forms import ClosedForm, closed_form
    from otsproof.api.curve_results import Curve, Curves
    from otsproof.api.curves import curve, curves
    from otsproof.api.explanation_results import Explanation
    from otsproof.api.explanations import explain
    from otsproof.api.formulas import Formula
    from otsproof.api.learners import chooses, ignores_order, ignores_repeats, sklearn_learner
    from otsproof.api.minimaxes import Minimax, minimax
    from otsproof.api.searches import SearchResult, falsify
    from otsproof.api.spread_results import Distribution, Spread
    from otsproof.api.spreads import spread
    from otsproof.conjectures.conjecture import Conjecture
    from otsproof.formats.problem import Problem
    from otsproof.model.errors import InputError, LimitError
    from otsproof.model.learners import anti_majority, bayes, gibbs, majority, memoriser, random

__all__ = [
    "Checks",
    "ClaimResult",
    "ClosedForm",
    "Conjecture",
    "Curve",
    "Curves",
    "Distribution",
    "Explanation",
    "Formula",
    "InputError",
    "LimitError",
    "Minimax",
    "Problem",
    "SearchResult",
    "Spread",
    "Verification",
    "anti_majority",
    "bayes",
    "check",
    "chooses",
    "closed_form",
    "curve",
    "curves",
    "explain",
    "falsify",
    "gibbs",
    "ignores_order",
    "ignores_repeats",
    "majority",
    "memoriser",
    "minimax",
    "random",
    "sklearn_learner",
    "spread",
    "verify",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(import_module(f"otsproof.{home}"), name)
    raise AttributeError(f"module 'otsproof' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
