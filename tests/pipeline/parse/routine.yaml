# A manager's routine. Model-written; today is 2025-06-19, and the cards are in wholesale/.

# Figures, breakdowns, conditions and periods
выручка в Твери за май: show revenue; when 2025-05; where city = Тверь
revenue and orders by city last month: show revenue, orders; by city; when 2025-05
sales + discounts for May: show revenue, discounts; when 2025-05
выручка город × бренд за май: show revenue; by brand, city; when 2025-05
выручка по Твери и Казани за май: show revenue; by city; when 2025-05; where city = Тверь|Казань
выручка по Твери и Казани вместе за май: show revenue; when 2025-05; where city = Тверь|Казань
выручка кроме Твери за май: show revenue; when 2025-05; where city != Тверь
everything but Oslo, sales in May: show revenue; when 2025-05; where city != Oslo
выручка 1042 за май: ask Номер склада / Номер клиента
выручка памперса за май: show revenue; when 2025-05; where brand = Pampers
выручка за май в тысячах: show revenue; when 2025-05
sales last weekend: show revenue; when 2025-06-14..2025-06-15
sales for the week ending June 8: show revenue; when 2025-06-02..2025-06-08
show me sales for 5/1 - 5/15: show revenue; when 2025-05-01..2025-05-15
sales for the year so far: show revenue; when 2025-01-01..2025-06-19
weekday vs weekend sales in May:
  show revenue; by CalendarKey(weekend); when 2025-05; where CalendarKey(weekend) = False|True
план по месяцам за 2025: show quota; by month; when 2025
inventory worth right now: show stock
month end inventory for May: show stock; when 2025-05
how many units did we sell in May: show units; when 2025-05
сколько переделок в мае: show orders; when 2025-05; where Holds(is_rework)
процент переделок за май: ask Выручка / Заказы
сколько товаров продали в мае: ask Продажи в штуках / Количество товаров
сколько разных товаров продали в мае: show Measure(product, distinct); when 2025-05
how many orders had a discount in May: show orders; when 2025-05; where Total(order_id, discounts > 0)
выручка с переделкой и без переделки за май: show revenue; by is_rework; when 2025-05
заказы со скидками за май: show orders; when 2025-05; where Total(order_id, discounts > 0)
number of sales in May: ask Продажи в штуках / Заказы
highest price in May: show Measure(price, max); when 2025-05
отношение скидок к выручке за май: show Versus(discounts, revenue, ratio); when 2025-05
выручка на квадратный метр за май: show Versus(revenue, Measure(area, sum), ratio); when 2025-05

# A word in many values
выручка по водке за май: ask Водка Мороз / Водка Пшеничная / Все, где есть «водка»
выручка по водке за май | >Все, где есть «водка»: show revenue; when 2025-05; where Contains(product, водка)
выручка по всей водке за май: show revenue; when 2025-05; where Contains(product, водка)
sales of all gin in May: show revenue; by product; when 2025-05; where product = Gin Dry|Gin Pink
выручка товаров, содержащих водку, за май: show revenue; when 2025-05; where Contains(product, водка)
выручка за май, товар содержит «пшен»: show revenue; when 2025-05; where Contains(product, пшен)
sales by product containing cola in May: show revenue; by product; when 2025-05; where Contains(product, cola)
выручка за май, товар не содержит водка: show revenue; when 2025-05; where Contains(product, negated=True, водка)

# Rankings and tests
топ 5 товаров за май: show revenue; by product; when 2025-05; top (revenue, 5)
худший склад по выручке за май: show revenue; by depot; when 2025-05; top (revenue, 1, descending=False)
second best depot in May: show revenue; by depot; when 2025-05; top (revenue, 1, skip=1)
"who was the #1 depot by sales in May": show revenue; by depot; when 2025-05; top (revenue, 1)
топ 5 товаров по количеству за май: show units; by product; when 2025-05; top (units, 5)
топ-10 оптовиков по выручке за май:
  show revenue; by client; when 2025-05; where segment = Оптовики; top (revenue, 10)
в каком городе больше всего складов: show Measure(depot_id, distinct); by city; top (Measure(depot_id, distinct), 1)
у какого склада больше всего переделок в мае:
  show orders; by depot; when 2025-05; where Holds(is_rework); top (orders, 1)
кто лучше всех выполнил план в мае:
  show Versus(revenue, quota, share); by depot; when 2025-05; top (Versus(revenue, quota, share), 1)
depots under 80% of quota in May:
  show Versus(revenue, quota, share); by depot; when 2025-05; keep Versus(revenue, quota, share) < 80
самый популярный товар в мае: ask Заказы / Продажи в штуках
who sold the most in May: ask Склад / Клиент / Город
who bought Coffee last week:
  by client; when 2025-06-09..2025-06-15; where product = Coffee; keep Measure(sales, rows) > 0
depots under 500 rub in sales in May: show revenue; by depot; when 2025-05; keep revenue < 500
склады с выручкой от 20 до 40 тыс за май:
  show revenue; by depot; when 2025-05; keep revenue >= 20000, revenue <= 40000
склады с выручкой меньше -5000 за май: show revenue; by depot; when 2025-05; keep revenue < -5000
склады с отрицательной выручкой за май: show revenue; by depot; when 2025-05; keep revenue < 0
how many customers ordered more than once in May: show Across(count, client, orders, keep=orders > 1); when 2025-05
заказы дороже 3000 ₽ за май: show revenue; by order_id; when 2025-05; keep revenue > 3000

# Shares, comparisons and plans
доля Твери в выручке за май: show Versus(revenue, All(city), share); when 2025-05; where city = Тверь
доля алкоголя в выручке по городам за май: show Versus(spirits, revenue, share); by city; when 2025-05
выручка за май к апрелю: show Versus(revenue, In(2025-04)); when 2025-05
sales by month 2025 vs 2024: show Versus(revenue, Back(year)); by month; when 2025
динамика выручки за май к апрелю: show Versus(revenue, In(2025-04)); when 2025-05
выручка вчера vs неделю назад: show Versus(revenue, Back(week)); when 2025-06-18
sales vs last month: ask Last month / This month / Last 30 days
sales growth from April to May: show Versus(revenue, In(2025-04)); when 2025-05
выручка за май к плану: show Versus(revenue, quota); when 2025-05
сравни выручку с планом за май: show Versus(revenue, quota); when 2025-05
план факт по городам за май: show quota, revenue; by city; when 2025-05
процент выполнения плана по складам за май: show Versus(revenue, quota, share); by depot; when 2025-05
quota attainment by depot for May: show Versus(revenue, quota, share); by depot; when 2025-05
отклонение от плана за май: show Versus(revenue, quota); when 2025-05
how many depots hit quota in May: show Across(count, depot, revenue, keep=revenue >= quota); when 2025-05
кто не выполнил план в мае: show revenue; by depot; when 2025-05; keep revenue < quota
sales last December: show revenue; when 2024-12
sales last May: decline
выручка скл №1042 за май: show revenue; when 2025-05; where depot_id = 1042
