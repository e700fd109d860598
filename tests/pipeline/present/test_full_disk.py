import gc
from pathlib import Path

import pytest

from pipeline.present import files
from tests.support.results import CITY, COUNTED, SALES, cities

# XlsxWriter leaves its archive open after a fault, and closing it in a collection fails again.
pytestmark = pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")


@pytest.fixture
async def full_disk(show, monkeypatch):
    """The path of the next file, which leads to the device that is always full."""
    monkeypatch.setattr(files, "token_hex", lambda _: "full")
    folder = (await show([CITY, SALES], cities(2), "table")).file.parent

    def fill(suffix):
        path = folder / f"Выручка-full{suffix}"
        path.unlink(missing_ok=True)
        path.symlink_to(Path("/dev/full"))
        return path

    yield fill
    gc.collect()


@pytest.mark.parametrize(("form", "suffix"), [("bar", ".png"), ("table", ".xlsx")])
async def test_the_rows_come_as_text_and_no_broken_file_stays(show, full_disk, form, suffix):
    path = full_disk(suffix)
    reply = await show([CITY, SALES], cities(10), form)
    assert (reply.kind, reply.format, reply.file, path.exists()) == ("answer", "text", None, False)
    assert all(f"{city}: {amount} ₽" in reply.text for city, amount in cities(10))
    assert "сохранить не удаётся" in reply.text and reply.text.endswith(COUNTED)
    assert (await show([CITY, SALES], cities(10), form)).file == path


async def test_too_many_rows_for_a_message_give_their_gist(show, full_disk):
    full_disk(".xlsx")
    reply = await show([CITY, SALES], cities(1000))
    assert reply.file is None and "Город 999" in reply.text and "не помещаются" in reply.text
