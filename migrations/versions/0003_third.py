"""Who is sending a subscription, and how far an alert has been checked."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("subscriptions", sa.Column("holder", sa.Text))
    op.add_column("subscriptions", sa.Column("tries", sa.Integer, nullable=False, server_default="0"))
    op.add_column("subscriptions", sa.Column("checked", sa.Date))
    op.add_column("subscriptions", sa.Column("stalled", sa.Boolean, nullable=False, server_default=sa.false()))
