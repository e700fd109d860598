"""A process that answers a line of JSON with a line of JSON, timed from outside."""

import asyncio
import json
import os
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from scripts.bench.stand import ASKMART, Stand


@dataclass(frozen=True)
class Timed:
    reply: dict[str, Any]
    ms: float

    @property
    def own_ms(self) -> float:
        return self.ms - float(self.reply["warehouse_ms"])


@dataclass(frozen=True)
class Speaker:
    process: asyncio.subprocess.Process

    async def send(self, **fields: object) -> Timed:
        assert self.process.stdin and self.process.stdout
        line = json.dumps(fields).encode() + b"\n"
        started = time.perf_counter()
        self.process.stdin.write(line)
        reply = await self.process.stdout.readline()
        ms = (time.perf_counter() - started) * 1000
        if not reply:
            raise RuntimeError(f"the process ended without an answer to {fields}")
        return Timed(json.loads(reply), ms)

    async def ask(self, question: str) -> Timed:
        """In a new chat, so that it follows up nothing."""
        return await self.send(chat=uuid4().hex, say=question)

    async def answer(self, question: str, form: str) -> Timed:
        """A quick refusal must not pass for a quick answer."""
        timed = await self.ask(question)
        if (timed.reply["kind"], timed.reply["format"]) != ("answer", form):
            raise RuntimeError(f"«{question}» got no {form}: {timed.reply['text']}")
        return timed


@asynccontextmanager
async def speaking(command: Sequence[str | Path], folder: Path, settings: Mapping[str, str]) -> AsyncIterator[Speaker]:
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, cwd=folder, env={"PATH": os.defpath, **settings}, limit=2**28
    )
    try:
        yield Speaker(process)
    finally:
        assert process.stdin
        process.stdin.close()
        await process.wait()


def askmart(stand: Stand, settings: Mapping[str, str]) -> AbstractAsyncContextManager[Speaker]:
    return speaking([ASKMART, "ask", "--json"], stand.scratch, settings)
