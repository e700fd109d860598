import pytest

from tests.support.office import Office


@pytest.fixture
async def office(tmp_path, redis_url):
    office = Office(tmp_path, redis_url=redis_url)
    yield office
    await office.stop()


@pytest.fixture
async def app(office):
    return await office.start()


@pytest.fixture(params=["sqlite", "postgresql"])
def either_store(request, office):
    if request.param == "postgresql":
        office.settings["store_url"] = request.getfixturevalue("postgres_url")
