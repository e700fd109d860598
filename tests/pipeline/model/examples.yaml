# Model-written. Each example was approved on 2025-06-19. A question under `same` must give the rows of the example's
# query with the listed replacements, and one under `other` must not be served by it.

- question: медианный чек в Казани за май
  sql: >-
    SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY t) FROM (SELECT SUM(sales) AS t FROM receipts
    WHERE city = 'Казань' AND sale_date BETWEEN '2025-05-01' AND '2025-05-31' GROUP BY receipt_id) r
  same:
    медианный чек в Казани за май: {}
    Покажи, пожалуйста, медианный чек в Казани за май!: {}
    медианный чек в Туле за май: {Казань: Тула}
    медианный чек в Питере в феврале: {Казань: Санкт-Петербург, "05-01": "02-01", "05-31": "02-28"}
    медианный чек в Ростове за вчера: {Казань: Ростов-на-Дону, "05-01": "06-18", "05-31": "06-18"}
    медианный чек в Казани за 2024 год: {"2025-05-01": "2024-01-01", "2025-05-31": "2024-12-31"}
  other:
    - максимальный чек в Казани за май
    - модальный чек в Казани за май
    - медианный чек не в Казани за май
    - медианный чек кроме Казани за май
    - медианный чек в Казани и Туле за май
    - медианный чек в Казани
    - медианный чек за май
    - медианный чек в Казани за май по дням
    - медианный чек в Казани за май без возвратов
    - медианный чек в Пятерочке за май
    - медианный чек в Новгороде за май
    - медианный чек во Владивостоке за май
    - медианный чек в Казани до мая
    - медианная скидка в Казани за май

- question: сколько чеков дороже 3000 за вчера
  sql: >-
    SELECT COUNT(*) FROM (SELECT receipt_id FROM receipts WHERE sale_date >= '2025-06-18' AND sale_date < '2025-06-19'
    GROUP BY 1 HAVING SUM(sales) > 3000) r
  same:
    сколько чеков дороже 1500 за апрель: {"3000": "1500", "06-18": "04-01", "06-19": "05-01"}
    сколько чеков дороже 2 тыс за вчера: {"3000": "2000"}
  other:
    - сколько чеков дешевле 3000 за вчера
    - сколько чеков не дороже 3000 за вчера

- question: в скольких чеках за апрель были одновременно пиво и чипсы
  sql: >-
    SELECT COUNT(*) FROM (SELECT receipt_id FROM receipts WHERE sale_date BETWEEN '2025-04-01' AND '2025-04-30'
    AND category IN ('Пиво', 'Чипсы') GROUP BY 1 HAVING COUNT(DISTINCT category) = 2) r
  same:
    в скольких чеках за апрель были одновременно чипсы и пиво: {}
    в скольких чеках за апрель были одновременно вино и кофе: {Пиво: Вино, Чипсы: Кофе}
  other:
    - в скольких чеках за апрель были одновременно пиво и пиво
    - в скольких чеках за апрель были одновременно пиво или чипсы
    - в скольких чеках за апрель были одновременно пиво без чипсов

# The 31 was worked out from the period.
- question: типичная дневная выручка в Казани за май
  sql: SELECT SUM(sales) / 31 FROM receipts WHERE city = 'Казань' AND sale_date BETWEEN '2025-05-01' AND '2025-05-31'
  same:
    типичная дневная выручка в Туле за май: {Казань: Тула}
  other:
    - типичная дневная выручка в Казани за апрель

# The region was worked out from the city.
- question: вклад Казани в родной регион за май
  sql: >-
    SELECT SUM(CASE WHEN city = 'Казань' THEN sales END) / SUM(sales) FROM receipts
    WHERE region = 'Республика Татарстан' AND sale_date BETWEEN '2025-05-01' AND '2025-05-31'
  same:
    вклад Казани в родной регион за май: {}
  other:
    - вклад Тулы в родной регион за май

# The period that is compared with moves too.
- question: рывок выручки за февраль
  sql: >-
    SELECT SUM(CASE WHEN sale_date >= '2025-02-01' THEN sales ELSE -sales END) FROM receipts
    WHERE sale_date BETWEEN '2025-02-01' AND '2025-02-28' OR sale_date BETWEEN '2024-02-01' AND '2024-02-29'
  same:
    рывок выручки за апрель: {"02-01": "04-01", "02-28": "04-30", "02-29": "04-30"}
  other:
    - рывок выручки за последние 17 месяцев
    - рывок маржи за февраль
