"""Asks an OpenAI-compatible endpoint for one JSON reply of a given shape."""

import asyncio
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from pipeline.context import Meter
from pipeline.model.replies import BadReply, ModelDown, ModelTimedOut, Shape, read_reply, strict_schema

if TYPE_CHECKING:
    from langchain_openai import ChatOpenAI

Message = tuple[Literal["system", "user", "assistant"], str]

# Parameters that not every server takes, and the words by which its refusal names them.
OPTIONAL = {
    "response_format": ("response_format", "json_schema", "structured output"),
    "temperature": ("temperature",),
}


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    seconds: float = 60  # For all the calls of one answer together.


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._unsupported: set[str] = set()

    async def ask(self, shape: type[Shape], messages: Sequence[Message], meter: Meter | None = None) -> Shape:
        """Raises ModelDown or BadReply. Calls that share a meter share the deadline.

        Some servers enforce the shape without showing it to the model, so the messages should describe it too.
        """
        meter = meter or Meter()
        await self.prepare()
        meter.model_calls += 1
        meter.prompt_chars += sum(len(text) for _, text in messages)
        started = time.perf_counter()
        try:
            async with asyncio.timeout(self.endpoint.seconds - meter.model_ms / 1000):
                text = await self._complete(messages, strict_schema(shape))
        except TimeoutError:
            raise ModelTimedOut(f"the model did not reply within {self.endpoint.seconds:g} s") from None
        finally:
            meter.model_ms += (time.perf_counter() - started) * 1000
        return read_reply(text, shape)

    async def prepare(self) -> None:
        """Loads the libraries, which takes seconds, off the event loop."""
        if "_chat" not in vars(self):
            await asyncio.to_thread(lambda: self._chat)

    @cached_property
    def _chat(self) -> "ChatOpenAI":
        from langchain_openai import ChatOpenAI
        from pydantic import SecretStr

        return ChatOpenAI(
            base_url=self.endpoint.base_url,
            model=self.endpoint.model,
            # Without a key of its own the library would send OPENAI_API_KEY to this endpoint.
            api_key=SecretStr(self.endpoint.api_key or "none"),
            max_retries=1,
            use_responses_api=False,
            disable_streaming=True,
        )

    async def _complete(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        import openai
        from langsmith import tracing_context

        wanted = {
            "temperature": 0,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
        }
        while True:
            body = {name: value for name, value in wanted.items() if name not in self._unsupported}
            sent = messages if "response_format" in body else _with_schema(messages, schema)
            try:
                with tracing_context(enabled=False):
                    reply = await self._chat.ainvoke(list(sent), extra_body=body)
            except openai.APIStatusError as error:
                refused = {name for name in body if any(word in error.message.lower() for word in OPTIONAL[name])}
                if error.status_code not in (400, 422) or not refused:
                    raise ModelDown(f"the model's endpoint answered {error.message[:300]}") from error
                self._unsupported |= refused
            except openai.OpenAIError as error:
                raise ModelDown(f"the model's endpoint cannot be reached: {error}") from error
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise ModelDown("the model's endpoint did not answer with a chat completion") from error
            else:
                if reply.response_metadata.get("finish_reason") == "length":
                    raise BadReply("The reply was cut off. Make it shorter.")
                return str(reply.text)


def _with_schema(messages: Sequence[Message], schema: dict[str, Any]) -> list[Message]:
    (role, first), *rest = messages
    return [(role, f"{first}\n\nReply with one JSON object that fits this schema: {json.dumps(schema)}"), *rest]
