"""What goes into the pipeline and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pipeline.alerts.alert import Alert
from pipeline.query.edits import Edit
from pipeline.turn.dialog import Dialog, Topic
from pipeline.turn.plan import Form, Plan
from pipeline.turn.reply import Reply, Synonym
from warehouse.protocol import Result


@dataclass(frozen=True)
class Shown:
    """The rows behind an earlier answer, so that it can be redrawn without a new query."""

    sql: str
    result: Result


@dataclass(frozen=True)
class Request:
    texts: tuple[str, ...]  # One burst of messages. With none, `about` is asked again as of today.
    dialog: Dialog = field(default_factory=Dialog)
    about: Topic | None = None  # The question behind the message that was replied to, or whose button was pressed.
    shown: Shown | None = None  # Of `about`, or else of the last answer.
    form: Form | None = None  # From a button.
    own: Mapping[str, str] = field(default_factory=dict)  # A column's title, and the value the user calls "my".
    edits: tuple[Edit, ...] = ()  # From a button: what to change in `about`. The texts are then only its label.


@dataclass(frozen=True)
class Turn:
    reply: Reply
    dialog: Dialog
    topic: Topic | None = None  # Of an answer.
    plan: Plan | None = None  # Of an answer: its SQL before the gate added the asker's row conditions.
    own: Mapping[str, str] = field(default_factory=dict)  # What the user has just asked to be remembered as "my".
    synonym: Synonym | None = None  # What the user has just picked for an unknown word.
    alert: Alert | None = None  # What the user has asked to be told of. The reply is then only its reading.
