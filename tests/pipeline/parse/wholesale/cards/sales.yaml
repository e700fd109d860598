table: sales
title: Отгрузки
time: day
period: required
joins: [{table: depots, using: [depot_id]}, {table: clients, using: [client_id]}]
entities:
  order: {title: Заказ, synonyms: [order], key: order_id, event: true}
metrics:
  revenue: {title: Выручка, synonyms: [продажи, revenue, sales], sql: SUM(amount), unit: ₽}
  units: {title: Продажи в штуках, synonyms: [штуки, units], sql: SUM(pieces), unit: шт.}
  orders: {title: Заказы, synonyms: [orders], sql: COUNT(DISTINCT order_id)}
  average_order: {title: Средний заказ, synonyms: [average order], formula: revenue / orders, unit: ₽}
  discounts: {title: Скидки, synonyms: [discounts], sql: SUM(discount), unit: ₽}
  spirits: {title: Выручка по алкоголю, synonyms: [алкоголь], sql: SUM(amount / 2), unit: ₽}
filters:
  lfl: {title: LFL, sql: depot_id < 1044, like_for_like: true}
columns:
  day: {title: Дата отгрузки, role: time}
  order_id: {title: Номер заказа, role: id}
  product: {title: Товар, role: dimension}
  brand: {title: Бренд, role: dimension}
  is_rework: {title: Переделка, role: flag}
  pieces: {title: Штук в строке, role: measure}
  price: {title: Цена, role: measure, unit: ₽}
  amount: {title: Сумма строки, role: measure}
  discount: {title: Уступка, role: measure}
