"""The order of the rows, and how many of the first ones stay. Ties are broken by label."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.query.figures.figure import Figure, Read
from pipeline.query.frame import Frame
from pipeline.query.keys import Key
from pipeline.query.node import Node
from pipeline.query.sql import trees
from pipeline.query.sql.rows import CHOSEN, SORT_VALUE, Rows, ref
from pipeline.query.threshold import Threshold
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.wording import Words

# What the size counts: rows, per cent of the rows, or per cent of the total. The rows that "reach" it include the one
# that crosses it, and those that stay "within" it do not.
Cut = Literal["rows", "percent", "reach", "within"]
MOST_ROWS = 1_000_000


@dataclass(frozen=True)
class Top(Node):
    by: Figure | Key
    size: float | None = None  # With none, the rows are only sorted.
    descending: bool = True
    per: tuple[Key, ...] = ()  # The rows are ranked apart for each value of these keys.
    cut: Cut = "rows"
    skip: int = 0  # "The second largest" skips one row.

    @property
    def is_plain_limit(self) -> bool:
        return self.cut == "rows" and not self.per

    def within(self, keys: Iterable[Key]) -> Top:
        return replace(self, per=tuple(dict.fromkeys((*keys, *self.per))))

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        for key in (*self.per, self.by):
            if isinstance(key, Key) and key not in frame.keys:
                raise Unfit(Reason.KEY_NOT_SHOWN, key)
        if set(frame.keys) <= set(self.per):
            raise Unfit(Reason.NEEDS_KEY, self.by)
        if not self._has_sound_size():
            raise Unfit(Reason.BAD_NUMBER)
        if self.cut in ("reach", "within") and not (isinstance(self.by, Figure) and self.by.is_additive(knowledge)):
            raise Unfit(Reason.NOT_ADDITIVE, self.by)
        if isinstance(self.by, Figure):
            yield from self.by.reads(frame, knowledge)

    def _has_sound_size(self) -> bool:
        if self.cut != "rows":
            return self.size is not None and 0 < self.size <= 100 and not self.skip
        if self.size is None:
            return not self.skip
        return 0 < self.size <= MOST_ROWS and self.size == int(self.size) and 0 <= self.skip <= MOST_ROWS

    def value(self, frame: Frame, level: Level) -> exp.Expr:
        return self.by.sql(frame, level) if isinstance(self.by, Figure) else ref(level.lowering.key_names([self.by])[0])

    def is_rankable(self, knowledge: Knowledge) -> exp.Expr:
        """A row whose value is unknown or NaN has no rank."""
        return (trees.is_finite if self.by.kind(knowledge) == "number" else trees.is_known)(ref(SORT_VALUE))

    def order(self, frame: Frame, level: Level) -> list[exp.Ordered]:
        value = level.lowering.sortable(ref(SORT_VALUE), self.by.kind(level.knowledge))
        if self.size is None and self.by.kind(level.knowledge) == "number":
            value = trees.only_if(trees.is_finite(ref(SORT_VALUE)), value)
        ties = level.lowering.by_label(frame.without_keys(self.per).keys)
        return [trees.ordered(value, descending=self.descending), *ties]

    def ranked(self, rows: Rows, frame: Frame, level: Level) -> tuple[Rows, exp.Expr]:
        """The ranked rows, and the condition for making the cut. Only rows marked as chosen compete."""
        assert self.size is not None
        group = [ref(name) for name in level.lowering.key_names(self.per)]
        rivals, order = [*group, ref(CHOSEN)], self.order(frame, level)
        size = trees.number(self.size)
        if self.cut in ("rows", "percent"):
            windows = {"place": trees.window(exp.RowNumber(), rivals, order)}
            test: exp.Expr = ref("place").between(self.skip + 1, self.skip + int(self.size))
            if self.cut == "percent":
                windows["rivals"] = trees.window(exp.Count(this=exp.Star()), rivals)
                test = trees.minus(ref("place"), trees.number(1)) * 100 < ref("rivals") * size
        else:
            windows = {
                "so_far": trees.window(exp.Sum(this=ref(SORT_VALUE)), rivals, order, trees.SO_FAR),
                "whole": trees.window(exp.Sum(this=ref(SORT_VALUE)), group),
            }
            share = trees.minus(ref("so_far"), ref(SORT_VALUE)) if self.cut == "reach" else ref("so_far")
            test = trees.compare(share * 100, "<" if self.cut == "reach" else "<=", ref("whole") * size)
        return rows.adding(windows).nested(level.lowering.alias("ranked")), exp.and_(ref(CHOSEN).eq(1), test)

    def phrase(self, words: Words) -> str:
        end, size = "highest" if self.descending else "lowest", f"{self.size or 0:.15g}"
        kind = "sorted" if self.size is None else "one" if (self.cut, self.size) == ("rows", 1) else self.cut
        text = words.say(f"top_{kind}_{end}", size=size, by=self.by.title(words))
        text = words.say("top_skip", top=text, skip=self.skip) if self.skip else text
        return words.say("top_per", top=text, keys=words.titles(self.per)) if self.per else text


def choosers(keep: Iterable[Threshold], top: Top | None) -> list[Threshold | Top]:
    """All that decides which rows stay, in the order in which it is applied."""
    return [*keep, top] if top else [*keep]
