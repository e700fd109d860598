-- Each query means what PostgreSQL says it means, with / as true division. Every engine must give the same rows.

-- a date literal
SELECT id FROM facts WHERE day = DATE '2024-02-29';
-- a half-open range of days
SELECT id FROM facts WHERE day >= DATE '2024-12-29' AND day < DATE '2025-01-01' ORDER BY id;
-- a half-open range of days on a timestamp
SELECT id FROM facts WHERE moment >= DATE '2024-12-30' AND moment < DATE '2024-12-31' ORDER BY id;
-- midnight equals its day
SELECT id FROM facts WHERE moment <= DATE '2024-12-30' AND day >= TIMESTAMP '2024-12-29 00:00:00' ORDER BY id;
-- days between and in a list
SELECT id FROM facts WHERE day BETWEEN DATE '2024-01-31' AND DATE '2024-12-29' AND day IN (DATE '2024-01-31', DATE '2024-12-29') ORDER BY id;
-- a date against text
SELECT id FROM facts WHERE day >= '2024-12-30' ORDER BY id;
-- a date before 1970
SELECT COUNT(*), MIN(DATE '1961-04-12') FROM facts WHERE day > DATE '1961-04-12';
-- grains of a date
SELECT CAST(DATE_TRUNC('day', day) AS DATE), CAST(DATE_TRUNC('week', day) AS DATE), CAST(DATE_TRUNC('month', day) AS DATE),
  CAST(DATE_TRUNC('quarter', day) AS DATE), CAST(DATE_TRUNC('year', day) AS DATE) FROM facts ORDER BY id;
-- grains of a timestamp
SELECT CAST(moment AS DATE), CAST(DATE_TRUNC('week', moment) AS DATE), CAST(DATE_TRUNC('month', moment) AS DATE),
  CAST(DATE_TRUNC('quarter', moment) AS DATE), CAST(DATE_TRUNC('year', moment) AS DATE), DATE_TRUNC('hour', moment) FROM facts ORDER BY id;
-- a grain against a date
SELECT id FROM facts WHERE DATE_TRUNC('month', day) = DATE '2024-12-01' ORDER BY id;
-- a grain under its column's name
SELECT CAST(DATE_TRUNC('year', day) AS DATE) AS "day", SUM(amount) AS "amount" FROM facts WHERE day >= DATE '2024-02-01' AND amount > 0
  GROUP BY CAST(DATE_TRUNC('year', day) AS DATE) HAVING SUM(amount) > 0 ORDER BY "amount" DESC;
-- parts of a date
SELECT EXTRACT(YEAR FROM day), EXTRACT(QUARTER FROM day), EXTRACT(MONTH FROM day), EXTRACT(WEEK FROM day), EXTRACT(DAY FROM day),
  EXTRACT(DOW FROM day), 2 * EXTRACT(ISODOW FROM day), EXTRACT(DOY FROM day) FROM facts ORDER BY id;
-- parts of a timestamp
SELECT EXTRACT(HOUR FROM moment), EXTRACT(MINUTE FROM moment), DATE_PART('year', moment), EXTRACT(EPOCH FROM moment) FROM facts ORDER BY id;
-- seconds between timestamps
SELECT EXTRACT(EPOCH FROM moment - TIMESTAMP '2024-01-01 12:00:00') / 60 FROM facts ORDER BY id;
-- a date plus an interval
SELECT CAST(day + INTERVAL '1 month' AS DATE), CAST(day - INTERVAL '1 year' AS DATE), CAST(day + INTERVAL '2 weeks' AS DATE),
  CAST(day - INTERVAL '3 days' AS DATE) FROM facts ORDER BY id;
-- a timestamp plus an interval
SELECT moment + INTERVAL '1 month', moment - INTERVAL '36 hours' FROM facts ORDER BY id;
-- an interval in a condition
SELECT id FROM facts WHERE day >= DATE '2025-01-29' - INTERVAL '1 month' ORDER BY id;
-- days added and days between
SELECT day + 7, day - units, paid - day, paid - DATE '2024-01-01' FROM facts ORDER BY id;
-- a month as text
SELECT TO_CHAR(day, 'YYYY-MM') FROM facts ORDER BY id;
-- booleans
SELECT COUNT(*) FILTER (WHERE flag), COUNT(*) FILTER (WHERE NOT flag), COUNT(*) FILTER (WHERE flag = TRUE),
  SUM(CASE WHEN flag THEN 1 ELSE 0 END) FROM facts;
-- IS NOT TRUE keeps the unknown
SELECT id FROM facts WHERE flag IS NOT TRUE ORDER BY id;
-- IS NOT TRUE of a condition
SELECT id FROM facts WHERE ("Город" IN ('Омск', 'Тверь') AND units > 1) IS NOT TRUE ORDER BY id;
-- IS TRUE and IS FALSE are never NULL
SELECT flag IS TRUE, flag IS FALSE, flag IS NOT FALSE FROM facts ORDER BY id;
-- true division
SELECT 7 / 2, -7 / 2, id / units, amount / units, 1 / 3 / 7, 2 * (id + 1) / (units + 1) FROM facts ORDER BY id;
-- division at full precision
SELECT SUM(amount) / COUNT(DISTINCT id), 100 * SUM(amount) / SUM(amount * 7), 1 / SUM(amount * 1000), AVG(amount), AVG(units) FROM facts;
-- a rounded quotient
SELECT ROUND(SUM(amount) / 7, 2), CAST(SUM(units) / 7 AS INT), CAST(SUM(amount) / 7 AS DECIMAL(12, 1)) FROM facts;
-- a bare NUMERIC keeps its digits
SELECT CAST(weight AS NUMERIC) * 2 FROM facts ORDER BY id;
-- a decimal next to a float
SELECT SUM(amount * weight), SUM(amount) - SUM(weight), SUM(amount * 0.85), SUM(CASE WHEN flag THEN amount ELSE weight END),
  SUM(COALESCE(amount, 0.5)), SUM(CASE WHEN flag THEN amount ELSE 0 END), MAX(GREATEST(amount, weight)) FROM facts;
-- a decimal compared with a fraction
SELECT id FROM facts WHERE amount = 10.1 OR amount > 99.995 ORDER BY id;
-- NULLs last when rising
SELECT "Город" FROM facts ORDER BY units, id;
-- NULLs first when falling
SELECT id FROM facts ORDER BY amount DESC, id;
-- NULLs where they are asked for
SELECT id FROM facts ORDER BY flag NULLS FIRST, amount DESC NULLS LAST, id LIMIT 4;
-- a share of the total
SELECT "Город", 100 * SUM(amount) / SUM(SUM(amount)) OVER () AS "share" FROM facts GROUP BY "Город" ORDER BY "share" DESC NULLS LAST;
-- a running total and the row before
SELECT SUM(units) OVER (ORDER BY id), LAG(id) OVER (ORDER BY id), RANK() OVER (ORDER BY amount DESC NULLS LAST) FROM facts ORDER BY id;
-- a union padded with NULLs
SELECT part, name, "day", total FROM (
  SELECT 1 AS part, "Город" AS name, NULL AS "day", SUM(amount) AS total FROM facts WHERE id = 1 GROUP BY "Город"
  UNION ALL SELECT 2, NULL, day, SUM(amount) / 3 FROM facts WHERE id = 2 GROUP BY day) AS parts ORDER BY part;
-- a union that is ordered as a whole
SELECT id AS n FROM facts WHERE id < 3 UNION ALL SELECT "order" FROM "Places" ORDER BY n DESC LIMIT 3;
-- a left join gives NULLs
SELECT f.id, p."order", p."Name" FROM facts AS f LEFT JOIN "Places" AS p ON p."Name" = f."Город" ORDER BY f.id;
-- aggregates of no rows
SELECT SUM(id), MIN(id), MAX(day), AVG(amount), COUNT(*), COUNT(id), COUNT(DISTINCT id), SUM(id) / COUNT(*) FROM facts WHERE id < 0;
-- aggregates of no rows in a group
SELECT SUM(id) FILTER (WHERE id < 0), SUM(CASE WHEN id < 0 THEN id END), COUNT(DISTINCT CASE WHEN id < 0 THEN id END) FROM facts;
-- no rows
SELECT id AS "Номер", day FROM facts WHERE id < 0;
-- the latest day
SELECT SUM(id) FROM facts WHERE day = (SELECT MAX(day) FROM facts WHERE day < DATE '2024-12-31');
-- NOT IN leaves out the unknown
SELECT id FROM facts WHERE "Город" NOT IN ('Омск') ORDER BY id;
-- LIKE minds the case
SELECT id FROM facts WHERE "Город" LIKE 'o%' OR "Город" LIKE '_мск' OR "Город" LIKE '%[1]%' ORDER BY id;
-- NOT LIKE
SELECT id FROM facts WHERE "Город" NOT LIKE 'О%' ORDER BY id;
-- ILIKE knows Cyrillic
SELECT id, LOWER("Город"), UPPER("Город"), LENGTH("Город") FROM facts WHERE "Город" ILIKE 'оМ%' ORDER BY id;
-- text stays text
SELECT id, 'a\b %s ? :c {d}' FROM facts WHERE "Город" = 'O''Hare \ [2]';
-- percentiles are exact and interpolated
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY amount), PERCENTILE_CONT(0.333) WITHIN GROUP (ORDER BY amount),
  PERCENTILE_CONT(0.9) WITHIN GROUP (ORDER BY id), PERCENTILE_CONT(0.1) WITHIN GROUP (ORDER BY weight DESC),
  PERCENTILE_CONT(0) WITHIN GROUP (ORDER BY units), 2 * PERCENTILE_CONT(1) WITHIN GROUP (ORDER BY units) FROM facts;
-- percentiles of groups and of chosen rows
SELECT flag, PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY amount), PERCENTILE_CONT(0.25) WITHIN GROUP (ORDER BY CASE WHEN id > 2 THEN units END),
  PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY id) FILTER (WHERE units > 0) FROM facts GROUP BY flag ORDER BY flag NULLS LAST;
-- a percentile of no rows
SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY id), PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY amount) FROM facts WHERE id < 0;
-- parts of a moment are integers
SELECT CAST(EXTRACT(ISODOW FROM moment) AS TEXT), EXTRACT(DAY FROM moment) - 31, EXTRACT(MONTH FROM moment) % 2,
  MAKE_DATE(CAST(EXTRACT(YEAR FROM moment) AS INT), 1, 1), EXTRACT(HOUR FROM moment) * 60 + EXTRACT(MINUTE FROM moment) FROM facts ORDER BY id;
-- the ends of months
SELECT CAST(day - INTERVAL '3 month' AS DATE), CAST(day + INTERVAL '13 month' AS DATE), CAST(day + INTERVAL '1 year' AS DATE),
  CAST(day + INTERVAL '-1 month' AS DATE), CAST(day + INTERVAL '364 day' AS DATE), CAST(DATE_TRUNC('hour', moment) AS DATE),
  CAST(DATE_TRUNC('month', CAST(moment + INTERVAL '1 month' AS DATE)) AS DATE) FROM facts ORDER BY id;
-- days between aggregates
SELECT MAX(day) - MIN(day) + 1, DATE '2026-01-01' - MAX(CAST(moment AS DATE)), MAX(COALESCE(paid, day)) - 1 FROM facts;
-- days between the columns of a subquery
SELECT CAST(b AS DATE) - CAST(a AS DATE), LEAST(CAST(b AS DATE), DATE '2025-01-01') - GREATEST(CAST(a AS DATE), DATE '2024-02-01')
  FROM (SELECT id, day AS a, paid AS b FROM facts WHERE paid IS NOT NULL) AS spans ORDER BY id;
-- a join that matches NULL with NULL, to a CTE that is used twice
WITH cells AS (SELECT "Город" AS city, flag, id, SUM(amount) AS total FROM facts GROUP BY "Город", flag, id)
  SELECT c.id, whole.total, whole.n FROM cells AS c
  LEFT JOIN (SELECT city, flag, SUM(total) AS total, COUNT(*) AS n FROM cells WHERE id > 1 GROUP BY city, flag) AS whole
  ON c.city IS NOT DISTINCT FROM whole.city AND c.flag IS NOT DISTINCT FROM whole.flag ORDER BY c.id;
-- IS DISTINCT FROM is never NULL
SELECT day IS DISTINCT FROM paid, day IS NOT DISTINCT FROM paid, "Город" IS DISTINCT FROM 'Омск' FROM facts ORDER BY id;
-- branches padded with bare NULLs
SELECT SUM(a), SUM(b), SUM(c), MAX(d), MAX(e), MAX(f) FROM (
  SELECT SUM(amount) AS a, NULL AS b, NULL AS c, NULL AS d, NULL AS e, NULL AS f FROM facts
  UNION ALL SELECT NULL, COUNT(*), SUM(weight), MAX(day), MIN(id), NULL FROM facts
  UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, MIN("Город") FROM facts WHERE id < 3) AS parts;
-- branches padded with typed NULLs
SELECT SUM(a), SUM(b), SUM(c), MAX(d), MAX(e) FROM (
  SELECT SUM(amount) AS a, CAST(NULL AS NUMERIC) AS b, CAST(NULL AS INT) AS c, CAST(NULL AS DATE) AS d, CAST(NULL AS TEXT) AS e FROM facts
  UNION ALL SELECT CAST(NULL AS NUMERIC), COUNT(*), CAST(NULL AS INT), CAST(NULL AS DATE), CAST(NULL AS TEXT) FROM facts
  UNION ALL SELECT 0, 0, SUM(weight), MAX(day), MIN("Город") FROM facts WHERE id < 3) AS parts;
-- a calendar of eleven years
SELECT COUNT(*), MIN(d), MAX(d), COUNT(DISTINCT CAST(DATE_TRUNC('month', d) AS DATE)), SUM(EXTRACT(ISODOW FROM d)) FROM (
  SELECT CAST(d AS DATE) AS d FROM GENERATE_SERIES(DATE '2015-01-01', DATE '2025-12-31', INTERVAL '1 day') AS calendar(d)) AS days;
-- an empty calendar
SELECT COUNT(*) FROM GENERATE_SERIES(DATE '2025-01-02', DATE '2025-01-01', INTERVAL '1 day') AS calendar(d);
-- a calendar crossed with a directory fills the gaps
WITH days AS (SELECT CAST(calendar.d AS DATE) AS d FROM GENERATE_SERIES(DATE '2024-02-28', DATE '2024-03-01', INTERVAL '1 day') AS calendar(d))
  SELECT d, place, COALESCE(SUM(total), 0) FROM (
  SELECT days.d AS d, p."Name" AS place, NULL AS total FROM days CROSS JOIN "Places" AS p
  UNION ALL SELECT day, "Город", SUM(amount) FROM facts WHERE id = 2 GROUP BY day, "Город") AS parts GROUP BY d, place ORDER BY d, place;
-- a list of values
SELECT v.d, v.n, f.id FROM (VALUES (DATE '2024-02-29', 1), (DATE '2024-03-01', 2)) AS v(d, n) LEFT JOIN facts AS f ON f.day = v.d ORDER BY v.n;
-- windows with partitions and frames
SELECT ROW_NUMBER() OVER (PARTITION BY flag ORDER BY amount DESC NULLS LAST, id), COUNT(*) OVER (PARTITION BY "Город"),
  COUNT(units) OVER (ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW),
  SUM(amount) OVER (PARTITION BY flag ORDER BY day NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW),
  SUM(id) OVER (ORDER BY id ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING),
  AVG(amount) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND CURRENT ROW), AVG(id) OVER (PARTITION BY flag),
  MIN(day) OVER (PARTITION BY flag), MAX(units) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING),
  LEAD(id, 2) OVER (ORDER BY id) FROM facts ORDER BY id;
-- in a set
SELECT id FROM facts WHERE "Город" IN (SELECT "Name" FROM "Places") OR day IN (SELECT MAX(day) FROM facts) ORDER BY id;
-- not in a set that has no NULL
SELECT id FROM facts WHERE "Город" NOT IN (SELECT "Город" FROM facts WHERE flag AND "Город" IS NOT NULL) ORDER BY id;
-- in a ranked set
SELECT id FROM facts WHERE "Город" IN (SELECT "Город" FROM facts GROUP BY "Город" ORDER BY SUM(amount) DESC NULLS LAST LIMIT 1) ORDER BY id;
-- TRIM takes off plain spaces
SELECT LOWER(TRIM(label)) FROM imports ORDER BY id;
-- LIKE with an escape character
SELECT LOWER(TRIM(label)) LIKE 'скидка 5!%' ESCAPE '!', LOWER(label) LIKE '%ёж!_a!!\b*' ESCAPE '!', label LIKE '%5\%%',
  label NOT LIKE '%ж\_%' ESCAPE '\', label ILIKE '%ёЖ\_A%', label LIKE '%A%' ESCAPE '!' FROM imports ORDER BY id;
-- NaN and infinity are outside every range
SELECT SUM(CASE WHEN ratio BETWEEN -1e308 AND 1e308 THEN ratio END), COUNT(CASE WHEN ratio BETWEEN -1e308 AND 1e308 THEN ratio END) FROM imports;
-- a decimal is inside that range
SELECT SUM(CASE WHEN amount BETWEEN -1e308 AND 1e308 THEN amount END) FROM facts;
-- a date from a number, from text and from its parts
SELECT TO_DATE(CAST(NULLIF(code, 0) AS TEXT), 'YYYYMMDD'), TO_DATE(NULLIF(iso, ''), 'YYYY-MM-DD'), TO_DATE(dotted, 'DD.MM.YYYY'),
  MAKE_DATE(yr, CAST(mon AS INT), 1) FROM imports ORDER BY id;
-- a built date is a date
SELECT id, CAST(DATE_TRUNC('month', TO_DATE(dotted, 'DD.MM.YYYY')) AS DATE), TO_DATE(dotted, 'DD.MM.YYYY') - MAKE_DATE(2024, 1, 1)
  FROM imports WHERE TO_DATE(dotted, 'DD.MM.YYYY') >= DATE '2024-02-02' ORDER BY id;
-- grains of a value that is cast to a date
SELECT CAST(DATE_TRUNC('week', CAST(moment AS DATE)) AS DATE), CAST(DATE_TRUNC('quarter', CAST(moment AS DATE)) AS DATE),
  CAST(DATE_TRUNC('day', CAST(moment AS DATE)) AS DATE) FROM facts ORDER BY id;
