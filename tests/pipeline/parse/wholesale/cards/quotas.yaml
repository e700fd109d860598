table: quotas
title: Квоты
description: Revenue quota, one row for each depot and month.
time: month
grain: month
period: required
joins: [{table: depots, using: [depot_id]}]
metrics:
  quota: {title: План, synonyms: [quota, plan], sql: SUM(quota), unit: ₽}
columns:
  month: {title: Месяц, role: time}
  quota: {title: Квота, role: measure}
