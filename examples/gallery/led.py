"""The Bayes error of the LED display

Topic: Nearest neighbours and known values

Source: Breiman, Friedman, Olshen and Stone (1984), Classification and Regression Trees, pages
43–49.

Opened: No. We have the problem and the figure second-hand, from the UCI repository's description of
its LED display domain. The shapes of the digits are the usual ones, from memory.

Claim: If a random digit is shown on seven lights, each of which is wrong with probability 1/10, the
best possible error in reading it is 26%.

Set-up: The source's, generated from that definition. The inputs are the patterns of the lights, and
the one target gives each the distribution of the digit behind it. The test point is drawn from all
patterns. Then the fault rate becomes a parameter e.

Result: The Bayes error is {error}, which rounds to the claimed figure. For a fault rate e from
1/100 to 1/2 it is {formula}.
"""

from itertools import product

from otsproof import Problem, bayes, curve

# The lights: top, upper left, upper right, middle, lower left, lower right, bottom.
DIGITS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011".split()
patterns = ["".join(lights) for lights in product("01", repeat=7)]
faults = [[sum(map(str.__ne__, pattern, digit)) for digit in DIGITS] for pattern in patterns]

odds = [[9 ** (7 - k) for k in row] for row in faults]
display = Problem(
    inputs=patterns, labels=10, sampling=list(map(sum, odds)), prior=[{"target": odds}], test="iid"
)
error = curve(display, bayes, upto=0)[0]
print("At a fault rate of 1/10:", error)

chances = [[f"e**{k} * (1 - e)**{7 - k}" for k in row] for row in faults]
any_display = display.replace(
    sampling=[" + ".join(row) for row in chances],
    prior=[{"target": chances}],
    parameters={"e": "1/100..1/2"},
)
by_rate = curve(any_display, bayes, upto=0)
formula, figure = by_rate[0], by_rate.plot()
print("At a fault rate of e:", formula)
