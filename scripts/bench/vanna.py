"""Installs and starts the peer."""

import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import psycopg

from scripts.bench import retail
from scripts.bench.speaker import Speaker, speaking
from scripts.bench.stand import KEPT, Stand

REQUIREMENT = "vanna[chromadb,postgres]==2.0.2"
EXAMPLES = 50
TABLES = """
    SELECT format('CREATE TABLE %s (%s)', table_name, string_agg(column_name || ' ' || data_type, ', '))
    FROM information_schema.columns WHERE table_schema = 'public' GROUP BY table_name"""


@asynccontextmanager
async def vanna(stand: Stand, url: str) -> AsyncIterator[Speaker]:
    """Trained on the warehouse's tables and on some of the demo's cases."""
    python = KEPT / "vanna" / "bin" / "python"
    subprocess.run([stand.uv, "venv", "-q", "--allow-existing", "--python", sys.executable, KEPT / "vanna"], check=True)
    subprocess.run(
        [stand.uv, "pip", "install", "-q", "--compile-bytecode", "--python", python, REQUIREMENT], check=True
    )
    with psycopg.connect(url) as connection:
        tables = [ddl for (ddl,) in connection.execute(TABLES)]
    examples = [(case.question, case.sql) for case in retail.cases("routine")[-EXAMPLES:]]
    command: list[str | Path] = [python, "-I", Path(__file__).with_name("vanna_peer.py")]
    async with speaking(command, stand.folder(), {"ANONYMIZED_TELEMETRY": "False"}) as peer:
        await peer.send(url=url, tables=tables, examples=examples)
        yield peer
