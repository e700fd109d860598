# Model-written. Each query is in PostgreSQL's spelling, on the demo. $MAY stands for May 2025 on sale_date.
# Under `faulty`, the key is what the model must be told. A case is a query, or a question and a query.

faulty:
  reads no table:
    - SELECT 42 AS revenue
  where there is no data:
    - SELECT COUNT(*), COALESCE(SUM(sales), 0) AS total FROM receipts WHERE $MAY
  but the query keeps only it:
    - [продажи кроме Казани за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND city = 'Казань']
    - [продажи без СТМ за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND is_private_label]
    - [продажи кроме Тулы и Казани за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND city <> 'Тула' AND city = 'Казань']
  but the query excludes it:
    - [продажи в Казани за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND city IS DISTINCT FROM 'Казань']
    - [продажи в Казани за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND city NOT IN ('Казань')]
  does not use it:
    - [маржа за май, SELECT SUM(sales) FROM receipts WHERE $MAY]
    - [выручка и маржа за май, SELECT SUM(sales) FROM receipts WHERE $MAY]
  has no such number:
    - [топ 5 городов по выручке за май, "SELECT city, SUM(sales) FROM receipts WHERE $MAY GROUP BY 1 ORDER BY 2 DESC LIMIT 3"]
  from the other end:
    - [топ 5 городов по выручке за май, "SELECT city, SUM(sales) FROM receipts WHERE $MAY GROUP BY 1 ORDER BY 2 LIMIT 5"]
  compares the other way:
    - [магазины с площадью больше 500, SELECT store_name FROM stores WHERE sales_area < 500]
  spoils COUNT:
    - SELECT COUNT(*) FROM receipts JOIN losses USING (store_id) WHERE $MAY AND loss_date = '2025-05-01'
    - SELECT COUNT(r.receipt_id) FROM receipts r JOIN stores s ON s.city = r.city WHERE $MAY
  has no value:
    - SELECT COUNT(*) FROM stores WHERE city = 'Ростов'
    - SELECT COUNT(*) FROM stores WHERE 'казань' = city
    - SELECT COUNT(*) FROM stores WHERE city <> 'Moscow'
    - SELECT COUNT(*) FROM stores WHERE city IN ('Москва', 'Питер')
    - SELECT COUNT(*) FROM stores WHERE city NOT IN ('Москва', 'Питер')
    - SELECT COUNT(*) FROM stores WHERE city LIKE '%казань%'
    - SELECT COUNT(*) FROM stores WHERE city ILIKE '%владивосток%'
    - SELECT COUNT(*) FROM stores WHERE LOWER(city) = 'Казань'
    - SELECT COUNT(*) FROM stores WHERE TRIM(city) = 'Владивосток'
    - SELECT COUNT(*) FROM stores WHERE city = CAST('Ростов' AS TEXT)
    - SELECT COUNT(*) FROM stores WHERE COALESCE(city, '') = 'Ростов'
    - SELECT COUNT(*) FROM stores WHERE city = ANY(ARRAY['Москва', 'Питер'])
    - SELECT SUM(CASE city WHEN 'Питер' THEN 1 END) FROM stores
    - WITH s AS (SELECT city AS town FROM stores) SELECT COUNT(*) FROM s WHERE town = 'Питер'
    - SELECT SUM(sales) FROM receipts WHERE $MAY AND vat_rate = 18
  has no condition on:
    - SELECT SUM(sales) FROM receipts
    - SELECT SUM(sales) FROM receipts WHERE sale_date IS NOT NULL
    - SELECT SUM(sales) / (SELECT SUM(sales) FROM receipts) FROM receipts WHERE $MAY
    - SELECT SUM(sales) FROM receipts r JOIN stores s USING (store_id) WHERE s.open_date > '2024-01-01'
    - SELECT SUM(stock_amount) FROM stock
  whatever the database's clock says:
    - SELECT SUM(sales) FROM receipts WHERE sale_date = CURRENT_DATE - 1
  has no such condition:
    - [продажи в Казани за май, SELECT SUM(sales) FROM receipts WHERE $MAY]
    - [продажи в Ростове за май, SELECT SUM(sales) FROM receipts WHERE $MAY]
    - [продажи в Казани и Туле за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND city = 'Тула']
    - [продажи в Казани за май, "SELECT city, SUM(sales) FROM receipts WHERE $MAY GROUP BY 1"]
    - [площадь в аренде, "SELECT ownership, SUM(sales_area) FROM stores GROUP BY 1"]
    - [продажи СТМ за май, SELECT SUM(sales) FROM receipts WHERE $MAY]
    - [продажи онлайн за май, SELECT SUM(sales) FROM receipts WHERE $MAY]
  dates differ:
    - [продажи за все время, SELECT SUM(sales) FROM receipts WHERE $MAY]
    - [продажи за апрель, SELECT SUM(sales) FROM receipts WHERE $MAY]
    - [продажи за май 2024, SELECT SUM(sales) FROM receipts WHERE $MAY]
    - [продажи за май, SELECT SUM(sales) FROM receipts WHERE sale_date >= '2025-05-01' AND sale_date < '2025-05-31']
    - [продажи за май, SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-05-01' AND '2025-06-01']
    - [продажи за май, SELECT SUM(sales) FROM receipts WHERE sale_date >= '2025-05-01']
    - [продажи за май, SELECT SUM(sales) FROM receipts WHERE sold_at BETWEEN '2025-05-01' AND '2025-05-31']
    - [продажи за май, SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2024-05-01' AND '2025-05-31']
    - - выручка за все время от купивших в мае
      - >-
        SELECT SUM(sales) FROM receipts
        WHERE customer_id IN (SELECT customer_id FROM receipts WHERE sale_date >= '2025-05-01')
    - [магазины за 2024 год, SELECT COUNT(*) FROM stores]
  can repeat the rows:
    - SELECT SUM(sales) / SUM(sales_area) FROM receipts JOIN stores USING (store_id) WHERE $MAY
    - SELECT AVG(s.staff_count) FROM stores s JOIN receipts r ON r.store_id = s.store_id WHERE $MAY
    - SELECT SUM(sales) FROM receipts JOIN losses USING (store_id) WHERE $MAY AND loss_date = '2025-05-01'
    - SELECT SUM(sales) FROM receipts r JOIN stores s ON s.city = r.city WHERE $MAY
    - SELECT SUM(sales) FROM receipts, stores WHERE $MAY
    - WITH j AS (SELECT sales_area FROM receipts JOIN stores USING (store_id) WHERE $MAY) SELECT SUM(sales_area) FROM j
    - >-
      SELECT SUM(sales_area) FROM stores JOIN (SELECT store_id, category FROM receipts WHERE $MAY GROUP BY 1, 2) r
      USING (store_id)
    - SELECT SUM(t.v) FROM stores s, LATERAL (SELECT SUM(sales) v FROM receipts r WHERE r.city = s.city AND $MAY) t
  is a snapshot:
    - SELECT SUM(stock_amount) FROM stock WHERE stock_date >= '2025-06-09'
    - SELECT SUM(stock_amount) FROM stock WHERE stock_date IN ('2025-06-09', '2025-06-11')
    - SELECT DATE_TRUNC('week', stock_date), SUM(stock_amount) FROM stock WHERE stock_date >= '2025-06-02' GROUP BY 1
    - SELECT SUM(v) FROM (SELECT SUM(stock_amount) v FROM stock WHERE stock_date >= '2025-06-09' GROUP BY stock_date) d
    - >-
      SELECT SUM(stock_amount) FROM stock
      WHERE stock_date IN (SELECT MAX(stock_date) FROM stock GROUP BY DATE_TRUNC('week', stock_date))
    - >-
      SELECT SUM(stock_amount) / (SELECT SUM(sales) FROM receipts WHERE $MAY) FROM stock
      WHERE stock_date BETWEEN '2025-05-01' AND '2025-05-31'
  drops the fraction:
    - SELECT SUM(staff_count) / COUNT(*) FROM stores
    - SELECT 100 * COUNT(*) FILTER (WHERE has_bakery) / NULLIF(COUNT(*), 0) FROM stores
    - SELECT 100.0 * (SUM(CASE WHEN has_bakery THEN 1 ELSE 0 END) / COUNT(*)) FROM stores
    - SELECT n / 7 FROM (SELECT COUNT(*) n FROM stores) s
    - SELECT (SELECT COUNT(*) FROM stores WHERE has_bakery) / (SELECT COUNT(*) FROM stores)

sound:
  # Values.
  - SELECT COUNT(*) FROM stores WHERE city IN ('Москва', 'Ростов-на-Дону')
  - SELECT COUNT(*) FROM stores WHERE city ILIKE '%казань%'
  - SELECT COUNT(*) FROM stores WHERE LOWER(city) = 'казань'
  - SELECT COUNT(*) FROM stores WHERE LOWER(TRIM(city)) = 'казань'
  - SELECT COUNT(*) FROM stores WHERE COALESCE(city, 'нет') = 'нет'
  - SELECT COUNT(*) FROM stores WHERE LEFT(city, 1) = 'К'
  - SELECT COUNT(*) FROM (SELECT CASE WHEN has_bakery THEN 'да' ELSE 'нет' END AS city FROM stores) s WHERE city = 'да'
  - SELECT SUM(sales) FROM receipts WHERE $MAY AND sale_hour IN (23, 0, 1, 2, 3)
  # Periods.
  - SELECT COUNT(*) FROM stores
  - SELECT MAX(sale_date) FROM receipts
  - SELECT SUM(CASE WHEN $MAY THEN sales END) FROM receipts
  - [продажи за май, "SELECT SUM(sales) FROM receipts WHERE DATE_TRUNC('month', sale_date) = '2025-05-01'"]
  - [продажи за май, SELECT SUM(sales) FROM receipts WHERE sold_at >= '2025-05-01' AND sold_at < '2025-06-01']
  - [продажи за 2024 год, SELECT SUM(sales) FROM receipts WHERE EXTRACT(YEAR FROM sale_date) = 2024]
  - [продажи за этот месяц, SELECT SUM(sales) FROM receipts WHERE sale_date >= '2025-06-01']
  - [продажи за этот месяц, SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-06-01' AND '2025-06-30']
  - - прирост продаж в мае
    - >-
      SELECT SUM(sales) - LAG(SUM(sales)) OVER (ORDER BY DATE_TRUNC('month', sale_date)) FROM receipts
      WHERE sale_date BETWEEN '2025-04-01' AND '2025-05-31' GROUP BY DATE_TRUNC('month', sale_date)
  - - прирост продаж в мае
    - >-
      SELECT SUM(CASE WHEN sale_date < '2025-05-01' THEN -sales ELSE sales END) FROM receipts
      WHERE sale_date BETWEEN '2025-04-01' AND '2025-05-31'
  - [продажи в апреле и мае, SELECT SUM(sales) FROM receipts WHERE sale_date BETWEEN '2025-04-01' AND '2025-05-31']
  - - впервые купившие в мае
    - >-
      SELECT COUNT(DISTINCT customer_id) FROM receipts WHERE $MAY
      AND customer_id NOT IN (SELECT customer_id FROM receipts WHERE sale_date < '2025-05-01')
  - - скользящее среднее продаж в мае
    - >-
      SELECT * FROM (SELECT sale_date AS d, AVG(SUM(sales)) OVER (ORDER BY sale_date ROWS 6 PRECEDING) FROM receipts
      WHERE sale_date BETWEEN '2025-04-25' AND '2025-05-31' GROUP BY 1) m WHERE d >= '2025-05-01'
  - [остатки за прошлую неделю, SELECT SUM(stock_amount) FROM stock WHERE stock_date = '2025-06-15']
  - [магазины старше 20 лет, SELECT COUNT(*) FROM stores WHERE staff_count > 20]
  - [продажи за все время, SELECT SUM(sales) FROM receipts]
  - - выручка за все время от купивших в мае
    - SELECT SUM(sales) FROM receipts WHERE customer_id IN (SELECT customer_id FROM receipts WHERE $MAY)
  # Conditions.
  - [продажи кроме Казани за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND city IS DISTINCT FROM 'Казань']
  - [чеки дороже 2000 руб за май, "SELECT receipt_id FROM receipts WHERE $MAY GROUP BY 1 HAVING SUM(sales) > 2000"]
  - [площадь в аренде и в собственности, "SELECT ownership, SUM(sales_area) FROM stores GROUP BY 1"]
  - [продажи в Ростове за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND city = 'Ростов-на-Дону']
  - [продажи в Питере за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND city LIKE 'Санкт%']
  - [доля Казани за май, SELECT SUM(sales) FILTER (WHERE city = 'Казань') / SUM(sales) FROM receipts WHERE $MAY]
  - [продажи без СТМ за май, SELECT SUM(sales) FROM receipts WHERE $MAY AND NOT is_private_label]
  - [продажи на один чек за май, SELECT SUM(sales) / COUNT(DISTINCT receipt_id) FROM receipts WHERE $MAY]
  # Joins.
  - SELECT ownership, COUNT(*) FROM receipts JOIN stores USING (store_id) WHERE $MAY GROUP BY 1
  - SELECT SUM(sales) FROM receipts JOIN stores USING (store_id) WHERE $MAY
  - SELECT SUM(sales) FROM receipts r JOIN stores s ON s.store_name = r.store_name WHERE $MAY
  - SELECT SUM(sales / sales_area) FROM receipts JOIN stores USING (store_id) WHERE $MAY
  - SELECT store_id, SUM(sales) / MAX(sales_area) FROM receipts JOIN stores USING (store_id) WHERE $MAY GROUP BY 1
  - SELECT SUM(sales_area) FROM stores WHERE store_id IN (SELECT store_id FROM receipts WHERE $MAY)
  - >-
    SELECT SUM(v) / SUM(sales_area) FROM stores
    JOIN (SELECT store_id, SUM(sales) v FROM receipts WHERE $MAY GROUP BY 1) r USING (store_id)
  - SELECT SUM(sales) / MAX(n) FROM receipts, (SELECT COUNT(*) n FROM stores) s WHERE $MAY
  - >-
    SELECT SUM(sales) FROM receipts JOIN (SELECT DISTINCT receipt_id FROM receipts WHERE $MAY AND is_promo) p
    USING (receipt_id) WHERE $MAY
  - >-
    SELECT SUM(t.v) FROM stores s,
    LATERAL (SELECT SUM(sales) v FROM receipts r WHERE r.store_id = s.store_id AND $MAY) t
  # Snapshots.
  - SELECT SUM(stock_amount) FROM stock WHERE stock_date = (SELECT MAX(stock_date) FROM stock)
  - SELECT stock_date, SUM(stock_amount) FROM stock WHERE stock_date >= '2025-06-09' GROUP BY 1
  - SELECT AVG(v) FROM (SELECT SUM(stock_amount) v FROM stock WHERE stock_date >= '2025-06-09' GROUP BY stock_date) d
  - SELECT SUM(stock_amount) / COUNT(DISTINCT stock_date) FROM stock WHERE stock_date >= '2025-06-09'
  - SELECT SUM(CASE WHEN stock_date = '2025-06-18' THEN stock_amount END) FROM stock
  - >-
    SELECT DATE_TRUNC('week', stock_date), SUM(stock_amount) FROM stock
    WHERE stock_date IN (SELECT MAX(stock_date) FROM stock GROUP BY DATE_TRUNC('week', stock_date)) GROUP BY 1
  # Division.
  - SELECT 1.0 * SUM(staff_count) / COUNT(*) FROM stores
  - SELECT CAST(SUM(staff_count) AS FLOAT) / COUNT(*) FROM stores
  - SELECT AVG(staff_count) / 2 FROM stores
  - SELECT FLOOR(staff_count / 10), COUNT(*) FROM stores GROUP BY 1
  # Zeros.
  - SELECT COALESCE(SUM(sales) FILTER (WHERE is_promo), 0), SUM(sales) FROM receipts WHERE $MAY
  - SELECT city, COALESCE(SUM(discount), 0) FROM receipts WHERE $MAY GROUP BY 1
  - SELECT COALESCE(address, city) FROM stores
