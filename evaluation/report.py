"""A run's figures in words and tables, for the terminal and as one HTML page."""

from collections.abc import Iterator
from importlib.resources import files

from jinja2 import Environment, StrictUndefined
from rich import box
from rich.console import Console
from rich.table import Table

from evaluation.results import Run, Summary, Tally
from evaluation.summary import Comparison, interval, percent

REPORT_FILE = "report.html"
COLUMNS = ("cases", "right", "declined", "wrong", "exact", "subset", "AST")
LISTED_CHANGES = 20


def as_html(run: Run, comparison: Comparison | None) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.globals.update(share=share, cells=cells, remarks=remarks, changes=changes)
    template = environment.from_string((files("evaluation") / "report.html").read_text("utf-8"))
    return template.render(run=run, summary=run.summary, comparison=comparison, columns=COLUMNS)


def print_run(run: Run, comparison: Comparison | None) -> None:
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    summary = run.summary
    tables = {"level": summary.levels | {"all": summary.total}, "planner": summary.planners}
    for title, tallies in (tables | {"the model wrote": summary.model_answers}).items():
        if set(tallies) - {"none"}:
            table = Table(title, *COLUMNS, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
            for column in table.columns:
                column.justify, column.overflow = "right" if column.header != title else "left", "fold"
            for name, tally in tallies.items():
                table.add_row(name, *cells(tally))
            console.print(table, "")
    if summary.causes:
        console.print("Misses: " + ", ".join(f"{cause} {count}" for cause, count in summary.causes.items()) + ".")
    console.print(*remarks(run), sep="\n")
    if comparison:
        console.print("", *changes(comparison), sep="\n")
        for old, new in comparison.changed[:LISTED_CHANGES]:
            console.print(f"  {new.id}: {old.outcome} -> {new.outcome}: {' '.join(new.last.said.split())[:80]}")


def share(count: int, of: int) -> str:
    return f"{percent(count, of):.1f}%" if of else "-"


def cells(tally: Tally) -> tuple[str, ...]:
    counts = (tally.cases, tally.right, tally.declined, tally.wrong)
    alike = "-" if tally.similarity is None else f"{tally.similarity:.2f}"
    return *map(str, counts), share(tally.exact, tally.asked), share(tally.subset, tally.asked), alike


def remarks(run: Run) -> Iterator[str]:
    summary, total = run.summary, run.summary.total
    low, high = interval(total.right, total.cases)
    yield (
        f"{total.cases} cases: {share(total.right, total.cases)} right (95% interval {low:.0f} to {high:.0f}), "
        f"{share(total.declined, total.cases)} declined, {share(total.wrong, total.cases)} wrong."
    )
    if summary.judged:
        yield f"The judge accepts {summary.judged_right} of the {summary.judged} wrong answers that it saw."
    if summary.formats_checked:
        yield f"Text, chart or table as expected: {summary.formats_right} of {summary.formats_checked}."
    if cost := summary.cost:
        size = f", {cost.prompt_chars_per_call:,.0f} prompt characters a call" if cost.prompt_chars_per_call else ""
        reached = f" ({cost.calls_per_model_turn:.2f} where it is called)" if cost.calls_per_model_turn else ""
        yield f"Model calls a turn: {cost.calls_per_turn:.2f}{reached}{size}."
        yield (
            f"Latency: median {cost.median_ms:,.0f} ms, 95th percentile {cost.p95_ms:,.0f} ms; "
            f"median {cost.median_own_ms:,.0f} ms outside the warehouse and the model."
        )
    failed = [case for case in run.cases if case.last.error]
    groups = {
        "Cases left out, as their gold SQL failed": [case for case in failed if case.outcome == "invalid"],
        "Cases that ended in a service error and will be run again": [c for c in failed if c.outcome != "invalid"],
    }
    for title, cases in groups.items():
        if cases:
            error = " ".join(str(cases[0].last.error).split())
            yield f"{title}: {len(cases)}. The first is {cases[0].id}: {error[:200]}"


def changes(comparison: Comparison) -> Iterator[str]:
    def moved(summary: Summary, outcome: str) -> str:
        return share(getattr(summary.total, outcome), summary.total.cases)

    before, after = comparison.before, comparison.after
    shifts = ", ".join(f"{each} {moved(before, each)} -> {moved(after, each)}" for each in ("right", "wrong"))
    yield f"Against the other run, on {after.total.cases} shared cases: {shifts}."
    yield f"{comparison.gained} became right and {comparison.lost} stopped being so (p = {comparison.chance:#.3g})."
    if (was := before.cost) and (now := after.cost):
        yield (
            f"Model calls a turn {was.calls_per_turn:.2f} -> {now.calls_per_turn:.2f}, prompt characters a call "
            f"{was.prompt_chars_per_call or 0:,.0f} -> {now.prompt_chars_per_call or 0:,.0f}, "
            f"median latency {was.median_ms:,.0f} -> {now.median_ms:,.0f} ms."
        )
    if comparison.left_out:
        yield f"Cases in only one of the runs, or worded differently: {comparison.left_out}."
    for key, (old, new) in comparison.setup.items():
        yield f"Setup, {key}: {old or 'none'} -> {new or 'none'}."
