"""One file for each claim, with its hypotheses, conclusion, argument and worked example.

The file's name is the claim's id, and its docstring is the claim's title. The full statement in
English is the docstring of the same name in `lean/Ots/Statements.lean`.
"""
