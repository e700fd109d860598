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
