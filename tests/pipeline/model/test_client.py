import json
from dataclasses import replace

import pytest
from pydantic import BaseModel

from pipeline.model.client import Client
from pipeline.model.replies import BadReply, ModelDown, ModelTimedOut
from pipeline.turn.context import Meter
from tests.support.model_server import CutOff, Failure, ModelServer, Raw, Stall

GOOD = '{"sql": "SELECT 1"}'
DECOY = '{"sql": "SELECT 2"}'
MESSAGES = [("system", "Write SQL."), ("user", "one")]


class Answer(BaseModel):
    sql: str
    title: str = ""


@pytest.mark.parametrize(
    "reply",
    [
        GOOD,
        f"```json\n{GOOD}\n```",
        f"Here is {{your}} query:\n{GOOD}\nHope it helps!",
        f"<think>Perhaps {DECOY}</think>\n{GOOD}",
        f"<think>Perhaps {DECOY}</think> <THINK>or {DECOY}</THINK>```{GOOD}```",
        f"Perhaps {DECOY}, but no.</think>{GOOD}",
        f"{GOOD}<think>or {DECOY}",
        f"{GOOD} Once more: {GOOD}",
        "Here it is:\n```sql\nSELECT 1```",
        Raw(json.dumps({"choices": [{"message": {"role": "assistant", "content": None, "reasoning_content": GOOD}}]})),
        '{"sql": "SELECT 1", "title": null, "extra": 1}',
    ],
)
async def test_the_answer_is_found_among_other_text(server, reply):
    server.script(reply)
    assert await Client(server.endpoint()).ask(Answer, MESSAGES) == Answer(sql="SELECT 1")


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "SELECT 1",
        f"<think>Perhaps {DECOY}",
        f"<think>Perhaps {DECOY}</think>",
        f'<think>Perhaps {DECOY}</think>{{"sql": "SEL',
        f'Perhaps {DECOY}. No: {{"sql": "SEL',
        f"Perhaps {DECOY}. No: {GOOD}",
        "{'sql': 'SELECT 1'}",
        '{"query": "SELECT 1"}',
        '{"a":' * 5000,
        CutOff(f"Perhaps {DECOY}, or"),
    ],
    ids=lambda reply: str(reply)[:50],
)
async def test_a_reply_without_one_whole_answer_is_refused(server, reply):
    server.script(reply)
    with pytest.raises(BadReply):
        await Client(server.endpoint()).ask(Answer, MESSAGES)


async def test_the_request_is_strict_and_metered(server):
    server.script(GOOD)
    meter = Meter()
    await Client(server.endpoint()).ask(Answer, MESSAGES, meter)
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["required"] == ["sql", "title"]
    assert schema["additionalProperties"] is False
    assert schema["properties"]["title"] == {"type": "string"}
    assert (meter.model_calls, meter.prompt_chars) == (1, 13)
    assert meter.model_ms > 0


@pytest.mark.parametrize("parameter", ["response_format", "temperature", "max_tokens", "chat_template_kwargs"])
async def test_a_parameter_that_the_server_refuses_is_left_out_from_then_on(server, parameter):
    server.script(Failure(400, f"{parameter} is not supported"), GOOD, GOOD)
    client = Client(server.endpoint())
    await client.ask(Answer, MESSAGES)
    await client.ask(Answer, MESSAGES)
    assert [parameter in request for request in server.requests] == [True, False, False]
    assert ("schema" in server.prompts[-1]) == (parameter == "response_format")


@pytest.mark.parametrize(
    ("options", "sent"),
    [
        ({}, {"temperature": 0, "max_tokens": 4096, "chat_template_kwargs": {"enable_thinking": False}}),
        ({"thinking": True}, {"temperature": 0.6, "chat_template_kwargs": {"enable_thinking": True}}),
        ({"temperature": 0.2, "max_tokens": 99}, {"temperature": 0.2, "max_tokens": 99}),
        ({"extra": {"top_k": 20, "max_tokens": None}}, {"top_k": 20, "max_tokens": "absent"}),
    ],
)
async def test_the_settings_reach_the_request(server, options, sent):
    server.script(GOOD)
    await Client(server.endpoint(**options)).ask(Answer, MESSAGES)
    assert {name: server.requests[0].get(name, "absent") for name in sent} == sent


async def test_a_busy_server_is_waited_for(server):
    server.script(*[Failure(429, "slow down")] * 4, GOOD)
    assert await Client(server.endpoint()).ask(Answer, MESSAGES) == Answer(sql="SELECT 1")


async def test_a_query_in_the_address_stays_at_its_end(server):
    server.script(GOOD)
    await Client(replace(server.endpoint(), base_url=f"{server.url}?api-version=1")).ask(Answer, MESSAGES)
    assert server.paths == ["/v1/chat/completions?api-version=1"]


async def test_another_refusal_does_not_change_the_request(server):
    server.script(Failure(400, "not now"), GOOD)
    client = Client(server.endpoint())
    with pytest.raises(ModelDown, match="not now"):
        await client.ask(Answer, MESSAGES)
    await client.ask(Answer, MESSAGES)
    assert server.requests[0] == server.requests[1]


@pytest.mark.parametrize("reply", [Failure(500), Failure(401), Raw("<html>"), Raw("{}"), Raw('{"choices": []}')])
async def test_a_failing_endpoint_is_down(server, reply):
    server.otherwise = reply
    with pytest.raises(ModelDown):
        await Client(server.endpoint()).ask(Answer, MESSAGES)


async def test_a_closed_endpoint_is_down():
    with ModelServer() as server:
        client = Client(server.endpoint())
    with pytest.raises(ModelDown, match="cannot be reached"):
        await client.ask(Answer, MESSAGES)


async def test_the_calls_of_one_answer_share_the_deadline(server):
    server.script(Stall())
    with pytest.raises(ModelTimedOut):
        await Client(server.endpoint(seconds=1000)).ask(Answer, MESSAGES, Meter(model_ms=999_900))


async def test_nothing_is_traced_even_if_the_environment_asks(server, monkeypatch):
    from langchain_core.tracers.langchain import wait_for_all_tracers
    from langsmith.utils import get_env_var

    with ModelServer() as tracer:
        monkeypatch.setenv("LANGSMITH_TRACING", "true")
        monkeypatch.setenv("LANGSMITH_ENDPOINT", tracer.url)
        get_env_var.cache_clear()
        server.script(GOOD)
        await Client(server.endpoint()).ask(Answer, MESSAGES)
        wait_for_all_tracers()
        get_env_var.cache_clear()
        assert tracer.paths == []
