"""From a user's text to Python's syntax tree. Python only parses the text, and never runs it."""

import ast
import keyword
import re
import warnings
from collections.abc import Callable, Collection, Iterable

from otsproof.language.terms import Span
from otsproof.model.errors import InputError, LimitError

MAX_LENGTH = 4000
MAX_DEPTH = 100
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "·": "*", "^": "**"}
_QUOTED_OR_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*'|#.*)""")
_KEYWORD = re.compile(r"(?i)\b(and|or|not|for|in|if|else)\b")
_SYNTAX_HINTS = {
    r"^$": "a term is missing",
    r"^(return|def)\b|^if\b.*:": "write one term, such as a if condition else b",
    r"\d\.\.": "for the numbers from a to b, write range(a, b + 1)",
    r"&&|\|\||!(?!=)": "write and, or, not",
    r"\bfor\b.*\b(where|with|such)\b": "write a filter as for x in s if condition",
    r"(^|[(,=<>+*/-]) ?\|": "write abs(x) or len(s)",
    r"\bfor\b.*\b(default|key) ?=": "this takes only term for x in s, with no keyword",
    r"(?<![<>=!])(?<!given)(?<!ties)(?<!over)=(?!=)": "write == to compare",
}


class Source:
    """One term's text, tidied as people type it, with its syntax tree.

    `learners` may have hyphens in their names, and `parameters` may be keywords, such as lambda.
    """

    def __init__(
        self, text: str, parameters: Collection[str], learners: Iterable[str] = ()
    ) -> None:
        if len(text) > MAX_LENGTH:
            raise LimitError(f"a formula may have at most {MAX_LENGTH} characters")
        self.text = outside_quotes(text, lambda code: _tidied(code, learners, parameters)).strip()
        keywords = set(filter(keyword.iskeyword, parameters))
        self.tree = _tree(self.text, keywords)
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Name) and self.span(node).text in keywords:
                node.id = self.span(node).text

    def span(self, node: ast.expr) -> Span:
        """Where a node stands in the text. Python counts in bytes, and a `Span` in characters."""
        start, end = node.col_offset, node.end_col_offset or 0
        if not self.text.isascii():
            start, end = (len(self.text.encode()[:place].decode()) for place in (start, end))
        return Span(self.text, start, end)


def outside_quotes(text: str, change: Callable[[str], str]) -> str:
    """The text without its comments, and with `change` applied to all but what is in quotes."""
    without_comments = _QUOTED_OR_COMMENT.sub(lambda m: "" if m[0][0] == "#" else m[0], text)
    pieces = _QUOTED_OR_COMMENT.split(without_comments)
    return "".join(piece if i % 2 else change(piece) for i, piece in enumerate(pieces))


def _tidied(code: str, learners: Iterable[str], parameters: Collection[str]) -> str:
    code = re.sub(r"\s+", " ", code.translate(str.maketrans(_SPELLINGS)))
    for name in learners:
        if "-" in name:  # anti-majority(m) is one name, not a difference
            pattern = rf"(?i)\b{re.escape(name)}(?=\s*[(,)])"
            code = re.sub(pattern, lambda match: match[0].replace("-", "_"), code)
    return _KEYWORD.sub(lambda word: word[0] if word[0] in parameters else word[0].lower(), code)


def _tree(text: str, keywords: set[str]) -> ast.expr:
    masked = text
    if keywords:
        masked = outside_quotes(
            text,
            lambda code: re.sub(
                r"\w+", lambda w: "x" * len(w[0]) if w[0] in keywords else w[0], code
            ),
        )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(masked, mode="eval").body
    except SyntaxError as error:
        hint = next((f"; {h}" for slip, h in _SYNTAX_HINTS.items() if re.search(slip, text)), "")
        if "invalid decimal literal" in error.msg:
            hint = "; a name cannot start with a digit, and a product needs *"
        column = error.offset - 1 if error.offset else len(text)
        raise Span(text, column, column + 1).error(error.msg + hint) from None
    except ValueError:
        raise InputError("a formula must be plain text") from None
    except (RecursionError, MemoryError):
        raise LimitError(f"a formula may nest at most {MAX_DEPTH} deep") from None
    level: list[ast.AST] = [tree]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise LimitError(f"a formula may nest at most {MAX_DEPTH} deep")
    return tree
