table: agents
title: Операторы
key: [agent_id]
time: hired_on
prefer: [town]
joins: [{table: offices, using: [office_id]}]
metrics:
  heads: {title: Количество операторов, sql: COUNT(*)}
columns:
  agent_id: {title: Номер оператора, role: id}
  name: {title: Оператор, role: dimension}
  office_id: {title: Номер офиса, role: id}
  age: {title: Возраст, role: measure}
  salary: {title: Оклад, role: measure, unit: ₽}
  hired_on: {title: Дата приёма, role: time, synonyms: [принят]}
  is_remote: {title: Удалённый, role: flag}
