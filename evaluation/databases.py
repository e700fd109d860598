"""Where the databases that a list of questions names are."""

from pathlib import Path
from urllib.parse import quote

from evaluation.cases import EvaluationError

SUFFIXES = (".sqlite", ".sqlite3", ".db")


def database_url(databases: str, name: str) -> str:
    """`databases` is a URL with `{db}` in it, or a folder with NAME.sqlite or NAME/NAME.sqlite."""
    if not name or Path(name).name != name or name == "..":
        raise EvaluationError(f"with --databases, each case needs the plain name of its database in `db`, not {name!r}")
    if "://" in databases:
        if "{db}" not in databases:
            raise EvaluationError("--databases must be a folder, or a URL with {db} in place of the database's name")
        return databases.replace("{db}", quote(name))
    root = Path(databases).expanduser().absolute()
    for path in (folder / f"{name}{suffix}" for folder in (root, root / name) for suffix in SUFFIXES):
        if path.is_file():
            return f"sqlite:///{path}"
    raise EvaluationError(f"{databases} has neither {name}.sqlite nor {name}/{name}.sqlite")
