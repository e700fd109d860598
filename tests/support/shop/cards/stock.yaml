table: stock
title: Stock
time: day
period: snapshot
joins: [{table: stores, using: [store_id]}]
metrics:
  on_hand: {sql: SUM(pieces)}
columns:
  day: {title: Date, role: time}
  store_id: {title: Store number, role: id}
  category: {role: dimension, same_as: sales.category}
  pieces: {role: measure}
