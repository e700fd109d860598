table: stock
title: Снимки запасов
time: day
period: snapshot
joins: [{table: depots, using: [depot_id]}]
metrics:
  stock: {title: Остатки, synonyms: [inventory], sql: SUM(worth), unit: ₽}
columns:
  day: {title: Дата снимка, role: time}
  worth: {title: Стоимость запаса, role: measure}
