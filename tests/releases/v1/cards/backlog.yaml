table: backlog
title: Снимки очереди
time: day
period: snapshot
joins: [{table: agents, using: [agent_id]}]
metrics:
  queue: {title: Очередь, sql: SUM(waiting)}
columns:
  day: {title: Дата снимка, role: time}
  agent_id: {title: Номер оператора, role: id}
  waiting: {title: Ожидает, role: measure}
