"""Builds the wheel, installs it in a clean environment outside the checkout, and uses it as a newcomer would.

python -m scripts.check_wheel PATH_TO_UV
"""

import asyncio
import json
import os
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


def main(uv: Path) -> None:
    with TemporaryDirectory(prefix="askmart-wheel-") as name:
        folder = Path(name)
        subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", folder, CHECKOUT], check=True)
        [wheel] = folder.glob("*.whl")
        check_contents(wheel)
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, "env"], cwd=folder, check=True)
        subprocess.run([uv, "pip", "install", "--quiet", "--python", "env", wheel], cwd=folder, check=True)
        question = json.loads(demo.CASES.read_text(encoding="utf-8").partition("\n")[0])["turns"][0]["say"]
        command = folder / "env" / "bin" / "askmart"
        settings = {"PATH": os.defpath, "HOME": name}
        answer = ask(command, settings, question)
        asyncio.run(check_bot(command, settings, question, answer))
    print("The wheel is whole, answers on the demo and runs the bot.")


def check_contents(wheel: Path) -> None:
    """Every file of every package is there: migrations, prompts and language files as well as code."""
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text(encoding="utf-8"))
    build = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    expected = {
        f"{build['sources'].get(room, room)}/{path.relative_to(CHECKOUT / room).as_posix()}"
        for room in build["only-include"]
        for path in (CHECKOUT / room).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }
    with ZipFile(wheel) as archive:
        if missing := expected - set(archive.namelist()):
            sys.exit(f"The wheel lacks {', '.join(sorted(missing))}")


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
