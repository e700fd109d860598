# What numbers measure. `words`, `also` and `near` are as in things.yaml.
#   is:     one of the meanings in onboarding/measures.py
#   better: lower, where less of it is better
#   ratio:  the two figures or counted things whose sums give it, and % if it is a percentage

revenue:
  is: revenue
  words: [revenue, sales, turnover, выручка, продажи, оборот, товарооборот]
  also: [sale, gmv, takings, rev, реализация, рто, выкупили, выкуп, реализовано, вайлдберриз реализовал товар пр]
  near: [income, доход]
amount:
  is: money
  words: [amount, сумма]
  also: [total, sum, amt, subtotal, grand total, total price, line price, extended price, money, к оплате, общая стоимость, стоимость заказа, стоимость продажи, итого, итог, всего]
income: {is: money, words: [income, доход], also: [поступления]}
profit:
  is: profit
  words: [profit, прибыль, маржа]
  also: [gross profit, gross income, валовая прибыль, валовой доход, маржинальная прибыль, earnings]
  near: [gross profit, profitable, валовая прибыль, прибыльный]
net_profit: {is: profit, words: [net profit, net income, чистая прибыль], near: [profit, прибыль]}
ebitda: {is: money, words: [ebitda]}
cost:
  is: cost
  better: lower
  words: [cost, cogs, cost of goods, себестоимость]
  also: [cost of goods sold, cost of sales, product cost, себестоимость продаж, закупочная стоимость, стоимость закупки]
  near: [expenses, затраты, расходы]
worth: {is: money, words: [стоимость]}
expenses: {is: money, better: lower, words: [expenses, spend, расходы, затраты, траты], also: [spending, expenditure, spent, opex, издержки], near: [costs, ad spend, расходы на рекламу]}
budget: {is: money, words: [budget, бюджет]}
plan: {is: money, words: [plan, target, план], also: [goal, quota, цель]}
actual: {is: money, words: [actual, факт], also: [fact]}
forecast: {is: money, words: [forecast, прогноз]}
payout: {is: money, words: [payout, выплата, к перечислению]}
payments: {is: money, words: [payments, оплаты, платежи], also: [оплачено]}
purchases: {is: money, words: [purchases, закупки]}
inflow: {is: money, words: [inflow, приход], also: [поступление]}
outflow: {is: money, words: [outflow]}
debit: {is: money, words: [debit, дебет]}
deposits: {is: money, words: [deposits, вклады, депозиты]}
discount: {is: discount, words: [discount, скидка], also: [disc, markdown, rebate]}
tax: {is: money, words: [tax, налог]}
vat: {is: money, words: [vat, ндс], near: [tax, налог]}
commission: {is: money, better: lower, words: [commission, fee, комиссия], also: [вознаграждение]}
freight:
  is: money
  better: lower
  words: [shipping cost, freight, delivery cost, стоимость доставки, расходы на доставку, логистика]
  also: [shipping, shipping fee, delivery fee, freight cost, доставка]
storage: {is: money, better: lower, words: [storage cost, хранение]}
refunds: {is: money, better: lower, words: [refunds, returns, возвраты]}
losses: {is: money, better: lower, words: [losses, write offs, потери, списания], also: [shrink, shrinkage, waste, убыток]}
fines: {is: money, better: lower, words: [fines, penalties, штрафы], also: [пени]}
tips: {is: money, words: [tips, чаевые]}
fare: {is: money, words: [fare, стоимость поездки]}
bonus: {is: money, words: [bonus, премия, бонус]}
payroll: {is: money, words: [payroll, фот, фонд оплаты труда], also: [начислено, начисления]}
donations: {is: money, words: [donations, пожертвования]}
premiums: {is: money, words: [premiums, страховые премии]}
charges: {is: money, words: [charges, сборы]}

quantity:
  is: quantity
  words: [quantity, units, qty, количество, штуки]
  also: [pieces, pcs, кол во, колво, кол, шт, продано, заказано]
volume: {is: count, words: [volume], also: [объем продаж, объем закупок, объем производства, объем поставок], near: [sales, продажи]}
count: {is: count, words: [count], also: [cnt, num, число]}
output: {is: count, words: [output, выпуск, выработка]}
defects: {is: count, better: lower, words: [defects, брак], also: [rejects, scrap]}
downtime: {is: count, better: lower, words: [downtime, простои]}
hours: {is: count, words: [hours worked, отработанные часы], also: [worked hours, work hours, billable hours, отработано часов, трудозатраты]}
mileage: {is: unknown, words: [mileage, пробег]}
distance: {is: unknown, words: [distance, расстояние]}
weight: {is: unknown, words: [weight, вес, масса]}
area: {is: unknown, words: [area, площадь]}
population: {is: count, words: [population, население], also: [численность населения]}
clicks: {is: count, words: [clicks, клики, переходы]}
impressions: {is: count, words: [impressions, показы]}
views: {is: count, words: [views, просмотры], also: [pageviews]}
conversions: {is: count, words: [conversions, конверсии]}
installs: {is: count, words: [installs, downloads, установки, скачивания]}
signups: {is: count, words: [signups, registrations, регистрации]}
traffic: {is: count, words: [traffic, footfall, трафик, посещаемость]}
likes: {is: count, words: [likes, лайки]}

price:
  is: price
  words: [price, unit price, цена]
  also: [selling price, sale price, sales price, actual price, price each, item price, product price, цена продажи, цена реализации]
list_price:
  is: price
  words: [list price, regular price, регулярная цена, базовая цена]
  also: [retail price, msrp, rrp, base price, full price, original price, розничная цена, цена без скидки]
  near: [price, цена]
unit_cost:
  is: unit_cost
  better: lower
  words: [unit cost, cost price, purchase price, закупочная цена, цена закупки]
  also: [buy price, standard cost, wholesale price, себестоимость единицы, входная цена]
salary: {is: unknown, words: [salary, wage, зарплата, оклад, заработная плата, зп], also: [monthly income, annual salary, base salary]}
personal_income: {is: average, words: [annual income, yearly income, household income, годовой доход]}
margin: {is: unknown, words: [margin, profit margin, маржинальность, рентабельность], also: [gross margin]}
markup: {is: unknown, words: [markup, наценка]}
conversion_rate: {is: average, words: [conversion rate, конверсия], also: [cr, cvr], ratio: [conversions, clicks, "%"]}
click_rate: {is: average, words: [click through rate, ctr, кликабельность], ratio: [clicks, impressions, "%"]}
click_cost: {is: average, better: lower, words: [cost per click, cpc, стоимость клика, цена клика], ratio: [expenses, clicks]}
lead_cost: {is: average, better: lower, words: [cost per lead, cpl, стоимость лида, цена лида], ratio: [expenses, lead]}
ad_return: {is: average, words: [return on ad spend, roas, окупаемость рекламы], also: [romi]}
interest: {is: average, words: [interest rate, процентная ставка], near: [rate, ставка]}
exchange_rate: {is: average, words: [exchange rate, курс]}
rating: {is: average, words: [rating, score, оценка, рейтинг], also: [stars, review score, балл]}
satisfaction: {is: average, words: [satisfaction, csat, удовлетворенность]}
age: {is: average, words: [age, возраст]}
tenure: {is: average, words: [tenure, стаж], also: [years at company, experience, seniority]}
duration: {is: average, words: [duration, длительность, продолжительность], also: [milliseconds, runtime], near: [length]}
delay: {is: average, better: lower, words: [delay, задержка, опоздание]}
lead_time:
  is: average
  better: lower
  words: [delivery time, lead time, days to deliver, delivery days, срок доставки, время доставки]
  near: [shipping time]
shipping_time:
  is: average
  better: lower
  words: [shipping time, days to ship, time to ship, shipping days, срок отгрузки, время отгрузки, срок отправки]
  near: [delivery time, срок доставки, время доставки]
temperature: {is: average, words: [temperature, температура]}

stock: {is: balance, words: [stock, inventory, остаток, запас], also: [on hand, stock on hand, units in stock, in stock, stock level]}
balance: {is: balance, words: [balance, баланс, сальдо], also: [closing balance, конечный остаток, остаток на конец], near: [остаток]}
debt: {is: balance, better: lower, words: [debt, задолженность, долг], also: [outstanding, receivables, дебиторская задолженность], near: [дебиторка]}
headcount: {is: balance, words: [headcount, численность]}
mrr: {is: balance, words: [mrr]}

# These are worked out from other figures.
units_sold:
  is: quantity
  words: [units sold, items sold, quantity sold, sales in units, продано штук, продажи в штуках, проданные штуки, продано единиц, количество проданных товаров]
average_order:
  is: average
  words: [average order, average order value, aov, average check, average basket, average ticket, average order size, средний чек, средний заказ]
  near: [average receipt, average invoice, average basket value, average transaction value, average invoice total, средняя сумма заказа, средняя покупка]
lines: {is: count, words: [number of order lines, number of line items, number of lines, количество строк, количество позиций]}
average_price: {is: average, words: [average price, average unit price, средняя цена]}
plan_completion:
  is: average
  words: [plan completion, plan attainment, target attainment, выполнение плана, процент выполнения плана]
