"""The warnings that an analyst has read and decided to live with, kept in a file beside the cards."""

import re
from collections.abc import Iterable
from pathlib import Path

from knowledge.cards import Finding

FILE = ".accepted-warnings"


def accept(findings: Iterable[Finding], folder: Path) -> None:
    lines = _read(folder) | {_line(finding) for finding in findings if not finding.fatal}
    (folder / FILE).write_text("".join(f"{line}\n" for line in sorted(lines)), encoding="utf-8")


def without_accepted(findings: Iterable[Finding], folder: Path) -> list[Finding]:
    """An error is never left out."""
    lines = _read(folder)
    return [finding for finding in findings if finding.fatal or _line(finding) not in lines]


def _read(folder: Path) -> set[str]:
    path = folder / FILE
    return set(path.read_text(encoding="utf-8-sig").splitlines()) if path.exists() else set()


def _line(finding: Finding) -> str:
    """Counts of rows change with each load, and the warning is still the same one."""
    cause = re.sub(r"\b\d[\d,.]*\b", "N", finding.cause)
    return " ".join(str(finding._replace(cause=cause)).split())
