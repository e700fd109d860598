# An analyst's questions.
тройка товаров в каждом городе за май: show revenue; by city, product; when 2025-05; top (revenue, 3, per=city)
лучший товар на каждом складе за май: show revenue; by depot, product; when 2025-05; top (revenue, 1, per=depot)
best depot for each month this year:
  show revenue; by month, depot; when 2025-01-01..2025-06-19; top (revenue, 1, per=month)
5 брендов, которые выросли быстрее всех в мае к апрелю:
  show Versus(revenue, In(2025-04), change); by brand; when 2025-05; top (Versus(revenue, In(2025-04), change), 5)
which cities fell the most from April to May in percent:
  show Versus(revenue, In(2025-04), change); by city; when 2025-05; top (Versus(revenue, In(2025-04), change), 10, descending=False)
города, где выручка упала больше чем на 10% в мае к апрелю:
  show Versus(revenue, In(2025-04), change); by city; when 2025-05; keep Versus(revenue, In(2025-04), change) < -10
склады, где выручка упала на 30% в мае к апрелю:
  show Versus(revenue, In(2025-04), change); by depot; when 2025-05; keep Versus(revenue, In(2025-04), change) <= -30
в скольких складах выручка за май выше апрельской:
  show Across(count, depot, revenue, keep=revenue > In(2025-04)); when 2025-05
in which cities did Pampers take more revenue than Лента in May:
  show revenue; by city; when 2025-05; where brand = Pampers; keep revenue > Set(brand = Лента)
среднедневная выручка по месяцам за 2025: show Across(avg, day, revenue); by month; when 2025
average sales per depot in May: show Across(avg, depot, revenue); when 2025-05
avg monthly sales per city for Q1: ask One by one / On average
медианная выручка на заказ за май: show Across(percentile, order_id, revenue); when 2025-05
90-й перцентиль цены за май: show Measure(price, percentile, percentile=90); when 2025-05
выручка нарастающим итогом по дням за май: show Running(revenue); by day; when 2025-05
3 month rolling avg of sales, jan thru may: show revenue, Moving(revenue, 3); by month; when 2025-01-01..2025-05-31
склады без продаж вчера: by depot; when 2025-06-18; keep Measure(sales, rows) = 0
customers with no orders in May: by client; when 2025-05; keep orders = 0
products that didn't sell in May: by product; when 2025-05; keep Measure(sales, rows) = 0
клиенты, которые покупали в апреле, а в мае ни разу:
  by client; when 2025-04; keep Measure(sales, rows) > 0, At(Measure(sales, rows), In(2025-05)) = 0
who ordered in Q1 but not in Q2:
  by client; when 2025-01-01..2025-03-31; keep Measure(sales, rows) > 0, At(Measure(sales, rows), In(2025-04-01..2025-06-30)) = 0
сколько клиентов покупали больше двух раз в мае: show Across(count, client, orders, keep=orders > 2); when 2025-05
дни, где скидки больше 2% от выручки за май:
  show discounts; by day; when 2025-05; keep Versus(discounts, revenue, share) > 2
ABC анализ товаров по выручке за май:
  show Band(Running(Versus(revenue, All(product), share), size), 80, 95, A, B, C); by product; when 2025-05; top (revenue)
сколько товаров дают 80% выручки за май: show Across(count, product, revenue, top=(revenue, 80, reach)); when 2025-05
depots below average in May: show revenue; by depot; when 2025-05; keep revenue < Across(avg, depot, revenue)
доля каждого товара в своём бренде за май: show Versus(revenue, All(product), share); by brand, product; when 2025-05
variance to quota in roubles by depot in May: show Versus(revenue, quota); by depot; when 2025-05
