"""The query language: what every planner produces, every follow-up edits and every answer is read from.

docs/queries.md says what a query means. This module names the nodes. `check` says whether they fit the cards,
`planning` turns them into SQL, `wording` into words, and `edits` changes them.
"""

from pipeline.query.check import check, fits, needs_period
from pipeline.query.conditions import Bound, Condition, Contains, During, Holds, Values
from pipeline.query.figures.across import Across
from pipeline.query.figures.at import At
from pipeline.query.figures.band import Band
from pipeline.query.figures.detail import Detail
from pipeline.query.figures.figure import Figure
from pipeline.query.figures.measure import Measure, count_of_rows
from pipeline.query.figures.moving import Moving
from pipeline.query.figures.running import Running
from pipeline.query.figures.versus import Versus
from pipeline.query.frame import When
from pipeline.query.keys import CalendarKey, ColumnKey, FilterKey, Key, TimeKey
from pipeline.query.moves import All, Back, In, Move, Set
from pipeline.query.node import Node
from pipeline.query.query import Query
from pipeline.query.sets import Among, Total
from pipeline.query.threshold import Threshold
from pipeline.query.top import Top
from pipeline.query.unfit import Reason, Unfit

__all__ = [
    "Across", "All", "Among", "At", "Back", "Band", "Bound", "CalendarKey", "ColumnKey", "Condition", "Contains",
    "Detail", "During", "Figure", "FilterKey", "Holds", "In", "Key", "Measure", "Move", "Moving", "Node", "Query",
    "Reason", "Running", "Set", "Threshold", "TimeKey", "Top", "Total", "Unfit", "Values", "Versus", "When", "check",
    "count_of_rows", "fits", "needs_period",
]  # fmt: skip
