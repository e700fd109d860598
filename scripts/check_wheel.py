"""Builds the wheel, installs it in a clean environment outside the checkout, and uses it as a newcomer would.

The wheel is built from the sdist, so that is checked too.

python -m scripts.check_wheel PATH_TO_UV
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from askmart import demo
from scripts.bot_api import TOKEN, BotApi

CHECKOUT = Path(__file__).parents[1]
USER = 1001
BUILD = tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["tool"]["hatch"]["build"]["targets"]["wheel"]

# Run after the manual's example. The chart is drawn by another process, and the texts are read from several rooms.
USERS_PROGRAM = """
import importlib, pathlib, pipeline

async def chart():
    async with askmart.connect() as bot:
        answer = await bot.ask("РТО по дням за май")
        assert answer.format == "chart" and pathlib.Path(answer.file).stat().st_size, answer

asyncio.run(chart())
package = pathlib.Path(askmart.__file__).parent
for path in package.rglob("*.py"):
    parts = path.relative_to(package.parent).with_suffix("").parts
    if "migrations" not in parts:
        importlib.import_module(".".join(parts).removesuffix(".__init__"))
assert pipeline.MINE
"""


def main(uv: Path) -> None:
    with TemporaryDirectory(prefix="askmart-wheel-") as name:
        folder = Path(name)
        subprocess.run([uv, "build", "--quiet", "--out-dir", folder, CHECKOUT], check=True)
        [wheel] = folder.glob("*.whl")
        check_contents(wheel)
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, "env"], cwd=folder, check=True)
        with_extras = f"{wheel}[trino,clickhouse,mcp]"
        subprocess.run([uv, "pip", "install", "--quiet", "--python", "env", with_extras], cwd=folder, check=True)
        question = json.loads(demo.CASES.read_text(encoding="utf-8").partition("\n")[0])["turns"][0]["say"]
        command = folder / "env" / "bin" / "askmart"
        settings = {"PATH": os.defpath, "HOME": name}
        answer = ask(command, settings, question)
        check_beside_users_code(command.with_name("python"), settings)
        asyncio.run(check_bot(command, settings, question, answer))
    print("The wheel is whole, answers on the demo, works beside a user's own modules and runs the bot.")


def check_contents(wheel: Path) -> None:
    """Every file of every package is there: migrations, prompts and language files as well as code."""
    expected = {
        f"{BUILD['sources'].get(room, room)}/{path.relative_to(CHECKOUT / room).as_posix()}"
        for room in BUILD["only-include"]
        for path in (CHECKOUT / room).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    with ZipFile(wheel) as archive:
        if missing := expected - set(archive.namelist()):
            sys.exit(f"The wheel lacks {', '.join(sorted(missing))}")
        if strays := {name.partition("/")[0] for name in archive.namelist() if not re.match("askmart[/-]", name)}:
            sys.exit(f"The wheel takes names beside askmart: {', '.join(sorted(strays))}")


def check_beside_users_code(python: Path, settings: dict[str, str]) -> None:
    """The manual's example, saved as bot.py, next to a package of the user's for each other room's name."""
    folder = Path(settings["HOME"], "project")
    for room in BUILD["sources"].keys() - {"bot"}:
        (folder / room).mkdir(parents=True)
        (folder / room / "__init__.py").write_text("MINE = True\n")
    example = re.findall(r"```python\n(.*?)```", (CHECKOUT / "docs" / "api.md").read_text("utf-8"), re.DOTALL)[0]
    (folder / "bot.py").write_text(example + USERS_PROGRAM, "utf-8")
    subprocess.run([python, "bot.py"], cwd=folder, env=settings, check=True, stdout=subprocess.DEVNULL)


def ask(command: Path, settings: dict[str, str], question: str) -> str:
    """The first line of the answer."""
    output = subprocess.check_output([command, "ask", "--json", question], cwd=settings["HOME"], env=settings)
    reply = json.loads(output)
    if reply["kind"] != "answer" or not reply["rows"]:
        sys.exit(f"The installed command did not answer: {reply}")
    return str(reply["text"]).splitlines()[0]


async def check_bot(command: Path, settings: dict[str, str], question: str, answer: str) -> None:
    async with BotApi().serving() as api:
        settings = {**settings, "TELEGRAM_TOKEN": TOKEN, "TELEGRAM_API_URL": api.url, "USER_IDS": str(USER)}
        bot = await asyncio.create_subprocess_exec(command, "bot", cwd=settings["HOME"], env=settings)
        try:
            api.say(USER, question)
            reply = await api.reply(USER, seconds=180)
        finally:
            if bot.returncode is None:
                bot.terminate()
            await bot.wait()
    if answer not in reply.text or bot.returncode != 0:
        sys.exit(f"The installed bot replied {reply.text!r} and exited with {bot.returncode}; expected {answer!r}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
