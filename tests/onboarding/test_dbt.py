"""A dbt file as people save it."""

import pytest

from knowledge.cards import CardError
from onboarding.dbt import read_dbt

FILE = """\
models:
  - name: shops
    description: Магазины
    columns:
      - {name: phone, meta: {pii: yes}}
      - {name: city, meta: {pii: no}}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_read_as_dbt_reads_it(tmp_path, encoding):
    path = tmp_path / "schema.yml"
    path.write_text(FILE, encoding=encoding, newline="\r\n")
    shops = read_dbt([path])["shops"]
    assert shops.text == "Магазины"
    assert [column.is_personal for column in shops.columns] == [True, False]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILE.replace("    description", "\tdescription").encode(), "line 3: .*indent with spaces"),
        (FILE.replace("name: shops", "name:\xa0shops").encode(), "no-break space"),
        (f"```yaml\n{FILE}```".encode(), "line 1: .*remove the lines with"),
        (FILE.encode("cp1251"), "save the file as UTF-8"),
    ],
)
def test_a_slip_is_named(tmp_path, content, cause):
    path = tmp_path / "schema.yml"
    path.write_bytes(content)
    with pytest.raises(CardError, match=cause):
        read_dbt([path])
