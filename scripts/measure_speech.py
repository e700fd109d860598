"""Asks the demo 20 questions in synthesised English speech, and counts the right answers.

    python -m scripts.measure_speech http://127.0.0.1:8003/v1

The address is that of `scripts/whisper_server.py`. Run it with no WAREHOUSE_URL set.
"""

import asyncio
import sys
from collections import Counter
from pathlib import Path

import yaml
from aiohttp import ClientSession

from askmart.app import open_app
from askmart.settings import Settings
from bot.conversation.messages import Document, Incoming
from evaluation.matching import holds_columns
from warehouse.fetch import fetch

QUESTIONS = Path(__file__).with_name("spoken_questions.yaml")


async def main(url: str) -> None:
    verdicts: Counter[str] = Counter()
    settings = Settings(speech_base_url=url, speech_model="openai/whisper-base", default_language="en")
    async with open_app(settings) as app, ClientSession(raise_for_status=True) as session:
        for question, sql in yaml.safe_load(QUESTIONS.read_bytes()).items():
            spoken = await session.post(f"{url}/audio/speech", json={"input": question})
            voice = Document("voice.wav", await spoken.read())
            [outgoing] = await app.conversation.handle(Incoming(question, "speaker", voice=voice, local=True))
            reply, gold = outgoing.reply, await fetch(app.warehouse, sql)
            verdict = "no figure"
            if reply.result:
                verdict = "right" if holds_columns(gold, reply.result, ordered=False) else "wrong"
            verdicts[verdict] += 1
            print(f"{verdict:10}{question} → {reply.text.splitlines()[0]}", flush=True)
    print(dict(verdicts))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
