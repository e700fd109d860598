"""The store's tables. A change here needs a revision in migrations/, and REVISION names the newest one."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Float,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
)

REVISION = "0004"


class Moment(TypeDecorator[datetime]):
    """A time in UTC. SQLite would drop a zone without converting."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value if value.tzinfo else value.replace(tzinfo=UTC))


class Words(TypeDecorator[str]):
    """What people wrote. PostgreSQL refuses a NUL, and with it the whole batch of rows."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", " ")


Serial = BigInteger().with_variant(Integer(), "sqlite")
metadata = MetaData()

journal = Table(
    "journal",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Moment, nullable=False, index=True),
    Column("message_id", Text, nullable=False),
    Column("chat_id", Words, nullable=False),
    Column("user_id", Words, nullable=False),
    Column("said", Words, nullable=False),
    Column("question", Words, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("planner", Text),
    Column("sql", Words),
    Column("unknown", JSON(none_as_null=True)),
    Column("ms", Float, nullable=False),
    Column("warehouse_ms", Float, nullable=False),
    Column("model_ms", Float, nullable=False),
    Column("model_calls", Integer, nullable=False),
)

feedback = Table(
    "feedback",
    metadata,
    Column("message_id", Text, primary_key=True),
    Column("at", Moment, nullable=False, index=True),
    Column("user_id", Words, nullable=False),
    Column("verdict", Text, nullable=False),
    Column("question", Words, nullable=False),
    Column("asked_on", Date, nullable=False),
    Column("topic", Text),
    Column("status", Text, nullable=False),
)

examples = Table(
    "examples",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("admin_id", Words, nullable=False),
    Column("question", Words, nullable=False),
    Column("sql", Words, nullable=False),
    Column("asked_on", Date, nullable=False),
    Column("query", Words),
    sqlite_autoincrement=True,  # An old button must never name a newer row.
)

additions = Table(
    "additions",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("admin_id", Words, nullable=False),
    Column("body", Text, nullable=False),
    sqlite_autoincrement=True,
)

grants = Table(
    "grants",
    metadata,
    Column("subject_id", Text, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("admin_id", Words, nullable=False),
    Column("role", Text),  # NULL revokes.
)

moved_groups = Table(
    "moved_groups",
    metadata,
    Column("new_id", Text, primary_key=True),
    Column("old_id", Text, nullable=False),
)

preferences = Table(
    "preferences",
    metadata,
    Column("user_id", Words, primary_key=True),
    Column("title", Words, primary_key=True),
    Column("value", Words, nullable=False),
)

subscriptions = Table(
    "subscriptions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("chat_id", Words, nullable=False, index=True),
    Column("user_id", Words, nullable=False),
    Column("local", Boolean, nullable=False),
    Column("next_at", Moment, nullable=False, index=True),
    Column("body", Text, nullable=False),
    Column("holder", Text),
    Column("tries", Integer, nullable=False, server_default="0"),
    Column("checked", Date),
    Column("stalled", Boolean, nullable=False, server_default=false()),
)
