table: sales
title: Sale lines
time: day
joins: [{table: stores, using: [store_id]}]
entities:
  order: {title: Order, key: order_id, event: true}
  customer: {title: Customer, key: customer_id}
metrics:
  revenue: {sql: SUM(amount), unit: $}
  promo_revenue: {sql: SUM(CASE WHEN is_promo THEN amount END), unit: $}
  orders: {sql: COUNT(DISTINCT order_id)}
  customers: {sql: COUNT(DISTINCT customer_id)}
  average_order: {sql: SUM(amount) / COUNT(DISTINCT order_id), unit: $}
  net: {formula: revenue - refunds.refunded, unit: $}
  density: {formula: revenue / stores.area}
filters:
  large: {sql: amount > 40}
columns:
  day: {title: Date, role: time}
  sold_at: {role: time}
  weekday_name: {role: dimension, calendar: weekday}
  store_id: {title: Store number, role: id}
  order_id: {role: id}
  customer_id: {role: id}
  category: {role: dimension}
  is_promo: {role: flag}
  amount: {role: measure, aggregate: sum, unit: $}
  weight: {role: measure, aggregate: sum}
