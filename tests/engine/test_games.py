"""The exact solution of a game is matched from both sides, whatever HiGHS suggests."""

from fractions import Fraction
from random import Random

import pytest

from otsproof.engine import games
from otsproof.engine.games import Decision, Game
from otsproof.model.gmp import mpq


def some_decisions(seed, tiny):
    rng = Random(seed)
    targets, found = rng.randint(1, 6), []
    for _ in range(rng.choice([1, 5, 60])):
        some = tuple(sorted(rng.sample(range(targets), rng.randint(1, targets))))
        options = range(rng.randint(1, 4))
        costs = tuple(tuple(mpq(rng.randint(-1, 2)) for _ in some) for _ in options)
        found.append((Decision(some, costs), mpq(1, 10 ** rng.choice([0, 0, tiny, 20 * tiny]))))
    return targets, found


def assert_solved(targets, decisions):
    game = Game(targets)
    for decision, stake in decisions:
        game.add(decision, stake)
    solved, costs = game.solve(), [0] * targets
    for decision, stake in decisions:
        mix = solved.play(decision)
        assert sum(mix.values()) == 1 and min(mix.values()) > 0
        for option, chance in mix.items():
            for f, cost in zip(decision.targets, decision.costs[option], strict=True):
                costs[f] += stake * chance * cost
    assert sum(solved.prior) == 1 and min(solved.prior) >= 0
    bayes = sum(stake * min(decision.prices(solved.prior)) for decision, stake in decisions)
    assert bayes == solved.value == max(costs)
    return solved.value


@pytest.mark.parametrize("tiny", [0, 20])
def test_the_prior_and_the_learner_meet(tiny):
    for seed in range(60):
        assert_solved(*some_decisions(seed, tiny))


def test_a_wrong_suggestion_changes_no_value(monkeypatch):
    values = [assert_solved(*some_decisions(seed, 1)) for seed in range(30)]
    rng = Random(0)

    def anything(game):
        options = [rng.sample(range(len(d.costs)), rng.randint(1, 2)) for d in game.stakes]
        return options, rng.sample(range(len(game.fixed)), rng.randint(0, len(game.fixed)))

    monkeypatch.setattr(games, "_suggestion", anything)
    monkeypatch.setattr(games, "FEW_DECISIONS", 0)
    assert [assert_solved(*some_decisions(seed, 1)) for seed in range(30)] == values


def test_rock_paper_scissors_with_a_dear_rock():
    costs = ((0, 1, -2), (-1, 0, 1), (2, -1, 0))
    game = Game(3)
    game.add(decision := Decision((0, 1, 2), costs), 1)
    solved = game.solve()
    assert solved.value == 0
    assert solved.play(decision) == {0: Fraction(1, 4), 1: Fraction(1, 2), 2: Fraction(1, 4)}


def test_decisions_that_cannot_differ_are_merged():
    game = Game(3)
    game.add(Decision((0, 1), ((0, 1), (1, 0))), 1)
    game.add(Decision((0, 1, 2), ((5, 3, 7), (8, 0, 7))), 1)
    game.add(Decision((0, 1), ((0, 0), (1, 0))), 1)
    assert len(game.stakes) == 1
