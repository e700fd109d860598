table: refunds
title: Refund lines
time: day
joins: [{table: stores, using: [store_id]}]
metrics:
  refunded: {sql: SUM(refund), unit: $}
columns:
  day: {title: Date, role: time}
  store_id: {title: Store number, role: id}
  category: {role: dimension, same_as: sales.category}
  refund: {role: measure}
