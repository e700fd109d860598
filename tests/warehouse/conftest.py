import pytest

from tests.support import demo_copy, meanings
from warehouse.connect import connect

collect_ignore = ["pgbouncer"]  # It needs a program that only the system can install: see `make test-pgbouncer`.


@pytest.fixture(scope="session")
def urls(tmp_path_factory, make_database):
    """The same small warehouse in each engine."""
    folder = tmp_path_factory.mktemp("meanings")
    path = meanings.build(folder)
    return {
        "duckdb": f"duckdb:///{path}",
        "postgres": demo_copy.to_postgres(path, make_database()),
        "sqlite": demo_copy.to_sqlite(path, folder / "meanings.sqlite"),
    }


@pytest.fixture
async def opened():
    """`connect`, with everything closed after the test."""
    warehouses = []

    def open_one(url, **options):
        warehouses.append(connect(url, **options))
        return warehouses[-1]

    yield open_one
    for warehouse in warehouses:
        await warehouse.close()


@pytest.fixture(params=["duckdb", "postgres", "sqlite"])
def url(request, urls):
    return urls[request.param]


@pytest.fixture
def warehouse(opened, url):
    return opened(url)
