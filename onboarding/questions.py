"""What the data cannot settle, as questions that any channel can put. A draft takes the default of each."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from onboarding.naming import texts
from onboarding.profile import Profile

Answers = Mapping[str, str]  # A question's key, and the value of one of its options.

SHOW, HIDE = "show", "hide"
_SAMPLES = 4
_LONGEST_SAMPLE = 40


@dataclass(frozen=True)
class Option:
    value: str
    label: str


@dataclass(frozen=True)
class Question:
    key: str
    table: str
    text: str
    samples: tuple[str, ...]  # Lines of real values, to show under the text.
    options: tuple[Option, ...]  # Only those that the data allows.
    default: str

    def allows(self, value: str | None) -> bool:
        return any(option.value == value for option in self.options)

    @property
    def default_label(self) -> str:
        return next(option.label for option in self.options if option.value == self.default)


def showing(table: str, columns: Iterable[str]) -> dict[str, str]:
    """The answers that make hidden columns visible."""
    return {key_of(table, "hidden", column): SHOW for column in columns}


def key_of(table: str, topic: str, column: str = "") -> str:
    return ".".join(filter(None, (table, topic, column)))


@dataclass(frozen=True)
class Interview:
    """The questions about one table. Drafting calls `decide` wherever it has to guess."""

    table: Profile
    language: str
    answers: Answers = field(default_factory=dict)
    proposals: Answers = field(default_factory=dict)  # A model's. Each takes the place of a default.
    asked: list[Question] = field(default_factory=list)

    def decide(
        self,
        topic: str,
        options: Mapping[str, str],
        default: str,
        samples: Sequence[str],
        column: str = "",
        unlikely: Collection[str] = (),
    ) -> str:
        """The answer if there is one, and else the default. `options` are values with their labels.

        The data speaks against the `unlikely` ones: a person may choose them, and a model may not.
        """
        key, table = key_of(self.table.name, topic, column), self.table
        if (proposal := self.proposals.get(key, "")) in options and proposal not in unlikely:
            default = proposal
        text = self.say(f"question_{topic}", table=table.title, column=table.declared.titles.get(column, column))
        choices = tuple(Option(value, label) for value, label in options.items())
        self.asked.append(Question(key, table.name, text, tuple(samples), choices, default))
        return answer if (answer := self.answers.get(key, "")) in options else default

    def shows(self, column: str) -> bool:
        return self.answers.get(key_of(self.table.name, "hidden", column)) == SHOW

    def say(self, key: str, **fields: object) -> str:
        return texts(key, self.language, **fields)

    def sample(self, column: str) -> str:
        values = (" ".join(str(value).split())[:_LONGEST_SAMPLE] for value in self.table.commonest(column)[:_SAMPLES])
        return f"{self.table.titles[column]}: {'; '.join(values)}"
