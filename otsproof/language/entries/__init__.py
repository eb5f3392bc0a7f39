"""The functions, predicates and names that are built in. Each module registers its own."""

from otsproof.language.entries import (
    basics,
    classes,
    costs,
    draws,
    logarithms,
    sequences,
    variables,
)

__all__ = ["basics", "classes", "costs", "draws", "logarithms", "sequences", "variables"]
