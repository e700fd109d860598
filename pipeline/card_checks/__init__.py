"""Tries everything that the cards say on the warehouse, by the same way that a question takes."""

from collections.abc import Collection

from knowledge.cards import Finding
from knowledge.collisions import collisions
from knowledge.drift import drift, unlike_columns
from knowledge.knowledge import Knowledge
from knowledge.tables import without_copies
from pipeline.card_checks import expressions, facts
from pipeline.card_checks.expressions import repeated_keys
from pipeline.card_checks.trial import Trial
from pipeline.gate import Refused
from warehouse.protocol import QueryFailed, QueryTimedOut, ResultTooLarge, Warehouse

__all__ = ["check", "repeated_keys"]


async def check(
    knowledge: Knowledge, warehouse: Warehouse, tables: Collection[str] | None = None, seconds: float = 60
) -> list[Finding]:
    """The findings in these cards, or in all. `knowledge` is the view with every right; `seconds` is for one query."""
    written = without_copies(knowledge.tables)
    chosen = [table for name, table in written.items() if tables is None or name in tables]
    files = tuple(table.card.file for table in chosen)
    shared = [*collisions(written), *unlike_columns(written, knowledge.values)]
    findings = [it for it in shared if it.file in files or it.cause.endswith(files)]
    for table in chosen:
        findings += drift(table, knowledge.values)
        findings += await _tried(Trial(table, knowledge, warehouse, seconds))
    return sorted(findings, key=lambda finding: (finding.file, not finding.fatal))


async def _tried(trial: Trial) -> list[Finding]:
    findings = []
    for key, attempt in (*expressions.attempts(trial), *facts.attempts(trial)):
        try:
            problem = await attempt()
        except (Refused, QueryFailed) as error:
            problem = str(error).partition("\n")[0], True
        except (QueryTimedOut, ResultTooLarge) as error:
            problem = f"could not be checked: {error}", False
        if problem:
            findings.append(Finding(trial.table.card.file, key, *problem))
    return findings
