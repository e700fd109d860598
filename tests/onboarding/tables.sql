-- Made-up tables in the shapes that people bring. r(i, k, n) is a repeatable number from 0 to n - 1.
CREATE MACRO r(i, k, n) AS (hash(i * 1009 + k) % n)::int;
CREATE MACRO day_of(i) AS DATE '2024-01-01' + (i % 500)::int;

-- One flat file of order lines, with a list of returns and a sheet of managers.
CREATE TABLE superstore AS
SELECT i + 1 AS "Row ID", 'CA-' || (1000 + o) AS "Order ID", day_of(o) AS "Order Date", day_of(o) + 3 AS "Ship Date",
  ['First Class', 'Standard Class'][r(o, 1, 2) + 1] AS "Ship Mode", 'C-' || (100 + c) AS "Customer ID",
  'Ann Lee' || chr(97 + c % 26) || chr(97 + c // 26) AS "Customer Name", ['Consumer', 'Corporate'][c % 2 + 1] AS "Segment",
  ['Moscow', 'Tula', 'Omsk', 'Tomsk'][c % 4 + 1] AS "City", ['West', 'West', 'East', 'East'][c % 4 + 1] AS "Region",
  10000 + c AS "Postal Code", 'P-' || (100 + p) AS "Product ID", ['Furniture', 'Technology'][p % 2 + 1] AS "Category",
  'Kind ' || p % 6 AS "Sub-Category", 'Thing ' || p AS "Product Name", (5 + p) * q * 1.1 AS "Sales", q AS "Quantity",
  r(i, 5, 4) / 10 AS "Discount", (5 + p) * q * 0.1 AS "Profit", 5.5 + r(o, 6, 90) AS "Freight"
FROM (SELECT i, i // 2 AS o, r(i // 2, 2, 40) AS c, r(i, 3, 30) AS p, 1 + r(i, 4, 6) AS q FROM range(600) t(i));
CREATE TABLE returns AS SELECT 'Yes' AS "Returned", 'CA-' || (1000 + i * 10) AS "Order ID" FROM range(30) t(i);
CREATE TABLE people AS FROM (VALUES ('Ann Ash', 'West'), ('Bob Bay', 'East')) t("Person", "Region");

-- A normalised schema: the date is on the order, the money on its lines, and the cost in the catalogue.
CREATE TABLE customers AS
SELECT i AS customer_id, 'Firm ' || i AS company_name, 'Ann Lee' || i AS contact_name, ['France', 'USA'][i % 2 + 1] AS country
FROM range(30) t(i);
CREATE TABLE employees AS
SELECT i AS employee_id, 'Lee' || i AS last_name, 'Ann' AS first_name, ['Rep', 'Boss'][i % 2 + 1] AS title, 'UK' AS country,
  day_of(i) AS hire_date, i < 7 AS is_active
FROM range(9) t(i);
CREATE TABLE products AS
SELECT i AS product_id, 'Tea ' || i AS name, 20 + i AS unit_price, 10 + i AS cost, r(i, 1, 90) AS units_in_stock FROM range(20) t(i);
CREATE TABLE orders AS
SELECT i AS order_id, r(i, 1, 30) AS customer_id, r(i, 2, 9) AS employee_id, day_of(i) + 5 AS shipped_date, day_of(i) AS order_date,
  r(i, 3, 900) + 0.5 AS total, ['Delivered', 'Cancelled'][i % 2 + 1] AS status, ['France', 'USA'][r(i, 4, 2) + 1] AS ship_country
FROM range(200) t(i);
CREATE TABLE order_details AS
SELECT i // 3 AS order_id, r(i, 1, 20) AS product_id, 20 + r(i, 1, 20) AS unit_price, 1 + r(i, 2, 9) AS quantity, r(i, 3, 3) / 20 AS discount
FROM range(600) t(i);
CREATE TABLE sales_plan AS SELECT DATE '2024-01-01' + INTERVAL (i) MONTH AS month, 1000 + i AS amount FROM range(12) t(i);

-- Names that say little: only the numbers can tell what they are.
CREATE TABLE dr_reg AS
SELECT 20240101 + i % 28 AS "DR_Date", 'Drug ' || i % 9 AS "DR_Drug", 1 + r(i, 1, 5) AS "DR_X", 10.5 + i % 9 AS "DR_Y",
  (1 + r(i, 1, 5)) * (10.5 + i % 9) AS "DR_Z", r(i, 2, 70) AS "DR_W", 4600000000011 + i % 9 * 1001 AS "DR_B"
FROM range(300) t(i);

CREATE TABLE liquor AS
SELECT 'INV-' || (1000 + i) AS invoice_number, day_of(i) AS date, 10 + s AS store_number, 'Barn ' || s % 9 AS store_name,
  50 + p % 4 AS vendor_number, 'Still ' || p % 4 AS vendor_name, 9000 + p AS item_number, 'Rum ' || p AS item_description,
  4.5 + p AS state_bottle_cost, 7.5 + p AS state_bottle_retail, q AS bottles_sold, (7.5 + p) * q AS sale_dollars,
  0.75 * q AS volume_sold_liters
FROM (SELECT i, r(i, 1, 10) AS s, r(i, 2, 25) AS p, 1 + r(i, 3, 12) AS q FROM range(400) t(i));

CREATE TABLE hr_data AS
SELECT 20 + r(i, 1, 40) AS "Age", ['Yes', 'No', 'No'][i % 3 + 1] AS "Attrition", ['Sales', 'IT'][i % 2 + 1] AS "Department",
  i AS "EmployeeNumber", ['Male', 'Female'][r(i, 2, 2) + 1] AS "Gender", 1000 + r(i, 3, 5000) AS "MonthlyIncome",
  r(i, 4, 20) AS "TotalWorkingYears"
FROM range(300) t(i);

CREATE TABLE реализация AS
SELECT strftime(day_of(i // 2), '%d.%m.%Y') AS "Дата", 'Р-' || (1000 + i // 2) AS "Номер документа",
  'ООО Ромашка ' || r(i // 2, 1, 20) AS "Контрагент", ['Иванов И.И.', 'Петров П.П.'][r(i // 2, 2, 2) + 1] AS "Менеджер",
  ['Санкт-Петербург', 'Тула'][r(i // 2, 3, 2) + 1] AS "Филиал", 'Болт ' || p AS "Номенклатура", q AS "Количество", 100 + p AS "Цена",
  (100 + p) * q AS "Сумма", (100 + p) * q / 6 AS "Сумма НДС", (60 + p) * q AS "Себестоимость"
FROM (SELECT i, r(i, 4, 15) AS p, 1 + r(i, 5, 9) AS q FROM range(400) t(i));

CREATE TABLE расходы AS
SELECT 2023 + i // 48 AS "Год", ['Январь', 'Февраль', 'Март', 'Апрель'][i % 4 + 1] AS "Месяц", 'Статья ' || i // 4 % 12 AS "Статья",
  100 + i AS "Сумма"
FROM range(96) t(i);

CREATE TABLE daily_report AS
SELECT day_of(i // 4) AS date, 'Shop ' || i % 4 AS store, 500 + r(i, 1, 300) AS revenue, 600 AS plan, 20 + r(i, 2, 9) AS receipts,
  r(i, 3, 90) / 100 AS conversion_rate, 1000 + r(i, 4, 90) AS stock
FROM range(400) t(i);

CREATE TABLE balances AS
SELECT day_of(i // 3) AS balance_date, 'Account ' || i % 3 AS account, 100 + i AS balance FROM range(299) t(i);
CREATE TABLE statement AS
SELECT day_of(i // 5) AS date, 'Payee ' || r(i, 1, 4) AS payee, r(i, 2, 200) - 100 AS amount, 5000 + i AS balance FROM range(300) t(i);
CREATE TABLE invoices AS
SELECT day_of(i) AS invoice_date, year(day_of(i) + INTERVAL 9 MONTH) AS fiscal_year, ['USD', 'JPY'][i % 2 + 1] AS currency,
  10 + i AS amount, 9 + i AS amount_usd
FROM range(400) t(i);
CREATE TABLE clients AS
SELECT i // 2 AS client_id, ['Small', 'Large'][i % 2 + 1] AS segment, day_of(i % 2 * 90) AS valid_from,
  CASE WHEN i % 2 = 0 THEN day_of(90) END AS valid_to, i % 2 = 1 AS is_current
FROM range(200) t(i);
CREATE TABLE depots AS SELECT i AS depot_id, 'Town ' || i AS city FROM range(5) t(i);
CREATE TABLE transfers AS
SELECT day_of(i) AS transfer_date, i % 5 AS from_depot_id, r(i, 1, 5) AS to_depot_id, 1 + i AS cost FROM range(300) t(i);

-- Tills number their receipts from 1 each day, and a till's own number is unique only in its shop.
CREATE TABLE kassa_export AS
SELECT day_of(o // 10) AS "Dat", 1 + o % 2 AS "Apteka", 1 + o % 10 // 2 AS "Chek", 'Drug ' || p AS "Tovar", 7000 + p AS "Ref2",
  1 + r(i, 2, 3) AS "Kol", 10.5 + p AS "CenaZak", 14.5 + p AS "CenaRoz"
FROM (SELECT i, i // 2 AS o, r(i, 1, 12) AS p FROM range(400) t(i));
CREATE TABLE tills (shop text, till_no int, name text, PRIMARY KEY (shop, till_no));
INSERT INTO tills SELECT 'Shop ' || i // 3, 1 + i % 3, 'Desk ' || i % 4 FROM range(12) t(i);

-- A marketplace: returns are rows with no minus, a "price" is the whole row's, and a phone is a number.
CREATE TABLE market_sales AS
SELECT day_of(i - r(i, 4, 90) + 100) AS stock_date, day_of(i) AS order_date, ['Sale', 'Sale', 'Return'][i % 3 + 1] AS operation,
  printf('%03d-12-%04d', 100 + i, i) AS invoice_id, 10 + p % 3 AS category, 'Kind ' || p % 2 AS category_name, 'Gin ' || p AS product,
  250 * (1 + p % 3) AS bottle_volume, q AS quantity, (5 + p) * q AS price, 2.5 + r(i, 3, 9) AS delivery_fee, 2125550000 + i AS phone
FROM (SELECT i, r(i, 1, 8) AS p, 1 + r(i, 2, 6) AS q FROM range(300) t(i));
CREATE TABLE ads AS
SELECT day_of(i) AS date, 900 + r(i, 1, 500) AS impressions, 9 + r(i, 2, 50) AS clicks, 5.5 + r(i, 3, 90) AS spend FROM range(200) t(i);

-- Each booking has a new guest id, and its lines have a number and a later date. A film's genre is in a table of links.
CREATE TABLE guests AS SELECT i AS guest_id, i % 150 AS guest_unique_id, i % 7 AS address_id FROM range(200) t(i);
CREATE TABLE addresses AS SELECT i AS address_id, i || ' Elm Street' AS address, 'Town ' || i % 3 AS city FROM range(7) t(i);
CREATE TABLE bookings AS SELECT i AS booking_id, i AS guest_id, day_of(i) AS booking_date FROM range(200) t(i);
CREATE TABLE booking_items AS
SELECT i // 2 AS booking_id, 1 + i % 2 AS booking_item_id, r(i, 1, 20) AS film_id, day_of(i // 2 + 40) AS shipping_date, 9.5 + r(i, 1, 20) AS price
FROM range(400) t(i);
CREATE TABLE films AS SELECT i AS id, 'Film ' || i AS english_film_name, 'El ' || i AS spanish_film_name FROM range(20) t(i);
CREATE TABLE genres AS SELECT i AS genre_id, 'Genre ' || i AS name FROM range(3) t(i);
CREATE TABLE film_genres (film_id int PRIMARY KEY, genre_id int);
INSERT INTO film_genres SELECT i, i % 3 FROM range(20) t(i);

-- Lines that happen to be equal, and rows that apply for a time but have no versions.
CREATE TABLE twin_lines AS SELECT i // 2 AS order_id, day_of(i // 2) AS date, 100 + r(i // 2, 1, 900) AS sales FROM range(300) t(i);
CREATE TABLE templates AS
SELECT i AS template_id, 'T' || i % 3 AS kind_code, day_of(i) AS effective_from, day_of(i + 9) AS effective_to FROM range(20) t(i);
