"""An arithmetic that computes nothing, and records each step as a gate of a circuit."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from numbers import Rational
from typing import Any, Literal, TypeAlias

from otsproof.model.arithmetic import Symbolic, Truth
from otsproof.model.number_types import Num
from otsproof.model.numbers import fraction

MAX_GATES = 200_000
POSITIVE, NOT_NEGATIVE, ANY_SIGN = 1, 0, -1

GateKind: TypeAlias = Literal[
    "weight", "number", "add", "times", "negative", "inverse", "least", "one_if",
    "above", "same", "both", "negation",
]  # fmt: skip
"""The last four give truth values. The inverse of 0 is 0. A machine has a method for each."""


class Inexpressible(Exception):
    """The computation cannot be recorded as a circuit."""


class Gate:
    """A number or a truth value that depends on the point. It has no order and no `bool`."""

    __slots__ = ("circuit", "datum", "index", "inputs", "operation", "sign")

    def __init__(self, circuit: Circuit, operation: GateKind, inputs: tuple[Gate, ...]) -> None:
        self.circuit, self.operation, self.inputs = circuit, operation, inputs
        self.index = len(circuit.gates)
        self.datum: Any = None
        """A weight's place in the point, or a number's value."""
        self.sign = ANY_SIGN

    def __bool__(self) -> bool:
        raise Inexpressible("a step branches on a value, and not through the arithmetic")

    def __add__(self, other: Num) -> Gate:
        if type(other) is not Gate:
            if other == 0:
                return self
            other = self.circuit.number(other)
        sign = ANY_SIGN if min(self.sign, other.sign) < 0 else max(self.sign, other.sign)
        return self.circuit.pair("add", self, other, sign)

    def __mul__(self, other: Num) -> Num:
        if type(other) is not Gate:
            if other == 1:
                return self
            if other == 0:
                return 0
            other = self.circuit.number(other)
        sign = max(self.sign, NOT_NEGATIVE) if self is other else min(self.sign, other.sign)
        return self.circuit.pair("times", self, other, sign)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Gate:
        if self.operation == "negative":
            return self.inputs[0]
        return self.circuit.single("negative", self)

    def __sub__(self, other: Num) -> Num:
        return 0 if other is self else self + -other

    def __rsub__(self, other: Num) -> Num:
        return -self + other

    def __truediv__(self, other: Num) -> Num:
        return self * (other.inverse() if type(other) is Gate else 1 / fraction(other))

    def __rtruediv__(self, other: Num) -> Num:
        return self.inverse() * other

    def __pow__(self, power: int) -> Num:
        if power < 0:
            return self.inverse() ** -power
        if power < 2:
            return self if power else 1
        return (self * self) ** (power // 2) * self ** (power % 2)

    def inverse(self) -> Gate:
        return self.circuit.single("inverse", self, self.sign)


class Circuit:
    """Gates in the order of their making. A step that is taken again gives the same gate."""

    def __init__(self) -> None:
        self.gates: dict[object, Gate] = {}

    def _new(self, key: object, operation: GateKind, *inputs: Gate) -> Gate:
        if len(self.gates) >= MAX_GATES:
            raise Inexpressible("the circuit is too large")
        gate = self.gates[key] = Gate(self, operation, inputs)
        return gate

    def weight(self, place: int, sign: int) -> Gate:
        gate = self._new(("weight", place), "weight")
        gate.datum, gate.sign = place, sign
        return gate

    def number(self, value: Num) -> Gate:
        if type(value) is Gate:
            return value
        if not isinstance(value, Rational):
            raise Inexpressible("a number is not rational")
        key = "number", value.numerator, value.denominator
        if (gate := self.gates.get(key)) is None:
            gate = self._new(key, "number")
            gate.datum = exact = fraction(value)
            gate.sign = (exact > 0) - (exact < 0)
        return gate

    def single(self, operation: GateKind, a: Gate, sign: int = ANY_SIGN) -> Gate:
        if (gate := self.gates.get(key := (operation, a.index))) is None:
            gate = self._new(key, operation, a)
            gate.sign = sign
        return gate

    def pair(self, operation: GateKind, a: Gate, b: Gate, sign: int = ANY_SIGN) -> Gate:
        if a.index > b.index and operation != "above":
            a, b = b, a
        if (gate := self.gates.get(key := (operation, a.index, b.index))) is None:
            gate = self._new(key, operation, a, b)
            gate.sign = sign
        return gate


def _known(*values: Num) -> bool:
    return Gate not in map(type, values)


class Tracing(Symbolic):
    """The arithmetic that records gates. On known numbers it computes as the exact one does."""

    def __init__(self) -> None:
        super().__init__()
        self.circuit = Circuit()

    def minimum(self, values: Iterable[Num]) -> Num:
        return reduce(self._least, values)

    def _least(self, left: Num, right: Num) -> Num:
        if _known(left, right):
            return super().minimum([left, right])
        a, b = self.circuit.number(left), self.circuit.number(right)
        if (above := self._above(a, b)) is True or above is False:
            return right if above else left
        return self.circuit.pair("least", a, b, min(a.sign, b.sign))

    def equal(self, left: Num, right: Num) -> Num:
        return self.one_if(self.compare("==", left, right))

    def one_if(self, truth: Truth) -> Num:
        if _known(truth):
            return int(truth)
        return self.circuit.single("one_if", truth, NOT_NEGATIVE)

    def divide(self, top: Num, bottom: Num, otherwise: Num = 0) -> Num:
        if _known(bottom):
            return super().divide(top, bottom, otherwise)
        if otherwise == 0:
            return top / bottom
        return top / bottom + otherwise * self.equal(bottom, 0)

    def require_nonzero(self, value: Num) -> None:
        if _known(value):
            return super().require_nonzero(value)
        self.defined.append(self.compare("!=", value, 0))

    def compare(self, relation: str, left: Num, right: Num) -> Truth:
        if _known(left, right):
            return super().compare(relation, left, right)
        a, b = self.circuit.number(left), self.circuit.number(right)
        if relation in ("==", "!="):
            truth = self._same(a, b)
        else:
            truth = self._above(a, b) if relation in (">", "<=") else self._above(b, a)
        return truth if relation in ("==", "<", ">") else self.negate(truth)

    def _above(self, a: Gate, b: Gate) -> Truth:
        if a is b or (a.operation == "number" and a.datum <= 0 and b.sign >= NOT_NEGATIVE):
            return False
        if a.sign == POSITIVE and b.operation == "number" and b.datum <= 0:
            return True
        return self.circuit.pair("above", a, b)

    def _same(self, a: Gate, b: Gate) -> Truth:
        if a is b:
            return True
        if self._above(a, b) is True or self._above(b, a) is True:
            return False
        return self.circuit.pair("same", a, b)

    def every(self, truths: Iterable[Truth]) -> Truth:
        truths = list(truths)
        gates = [truth for truth in truths if not _known(truth)]
        if not all(truth for truth in truths if _known(truth)):
            return False
        return reduce(lambda a, b: self.circuit.pair("both", a, b), gates) if gates else True

    def some(self, truths: Iterable[Truth]) -> Truth:
        return self.negate(self.every(map(self.negate, truths)))

    def negate(self, truth: Truth) -> Truth:
        if _known(truth):
            return not truth
        if truth.operation == "negation":
            return truth.inputs[0]
        return self.circuit.single("negation", truth)


class Subcircuit:
    """The gates that some truth values need, in order."""

    def __init__(self, outputs: Sequence[Truth]) -> None:
        self.outputs = outputs
        kept = {gate.index: gate for gate in outputs if type(gate) is Gate}
        needed, pending = dict(kept), list(kept.values())
        while pending:
            for gate in pending.pop().inputs:
                if gate.index not in needed:
                    needed[gate.index] = gate
                    pending.append(gate)
        self.steps: list[tuple[Gate, list[int], list[int]]] = []
        """Each gate, with the indices of its inputs, and of those that no later step reads."""
        read = set(kept)
        for index in sorted(needed, reverse=True):
            inputs = [gate.index for gate in needed[index].inputs]
            self.steps.append((needed[index], inputs, [*{*inputs} - read]))
            read.update(inputs)
        self.steps.reverse()

    def __len__(self) -> int:
        return len(self.steps)

    def run(self, machine: Any) -> list[Any]:
        """The outputs in a machine's own values; but one that is no gate stays a `bool`."""
        values: dict[int, Any] = {}
        for gate, inputs, spent in self.steps:
            arguments = map(values.__getitem__, inputs) if inputs else (gate.datum,)
            values[gate.index] = getattr(machine, gate.operation)(*arguments)
            for index in spent:
                del values[index]
        return [values[out.index] if type(out) is Gate else out for out in self.outputs]
