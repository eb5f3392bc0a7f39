"""A zero-sum game: nature picks a target, and the learner takes many separate decisions.

Its value is that of a linear program, in which x[j, o] is the stake of decision j on option o:

    least t, such that  fixed[f] + Σ x[j, o] · costs[j][o][f] + slack[f] = t  for each target f,
    Σ over o of x[j, o] = stake[j],  and no x or slack is negative.

The prices of the first rows are a least favourable prior. HiGHS suggests a basis, in floats. The
simplex method goes on from there in exact numbers, until no option and no slack can gain.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import NamedTuple, TypeAlias, TypeVar

from otsproof.engine.highs import solved
from otsproof.model.arithmetic import EXACT, Arithmetic
from otsproof.model.gmp import mpq
from otsproof.model.number_types import Matrix, Num, Vector, as_ordered
from otsproof.model.numbers import dot
from otsproof.model.priors import convert_matrix

Mix: TypeAlias = dict[int, Num]
"""The probability of each option that is played."""
LpVariable: TypeAlias = tuple[int, int]
"""A variable of the program: a decision and one of its options; or `SLACK` and a target."""
SLACK = -1
VALUE: LpVariable = (-2, 0)
FEW_DECISIONS = 30
"""Up to this many decisions, the exact simplex method is quicker without HiGHS's basis."""
Name = TypeVar("Name", int, LpVariable)


class Decision(NamedTuple):
    """`costs[o][i]` is what option o costs if the target is `targets[i]`; elsewhere it costs 0."""

    targets: tuple[int, ...]
    costs: Matrix
    name: int = 0
    """A number that keeps apart decisions that are otherwise equal."""

    def prices(self, prior: Sequence[Num]) -> list[Num]:
        """The mean cost of each option under a prior."""
        weights = [prior[f] for f in self.targets]
        return [dot(weights, costs) for costs in self.costs]


class Game:
    """Decisions that differ only by a constant and a factor are merged, as their stakes add up."""

    def __init__(self, targets: int, arithmetic: Arithmetic = EXACT) -> None:
        self.arithmetic = arithmetic
        self.fixed: list[Num] = [mpq(0) if arithmetic is EXACT else 0] * targets
        self.stakes: dict[Decision, Num] = defaultdict(int)

    def add(self, decision: Decision, stake: Num) -> None:
        least, factor, regrets = self.reduced(decision)
        for f, cost in zip(decision.targets, least, strict=True):
            self.fixed[f] += stake * cost
        if regrets:
            self.stakes[regrets] += stake * factor

    def reduced(self, decision: Decision) -> tuple[Vector, Num, Decision | None]:
        """Each target's least cost, and the regrets as a factor times a decision whose sum is 1.

        There is no such decision if one option is the best for every target.
        """
        if self.arithmetic is not EXACT:  # to divide formulas takes longer than merging saves
            return (0,) * len(decision.targets), 1, decision
        by_target = list(zip(*decision.costs, strict=True))
        least = tuple(map(min, by_target))
        regrets = {
            f: [cost - low for cost in costs]
            for f, costs, low in zip(decision.targets, by_target, least, strict=True)
            if any(cost != low for cost in costs)
        }
        by_option = list(zip(*regrets.values(), strict=True))
        totals = [sum(costs) for costs in by_option]
        if not totals or 0 in totals:
            return least, 0, None
        unit = 1 / mpq(factor := sum(totals))
        scaled = tuple(tuple(unit * cost for cost in costs) for costs in by_option)
        return least, factor, Decision(tuple(regrets), scaled)

    def solve(self) -> "Equilibrium":
        simplex = self._optimum()
        simplex.confirm(self.arithmetic)
        stakes = dict(zip(self.stakes, simplex.stakes_by_option(), strict=True))
        return Equilibrium(self, simplex.value, tuple(simplex.prior), stakes)

    def _optimum(self) -> "_Simplex":
        if self.arithmetic is not EXACT:
            options, tight = self._nearby()._optimum().as_suggestion()
        elif len(self.stakes) > FEW_DECISIONS:
            options, tight = _suggestion(self)
        else:
            options, tight = [[0] for _ in self.stakes], []
        simplex = _Simplex(self, [key for key, *_ in options], tight)
        if tight and not simplex.takes_basis(options, tight):
            simplex = _Simplex(self, [key for key, *_ in options], [])
        simplex.run({j for j, some in enumerate(options) if len(some) > 1})
        return simplex

    def _nearby(self) -> "Game":
        """The game with numbers for its formulas, which is far quicker to solve."""
        number, game = self.arithmetic.nearby, Game(len(self.fixed))
        game.fixed = list(map(number, self.fixed))
        for name, (decision, stake) in enumerate(self.stakes.items()):
            costs = convert_matrix(decision.costs, number)
            game.stakes[Decision(decision.targets, costs, name)] = number(stake)
        return game


@dataclass(frozen=True)
class Equilibrium:
    game: Game
    value: Num
    prior: Vector
    stakes: dict[Decision, dict[int, Num]]

    def play(self, decision: Decision) -> Mix:
        """How to take a decision. If it is not at stake: by the first option of least regret."""
        if (regrets := self.game.reduced(decision)[2]) in self.stakes:
            whole = self.game.stakes[regrets]
            return {option: x / whole for option, x in self.stakes[regrets].items() if x}
        ranks = list(zip(decision.prices(self.prior), map(sum, decision.costs), strict=True))
        return {ranks.index(min(ranks)): 1}


class _Simplex:
    """The simplex method with generalised upper bounds (Dantzig and Van Slyke, 1967).

    Each decision has a key option, which takes whatever stake its other options leave. So the
    basis has one variable for each target, however many decisions there are.
    """

    def __init__(self, game: Game, keys: list[int], tight: list[int]) -> None:
        self.arithmetic, self.keys = game.arithmetic.scout() or game.arithmetic, keys
        self.decisions, self.stakes = list(game.stakes), list(game.stakes.values())
        costs, targets = list(game.fixed), range(len(game.fixed))
        for decision, stake, key in zip(self.decisions, self.stakes, keys, strict=True):
            for f, cost in zip(decision.targets, decision.costs[key], strict=True):
                costs[f] += stake * cost
        self.top = top = self.least((-costs[f], f) for f in tight or targets)[1]
        """The place of the value t in the basis."""
        self.basis = [VALUE if f == top else (SLACK, f) for f in targets]
        self.values = [costs[top] if f == top else costs[top] - costs[f] for f in targets]
        self.inverse: list[list[Num]] = [
            [-1 if g == top else int(f == g) for g in targets] for f in targets
        ]

    @property
    def value(self) -> Num:
        return self.values[self.top]

    @property
    def prior(self) -> list[Num]:
        return [-entry for entry in self.inverse[self.top]]

    def is_positive(self, number: Num) -> bool:
        return bool(number and self.arithmetic.compare(">", number, 0))

    def least(self, pairs: Iterable[tuple[Num, Name]]) -> tuple[Num, Name]:
        """The pair with the least number, and of those the least name."""
        pairs = list(pairs)
        low = self.arithmetic.minimum(number for number, _ in pairs)
        return low, min(name for number, name in pairs if self.arithmetic.equal(number, low))

    def takes_basis(self, options: list[list[int]], tight: list[int]) -> bool:
        """Put these options in place of the tight targets' slacks. Say whether that is feasible."""
        free = [f for f in tight if f != self.top]
        for entering in ((j, option) for j, some in enumerate(options) for option in some[1:]):
            rates = self.rates(entering)
            places = (f for f in free if not self.arithmetic.equal(rates[f], 0))
            if (place := next(places, None)) is not None:
                free.remove(place)
                self.move(step := self.values[place] / rates[place], rates)
                self.pivot(place, entering, step, rates)
        return self.is_feasible()

    def as_suggestion(self) -> tuple[list[list[int]], list[int]]:
        places = self.places()
        options = [[key, *(self.basis[i][1] for i in places[j])] for j, key in enumerate(self.keys)]
        return options, [f for f in range(len(self.basis)) if (SLACK, f) not in self.basis]

    def is_feasible(self) -> bool:
        keys = [self.key_stake(j, places) for j, places in self.places().items()]
        amounts = [*self.values[: self.top], *self.values[self.top + 1 :], *keys]
        return not any(self.is_positive(-amount) for amount in amounts)

    def confirm(self, arithmetic: Arithmetic) -> None:
        """Check that the basis is optimal. For formulas, only these comparisons are recorded."""
        self.arithmetic = arithmetic
        if not self.is_feasible() or any(self.gains(range(len(self.decisions)))):
            raise AssertionError("the simplex method stopped short of the optimum")

    def run(self, pool: set[int]) -> None:
        """Settle the decisions of the pool, add some that can still gain, and so on."""
        while True:
            stalled = 0
            while gains := list(self.gains(pool)):
                # Bland's rule cannot cycle, but is slow. So it waits until progress has stopped.
                cautious = stalled > len(self.basis)
                entering = min(name for _, name in gains) if cautious else self.least(gains)[1]
                stalled = 0 if self.is_positive(self.enter(entering)) else stalled + 1
            if not (gains := list(self.gains(range(len(self.decisions))))):
                return
            pool.update(j for _, (j, _) in gains)

    def gains(self, among: Iterable[int]) -> Iterator[tuple[Num, LpVariable]]:
        """Each variable whose growth would lower the value, after the value's rate of change."""
        prior = self.prior
        yield from ((p, (SLACK, f)) for f, p in enumerate(prior) if self.is_positive(-p))
        for j in among:
            prices = self.decisions[j].prices(prior)
            for option, price in enumerate(prices):
                if self.is_positive(gain := prices[self.keys[j]] - price):
                    yield -gain, (j, option)

    def rates(self, entering: LpVariable) -> list[Num]:
        """How fast each variable of the basis falls as this one grows."""
        j, option = entering
        if j == SLACK:
            return [row[option] for row in self.inverse]
        targets, costs, _ = self.decisions[j]
        change = zip(targets, costs[option], costs[self.keys[j]], strict=True)
        column = [(f, new - old) for f, new, old in change if new != old]
        zero: Num = 0
        return [sum((row[f] * c for f, c in column if row[f]), zero) for row in self.inverse]

    def places(self) -> dict[int, list[int]]:
        """For each decision, the places of its options in the basis."""
        places = defaultdict(list)
        for i, (j, _) in enumerate(self.basis):
            if j >= 0:
                places[j].append(i)
        return places

    def key_stake(self, j: int, places: list[int]) -> Num:
        return self.stakes[j] - sum(self.values[i] for i in places)

    def enter(self, entering: LpVariable) -> Num:
        """Let a variable grow until another reaches 0, and say how far that is."""
        rates, places = self.rates(entering), self.places()
        falling = list(zip(self.basis, self.values, rates, strict=True))
        for j in {*places, entering[0]} - {SLACK}:
            rate = int(j == entering[0]) - sum(rates[i] for i in places[j])
            falling.append(((j, self.keys[j]), self.key_stake(j, places[j]), rate))
        step, leaving = self.least(
            (self.arithmetic.divide(value, rate), name)
            for name, value, rate in falling
            if name != VALUE and self.is_positive(rate)
        )
        if leaving not in self.basis and places[leaving[0]]:
            self.change_key(leaving[0], places[leaving[0]])
            rates = self.rates(entering)
        self.move(step, rates)
        if leaving in self.basis:
            self.pivot(self.basis.index(leaving), entering, step, rates)
        else:  # the whole stake moves from the key to the entering option
            self.keys[entering[0]] = entering[1]
        return step

    def move(self, step: Num, rates: list[Num]) -> None:
        self.values = [value - step * rate for value, rate in zip(self.values, rates, strict=True)]

    def change_key(self, j: int, places: list[int]) -> None:
        """The key of decision j trades places with one of its options in the basis."""
        i, rows = places[0], [self.inverse[place] for place in places]
        self.values[i] = self.key_stake(j, places)
        self.inverse[i] = [-sum(entries) for entries in zip(*rows, strict=True)]
        self.keys[j], self.basis[i] = self.basis[i][1], (j, self.keys[j])

    def pivot(self, place: int, entering: LpVariable, value: Num, rates: list[Num]) -> None:
        unit = self.arithmetic.divide(1, rates[place])
        new = [unit * entry for entry in self.inverse[place]]
        entries = [(f, entry) for f, entry in enumerate(new) if entry]
        for row, rate in zip(self.inverse, rates, strict=True):
            if rate:
                for f, entry in entries:
                    row[f] -= rate * entry
        self.basis[place], self.values[place], self.inverse[place] = entering, value, new

    def stakes_by_option(self) -> Iterator[dict[int, Num]]:
        places = self.places()
        for j, key in enumerate(self.keys):
            others = {self.basis[i][1]: self.values[i] for i in places[j]}
            yield dict(sorted((others | {key: self.key_stake(j, places[j])}).items()))


def _suggestion(game: Game) -> tuple[list[list[int]], list[int]]:
    """HiGHS's basis: each decision's options, the likeliest first; and targets with no slack."""
    import highspy

    targets, endless = len(game.fixed), highspy.kHighsInf
    amounts, fixed = list(map(mpq, game.stakes.values())), list(map(mpq, game.fixed))
    unit, top = max(amounts), max(fixed)
    stakes = [float(stake / unit) for stake in amounts]
    room = [float(min((top - cost) / unit, mpq(len(stakes)))) for cost in fixed]
    columns = [
        [
            *((f, float(as_ordered(c))) for f, c in zip(decision.targets, costs, strict=True) if c),
            (row, 1),
        ]
        for row, decision in enumerate(game.stakes, targets)
        for costs in decision.costs
    ]
    columns.append([(f, -1) for f in range(targets)])
    lp = highspy.HighsLp()
    lp.num_col_, lp.num_row_ = len(columns), targets + len(stakes)
    lp.col_cost_ = [0] * (len(columns) - 1) + [1]
    lp.col_lower_, lp.col_upper_ = [0] * (len(columns) - 1) + [-endless], [endless] * len(columns)
    lp.row_lower_, lp.row_upper_ = [-endless] * targets + stakes, room + stakes
    lp.a_matrix_.start_ = [0, *accumulate(map(len, columns))]
    lp.a_matrix_.index_ = [row for column in columns for row, _ in column]
    lp.a_matrix_.value_ = [entry for column in columns for _, entry in column]
    highs = solved(lp)
    basis, basic = highs.getBasis(), highspy.HighsBasisStatus.kBasic
    if not basis.valid:
        return [[0] for _ in stakes], []
    found, options = zip(highs.getSolution().col_value, basis.col_status, strict=True), []
    for decision in game.stakes:
        own = enumerate(islice(found, len(decision.costs)))
        ranked = sorted((-x, option) for option, (x, status) in own if status == basic)
        options.append([option for _, option in ranked] or [0])
    return options, [f for f, status in enumerate(basis.row_status[:targets]) if status != basic]
