"""Groups whose id has changed."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "moved_groups",
        sa.Column("new_id", sa.Text, primary_key=True),
        sa.Column("old_id", sa.Text, nullable=False),
    )
