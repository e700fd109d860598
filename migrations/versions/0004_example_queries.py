"""An example in the query language, beside its SQL."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("examples", sa.Column("query", sa.Text))
