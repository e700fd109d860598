"""LangChain's client, set up for any OpenAI-compatible server. It is slow to import."""

from typing import Any

from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from knowledge.embeddings import split_query


class _Chat(ChatOpenAI):
    def _create_chat_result(self, response: Any, generation_info: dict[str, Any] | None = None) -> ChatResult:
        """LangChain drops the fields of reasoning. One that holds nothing but a JSON object is kept."""
        result = super()._create_chat_result(response, generation_info)
        message = (response if isinstance(response, dict) else response.model_dump())["choices"][0]["message"]
        reasoning = str(message.get("reasoning_content") or message.get("reasoning") or "").strip()
        if reasoning.startswith("{") and reasoning.endswith("}"):
            result.generations[0].message.additional_kwargs["bare_json"] = reasoning
        return result


def open_chat(url: str, model: str, api_key: str) -> ChatOpenAI:
    base_url, query = split_query(url)
    return _Chat(
        base_url=base_url,
        default_query=query,
        model=model,
        # Without a key of its own the library would send OPENAI_API_KEY to this endpoint.
        api_key=SecretStr(api_key or "none"),
        max_retries=1,
        use_responses_api=False,
        disable_streaming=True,
    )
