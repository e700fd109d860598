table: refunds
title: Журнал возвратов
time: day
period: required
joins: [{table: agents, using: [agent_id]}]
metrics:
  refunded: {title: Возвраты, sql: SUM(amount), unit: ₽}
  refund_rate: {title: Уровень возвратов, formula: 100 * refunded / tickets.revenue, unit: '%'}
columns:
  day: {title: Дата возврата, role: time}
  agent_id: {title: Номер оператора, role: id}
  amount: {title: Возвращено, role: measure}
