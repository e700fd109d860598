-- A made-up wholesaler. Only the names and the values matter here, as no query is run.
CREATE TABLE depots AS FROM (VALUES
  (1041, 'Северный', 'Тверь', 'Кубань', 900), (1042, 'Речной', 'Казань', 'Волга', 400),
  (1043, 'Fjord', 'Oslo', 'Nordic', 650), (1044, 'Южный', 'Ростов-на-Дону', 'Ростов-на-Дону', 300))
  t(depot_id, depot, city, division, area);
CREATE TABLE clients AS FROM (VALUES (1, 'Альфа', 'Оптовики'), (2, 'Birch & Sons', 'Розница')) t(client_id, client, segment);
CREATE TABLE sales AS SELECT
  DATE '2025-05-01' + n::INTEGER AS day, n // 2 AS order_id, 1041 + n % 4 AS depot_id, 1 + n % 2 AS client_id,
  ['НАЧИНАЮЩИЕ', 'Водка Мороз', 'Водка Пшеничная', 'Gin Dry', 'Gin Pink', 'Original Cola', 'Чай', 'Coffee'][1 + n % 8] AS product,
  ['Лента', 'Pampers'][1 + n % 2] AS brand, n % 5 = 0 AS is_rework, 1 + n % 3 AS pieces,
  10.5 + n AS price, 20.5 + n AS amount, 0.5 * (n % 2) AS discount
FROM range(16) t(n);
CREATE TABLE quotas AS SELECT DATE '2025-05-01' AS month, depot_id, 1000.0 AS quota FROM depots;
CREATE TABLE stock AS SELECT DATE '2025-06-18' AS day, depot_id, 500.5 AS worth FROM depots;
CREATE TABLE trips AS FROM (VALUES (1, DATE '2025-05-03', 'Bergen', 'Riga', 'Cancelled', 'Phone', 70.5))
  t(trip_id, day, origin, destination, status, channel, fare);
