table: tickets
title: Заявки
synonyms: [продажи]
key: [code]
time: opened_at
period: required
complete_until: 2025-03-11
max_days: 400
prefer: [town]
joins: [{table: agents, using: [agent_id]}]
metrics:
  tickets: {title: Количество заявок, synonyms: [number of tickets], sql: COUNT(*)}
  revenue: {title: Выручка, synonyms: [revenue], sql: SUM(fee), unit: ₽}
  clients: {title: Клиенты, sql: COUNT(DISTINCT client_id)}
  handling: {title: Среднее время решения, synonyms: [время решения], sql: AVG(minutes), unit: мин, better: lower}
  typical: {title: Типичная оплата, sql: PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY fee)}
  rejected: {title: Доля отказов, sql: 100.0 * COUNT(CASE WHEN status = 3 THEN 1 END) / COUNT(*), unit: '%'}
  costs: {title: Затраты на заявки, sql: SUM(minutes * 9), unit: ₽}
  per_head: {title: Выручка на человека, formula: revenue / agents.heads, unit: ₽}
filters:
  free: {title: Бесплатные, sql: fee < 50 OR score = 1}
columns:
  code: {title: Номер заявки, role: id}
  opened_at: {title: Дата создания, role: time}
  closed_on: {title: Дата закрытия, role: time}
  agent_id: {title: Номер оператора, role: id}
  status: {title: Статус заявки, role: dimension, aliases: {1: [в работе], 2: [решена], 3: [отклонена, 3-й]}}
  channel: {title: Канал, role: dimension, synonyms: [channel]}
  product: {title: Продукт, role: dimension, synonyms: [product]}
  client_id: {title: Клиент, role: id}
  is_urgent: {title: Срочная заявка, role: flag}
  minutes: {title: Длительность, role: measure, description: В минутах.}
  score: {title: Оценка, role: measure}
  fee: {title: Плата, role: measure, synonyms: [цена заявки]}
examples:
  - question: разброс платы в Твери за январь 2025
    sql: >-
      SELECT MAX(fee) - MIN(fee) AS spread FROM tickets JOIN agents USING (agent_id) JOIN offices USING (office_id)
      WHERE town = 'Тверь' AND opened_at >= DATE '2025-01-01' AND opened_at < DATE '2025-02-01'
