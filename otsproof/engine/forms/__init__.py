"""Closed forms in the size m, and what they show of every m.

powers     sums of c·tᵏ·λᵗ, and how far such a sum keeps its sign
stretches  their ratios, as numbers that can be compared on a stretch of sizes
sets       the cost given each set of seen inputs
curves     the chances of those sets, and so a curve's closed form
laws       the closed form of the joint law of some risks
"""
