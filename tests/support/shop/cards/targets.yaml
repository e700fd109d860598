table: targets
title: Daily targets
time: day
joins: [{table: stores, using: [store_id]}]
metrics:
  plan: {sql: SUM(target), unit: $, plan_of: sales.revenue}
columns:
  day: {title: Date, role: time}
  store_id: {title: Store number, role: id}
  target: {role: measure}
