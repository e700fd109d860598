"""A made-up grocery chain: its warehouse, its cards, and questions with their answers."""

import hashlib
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

TODAY = date(2025, 6, 19)
CARDS = Path(__file__).with_name("knowledge")
CASES = Path(__file__).with_name("cases.jsonl")
SCRIPT = Path(__file__).with_name("warehouse.sql")


def location(data_dir: Path) -> Path:
    """Where `build` puts the file. The name follows the script, so a new script is never served from an old file."""
    return data_dir.absolute() / f"demo_{hashlib.sha256(SCRIPT.read_bytes()).hexdigest()[:12]}.duckdb"


def build(data_dir: Path) -> Path:
    """The demo's DuckDB file, built on first use. It appears whole or not at all."""
    path = location(data_dir)
    if not path.exists():
        import duckdb

        data_dir.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=data_dir, prefix="building-") as folder:
            draft = Path(folder, path.name)
            with duckdb.connect(draft) as connection:
                connection.execute(SCRIPT.read_text(encoding="utf-8"))
            draft.replace(path)
    return path
