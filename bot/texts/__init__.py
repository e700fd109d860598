"""What the conversation says, one file a language."""

from pipeline.language.texts import Texts

say = Texts("bot")
