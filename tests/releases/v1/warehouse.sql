-- A made-up help desk, from 2024-01-01 to 2025-03-12.
-- MD5, unlike the engine's own hash, gives the same rows in every version of DuckDB.
CREATE TEMP MACRO dice(n, salt, sides) AS (('0x' || md5(n || '-' || salt)[:8])::BIGINT % sides)::INTEGER;
CREATE TABLE offices AS FROM (VALUES
  (1, 'Тверь', 'Тверская область', 120), (2, 'Нижний Новгород', 'Нижегородская область', 340),
  (3, 'Великий Новгород', 'Новгородская область', 90), (4, 'Казань', 'Республика Татарстан', 410),
  (5, 'Елабуга', 'Республика Татарстан', 60)) t(office_id, town, region, area);
CREATE TABLE agents AS FROM (VALUES
  (101, 'Иванов Пётр', 1, 31, 90000, DATE '2021-04-05', true), (102, 'Соколова Анна', 2, 45, 120000, DATE '2019-11-01', false),
  (103, 'Ким Олег', 3, 27, 70000, DATE '2024-02-12', true), (104, 'Ким Олег', 4, 52, 150000, DATE '2018-06-20', false),
  (105, 'Галиева Лия', 4, 24, 65000, DATE '2024-09-02', NULL), (106, 'Орлов Глеб', 5, 38, 98000, DATE '2022-01-17', false),
  (107, 'Новак Ева', 5, 29, 81000, DATE '2025-03-10', true)) t(agent_id, name, office_id, age, salary, hired_on, is_remote);
CREATE TABLE tickets AS SELECT
  'T-' || lpad(n::TEXT, 5, '0') AS code,
  TIMESTAMP '2024-01-01' + to_minutes(dice(n, 1, 437 * 1440)) AS opened_at,
  CASE WHEN dice(n, 2, 5) > 0 THEN opened_at::DATE + dice(n, 3, 9) END AS closed_on,
  CASE WHEN dice(n, 4, 30) > 0 THEN 101 + dice(n, 5, 6) END AS agent_id,
  1 + dice(n, 6, 3) AS status,
  ['Почта', 'Чат', 'Телефон', NULL][1 + dice(n, 7, 4)] AS channel,
  ['Photon', 'Майский', 'Облако Плюс', 'Мега-Диск', 'Добрый'][1 + dice(n, 8, 5)] AS product,
  dice(n, 9, 400) AS client_id, dice(n, 10, 6) = 0 AS is_urgent,
  5 + dice(n, 11, 200) AS minutes, 1 + dice(n, 12, 5) AS score, (dice(n, 13, 90000) / 100)::DECIMAL(9, 2) AS fee
FROM range(6000) t(n);
CREATE TABLE refunds AS SELECT DATE '2024-01-01' + dice(n, 21, 437) AS day, 101 + dice(n, 22, 5) AS agent_id,
  (dice(n, 23, 30000) / 100)::DECIMAL(9, 2) AS amount FROM range(900) t(n);
CREATE TABLE backlog AS SELECT DATE '2025-01-01' + d::INTEGER AS day, agent_id, dice(d * 1000 + agent_id, 31, 20) AS waiting
FROM range(70) t(d), agents WHERE d % 7 <> 2;
