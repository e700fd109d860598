"""What users read. A package keeps its sentences beside its code, in `texts/<language>.yaml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml
from babel import Locale

from pipeline.language.inflection import Phrase

LANGUAGES = ("ru", "en")


@dataclass(frozen=True)
class Texts:
    package: str

    def __call__(self, key: str, language: str, /, **fields: object) -> str:
        """A sentence with its fields filled in. One that lists plural forms is chosen by the field `count`."""
        text = self.entry(key, language)
        if isinstance(text, Mapping):
            count: Any = fields["count"]
            text = text.get(Locale(language).plural_form(count), text["other"])
        return str(text).format(**{name: Phrase(it) if isinstance(it, str) else it for name, it in fields.items()})

    def entry(self, key: str, language: str) -> Any:
        return _load(self.package, language)[key]


@cache
def _load(package: str, language: str) -> Any:
    return yaml.safe_load((files(package) / "texts" / f"{language}.yaml").read_bytes())
