"""One reading of a message, while the rules account for its mentions."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from knowledge.tables import Ref
from pipeline.compiler.problems import Ambiguous, NotUnderstood, choose
from pipeline.context import Context
from pipeline.link.mentions import Mention, Reading
from pipeline.link.scope import Scope
from pipeline.query.flat import Figure
from pipeline.texts import Texts

T = TypeVar("T")

say = Texts("pipeline.compiler")


@dataclass
class Sentence:
    mentions: Reading
    scope: Scope
    context: Context
    picks: Mapping[str, str]
    follows: bool  # It changes an earlier query.
    claimed: set[Mention] = field(default_factory=set)
    doubts: list[Ambiguous] = field(default_factory=list)
    # What the rules have made of mentions so far, for the rules after them.
    figures: dict[Mention, Figure] = field(default_factory=dict)
    conditions: dict[Mention, Ref] = field(default_factory=dict)
    groups: dict[Mention, Ref] = field(default_factory=dict)
    subjects: set[Mention] = field(default_factory=set)  # Figures that a threshold is about.

    def has(self, *kinds: str) -> bool:
        return any(mention.kind in kinds for mention in self.mentions)

    def free(self, *kinds: str) -> list[Mention]:
        return [
            mention for mention in self.mentions if mention not in self.claimed and (not kinds or mention.kind in kinds)
        ]

    def take(self, *kinds: str) -> list[Mention]:
        taken = self.free(*kinds)
        self.claimed.update(taken)
        return taken

    def claim(self, *mentions: Mention | None) -> None:
        self.claimed.update(filter(None, mentions))

    def after(self, mention: Mention, *kinds: str) -> Mention | None:
        """The next mention; given kinds, only if it is free and of one of them."""
        return self._at(self.mentions.index(mention) + 1, kinds)

    def before(self, mention: Mention, *kinds: str) -> Mention | None:
        return self._at(self.mentions.index(mention) - 1, kinds)

    def choose(self, about: str, choices: Mapping[str, T], *, sure: bool = True) -> T:
        """A doubt is put off: it is only worth asking about if the rest of the sentence is understood."""
        try:
            return choose(about, choices, self.picks, sure=sure)
        except Ambiguous as doubt:
            self.doubts.append(doubt)
            return next(iter(choices.values()))

    def say(self, key: str, **fields: object) -> str:
        return say(key, self.context.language, **fields)

    def ref(self, mention: Mention) -> Ref:
        """The column or filter that a mention names in this scope."""
        refs = self.scope.named(mention)
        if not refs:
            raise NotUnderstood(mention)
        return self.choose(mention.text, {self.title(ref, mention.kind): ref for ref in self.scope.preferred(refs)})

    def title(self, ref: Ref, kind: str = "column") -> str:
        thing = self.scope.thing(ref, kind)
        return thing.title if thing else ref.name

    def _at(self, index: int, kinds: tuple[str, ...]) -> Mention | None:
        mention = self.mentions[index] if 0 <= index < len(self.mentions) else None
        return mention if mention and (not kinds or (mention.kind in kinds and mention not in self.claimed)) else None


def touching(mention: Mention) -> bool:
    """Nothing stands between it and the mention before it."""
    return mention.lead <= {"filler"}


def listed(mention: Mention) -> bool:
    return bool(mention.lead & {"and", "comma"})
