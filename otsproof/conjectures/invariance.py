"""The symmetries that a conjecture has, so that of each class and its images one is enough.

Such a symmetry leaves each fixed part of the problem as it is, and takes the range of each other
hole to itself. Every learner and term must commute with it. When in doubt, it is left out.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations, product

from otsproof.conjectures.statement import Statement
from otsproof.model import learners
from otsproof.model.core import Model
from otsproof.model.learners import Learner
from otsproof.model.number_types import Matrix
from otsproof.model.priors import Dirichlet, Prior
from otsproof.model.rows import Rows
from otsproof.model.symmetries import Permutation, Symmetry, symmetries


def symmetries_of(
    statement: Statement, model: Model, used: Iterable[Learner], priors: Sequence[Prior]
) -> tuple[Symmetry, ...]:
    """A conjecture's symmetries. The model has its holes at their defaults; `priors` are fixed."""
    if not (statement.is_symmetric and model.design.independent) or isinstance(model.inputs, Rows):
        return ()
    found, holes = symmetries(model.n, model.r), dict(statement.holes)
    if "any" in (holes.get("noise"), holes.get("loss")):  # one matrix serves all inputs
        found = [symmetry for symmetry in found if symmetry.relabels_alike]
    for prior in priors:
        found = [symmetry for symmetry in found if _keeps_prior(symmetry, prior)]
    for learner in used:
        found = [symmetry for symmetry in found if _commutes(symmetry, model, learner)]
    return tuple(symmetry for symmetry in found if _keeps_setting(symmetry, model))


def _renames(before: Matrix, after: Matrix, new: Permutation) -> bool:
    """Whether a matrix on labels becomes another, when they are renamed."""
    return all(after[new[a]][new[b]] == before[a][b] for a, b in product(new, repeat=2))


def _keeps_setting(symmetry: Symmetry, model: Model) -> bool:
    weights = [model.sampling, *([] if isinstance(model.test, str) else [model.test])]
    places = list(enumerate(zip(symmetry.order, symmetry.labels, strict=True)))
    if any(each[x] != each[old] for each in weights for x, (old, _) in places):
        return False
    if (noise := model.noise) and not all(_renames(noise[o], noise[x], n) for x, (o, n) in places):
        return False
    if not symmetry.moves_labels or model.loss.is_log:
        return True
    loss = model.loss.matrix
    return model.guesses == model.labels and all(
        _renames(loss, loss, n) for n in {*symmetry.labels}
    )


def _keeps_prior(symmetry: Symmetry, prior: Prior) -> bool:
    if isinstance(prior, Dirichlet):
        level = all(prior.alpha == tuple(prior.alpha[y] for y in new) for new in symmetry.labels)
        return level and (symmetry.relabels_alike or not prior.shared)
    chances = prior.listed().merged()
    return all(chances.get(symmetry.of_target(f)) == chance for f, chance in chances.items())


def _commutes(symmetry: Symmetry, model: Model, learner: Learner) -> bool:
    """Whether a learner commutes with a symmetry. Most rules for ties break some symmetries."""
    split = model.ties == "split"
    if not split and (symmetry.moves_labels or not isinstance(model.ties, str)):
        return False
    match learner:
        case learners.Bayes() | learners.Random() | learners.Memoriser():
            return True
        case learners.Majority():
            return symmetry.relabels_alike
        case learners.Nearest():
            far, order = model.inputs.squared_distance, symmetry.order
            pairs = combinations(order, 2)
            return symmetry.relabels_alike and all(
                far(a, b) == far(order[a], order[b]) for a, b in pairs
            )
        case learners.Constant(word=word):
            return model.guesses == model.labels and symmetry.of(word) == word
        case learners.LeastTrainingLoss(hypotheses=own) if own:
            same = model.guesses == model.labels and sorted(map(symmetry.of, own)) == sorted(own)
            return split and same
        case learners.LeastTrainingLoss() | learners.OneInclusion() | learners.MostProbableTarget():
            return split
        case learners.CrossValidation(among=among):
            return all(_commutes(symmetry, model, each) for each in among)
    return False
