"""`askmart onboard`"""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import typer

from askmart.cli.common import fail, run

if TYPE_CHECKING:
    from askmart.settings import Settings
    from onboarding.declared import Declared
    from onboarding.files import Reading
    from onboarding.survey import Survey
    from pipeline.model.client import Client

FILES = "Reading a file"
NOT_DUCKDB = "a file loads only into DuckDB: unset WAREHOUSE_URL, or set it to duckdb:///file.duckdb"


class _Talk(NamedTuple):
    asks: bool
    answers: dict[str, str]
    shown: list[str]


def _file_option(metavar: str | None, text: str) -> object:
    return typer.Option(metavar=metavar, help=text, rich_help_panel=FILES, show_default=False)


def onboard(
    sources: Annotated[
        list[str] | None, typer.Argument(metavar="TABLE|FILE...", help="Tables, or CSV, Excel, ODS or Parquet files.")
    ] = None,
    schema: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Every table and view of a schema.")] = None,
    dbt: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A dbt schema.yml with descriptions.")] = None,
    ask: Annotated[
        bool | None, typer.Option(help="Ask what the data cannot tell. On in a terminal.", show_default=False)
    ] = None,
    answer: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="An answer to one question.")] = None,
    show: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="A hidden column to show.")] = None,
    encoding: Annotated[str | None, _file_option("NAME", "The encoding of a CSV file.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, _file_option(None, "The decimal mark.")] = None,
    dates: Annotated[Literal["dmy", "mdy", "ymd"] | None, _file_option(None, "The order of a date's parts.")] = None,
    header: Annotated[int | None, _file_option("LINE", "The line that holds the column names.")] = None,
    sheet: Annotated[list[str] | None, _file_option("NAME", "A sheet to load; all of them if absent.")] = None,
    empty: Annotated[list[str] | None, _file_option("VALUE", "A cell to read as empty.")] = None,
    text: Annotated[list[str] | None, _file_option("COLUMN", "A column to keep as text.")] = None,
    totals: Annotated[Literal["drop", "keep"] | None, _file_option(None, "What to do with rows of totals.")] = None,
    year: Annotated[int | None, _file_option("YEAR", "The year of months that are named without one.")] = None,
    wide: Annotated[bool, _file_option(None, "Leave a column for each month as it is.")] = False,
    replace: Annotated[str | None, _file_option("TABLE", "Put the file in this table's place.")] = None,
    extend: Annotated[str | None, _file_option("TABLE", "Add the file's rows to this table.")] = None,
    overlap: Annotated[
        Literal["replace", "keep"] | None, _file_option(None, "For the table's rows on the file's days that it lacks.")
    ] = None,
    remove: Annotated[str | None, _file_option("TABLE", "Remove a loaded table and its card.")] = None,
) -> None:
    """Write cards for tables, or load files and write theirs. A second run keeps your edits."""
    from onboarding.files import Reading

    if remove:
        if sources or schema:
            fail("--remove takes one table, and nothing else")
        run(_remove(remove))
        return
    if replace and extend:
        fail("give --replace or --extend, not both")
    if not sources and not schema:
        fail("name a table, a file, or a schema with --schema")
    reading = Reading(
        encoding=encoding,
        decimal=decimal,
        dates=dates,
        header=header,
        sheets=tuple(sheet or ()),
        empty=tuple(empty or ()),
        text=tuple(text or ()),
        totals=totals,
        year=year,
        wide=wide,
        replace=replace,
        extend=extend,
        overlap=overlap,
    )
    if bad := next((each for each in answer or () if "=" not in each), None):
        fail(f"--answer takes KEY=VALUE, not {bad}")
    answers = {key: value for key, _, value in (each.partition("=") for each in answer or ())}
    asks = sys.stdin.isatty() and sys.stdout.isatty() if ask is None else ask
    run(_onboard(sources or [], schema or [], dbt or [], reading, _Talk(asks, answers, show or [])))


async def _onboard(sources: list[str], schemas: list[str], dbt: list[Path], reading: "Reading", talk: _Talk) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from askmart.cli import interview
    from askmart.settings import load_settings
    from askmart.source import open_source
    from knowledge.cards import CardError
    from knowledge.catalog import build_tables
    from knowledge.loading import read_cards
    from onboarding.dbt import read_dbt
    from onboarding.declared import Declared, tables_of
    from onboarding.onboard import Onboarding

    settings, described = load_settings(), read_dbt(dbt)
    files = [Path(source).expanduser() for source in sources if _is_file(source)]
    tables = {source: Declared() for source in sources if not _is_file(source)}
    if files:
        tables |= _load(files, settings, reading)
    elif reading.replace or reading.extend:
        fail("--replace and --extend need a file to load")
    if settings.demo:
        fail("WAREHOUSE_URL is not set, so there are no tables to read. Set it, or name a CSV, XLSX or Parquet file")
    async with open_source(settings) as source:
        for name in schemas:
            found = await tables_of(name, source.warehouse) or fail(f"the schema {name} has no tables to read")
            tables = dict.fromkeys(found, Declared()) | tables
        console = Console(stderr=True)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("", total=2 * len(tables), completed=-1)
            onboarding = Onboarding(
                source.warehouse,
                source.cards,
                described,
                _client(settings),
                progress=lambda step: bar.update(task, description=step.replace("[", "\\["), advance=1),
                model_language=settings.default_language,
            )
            survey = await onboarding.survey(tables)
            proposals = await onboarding.proposals(survey)
        answers = talk.answers | _showing(talk.shown, survey)
        while talk.asks and (questions := onboarding.questions(survey, answers, proposals)):
            answers[questions[0].key] = interview.put(questions[0])
        for change in await onboarding.draft(survey, answers, proposals):
            change.write()
            interview.report(change)
        try:
            await build_tables(cards := read_cards(source.cards), source.warehouse)
        except CardError as error:
            fail(f"the cards need your edit before they load: {error}")
    if talk.asks:
        await interview.show_first_answers(settings, [cards[name] for name in survey.tables if name in cards])
    typer.echo(
        "Next: `askmart ask` answers from these cards, `askmart check` tries them, /reload updates a running bot."
    )


def _showing(columns: list[str], survey: "Survey") -> dict[str, str]:
    from knowledge.expressions import match
    from onboarding.questions import showing

    answers: dict[str, str] = {}
    for column in columns:
        found = {table: name for table in survey.asked_for if (name := match(column, survey.tables[table].table.kinds))}
        for table, name in (found or fail(f"--show names {column}, and there is no such column")).items():
            answers |= showing(table, [name])
    return answers


def _is_file(source: str) -> bool:
    from onboarding.files import SUFFIXES

    return Path(source).suffix.lower() in SUFFIXES or "/" in source or ("." in source and Path(source).is_file())


def _load(files: list[Path], settings: "Settings", reading: "Reading") -> "dict[str, Declared]":
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    from askmart.source import upload_database
    from onboarding.declared import Declared
    from onboarding.files import FileError, load_files

    database, console = upload_database(settings) or fail(NOT_DUCKDB), Console(stderr=True)
    try:
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("", total=1)

            def show(file: str, share: float) -> None:
                bar.update(task, description=f"Loading {escape(file)}", completed=share)

            loaded = load_files(files, database, reading, show)
    except FileError as error:
        fail(str(error))
    for each in loaded:
        notes = (note.text("en") for note in each.notes)
        typer.echo("\n  ".join((f"Loaded {each.file} into the table {each.table}. Rows: {each.rows:,}.", *notes)))
    return {each.table: Declared(title=each.title, titles=each.titles, units=each.units) for each in loaded}


async def _remove(name: str) -> None:
    from askmart.settings import load_settings
    from askmart.source import upload_database
    from onboarding.files import FileError
    from onboarding.removing import remove

    settings = load_settings()
    database = upload_database(settings) or fail(NOT_DUCKDB)
    try:
        table = remove(name, database, settings.cards_dir, is_disposable=not settings.warehouse_url)
    except FileError as error:
        fail(str(error))
    typer.echo(f"Removed the table {table} and its card. /reload updates a running bot.")


def _client(settings: "Settings") -> "Client | None":
    if not settings.llm_base_url:
        return None
    from askmart.app import build_model

    model = build_model(settings)
    return model.client if model else None
