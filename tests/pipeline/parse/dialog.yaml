# Follow-ups. Turns are split by " | ".

# They add, and keep the rest
выручка в Твери за май | к прошлому году: show Versus(revenue, Back(year)); when 2025-05; where city = Тверь
выручка в Твери за май | к плану: show Versus(revenue, quota); when 2025-05; where city = Тверь
sales in May | is that up on April?: show Versus(revenue, In(2025-04)); when 2025-05
выручка в Твери за май | добавь остатки: show revenue, stock; when 2025-05; where city = Тверь
выручка по городам за май | а в процентах от общей: show Versus(revenue, All(city), share); by city; when 2025-05
выручка по дивизионам за май | Волгу раскрой по складам:
  show revenue; by division, depot; when 2025-05; where division = Волга
выручка в Твери за май | сравни с Казанью: show Versus(revenue, Set(city = Казань)); when 2025-05; where city = Тверь
выручка в Твери за май | какая доля: show Versus(revenue, All(city), share); when 2025-05; where city = Тверь
sales by city in May | with discounts: show revenue, discounts; by city; when 2025-05
выручка за май | плюс скидки: show revenue, discounts; when 2025-05
sales by city in May | drop Oslo: show revenue; by city; when 2025-05; where city != Oslo
sales by city in May | take out Oslo: show revenue; by city; when 2025-05; where city != Oslo

# They replace
выручка в Твери за май | а в Казани?: show revenue; when 2025-05; where city = Казань
выручка в Твери за май | нет, за апрель: show revenue; when 2025-04; where city = Тверь
sales by city in May | which is highest: show revenue; by city; when 2025-05; top (revenue, 1)
выручка по городам за май | не выручку а скидки: show discounts; by city; when 2025-05
топ 5 товаров за май | давай 10: show revenue; by product; when 2025-05; top (revenue, 10)
средняя цена по товарам за май | а максимальная?: show Measure(price, max); by product; when 2025-05
выручка в Ростове за май | не, я про дивизион, а не город:
  show revenue; when 2025-05; where division = Ростов-на-Дону

# A complete question inherits nothing
выручка в Твери за май | заказы по брендам за апрель: show orders; by brand; when 2025-04
топ 3 склада за май | а эти в апреле? | lfl за май: show Versus(revenue, Back(year), change); when 2025-05; where Holds(lfl)

# Words that refer back mean the last answer's rows
топ 3 склада за май | сколько заказов у каждого из них:
  show orders; by depot; when 2025-05; where Among(depot, show revenue; by depot; when 2025-05; top (revenue, 3))
топ 3 склада за май | а эти в апреле?:
  show revenue; by depot; when 2025-04; where Among(depot, show revenue; by depot; when 2025-05; top (revenue, 3))
топ 3 склада за май | а у первого по товарам:
  show revenue; by product; when 2025-05; where Among(depot, show revenue; by depot; when 2025-05; top (revenue, 1))
top 3 depots in May | orders for the second one:
  show orders; by depot; when 2025-05; where Among(depot, show revenue; by depot; when 2025-05; top (revenue, 1, skip=1))
топ 3 склада за май | а сколько они дают в сумме:
  show revenue; when 2025-05; where Among(depot, show revenue; by depot; when 2025-05; top (revenue, 3))
depots with sales over 100 in May | how many of them:
  show Across(count, depot, revenue, keep=revenue > 100); when 2025-05
выручка по складам за май | сколько их:
  show Across(count, depot, revenue, keep=Measure(sales, rows) > 0); when 2025-05
выручка по складам за май | а у первого по товарам: decline
у каждого из них выручка за май: decline
