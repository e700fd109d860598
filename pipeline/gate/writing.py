"""From a tree to text, without comments."""

from sqlglot import ErrorLevel, exp

from pipeline.gate.refusal import Refused


def write(tree: exp.Expr, dialect: str) -> str:
    try:
        return tree.sql(dialect, comments=False, unsupported_level=ErrorLevel.IMMEDIATE)
    except Exception as error:  # On odd arguments sqlglot raises errors of any kind.
        raise Refused(f"The query uses syntax that is not supported: {error}") from error
