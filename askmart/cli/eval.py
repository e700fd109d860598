"""`askmart eval`: score a file of cases."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from askmart.cli.common import fail, run

if TYPE_CHECKING:
    from askmart.evaluating import Job
    from evaluation.results import Run

BELOW_THRESHOLD = 3
INCOMPLETE = 4


class Part(StrEnum):
    compiler = "compiler"
    templates = "templates"
    values = "values"
    columns = "columns"
    examples = "examples"
    masking = "masking"


def evaluate(
    cases: Annotated[
        Path | None, typer.Argument(help="A JSON or JSONL file, or a finished run's folder. Default: the demo's cases.")
    ] = None,
    out: Annotated[Path | None, Option(help="The run's folder. Default: one in DATA_DIR/evaluations.")] = None,
    databases: Annotated[str | None, Option(help="A folder of SQLite files, or a URL with {db} in it.")] = None,
    cards: Annotated[Path | None, Option(help="Other cards; with --databases, a folder for each database.")] = None,
    unhide: Annotated[bool, Option("--unhide", help="In drafted cards, show what looks like personal data.")] = False,
    predictions: Annotated[Path | None, Option(help="Score this SQL, one query a case, not the bot's.")] = None,
    level: Annotated[list[str] | None, Option(help="Only this level. Repeatable.")] = None,
    sample: Annotated[int | None, Option(min=1, help="Only this many cases, drawn at random.")] = None,
    seed: Annotated[int, Option(help="The sample's seed.")] = 0,
    without: Annotated[list[Part] | None, Option(help="Turn off a part, to see what it is worth. Repeatable.")] = None,
    ignore_distinct: Annotated[bool, Option("--ignore-distinct", help="Drop every DISTINCT, as Spider does.")] = False,
    ignore_order: Annotated[bool, Option("--ignore-order", help="Accept the rows in any order.")] = False,
    judge: Annotated[bool, Option("--judge", help="Show the model wrong answers, with rows, for its opinion.")] = False,
    concurrency: Annotated[int, Option(min=1, max=64, help="Cases at a time.")] = 4,
    fresh: Annotated[bool, Option("--fresh", help="Run again even the cases that have a result.")] = False,
    compare: Annotated[Path | None, Option(help="Another run's folder or result.json.")] = None,
    min_right: Annotated[float, Option(min=0, max=100, help="Exit with 3 below this percentage right.")] = 0,
    max_wrong: Annotated[float, Option(min=0, max=100, help="Exit with 3 above this percentage wrong.")] = 100,
) -> None:
    """Measure the answers against gold SQL."""
    from askmart.evaluating import Job
    from evaluation.cases import EvaluationError
    from evaluation.playing import Conventions
    from evaluation.summary import percent

    job = Job(
        cases=cases,
        out=out,
        databases=databases,
        cards=cards,
        unhide=unhide,
        predictions=predictions,
        levels=[name.strip() for names in level or () for name in names.split(",")],
        sample=sample,
        seed=seed,
        without=sorted({part.value for part in without or ()}),
        conventions=Conventions(ignore_distinct, ignore_order),
        judge=judge,
        concurrency=concurrency,
        fresh=fresh,
    )
    try:
        summary = run(_report(job, compare)).summary
    except EvaluationError as error:
        fail(str(error))
    if summary.errors:
        raise typer.Exit(INCOMPLETE)
    right, wrong = (percent(count, summary.total.cases) for count in (summary.total.right, summary.total.wrong))
    if right < min_right or wrong > max_wrong:
        typer.echo(f"askmart: at least {min_right:g}% must be right and at most {max_wrong:g}% wrong", err=True)
        raise typer.Exit(BELOW_THRESHOLD)


async def _report(job: "Job", other: Path | None) -> "Run":
    from askmart.evaluating import Evaluation
    from askmart.settings import load_settings
    from evaluation.report import REPORT_FILE, as_html, print_run
    from evaluation.results import RESULT_FILE, read_run
    from evaluation.running import write_whole
    from evaluation.summary import compare

    earlier = read_run(other) if other else None  # First, as this run may be about to replace it.
    if job.cases and job.cases.is_dir():
        folder, result = job.out or job.cases, read_run(job.cases)
        folder.mkdir(parents=True, exist_ok=True)
    else:
        evaluation = Evaluation(job, load_settings())
        folder, result = evaluation.folder, await evaluation.run()
    write_whole(folder / RESULT_FILE, result.model_dump_json(indent=1))
    comparison = None
    try:
        comparison = compare(earlier, result) if earlier else None
    finally:  # The run is reported even if it has nothing in common with the other.
        write_whole(folder / REPORT_FILE, as_html(result, comparison))
        print_run(result, comparison)
        typer.echo(f"Report: {folder / REPORT_FILE}")
    return result
