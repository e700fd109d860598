"""Plays a story with the code of a release, and keeps what it stored and the figures that it then gives.

Run it once, in a checkout of the release: `python -m tests.releases.record tests/releases/v2`.
"""

import asyncio
import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import yaml
from sqlglot import exp

from askmart.app import open_app
from bot.conversation.messages import Document, Incoming
from scripts import services
from tests.releases.playing import USER, dialog_key, install, play
from tests.support.model_server import ModelServer

AS_A_FILE = {"press": "В Excel"}
SUBSCRIBING = ["присылай каждый понедельник", "да"]


class Chat:
    def __init__(self, name, scene, release):
        group = str(scene["group"]) if "group" in scene else None
        self.sender = {"chat": name, "user": str(scene.get("user", USER))} | ({"group": group} if group else {})
        self.messages = []
        self._release = release

    def incoming(self, step):
        match step:
            case {"digests": moment}:
                return {"digests": moment.isoformat()}
            case {"press": int(place)}:
                content = {"press": [button for row in self.messages[-1].buttons for button in row][place].data}
            case {"press": label}:
                content = {"press": self.buttons[label]}
            case {"reply": text}:
                content = {"texts": (text,), "reply_to": self.messages[-1].id}
            case {"send": name}:
                content = {"document": Document(name, (self._release / "sent" / name).read_bytes())}
            case text:
                content = {"texts": (text,)}
        return self.sender | content

    @property
    def buttons(self):
        return {button.label: button.data for message in self.messages for row in message.buttons for button in row}


async def record(release, folder, redis_url):
    story = yaml.safe_load((release / "story.yaml").read_bytes())
    settings = install(release, folder, redis_url, "warehouse.sql")
    _load_files(release, folder, story["loaded"])
    scenes = {
        question: {"before": [*question.split(" | "), *SUBSCRIBING], "after": after}
        for question, after in story["questions"].items()
    } | story["scenes"]

    steps = []
    for name, scene in scenes.items():
        chat = await _before(Chat(name, scene, release), scene.get("before", ()), settings, story["today"])
        as_a_file = [AS_A_FILE] if name in story["questions"] and AS_A_FILE["press"] in chat.buttons else []
        steps += [(name, step, chat.incoming(step)) for step in (*as_a_file, *scene.get("after", ()))]

    _dump_store(release, folder)
    async with open_app(settings, lambda: story["today"]) as app:
        stored = await _dump_redis(release, app.redis, [incoming for *_, incoming in steps])
        lines = []
        for name, step, incoming in steps:
            label = step if isinstance(step, str) else " ".join(map(str, next(iter(step.items()))))
            outcomes = await play(app, incoming, stored)
            lines.append({"name": f"{name} → {label}", "step": incoming, "outcomes": outcomes})
    _write_lines(release / "figures.jsonl", lines)


async def _before(chat, steps, settings, today):
    script = [reply for step in steps if isinstance(step, dict) for reply in step.get("model", ())]
    with ModelServer() as model:
        model.script(*script)
        if script:
            settings = settings.model_copy(update={"llm_base_url": model.url, "llm_model": "scripted"})
        async with open_app(settings, lambda: today) as app:
            for step in steps:
                if not (isinstance(step, dict) and "model" in step):
                    messages = await app.conversation.handle(Incoming(**chat.incoming(step)))
                    chat.messages += [message for message in messages if message.chat == chat.sender["chat"]]
                    print(chat.sender["chat"], "|", step, "→", messages[-1].reply.kind, repr(messages[-1].reply.text))
    return chat


def _load_files(release, folder, names):
    """Keeps each loaded table as SQL, and its drafted card among the others."""
    files = [release / "sent" / name for name in names]
    onboard = [Path(sys.executable).with_name("askmart"), "onboard", *files]
    subprocess.run(onboard, env={"DATA_DIR": str(folder)}, cwd=folder, check=True)
    shutil.copytree(folder / "knowledge", release / "cards", dirs_exist_ok=True)
    lines = []
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as connection:
        loaded = "SELECT table_name, sql, comment FROM duckdb_tables() WHERE comment IS NOT NULL"
        for table, create, comment in connection.sql(loaded).fetchall():
            insert = exp.insert(exp.values(connection.table(table).fetchall()), table)
            noted = exp.Comment(this=exp.table_(table), kind="TABLE", expression=exp.Literal.string(comment))
            lines += [create, f"{insert.sql('duckdb', pretty=True)};", f"{noted.sql('duckdb')};"]
    (release / "loaded.sql").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _dump_store(release, folder):
    with closing(sqlite3.connect(folder / "store.sqlite")) as store, store:
        store.execute("DELETE FROM journal WHERE message_id NOT IN (SELECT message_id FROM feedback)")
        (release / "store.sql").write_text("\n".join(store.iterdump()) + "\n", encoding="utf-8")


async def _dump_redis(release, redis, steps):
    """The dialogs that a later step goes on with, and the messages that it presses or replies to."""
    keys = {dialog_key(step) for step in steps if "chat" in step}
    keys |= {
        f"askmart:1:sent:{step[way].split(':')[0]}" for step in steps for way in step.keys() & {"press", "reply_to"}
    }
    stored = {key: json.loads(value) for key in sorted(keys) if (value := await redis.get(key))}
    _write_lines(release / "redis.jsonl", stored.items())
    await redis.flushall()
    await redis.mset({key: json.dumps(value) for key, value in stored.items()})
    return stored


def _write_lines(path, values):
    lines = (json.dumps(value, ensure_ascii=False, separators=(",", ":")) + "\n" for value in values)
    path.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, services.redis_server() as server:
        asyncio.run(record(Path(sys.argv[1]).resolve(), Path(scratch), server.url))
