# Each of these has been misread, or is a near miss that must not be answered.

# A word in a rare sense
выручка по товарам за май, начиная с худшего: show revenue; by product; when 2025-05; top (revenue, descending=False)
товар №1 по выручке за май: show revenue; by product; when 2025-05; top (revenue, 1)
выручка товара №1 за май: decline
top 550k products in May: decline
топ 12345678901234567890123 товаров за май: decline
выручка за неделю 2-8 июня: show revenue; when 2025-06-02..2025-06-08
выручка по цене выше 3000 за май: show revenue; when 2025-05; where Bound(price, >, 3000)
ростов выручка за май: show revenue; when 2025-05; where city = Ростов-на-Дону
выручка за май месяц: show revenue; when 2025-05
выручка с/с за май: decline
fares to Bergen: show fares; where destination = Bergen
fares from Bergen: show fares; where origin = Bergen
"вы\u00adручка за май": show revenue; when 2025-05

# A word that would be dropped
sales in all cities but Oslo in May: decline
выручка по каждому за май: decline
same depot sales in May: decline
how many customers came back in May: decline
сколько клиентов покупали только чай в мае: decline
что было в Твери с переделкой в мае: ask Склад / Клиент
avg orders per day in May: show Across(avg, day, orders); when 2025-05
какой склад продал больше всего товаров в мае: decline
заказы в первом квартале три склада: decline
size of orders in May: decline
how many orders hit inventory in May: decline
выручка по дням ниже 400 или выше 600 за май: decline
выручка за 2024 без декабря: decline
топ 3 склада за май и их город: show revenue, Detail(city); by depot; when 2025-05; top (revenue, 3)
склады, где выручка ниже, чем выручка их города, за май: decline
как менялась выручка с января по май: show revenue; by month; when 2025-01-01..2025-05-31
top 3 and bottom 3 depots in May: decline
sales before 2025: show revenue; when 0001-01-01..2024-12-31
sales to date: show revenue
выручка за 23 неделю: show revenue; when 2025-06-02..2025-06-08
выручка за май в сравнении с планом и прошлым годом: decline
выручка вчера | а за неделю: ask Прошлая неделя / Эта неделя / Последние 7 дней
выручка чая за май | а вместе: decline
топ 5 товаров за май | еще 3: decline
последние 5 заказов: decline
последний склад по выручке за май: decline
остатки на конец месяца с марта по май: show stock; by month; when 2025-03-01..2025-05-31
phone numbers of cancellations in May: decline
где склад Речной: decline
which depots dropped the most in May against April in percent, why?:
  show Versus(revenue, In(2025-04), change); by depot; when 2025-05; top (Versus(revenue, In(2025-04), change), 10, descending=False)

# Another figure than the one that is meant
how many trips in May: show trips; when 2025-05
cancellations in May: ask Fares / Bookings
fares over £50 by origin: show fares; by origin; keep fares > 50
сколько LFL складов за май: decline
average sales per client in each city in May: decline

# A baseline that is not one
change in sales on the previous month, February to May: decline
sales in May against Q2: decline
