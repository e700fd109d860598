-- Small tables on which an honest-looking answer is easily false. Model-written. Today is 2025-06-19.
CREATE TABLE shops AS FROM (VALUES
    (1, 'Alpha', 'Tver', DATE '2020-03-01'), (2, 'Beta', 'Tver', DATE '2021-07-01'), (3, 'Gamma', 'Orel', DATE '2022-02-01')
) t(shop_id, shop, city, opened);
CREATE TABLE sales AS
SELECT d::DATE AS day, shop_id,
    amount - CASE WHEN year(d) = 2024 THEN 30 WHEN month(d) < 4 THEN 20 WHEN month(d) < 6 THEN 10 ELSE 0 END AS amount
FROM generate_series(DATE '2024-01-01', DATE '2025-06-18', INTERVAL 1 DAY) t(d),
    (VALUES (1, 100), (2, 500), (3, 200)) s(shop_id, amount)
WHERE NOT (shop_id = 2 AND d = DATE '2025-06-18');
CREATE TABLE refunds AS FROM (VALUES (DATE '2025-05-03', 1, 30)) t(day, shop_id, refunded);
CREATE TABLE plans AS SELECT d::DATE AS day, shop_id, 250 AS target
FROM generate_series(DATE '2024-01-01', DATE '2025-12-31', INTERVAL 1 DAY) t(d), shops;
CREATE TABLE budget AS FROM (VALUES (DATE '2025-05-01', 3100), (DATE '2025-06-01', 30000)) t(month, budgeted);
CREATE TABLE plan_and_fact AS SELECT d::DATE AS day, 10 AS planned, CASE WHEN day(d) <= 18 THEN 9 ELSE 0 END AS actual
FROM generate_series(DATE '2025-06-01', DATE '2025-06-30', INTERVAL 1 DAY) t(d);

CREATE TABLE movements AS SELECT d::DATE AS day, 3 AS received, CASE WHEN day(d) = 15 THEN 90 ELSE 2 * day(d) END AS level
FROM generate_series(DATE '2025-05-01', DATE '2025-05-31', INTERVAL 1 DAY) t(d);
CREATE TABLE balances AS FROM (VALUES
    (DATE '2025-05-30', 'Reserve', 2500), (DATE '2025-05-30', 'Payroll', 1400), (DATE '2025-05-31', 'Payroll', 1500)
) t(day, account, balance);
CREATE TABLE invoices AS FROM (VALUES
    (20250301, 'Boston', 'USD', 100, 0.1), (20250401, 'BOSTON', 'USD', 200, 0.3), (20250502, 'Boston ', 'JPY', 15000, 0.5),
    (20250503, 'Denver', 'USD', 250, 0.1)
) t(issued, town, currency, total, discount);
CREATE TABLE sensor AS FROM (VALUES ('L1', 5::DOUBLE), ('L1', 'NaN'::DOUBLE), ('L2', 7::DOUBLE)) t(line, output);
CREATE TABLE depots AS FROM (VALUES (1, 'Boston'), (2, 'Denver'), (3, 'Austin')) t(depot_id, place);
CREATE TABLE transfers AS FROM (VALUES (1, 2, 1), (2, 1, 10), (3, 1, 100)) t(from_id, to_id, cost);

CREATE TABLE customers AS FROM (VALUES
    (1, 'Small', DATE '2024-01-01', DATE '2025-05-15', 10), (1, 'Large', DATE '2025-05-15', NULL, 100),
    (2, 'Small', DATE '2024-01-01', NULL, 20)
) t(customer_id, segment, valid_from, valid_to, credit);
CREATE TABLE orders AS FROM (VALUES
    (1, DATE '2025-04-30', 1, false), (2, DATE '2025-05-10', 1, true), (3, DATE '2025-05-20', 1, false),
    (4, DATE '2025-05-21', 2, false)
) t(order_id, ordered, customer_id, is_late);
CREATE TABLE lines AS FROM (VALUES
    (1, 'DARK RUM', 1000), (2, 'PLAIN VODKA', 60), (2, 'FRUIT VODKA', 60), (2, 'DARK RUM', 30), (3, 'DARK RUM', 90),
    (4, 'PLAIN VODKA', 110)
) t(order_id, drink, price);
