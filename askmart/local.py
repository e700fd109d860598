"""What the terminal, the JSON protocol and the Python API share."""

from collections.abc import Sequence
from dataclasses import replace

from askmart.app import App
from bot.conversation.messages import Incoming, Outgoing


class LocalChat:
    """A chat of the operator's, in which buttons are pressed by their labels."""

    def __init__(self, app: App, name: str) -> None:
        self.incoming = Incoming(f"local:{name}", f"local:{name}", local=True)
        self.buttons: dict[str, str] = {}  # The buttons that were offered last, from label to data.
        self._conversation = app.conversation

    async def say(self, texts: Sequence[str]) -> Sequence[Outgoing]:
        return self.receive(await self._conversation.handle(replace(self.incoming, texts=tuple(texts))))

    async def press(self, label: str) -> Sequence[Outgoing]:
        if label not in self.buttons:
            raise ValueError(f"{label!r} is not among the buttons just offered: {list(self.buttons)}")
        return self.receive(await self._conversation.handle(replace(self.incoming, press=self.buttons[label])))

    def receive(self, messages: Sequence[Outgoing]) -> Sequence[Outgoing]:
        for_this_chat = [message for message in messages if message.chat == self.incoming.chat]
        for message in for_this_chat:
            if message.buttons:
                self.buttons = {button.label: button.data for row in message.buttons for button in row}
        return for_this_chat


def as_one(messages: Sequence[Outgoing]) -> Outgoing:
    """A few commands reply with several messages: this is the last, with the text of them all."""
    last = messages[-1]
    return replace(last, reply=replace(last.reply, text="\n\n".join(each.reply.text for each in messages)))
