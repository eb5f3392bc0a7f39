"""The experiment of the manual, listed outcome by outcome. It imports nothing of the package."""

from dataclasses import dataclass
from fractions import Fraction as F
from itertools import product
from math import log2, prod


def shares(weights):
    return [F(weight) / sum(weights) for weight in weights]


@dataclass
class World:
    """Its fields are the keys of a problem file. A rule is a distribution of guesses by input."""

    inputs: int
    labels: int
    sampling: list
    test: object
    size: str
    noise: F
    loss: list
    ties: str
    hypotheses: list
    prior: dict
    truth: dict | None

    def shows(self, f, x):
        wrong = self.noise / (self.labels - 1)
        return [1 - self.noise if y == int(f[x]) else wrong for y in range(self.labels)]

    def likelihood(self, f, d):
        return prod(self.shows(f, x)[y] for x, y in d)

    def asked(self, d):
        """None where no test point is left."""
        if self.test == "ots":
            left = [0 if x in dict(d) else w for x, w in enumerate(self.sampling)]
            return shares(left) if any(left) else None
        return shares(self.sampling if self.test == "iid" else self.test)

    def draws(self, size):
        """Each target and training set, with a weight."""
        pairs = list(product(range(self.inputs), range(self.labels)))
        for f, weight in (self.truth or self.prior).items():
            for d in product(pairs, repeat=size):
                chance = weight * prod(self.sampling[x] for x, _ in d) * self.likelihood(f, d)
                if chance and (self.size == "draws" or len(dict(d)) == size):
                    yield f, d, F(chance)

    def least(self, costs):
        best = [i for i, cost in enumerate(costs) if cost == min(costs)]
        best = {"split": best, "first": best[:1], "last": best[-1:]}[self.ties]
        return shares([i in best for i in range(len(costs))])

    def best_guess(self, row):
        return self.least([sum(map(F.__mul__, map(F, row), losses)) for losses in self.loss])

    def vote(self, labels):
        return self.least([-labels.count(y) for y in range(self.labels)])

    def rule_of(self, word):
        return [shares([y == int(letter) for y in range(self.labels)]) for letter in word]

    def posterior(self, d):
        return [weight * self.likelihood(f, d) for f, weight in self.prior.items()]

    def predictive(self, d, q):
        weighted = list(zip(self.prior, self.posterior(d), strict=True))
        return [sum(w * self.shows(f, q)[y] for f, w in weighted) for y in range(self.labels)]

    def training_losses(self, d):
        return [sum(self.loss[int(h[x])][y] for x, y in d) for h in self.hypotheses]

    def choices(self, learner, d):
        """Each rule that the learner may settle on, with its chance."""
        inputs = range(self.inputs)
        if learner == "erm":
            chances, rules = self.least(self.training_losses(d)), map(self.rule_of, self.hypotheses)
        elif learner == "gibbs":
            chances = shares(self.posterior(d))
            rules = ([self.shows(f, q) for q in inputs] for f in self.prior)
        else:
            guess = {
                "bayes": lambda q: self.best_guess(self.predictive(d, q)),
                "majority": lambda q: self.vote([y for _, y in d]),
                "memoriser": lambda q: self.vote([y for x, y in d if x == q]),
            }[learner]
            chances, rules = [1], [list(map(guess, inputs))]
        return [(p, rule) for p, rule in zip(chances, rules, strict=True) if p]

    def pays(self, rule, x, y):
        return sum(p * self.loss[g][y] for g, p in enumerate(rule[x]))

    def risk(self, rule, f, d):
        cells = product(enumerate(self.asked(d)), range(self.labels))
        return sum(p * self.shows(f, q)[y] * self.pays(rule, q, y) for (q, p), y in cells)

    def worst_risk(self, f, d):
        losses = self.training_losses(d)
        best = [h for h, loss in zip(self.hypotheses, losses, strict=True) if loss == min(losses)]
        return max(self.risk(self.rule_of(h), f, d) for h in best)

    def kfold(self, learner, d, k):
        total, start = 0, 0
        for fold in range(k):
            end = start + len(d) // k + (fold < len(d) % k)
            for p, rule in self.choices(learner, d[:start] + d[end:]):
                total += p * sum(self.pays(rule, x, y) for x, y in d[start:end])
            start = end
        return total / len(d)

    def value(self, variable, f, d, chosen):
        kind, learner, size = variable
        d = d[:size]
        if kind == "risk":
            return self.risk(chosen[learner, size], f, d)
        if kind == "train":
            return F(sum(self.pays(chosen[learner, size], x, y) for x, y in d), size)
        if kind == "worst":
            return self.worst_risk(f, d)
        return self.kfold(learner, d, size if kind == "loo" else 2)

    def law(self, variables):
        """Each outcome's weight, with the variables' values. It is empty where one is undefined."""
        if any(size < {"train": 1, "loo": 1, "kfold": 2}.get(k, 0) for k, _, size in variables):
            return
        tested = [size for kind, _, size in variables if kind in ("risk", "worst")]
        choosers = sorted({(a, size) for kind, a, size in variables if kind in ("risk", "train")})
        for f, d, weight in self.draws(max(size for _, _, size in variables)):
            if tested and self.asked(d[: max(tested)]) is None:
                continue
            for picks in product(*(self.choices(a, d[:size]) for a, size in choosers)):
                chosen = dict(zip(choosers, (rule for _, rule in picks), strict=True))
                values = [self.value(variable, f, d, chosen) for variable in variables]
                yield weight * prod(p for p, _ in picks), values

    def mean(self, variables, function, given=lambda *values: True):
        kept = [(weight, values) for weight, values in self.law(variables) if given(*values)]
        mass = sum(weight for weight, _ in kept)
        return sum(weight * function(*values) for weight, values in kept) / mass if kept else None

    def information(self, size, learner=None):
        """In bits, as a float: of the target, or of the learner's choice."""
        joint = {}
        for f, d, weight in self.draws(size):
            for p, h in self.choices(learner, d) if learner else [(1, f)]:
                joint[str(h), d] = joint.get((str(h), d), 0) + weight * p
        if not (mass := sum(joint.values())):
            return None

        def entropy(part):
            chances = {}
            for key, weight in joint.items():
                chances[part(key)] = chances.get(part(key), 0) + weight / mass
            return -sum(p * log2(p) for p in chances.values())

        return entropy(lambda k: k[0]) + entropy(lambda k: k[1]) - entropy(lambda k: k)

    def log_loss(self, size):
        """That of Bayes, as a float."""
        total = mass = 0
        for f, d, weight in self.draws(size):
            for q, p in enumerate(self.asked(d) or ()):
                said = shares(self.predictive(d, q))
                seen = [(y, chance) for y, chance in enumerate(self.shows(f, q)) if chance and p]
                total -= sum(weight * p * chance * log2(said[y]) for y, chance in seen)
                mass += weight * p
        return total / mass if mass else None
