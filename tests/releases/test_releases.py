"""What a release stored opens in today's code, and gives the figures that the release gave."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import yaml

from askmart.app import open_app
from tests.releases.playing import install, play

RELEASES = sorted(story.parent for story in Path(__file__).parent.glob("*/story.yaml"))


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def named(line, outcomes):
    """A round of digests reaches many chats, and each is a test of its own."""
    is_round = "digests" in line["step"]
    return {f"digests → {chat}" if is_round else line["name"]: outcome for chat, outcome in outcomes.items()}


def expected(release):
    recorded = {}
    for line in read_lines(release / "figures.jsonl"):
        recorded |= named(line, line["outcomes"])
    corrected = yaml.safe_load((release / "corrected.yaml").read_bytes()) or {}
    assert all(name in recorded and entry["why"] for name, entry in corrected.items())
    return recorded | corrected


async def replay(release, folder, redis_url):
    settings = install(release, folder, redis_url, "warehouse.sql", "loaded.sql")
    with closing(sqlite3.connect(folder / "store.sqlite")) as store:
        store.executescript((release / "store.sql").read_text(encoding="utf-8"))
    today = yaml.safe_load((release / "story.yaml").read_bytes())["today"]
    stored, outcomes = dict(read_lines(release / "redis.jsonl")), {}
    async with open_app(settings, lambda: today) as app:
        await app.redis.flushall()
        await app.redis.mset({key: json.dumps(value) for key, value in stored.items()})
        for line in read_lines(release / "figures.jsonl"):
            outcomes |= named(line, await play(app, line["step"], stored))
    return outcomes


@pytest.fixture(scope="module")
async def outcomes(tmp_path_factory, redis_server):
    return {
        release: await replay(release, tmp_path_factory.mktemp("release"), redis_server.url) for release in RELEASES
    }


def holds(row, old):
    """A later release may add columns and change their order."""
    return all(pytest.approx(cell, abs=1e-3) in row for cell in old)


@pytest.mark.parametrize(
    ("release", "name", "old"),
    [
        pytest.param(release, name, old, id=f"{release.name}-{number}")
        for release in RELEASES
        for number, (name, old) in enumerate(expected(release).items())
    ],
)
def test_it_gives_what_the_release_gave(outcomes, release, name, old):
    new = outcomes[release][name]
    if name.startswith("digests") and old["kind"] == "decline":
        assert new["kind"] != "error", name  # The release could not answer it, so it only has to arrive.
        return
    assert (new["kind"], len(new["rows"])) == (old["kind"], len(old["rows"])), f"{name}: {new}"
    assert [row for row in old["rows"] if not any(holds(each, row) for each in new["rows"])] == [], f"{name}: {new}"


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_nobody_gets_a_digest_that_the_release_did_not_send(outcomes, release):
    assert outcomes[release].keys() == expected(release).keys()
