table: stores
title: Stores
kind: directory
key: [store_id]
time: opened
entities:
  store: {title: Store, key: store_id, name: store}
metrics:
  store_count: {sql: COUNT(*)}
  area: {sql: SUM(square_metres), unit: m²}
columns:
  store_id: {title: Store number, role: id}
  store: {title: Store name, role: dimension}
  city: {role: dimension}
  opened: {role: time}
  square_metres: {role: measure}
