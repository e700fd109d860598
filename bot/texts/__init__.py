"""What the conversation says, one file a language."""

from pipeline.texts import Texts

say = Texts("bot")
