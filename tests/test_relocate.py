import pytest

from scripts.wheel.relocate import HELPER, relocate

ROOMS = {"bot", "pipeline"}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from bot import a, b", "from askmart.bot import a, b"),
        ("def f():\r\n    from pipeline.x import (\r\n a)", "def f():\r\n    from askmart.pipeline.x import (\r\n a)"),
        ("import os, pipeline.x as y", "import os, askmart.pipeline.x as y"),
        ("import bot.x", "import askmart.bot.x, askmart.bot as bot"),
        (
            "from importlib.resources import files as f\nf('я' and room).read_text('utf-8')",
            f"{HELPER}from importlib.resources import files as f\nf(_installed_name('я' and room)).read_text('utf-8')",
        ),
        (
            "from __future__ import annotations\nimport importlib.resources\n"
            "importlib.resources.files('bot').read_text(a)",
            f"from __future__ import annotations\n{HELPER}import importlib.resources\n"
            "importlib.resources.files(_installed_name('bot')).read_text(a)",
        ),
        (
            "import bot.x as x\nrun([python, '-m', f'pipeline.{x}'])",
            f"{HELPER}import askmart.bot.x as x\nrun([python, '-m', _installed_name(f'pipeline.{{x}}')])",
        ),
    ],
)
def test_names_of_rooms_get_the_prefix(source, expected):
    assert relocate(source.encode(), ROOMS).decode() == expected


@pytest.mark.parametrize(
    "source",
    ["from botany import a", "from .bot import a", "import askmart.bot", "'from bot import a'", "self.files('bot')"],
)
def test_everything_else_stays(source):
    assert relocate(source.encode(), ROOMS).decode() == source
