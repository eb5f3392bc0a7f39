"""Conjectures: what one states, the space of its cases, and what a verdict on them covers.

A hole is a key of the problem, or a parameter, that a conjecture leaves open, as in prior = "any".

holes         the kinds of hole, and how each is filled
statement     holes, assumptions and a conclusion, as data; and how a case is judged
shapes        the numbers of inputs and labels, and the sizes
sizes         whether a statement holds of one problem at every size
properties    whether a term is symmetric, linear in the truth, or within z3's reach
invariance    the symmetries by which classes are enumerated
reading       from a conjecture's keys to its statement
space         all its cases
coincidences  where targets that depend on parameters become one
scopes        a part of the space, in words
conjecture    the public class
"""
