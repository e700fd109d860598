"""`askmart check`"""

from typing import TYPE_CHECKING, Annotated

import typer

from askmart.cli.common import fail, run

if TYPE_CHECKING:
    from bot.state.live_config import DataSource
    from knowledge.cards import Finding


def check(
    tables: Annotated[list[str] | None, typer.Argument(help="The tables to check; all of them if absent.")] = None,
    accept: Annotated[bool, typer.Option("--accept", help="Do not show these warnings again.")] = False,
) -> None:
    """Try the cards on the warehouse: their SQL and keys, drift, colliding synonyms and keys that seem missing."""
    findings = run(_check(tables or None, accepts=accept))
    for finding in findings:
        typer.echo(f"{'error' if finding.fatal else 'warning'}: {finding}")
    errors = sum(finding.fatal for finding in findings)
    typer.echo(f"Errors: {errors}. Warnings: {len(findings) - errors}.")
    raise typer.Exit(1 if errors else 0)


async def _check(tables: list[str] | None, *, accepts: bool) -> "list[Finding]":
    from askmart.settings import load_settings
    from askmart.source import demo_notice, open_source
    from knowledge.cards import CardError, Finding
    from knowledge.expressions import match
    from knowledge.library import load_library
    from knowledge.loading import read_cards
    from onboarding.accepted import accept, without_accepted
    from onboarding.missing import missing_keys
    from pipeline import card_checks as checks

    settings = load_settings()
    if accepts and settings.demo:
        fail("--accept is for your own cards, and this is the demo")
    if notice := demo_notice(settings):
        typer.echo(notice, err=True)
    async with open_source(settings) as source:
        try:
            library = await load_library(source.cards, source.warehouse, source.cache_dir, refresh=True)
        except CardError as error:
            return await _each_card_alone(source) or [Finding(error.file, error.key, error.cause, fatal=True)]
        cards = read_cards(source.cards)
        chosen = [match(name, cards) or fail(f"{name} has no card") for name in tables or cards]
        findings = await checks.check(await library.view(), source.warehouse, chosen, settings.query_seconds)
        findings += await missing_keys(cards, chosen, source.warehouse)
        findings = without_accepted(findings, source.cards)
        if accepts:
            accept(findings, source.cards)
        return sorted(findings, key=lambda finding: (finding.file, not finding.fatal))


async def _each_card_alone(source: "DataSource") -> "list[Finding]":
    """Loading stops at the first fault, and one change of schema often breaks several cards."""
    from knowledge.cards import CardError, Finding
    from knowledge.catalog import describe_card
    from knowledge.loading import card_files, read_card

    findings = []
    for path in card_files(source.cards):
        try:
            await describe_card(read_card(path), source.warehouse)
        except CardError as error:
            findings.append(Finding(error.file, error.key, error.cause, fatal=True))
    return findings
