# What a good analyst would write about each table of tables.sql. A key is a path into the card.
# `has` and `lacks` are about a list's members, and null means that the card has no such key.
superstore:
  key: null
  time: Order Date
  hierarchies: {has: [[Category, Sub-Category, Product Name], [Region, City]]}
  joins: [{table: people, using: [Region]}]
  entities.order.key: Order ID
  entities.order.event: true
  entities.product.name: Product Name
  metrics.order_count.sql: COUNT(DISTINCT "Order ID")
  metrics.total_sales.synonyms: {has: [revenue, выручка, продажи]}
  metrics.total_sales.titles: {ru: Выручка}
  metrics.total_quantity.synonyms: {has: [units sold]}
  metrics.margin.formula: 100 * total_profit / total_sales
  metrics.average_order.formula: total_sales / order_count
  filters.returned.synonyms: {has: [возвращенный]}
  columns.shipping_time.sql: CAST(CAST("Ship Date" AS DATE) - CAST("Order Date" AS DATE) AS INT)
  columns.Ship Mode.title: Ship mode
  columns.Discount.fraction: true
  columns.Freight.hidden: true
  columns.Customer Name.hidden: true
  columns.Postal Code.role: id
  columns.City.aliases.Moscow: {has: [Москва, Мск]}
returns: {metrics: null}
people: {key: [Region], columns.Person.hidden: null}
customers:
  entities.customer.name: company_name
  columns.company_name.hidden: null
  columns.contact_name.hidden: true
  columns.country.title: Customer country
  columns.country.aliases.USA: {has: [США, United States]}
employees:
  time: null
  active: active
  entities.employee.name: employee_full_name
  columns.title.title: Job title
  columns.country.title: Employee country
products: {kind: directory, columns.cost.aggregate: avg, columns.name.title: Product}
orders:
  time: order_date
  prefer: [ship_country]
  entities.employee: null
  metrics.total_total.title: Order total
  metrics.total_total.synonyms: null
  metrics.row_count.title: Number of orders
order_details:
  metrics.total_value.sql: SUM(unit_price * quantity * (1 - COALESCE(discount, 0)))
  metrics.total_value.description: The price times the quantity, less the discount.
  metrics.cost.sql: SUM(products.cost * quantity)
  metrics.profit.formula: total_value - cost
sales_plan: {grain: month, metrics.total_amount.synonyms: {has: [план], lacks: [выручка]}}
dr_reg:
  columns.DR_Date.format: YYYYMMDD
  columns.DR_X.aggregate: sum
  columns.DR_Y.aggregate: avg
  columns.DR_W.aggregate: ask
  columns.DR_B.role: id
  metrics.total_dr_z.synonyms: {has: [выручка]}
liquor:
  entities.store: {title: Store, titles: {ru: Магазин}, synonyms: {has: [shop]}, key: store_number, name: store_name}
  entities.item.name: item_description
  columns.state_bottle_cost.aggregate: avg
  columns.state_bottle_retail.aggregate: avg
  metrics.cost.sql: SUM(state_bottle_cost * bottles_sold)
  metrics.total_bottles_sold.synonyms: {has: [units sold]}
hr_data:
  metrics.row_count.title: Number of employees
  metrics.resigned_rate.synonyms: [текучесть]
  filters.attrition.sql: Attrition IN ('Yes')
  columns.TotalWorkingYears.aggregate: ask
реализация:
  columns.Дата.format: DD.MM.YYYY
  columns.Менеджер.hidden: null
  columns.Контрагент.hidden: null
  columns.Филиал.aliases.Санкт-Петербург: {has: [Питер, СПб]}
  entities.документ.synonyms: {has: [заказ]}
  metrics.total_сумма.title: Выручка
  metrics.total_сумма.synonyms: {has: [продажи, revenue, сумма]}
  metrics.profit.formula: total_сумма - total_себестоимость
расходы:
  grain: month
  columns.Месяц.hidden: true
  metrics.total_сумма.synonyms: {has: [расходы, expenses], lacks: [выручка]}
daily_report:
  period: null
  columns.stock.balance: true
  columns.conversion_rate.fraction: true
  metrics.total_plan.plan_of: total_revenue
  metrics.average_order.formula: total_revenue / total_receipts
balances: {period: snapshot, sparse: [account]}
statement: {period: null, columns.balance.aggregate: ask, metrics.total_amount.synonyms: null}
invoices:
  fiscal_year: {starts: 4, named_by: end}
  columns.amount.unit_column: currency
  columns.amount_usd.unit_column: null
clients: {time: null, key: [client_id], versions: {since: valid_from, until: valid_to, current: is_current}}
transfers: {joins.0.role.direction: from, joins.1.role.direction: to}
kassa_export:
  columns.Kol.title: Количество
  columns.Ref2.role: id
  metrics.total_value.title: Выручка
  metrics.total_value.sql: SUM(CenaRoz * Kol)
  metrics.чек_count.sql: COUNT(DISTINCT чек_whole_key)
  entities.чек.synonyms: {has: [receipt]}
tills: {entities.till.key: till_whole_key, entities.till.name: name, metrics.row_count.title: Number of tills}
market_sales:
  time: order_date
  columns.phone.hidden: true
  columns.invoice_id.hidden: null
  columns.category.role: id
  columns.category_name.title: Category
  columns.bottle_volume.aggregate: avg
  columns.price.sql: CASE WHEN operation IN ('Return') THEN -price ELSE price END
  columns.delivery_fee.sql: null
  metrics.total_price.sql: SUM(price)
ads: {metrics.click_rate.formula: 100 * total_clicks / total_impressions, metrics.click_cost.formula: total_spend / total_clicks}
guests: {entities.guest.key: guest_unique_id, joins: [{table: addresses, using: [address_id]}]}
addresses: {columns.address.hidden: true}
bookings: {kind: events, entities.guest: null}
booking_items:
  time: null
  entities: null
  metrics.booking_item_count: null
  metrics.row_count.synonyms: {has: [units sold, films sold]}
films:
  entities.film.name: english_film_name
  columns.spanish_film_name.hidden: true
  joins.0.table: film_genres
  metrics.row_count.title: Number of films
twin_lines: {metrics.total_sales.sql: SUM(sales)}
templates: {versions: null}
