"""Asks an OpenAI-compatible endpoint for one JSON reply of a given shape."""

import asyncio
import json
import random
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any, Literal

from pipeline.model.replies import BadReply, ModelDown, ModelTimedOut, Shape, read_reply
from pipeline.spec.strict import StrictSchemas
from pipeline.turn.context import Meter

if TYPE_CHECKING:
    from langchain_openai import ChatOpenAI
    from openai import APIStatusError

Message = tuple[Literal["system", "user", "assistant"], str]

# Parameters that not every server takes, and the words by which its refusal names them.
OPTIONAL = {
    "response_format": ("response_format", "json_schema", "structured output"),
    "temperature": ("temperature",),
    "max_tokens": ("max_tokens",),
    "chat_template_kwargs": ("chat_template_kwargs",),
}
THINKING_TEMPERATURE = 0.6  # Qwen3 can think in circles when it always takes the likeliest token.
LONGEST_PAUSE = 20  # Seconds.


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    seconds: float = 60  # For all the calls of one answer together.
    temperature: float | None = None
    max_tokens: int = 4096
    thinking: bool = False
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)  # It wins, and a None leaves a field out.

    def parameters(self) -> dict[str, Any]:
        usual = THINKING_TEMPERATURE if self.thinking else 0
        return {
            "temperature": usual if self.temperature is None else self.temperature,
            "max_tokens": self.max_tokens,  # Ollama does not read the newer `max_completion_tokens`.
            "chat_template_kwargs": {"enable_thinking": self.thinking},
        }


class Client:
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self._schemas = StrictSchemas()
        self._unsupported: set[str] = set()

    async def ask(
        self,
        shape: type[Shape],
        messages: Sequence[Message],
        meter: Meter | None = None,
        names: Mapping[str, Sequence[str]] | None = None,
    ) -> Shape:
        """Raises ModelDown or BadReply. Calls that share a meter share the deadline. `names` fill its enums.

        Some servers enforce the shape without showing it to the model, so the messages should describe it too.
        """
        meter = meter or Meter()
        await self.prepare()
        meter.model_calls += 1
        meter.prompt_chars += sum(len(text) for _, text in messages)
        started = time.perf_counter()
        try:
            async with asyncio.timeout(self.endpoint.seconds - meter.model_ms / 1000):
                text = await self._complete(messages, self._schemas.of(shape, names))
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
        from pipeline.model.chat import open_chat

        return open_chat(self.endpoint.base_url, self.endpoint.model, self.endpoint.api_key)

    async def _complete(self, messages: Sequence[Message], schema: dict[str, Any]) -> str:
        import openai
        from langsmith import tracing_context

        shape = {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}
        wanted = {**self.endpoint.parameters(), "response_format": shape, **self.endpoint.extra}
        for attempt in count():
            body = {name: it for name, it in wanted.items() if it is not None and name not in self._unsupported}
            sent = messages if "response_format" in body else _with_schema(messages, schema)
            try:
                with tracing_context(enabled=False):
                    reply = await self._chat.ainvoke(list(sent), extra_body=body)
                break
            except openai.APIStatusError as error:
                await self._recover(error, body, attempt)
            except openai.OpenAIError as error:
                raise ModelDown(f"the model's endpoint cannot be reached: {error}") from error
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise ModelDown("the model's endpoint did not answer with a chat completion") from error
        if reply.response_metadata.get("finish_reason") == "length":
            raise BadReply("The reply was cut off. Make it shorter.")
        # With thinking off, some versions of vLLM still file the whole reply as reasoning.
        return str(reply.text) or ("" if self.endpoint.thinking else reply.additional_kwargs.get("bare_json", ""))

    async def _recover(self, error: "APIStatusError", body: Mapping[str, Any], attempt: int) -> None:
        """Waits for a busy server, or leaves out what it refuses. Raises ModelDown if neither can help."""
        if error.status_code == 429 and error.code != "insufficient_quota":
            pause = min(2**attempt, LONGEST_PAUSE) * random.uniform(0.5, 1)
            with suppress(KeyError, ValueError):
                pause = max(float(error.response.headers["retry-after"]), pause / LONGEST_PAUSE)
            await asyncio.sleep(pause)
            return
        refused = {name for name in body if any(word in error.message.lower() for word in OPTIONAL.get(name, ()))}
        if error.status_code not in (400, 422) or not refused:
            raise ModelDown(f"the model's endpoint answered {error.message[:300]}") from error
        self._unsupported |= refused


def _with_schema(messages: Sequence[Message], schema: dict[str, Any]) -> list[Message]:
    (role, first), *rest = messages
    written = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
    return [(role, f"{first}\n\nReply with one JSON object that fits this schema: {written}"), *rest]
