"""The value of a term by brute force. It imports nothing of the package.

Python itself runs the term, once for each way that its draws can fall. The problem has a prior on
functions, independent draws and an iid test, and its ties are split, or go to the first or last.
"""

import ast
from fractions import Fraction as F
from itertools import combinations, pairwise, product

STATISTICS = ("E", "Var", "P")


class Undefined(Exception):
    pass


class Word(tuple):
    def __call__(self, x):
        return self[x]


def kleene(settling, parts):
    """`or` if True settles it, and `and` if False does. Each part is a function."""
    lacking = False
    for part in parts:
        try:
            if bool(part()) is settling:
                return settling
        except Undefined:
            lacking = True
    if lacking:
        raise Undefined
    return not settling


def once(function):
    """A function that gives the value which this one has now, or is undefined as this one is."""
    try:
        value = function()
    except Undefined:
        return undefined
    return lambda: value


def undefined():
    raise Undefined


def chained(sides, relations):
    links = zip(relations, pairwise(map(once, sides)), strict=True)
    return kleene(False, [lambda r=r, a=a, b=b: r(a(), b()) for r, (a, b) in links])


def partial_function(function, *errors):
    def defined_or_not(*arguments):
        try:
            return function(*arguments)
        except errors:
            raise Undefined from None

    return defined_or_not


def extreme(function):
    def of(*values):
        values = values if len(values) > 1 else list(values[0])
        if not values:
            raise Undefined
        return function(values)

    return of


class Rewriter(ast.NodeTransformer):
    """Delays what Python would evaluate too soon, and keeps numbers exact."""

    def __init__(self, names):
        self.names = names

    def like(self, template, *nodes):
        return ast.parse(template.format(*map(ast.unparse, nodes)), mode="eval").body

    def visit_Name(self, node):
        return self.like(f"named({node.id!r})") if node.id in self.names else node

    def visit_List(self, node):
        return self.like("tuple({})", self.generic_visit(node))

    visit_ListComp = visit_List

    def visit_BinOp(self, node):
        node = self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            return self.like("divide({}, {})", node.left, node.right)
        return node

    def visit_Subscript(self, node):
        node = self.generic_visit(node)
        if isinstance(node.slice, ast.Slice):
            return node
        return self.like("entry({}, {})", node.value, node.slice)

    def visit_Compare(self, node):
        node = self.generic_visit(node)
        if len(node.ops) == 1:
            return node
        sides = self.like(
            f"[{'lambda: ({}), ' * (len(node.ops) + 1)}]", node.left, *node.comparators
        )
        links = (ast.Compare(ast.Name("a"), [op], [ast.Name("b")]) for op in node.ops)
        return self.like(f"chained({{}}, [{'lambda a, b: {}, ' * len(node.ops)}])", sides, *links)

    def visit_BoolOp(self, node):
        parts = self.generic_visit(node).values
        template = f"kleene({isinstance(node.op, ast.Or)}, [{'lambda: ({}), ' * len(parts)}])"
        return self.like(template, *parts)

    def visit_Call(self, node):
        node, name = self.generic_visit(node), getattr(node.func, "id", None)
        if name in STATISTICS:
            parts = [node.args[0], *(each.value for each in node.keywords)]
            return self.like(f"{name}({'lambda: ({}), ' * len(parts)})", *parts)
        if name in ("all", "any"):
            node.args[0].elt = self.like("lambda: ({})", node.args[0].elt)
            return self.like(f"kleene({name == 'any'}, {{}})", node.args[0])
        return node


class Run:
    """One run of an experiment. Its first draws fall as `plan` says, and the others come first."""

    def __init__(self, plan):
        self.plan, self.made, self.others = plan, [], []
        self.chance, self.names, self.pairs, self.target = F(1), {}, [], None

    def draw(self, weighted):
        if not weighted:
            raise Undefined
        if not any(weight for _, weight in weighted):
            weighted = [(value, 1) for value, _ in weighted]
        possible = [(value, weight) for value, weight in weighted if weight]
        if len(self.made) < len(self.plan):
            place = self.plan[len(self.made)]
        else:
            place = 0
            self.others += [[*self.made, other] for other in range(1, len(possible))]
        self.made.append(place)
        self.chance *= F(possible[place][1]) / sum(weight for _, weight in possible)
        return possible[place][0]


class TooLong(Exception):
    pass


class Oracle:
    def __init__(self, keys, m, most_runs=4000):
        self.keys, self.run, self.runs_left = keys, None, most_runs
        self.sampling = Word(F(w, sum(keys["sampling"])) for w in keys["sampling"])
        self.hypotheses = tuple(Word(map(int, h)) for h in keys["hypotheses"])
        self.scope = {
            "m": m,
            "n": keys["inputs"],
            "inputs": tuple(range(keys["inputs"])),
            "labels": (0, 1),
            "sampling": self.sampling,
            "hypotheses": self.hypotheses,
            "kleene": kleene,
            "chained": chained,
            "divide": partial_function(lambda a, b: F(a) / b, ZeroDivisionError),
            "entry": partial_function(lambda s, i: s[i], IndexError),
            "min": extreme(min),
            "max": extreme(max),
            "mean": extreme(lambda values: F(sum(values)) / len(values)),
            "set": lambda entries: tuple(sorted(set(entries))),
            "sorted": lambda entries: tuple(sorted(entries)),
            "zip": lambda *sequences: tuple(zip(*sequences, strict=False)),
            "subsets": lambda entries, k: tuple(combinations(entries, k)),
            "tuples": lambda entries, k: tuple(product(entries, repeat=k)),
            "P": self.E,
        }
        own = "E Var named draw argmin sample risk erm majority predictive".split()
        self.scope |= {name: getattr(self, name) for name in own}
        self.bodies = {}
        for definition in keys.get("let", ()):
            head, body = definition.split(" = ", 1)
            if "(" in head:
                name, parameters = head[:-1].split("(")
                self.scope[name] = self.value(f"lambda {parameters}: ({body})")
            else:
                self.bodies[head] = self.value(f"lambda: ({body})")

    def value(self, text):
        tree = Rewriter(self.bodies).visit(ast.parse(text, mode="eval"))
        return eval(ast.unparse(tree), self.scope)

    def law(self, subject, given):
        outer, waiting, found = self.run, [[]], []
        try:
            while waiting:
                self.runs_left -= 1
                if not self.runs_left:
                    raise TooLong
                run = self.run = Run(waiting.pop())
                if given():
                    value = subject()
                    found.append((run.chance, value))
                waiting += run.others
        finally:
            self.run = outer
        if not found:
            raise Undefined
        total = sum(chance for chance, _ in found)
        return [(chance / total, value) for chance, value in found]

    def E(self, subject, given=lambda: True):
        return sum(chance * value for chance, value in self.law(subject, given))

    def Var(self, subject, given=lambda: True):
        law = self.law(subject, given)
        mean = sum(chance * value for chance, value in law)
        return sum(chance * (value - mean) ** 2 for chance, value in law)

    def named(self, name):
        names = self.run.names if self.run else {}
        if name not in names:
            names[name] = once(self.bodies[name])
        return names[name]()

    def draw(self, options):
        is_table = isinstance(options, dict)
        return self.run.draw(list(options.items()) if is_table else [(v, 1) for v in options])

    def argmin(self, table):
        best = [key for key in table if table[key] == min(table.values())]
        return self.draw({"split": best, "first": best[:1], "last": best[-1:]}[self.keys["ties"]])

    def shown(self, f, x, y):
        return 1 - self.keys["noise"] if int(f[x]) == y else self.keys["noise"]

    def target(self):
        self.run.target = self.run.target or self.draw(self.keys["prior"])
        return self.run.target

    def sample(self, size):
        while len(self.run.pairs) < size:
            f, x = self.target(), self.draw(dict(enumerate(self.sampling)))
            self.run.pairs.append((x, self.draw({y: self.shown(f, x, y) for y in (0, 1)})))
        return tuple(self.run.pairs[:size])

    def risk(self, h):
        f = self.target()
        return sum(p * self.shown(f, x, 1 - h[x]) for x, p in enumerate(self.sampling))

    def erm(self, d):
        return self.argmin({h: sum(h[x] != y for x, y in d) for h in self.hypotheses})

    def majority(self, d, q):
        return self.argmin({g: sum(y != g for _, y in d) for g in (0, 1)})

    def predictive(self, d, q):
        weights = dict(self.keys["prior"])
        for x, y in d:
            weights = {f: weight * self.shown(f, x, y) for f, weight in weights.items()}
        row = [sum(w * self.shown(f, q, y) for f, w in weights.items()) for y in (0, 1)]
        return Word(F(weight) / (sum(row) or 1) for weight in row)


def value_of(term, keys, m):
    """The term's value; None if it is undefined."""
    try:
        return Oracle(keys, m).value(term)
    except Undefined:
        return None
