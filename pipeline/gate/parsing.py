"""From text to a tree."""

from functools import cache
from itertools import pairwise
from typing import Any

from sqlglot import Dialect, Parser, Token, TokenType, exp
from sqlglot.errors import ParseError, SqlglotError

from pipeline.gate.outputs import CALLED, WRITTEN, keep_output_names
from pipeline.gate.refusal import Refused
from pipeline.gate.size import MAX_BRACKETS, MAX_CHARACTERS
from pipeline.gate.writing import write

OPENINGS = {TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN}
BRACKETS = {TokenType.L_PAREN: 1, TokenType.L_BRACKET: 1, TokenType.R_PAREN: -1, TokenType.R_BRACKET: -1}
# sqlglot forgives a list that lacks its last item, though the item may have been a column or a whole table.
LIST_STARTS = {TokenType.COMMA, TokenType.GROUP_BY}
LIST_ENDS = LIST_STARTS | {TokenType.R_PAREN, TokenType.FROM, TokenType.WHERE, TokenType.HAVING, TokenType.ORDER_BY}
MAX_TOKENS_REREAD = 20_000  # The parser backtracks, and on some short texts it would do so for hours.
MAX_REWRITES = 3
# sqlglot would write these as something that gives another type or value.
VERBATIM = {"postgres": {"LOG10", "DATE_ADD", "TO_HEX"}}


def parse(sql: str, dialect: str) -> exp.Query:
    """The tree of one SELECT. Raises Refused."""
    if len(sql) > MAX_CHARACTERS:
        raise Refused(f"The query is longer than {MAX_CHARACTERS} characters.")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in sql):
        raise Refused("The query holds a character that is not text.")
    tree = _read(sql, dialect)
    keep_output_names(tree, dialect)
    # sqlglot writes some strings out as bare words, where they could turn into SQL that nobody has checked.
    # So only a tree that is written as the very text it was read from is handed on.
    for _ in range(MAX_REWRITES):
        written = write(tree, dialect)
        if written == sql:
            return tree
        sql, tree = written, _read(written, dialect)
    raise Refused("The query cannot be written out again unchanged. Use simpler syntax.")


def _read(sql: str, dialect: str) -> exp.Query:
    try:
        tokens = _statement(Dialect.get_or_raise(dialect).tokenize(sql))
        (tree,) = _parser(dialect)(dialect=dialect).parse(tokens, sql)
    except Refused:
        raise
    except ParseError as error:
        if isinstance(error.__cause__, RecursionError):
            raise Refused("The query is nested too deeply.") from None
        fault = error.errors[0] if error.errors else {}
        place = f" at line {fault['line']}, near {fault['highlight']!r}" if fault.get("line") else ""
        raise Refused(f"Syntax error{place}.") from error
    except SqlglotError as error:
        raise Refused("Syntax error: a quote or a comment is not closed, or a literal is malformed.") from error
    except Exception as error:  # On odd arguments sqlglot raises errors of any kind.
        raise Refused("Syntax error: a function has the wrong arguments.") from error
    if not isinstance(tree, exp.Query):
        raise Refused("Only a SELECT may run.")
    return tree


def _statement(tokens: list[Token]) -> list[Token]:
    while tokens and tokens[-1].token_type == TokenType.SEMICOLON:
        tokens.pop()
    if not tokens or tokens[0].token_type not in OPENINGS:
        raise Refused("Only a SELECT may run.")
    depth = 0
    for token in tokens:
        token.comments = []  # sqlglot would take orders from them.
        if token.token_type == TokenType.SEMICOLON:
            raise Refused("Only one statement may run.")
        depth += BRACKETS.get(token.token_type, 0)
        if depth > MAX_BRACKETS:
            raise Refused(f"The query has brackets more than {MAX_BRACKETS} deep.")
    for token, following in pairwise(tokens):
        if token.token_type in LIST_STARTS and following.token_type in LIST_ENDS:
            raise Refused(f"Syntax error at line {following.line}: something is missing before {following.text!r}.")
    if tokens[-1].token_type in LIST_STARTS | OPENINGS:
        raise Refused("Syntax error: the query is cut off.")
    return tokens


def _is_builtin_call(tokens: list[Token]) -> bool:
    """`pg_catalog.f(`, which is the same as `f(`."""
    texts = [token.text.lower() for token in tokens]
    return texts[:2] == ["pg_catalog", "."] and texts[3:] == ["("]


@cache
def _parser(dialect: str) -> type[Parser]:
    base: Any = Dialect.get_or_raise(dialect).parser_class

    class NotingParser(base):  # type: ignore[misc]
        """Notes how things were spelt, which the tree forgets, and gives up on endless backtracking."""

        FUNCTIONS = {name: build for name, build in base.FUNCTIONS.items() if name not in VERBATIM.get(dialect, ())}  # noqa: RUF012
        reread = 0

        def _parse_expression(self) -> exp.Expr | None:
            first = self._curr
            node: exp.Expr | None = super()._parse_expression()
            if node:
                node.meta[WRITTEN] = self._find_sql(first, self._prev)
            return node

        def _parse_function(self, *args: Any, **keys: Any) -> exp.Expr | None:
            if dialect == "postgres" and _is_builtin_call(self._tokens[self._index : self._index + 4]):
                self._advance(2)
            first = self._curr
            node: exp.Expr | None = super()._parse_function(*args, **keys)
            if node:
                call = node
                while isinstance(call, exp.Window | exp.Filter | exp.WithinGroup | exp.IgnoreNulls):
                    call = call.this
                call.meta[CALLED] = first.text.lower()
            return node

        def _parse_join(self, *args: Any, **keys: Any) -> exp.Join | None:
            first = self._curr
            join: exp.Join | None = super()._parse_join(*args, **keys)
            # sqlglot makes it a cross join, which would multiply every sum.
            if join and join.kind == "CROSS" and first.token_type == TokenType.JOIN:
                raise Refused("A JOIN has no ON or USING.")
            return join

        def _retreat(self, index: int) -> None:
            self.reread += abs(self._index - index)
            if self.reread > MAX_TOKENS_REREAD:
                raise Refused("The query is too intricate to read. Give each JOIN its ON, and nest less.")
            super()._retreat(index)

    return NotingParser
