# The cards of traps.sql, by table.
shops:
  key: shop_id
  time: opened
  metrics: {count: {sql: COUNT(*)}}
  columns: {shop_id: {role: id}, shop: {role: dimension}, city: {role: dimension}}
sales:
  time: day
  period: required
  fiscal_year: {starts: 4}
  week_starts: sunday
  joins: &shops [{table: shops, using: shop_id}]
  metrics:
    revenue: {sql: SUM(amount), unit: $}
    net: {formula: revenue - refunds.refunded, unit: $}
    units: {sql: COUNT(*), unit: pcs}
    typical: {sql: AVG(amount), unit: $}
  columns: {amount: {role: measure}}
refunds: {time: day, joins: *shops, metrics: {refunded: {sql: SUM(refunded)}}, columns: {refunded: {role: measure}}}
plans:
  time: day
  joins: *shops
  metrics: {plan: {sql: SUM(target), plan_of: sales.revenue}}
  columns: {target: {role: measure}}
budget:
  time: month
  grain: month
  metrics: {budget: {sql: SUM(budgeted), plan_of: sales.revenue}}
  columns: {budgeted: {role: measure}}
plan_and_fact:
  time: day
  metrics:
    plan: {sql: SUM(planned), plan_of: fact}
    fact: {sql: SUM(actual)}
    completion: {sql: 100 * SUM(actual) / SUM(planned), unit: '%'}
  columns: {planned: {role: measure}, actual: {role: measure}}
movements: {time: day, columns: {received: {role: measure}, level: {role: measure, balance: true}}}
balances: {time: day, period: snapshot, sparse: account, columns: {account: {role: dimension}, balance: {role: measure}}}
invoices:
  time: issued
  columns:
    issued: {role: time, format: YYYYMMDD}
    town: {role: dimension}
    currency: {role: dimension}
    total: {role: measure, unit_column: currency}
    discount: {role: measure, fraction: true}
sensor: {columns: {line: {role: dimension}, output: {role: measure}}}
depots: {key: depot_id, columns: {depot_id: {role: id}, place: {role: dimension}}}
transfers:
  joins:
    - {table: depots, using: {from_id: depot_id}, role: {name: senders, title: Sender, direction: from}}
    - {table: depots, using: {to_id: depot_id}, role: {name: receivers, title: Receiver, direction: to}}
  columns: {cost: {role: measure}}
customers:
  key: customer_id
  versions: {since: valid_from, until: valid_to}
  columns:
    customer_id: {role: id}
    segment: {role: dimension}
    valid_from: {role: time}
    valid_to: {role: time}
    credit: {role: measure}
orders:
  key: order_id
  kind: events
  time: ordered
  joins: [{table: customers, using: customer_id}]
  columns: {order_id: {role: id}, is_late: {role: flag}}
lines:
  dated_by: orders
  joins: [{table: orders, using: order_id}]
  columns: {drink: {role: dimension}, price: {role: measure}}
