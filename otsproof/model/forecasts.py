"""The guesses of the log loss: distributions over the labels, which pay −log₂ of the true one's."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from otsproof.model.errors import InputError, LimitError
from otsproof.model.gmp import mpq
from otsproof.model.number_types import Num, Vector
from otsproof.model.numbers import brief, is_formula, nonzero, normalised, show
from otsproof.model.priors import Belief, Dirichlet, FiniteBelief, Prior, Urns
from otsproof.model.reals import INFINITY, LOG_2, log2, sum_of_log2

MAX_ALPHA = 1000


@dataclass(frozen=True)
class Forecast:
    """The probability of each label."""

    numbers: Vector

    @property
    def losses(self) -> Vector:
        return tuple(-log2(chance) if nonzero(chance) else INFINITY for chance in self.numbers)


class DrawnForecast(Forecast):
    """One that is drawn from the Dirichlet law with these alphas. Its losses are means."""

    @property
    def losses(self) -> Vector:
        """E(−ln θ) is ψ(Σα) − ψ(α), for the probability θ that belongs to α."""
        return tuple((_digamma(sum(self.numbers)) - _digamma(a)) / LOG_2 for a in self.numbers)


@show.register
def _name(guess: Forecast) -> str:
    law = "Dirichlet" if isinstance(guess, DrawnForecast) else ""
    return f"{law}({', '.join(map(show, guess.numbers))})"


def forecast(weights: Vector) -> Forecast:
    """In proportion to the weights; if all are 0, every label alike."""
    return Forecast(normalised(weights if any(weights) else [1] * len(weights)))


def drawn_forecasts(belief: Belief, x: int) -> dict[Forecast, Num]:
    """What a target that is drawn from the belief says at x, with the probability of each."""
    if isinstance(belief, Urns):
        return {DrawnForecast(belief.urn(x)[1]): 1}
    assert isinstance(belief, FiniteBelief)
    weights: dict[Vector, Num] = defaultdict(int)
    for weight, f in belief.terms:
        weights[f[x]] += weight
    return dict(zip(map(Forecast, weights), normalised(weights.values()), strict=True))


def total_loss(chances: Mapping[tuple[Forecast, int], Num]) -> Num:
    """The mean loss, from the chance of each forecast together with each label."""
    of_drawn, weights = [], defaultdict[Num, Num](int)
    for (said, y), chance in chances.items():
        if isinstance(said, DrawnForecast):
            of_drawn.append(chance * said.losses[y])
        elif nonzero(chance):
            weights[said.numbers[y]] += chance
    return INFINITY if 0 in weights else sum(of_drawn) - sum_of_log2(weights)


def check_drawable(prior: Prior, what: str) -> None:
    """Refuse a Dirichlet law under which the mean logarithm of a probability is not exact."""
    for alpha in prior.alpha if isinstance(prior, Dirichlet) else ():
        if is_formula(alpha) or 2 * alpha % 1:
            one = "a parameter" if is_formula(alpha) else brief(alpha)
            raise InputError(
                f"{what} is exact under a Dirichlet prior only if each alpha is a multiple of 1/2, "
                f"and one is {one}: it needs the digamma function there"
            )
        if alpha > MAX_ALPHA:
            raise LimitError(f"for {what}, an alpha may be at most {MAX_ALPHA}")


@lru_cache(maxsize=4096)
def _digamma(x: Num) -> Num:
    """ψ(x) − ψ(1), for a multiple of 1/2: by ψ(x + 1) = ψ(x) + 1/x, and ψ(1/2) = ψ(1) − 2 ln 2."""
    steps = sum(mpq(2, k) for k in range(int(2 * x) - 2, 0, -2))
    return steps - LOG_2 * Fraction(2 if x % 1 else 0)
