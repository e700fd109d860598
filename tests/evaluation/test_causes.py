import pytest

from evaluation.causes import cause_of_difference
from evaluation.trees import parse, similarity, without_distinct

GOLD = (
    "SELECT s.city, SUM(o.amount) AS total FROM orders o JOIN shops s ON o.shop = s.id "
    "WHERE o.day BETWEEN '2025-05-01' AND '2025-05-31' AND o.kind = 'web' GROUP BY 1 ORDER BY total DESC LIMIT 3"
)
HALF_OPEN = ("BETWEEN '2025-05-01' AND '2025-05-31'", ">= '2025-05-01' AND o.day < '2025-06-01'")


def tree(sql):
    return parse(sql, "postgres")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("o.amount", "o.cost", "table or column"),
        ("orders o JOIN shops", "plans o JOIN areas", "table or column"),
        ("'web'", "'Web'", "value"),
        (" AND o.kind = 'web'", "", "filter"),
        ("o.kind =", "o.kind <>", "filter"),
        ("05-31", "05-30", "period"),
        ("o.shop = s.id", "o.id = s.id", "join"),
        ("JOIN", "LEFT JOIN", "join"),
        ("SUM", "AVG", "aggregation"),
        ("GROUP BY 1", "GROUP BY 1, o.day", "aggregation"),
        (" DESC", "", "ordering"),
        ("LIMIT 3", "LIMIT 5", "ordering"),
    ],
)
def test_cause_is_the_change_and_not_the_spelling_of_the_period(old, new, cause):
    assert cause_of_difference(tree(GOLD), tree(GOLD.replace(old, new).replace(*HALF_OPEN))) == cause


def test_similarity_ignores_spelling_and_falls_with_each_change():
    respelled = GOLD.replace("s.", "T2.").replace(" s ", " AS T2 ").replace("total", "x").replace("BY 1", 'BY "CITY"')
    others = (respelled, GOLD.replace("SUM", "AVG"), "SELECT city FROM shops")
    same, near, far = (similarity(tree(GOLD), tree(sql)) for sql in others)
    assert same == 1 > near > 0.8 > 0.4 > far


def test_distinct_is_dropped_from_the_query_but_not_from_its_text():
    sql = "SELECT DISTINCT COUNT(DISTINCT a), 'distinct' FROM t"
    assert without_distinct(sql, "sqlite") == "SELECT COUNT(a), 'distinct' FROM t"
