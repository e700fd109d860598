"""The real values of every dimension, found by what people type."""

from typing import Literal, NamedTuple

from knowledge.cards import Scalar
from knowledge.tables import Ref


class Hit(NamedTuple):
    column: Ref
    value: Scalar
    fit: Literal["whole", "start", "part"]  # How much of the value the words cover.


class ValueIndex: ...
