"""The model path against a real server. The model is too small to be right, so only the handling is checked."""

import pytest
from pydantic import BaseModel

from askmart import connect
from askmart.settings import Settings
from pipeline.model.client import Client, Endpoint
from scripts.llama_server import SERVED_AS, llama_server

SECONDS = 1200

pytestmark = pytest.mark.timeout(2 * SECONDS)


class Capital(BaseModel):
    city: str


@pytest.fixture(scope="module")
def llama():
    with llama_server("HuggingFaceTB/SmolLM2-135M-Instruct") as server:
        yield server


async def test_a_structured_reply_is_read(llama):
    client = Client(Endpoint(llama.url, SERVED_AS, seconds=SECONDS))
    reply = await client.ask(Capital, [("user", 'What is the capital of France? Reply as {"city": "..."}.')])
    assert "Paris" in reply.city


@pytest.mark.parametrize(
    "question", ["the spread of the stores' floor space", "разброс чеков за май", "tell me a joke"]
)
async def test_a_question_ends_in_a_reply_of_our_own(llama, data_dir, question):
    settings = Settings(
        data_dir=data_dir, llm_base_url=llama.url, llm_model=SERVED_AS, llm_seconds=SECONDS, llm_max_tokens=160
    )
    async with connect(settings) as bot:
        answer = await bot.ask(question)
    assert answer.model_calls > 0
    assert answer.kind in ("answer", "clarify", "decline"), answer.text
    assert answer.text
    assert "Traceback" not in answer.text
