"""Finds the condition in "tell me if…", and puts it in words that the grammar reads as a question."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, cast

import yaml

from knowledge.morphology import is_russian
from knowledge.period import Grain
from pipeline.alerts.alert import Way

WORDS: Mapping[str, Mapping[str, Any]] = yaml.safe_load(Path(__file__).with_name("words.yaml").read_bytes())
GAP = r"[\s,:—-]+"
# "Alert me if" can be nothing else, "tell me when" may open a question, and a bare "if" may be anything.
Certainty = Literal["sure", "likely", "possible"]


@dataclass(frozen=True)
class Condition:
    text: str
    language: str
    certainty: Certainty

    def has(self, entry: str) -> bool:
        return bool(re.search(self._whole(f"{{{entry}}}"), self.text, re.IGNORECASE))

    def word(self, entry: str) -> Any:
        return WORDS[self.language][entry]

    def span(self) -> tuple["Condition", Grain | None, bool]:
        """The condition without its "for a day" or "month to date", that grain, and whether it is to date."""
        for name, pattern in self.word("spans").items():
            if (rest := self._replaced(pattern, "")) != self:
                return rest, cast(Grain, name.removesuffix("_so_far")), name.endswith("_so_far")
        return self, None, False

    def rewritten(self, entry: str) -> "Condition":
        condition = self
        for pattern, words in self.word(entry):
            condition = condition._replaced(pattern, words)
        return condition

    def without(self, *entries: str) -> "Condition":
        return self._replaced("|".join(f"{{{entry}}}" for entry in entries), "")

    @property
    def way(self) -> Way | None:
        """Which way the figure would stand out, if the condition speaks of that."""
        if self.has("up") != self.has("down"):
            return "up" if self.has("up") else "down"
        return "either" if self.has("up") or self.has("moves") or self.has("unusual") else None

    def _replaced(self, pattern: str, words: str) -> "Condition":
        text = re.sub(self._whole(pattern), f" {words} ", self.text, flags=re.IGNORECASE)
        return replace(self, text=" ".join(text.split()))

    def _whole(self, pattern: str) -> str:
        return rf"(?<!\w)(?:{_expanded(pattern, self.language)})(?:(?!\w)|(?<= ))"


def condition_in(message: str) -> Condition | None:
    """None unless the message has the form of a request for an alert."""
    text = " ".join(message.replace("ё", "е").replace("’", "'").split())
    language = "ru" if any(map(is_russian, text.lower().split())) else "en"
    polite = f"(?:(?:{{polite}}){GAP})*"
    verb = f"{polite}(?:(?P<alerts>{{alerts}})|(?P<tells>{{tells}}))(?:{GAP}(?:{{polite}}))*"
    opener = f"(?:(?P<if>{{if}})|(?P<when>{{when}})|(?P<about>{{about}})){GAP}"
    forms = (
        f"(?:{polite}(?:{{watches}}) (?P<subject>.+?){GAP})?{verb}{GAP}{opener}(?P<said>.+)",
        f"{polite}{opener}(?P<said>.+?){GAP}{verb}",
        f"{polite}(?P<alerts>{{alerts}})(?P<if>:) ?(?P<said>.+)",
        f"{opener}(?P<said>.+)",
    )
    matches = (re.fullmatch(_expanded(form, language), text.rstrip(".!? "), re.IGNORECASE) for form in forms)
    if not (match := next(filter(None, matches), None)):
        return None
    found = {name for name, words in match.groupdict().items() if words}
    condition = Condition(f"{match.groupdict().get('subject') or ''} {match['said']}".strip(), language, "likely")
    if not found & {"alerts", "tells"}:
        return replace(condition, certainty="possible") if "if" in found and "?" not in text else None
    # An English "if" is also "whether": "tell me if sales grew".
    if "if" in found and ("alerts" in found or language == "ru"):
        return replace(condition, certainty="sure")
    is_question = condition.has("past") or ("about" in found and not condition.has("unusual"))
    return None if "tells" in found and is_question else condition


def _expanded(pattern: str, language: str) -> str:
    return re.sub(r"\{([a-z_]+)\}", lambda name: _expanded(WORDS[language][name[1]], language), pattern)
