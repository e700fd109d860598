version: 1
roles:
  tver:
    tables: [tickets, agents, offices]
    hidden: [agents.salary]
    rows: {town: [Тверь]}
users:
  3: tver
groups:
  -100: tver
