from typer.testing import CliRunner

from askmart.cli import app
from knowledge.loading import read_cards
from tests.support.files import contents, saved


def test_a_table_is_extended_and_removed_and_its_joins_come_and_go(tmp_path):
    def onboard(*arguments, code=0):
        result = CliRunner().invoke(app, ["onboard", *map(str, arguments)], env={"DATA_DIR": str(tmp_path)})
        assert result.exit_code == code, result.output
        return result.output

    def joins():
        return {name: [join.table for join in card.joins] for name, card in read_cards(tmp_path / "knowledge").items()}

    shops = saved(tmp_path, "shops.csv", "shop_id,city\n1,Tula\n2,Omsk\n")
    onboard(shops, saved(tmp_path, "sales.csv", "day,shop_id,amount\n2024-01-01,1,5\n2024-01-02,1,6\n2024-01-02,2,7\n"))
    onboard(saved(tmp_path, "june.csv", "day,shop_id,amount\n2024-06-01,2,8\n"), "--extend", "sales")
    assert len(contents(tmp_path / "warehouse.duckdb", "sales")[1]) == 4
    assert "The loaded tables are: sales, shops" in onboard("--remove", "june", code=1)
    onboard("--remove", "shops")
    assert joins() == {"sales": []}
    onboard(shops)
    assert joins() == {"sales": ["shops"], "shops": []}
    onboard("--remove", "shops"), onboard("--remove", "sales")
    assert not (tmp_path / "warehouse.duckdb").exists()
