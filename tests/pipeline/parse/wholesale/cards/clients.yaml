table: clients
title: Клиенты
key: [client_id]
columns:
  client_id: {title: Номер клиента, role: id}
  client: {title: Клиент, role: dimension, synonyms: [customer]}
  segment: {title: Сегмент, role: dimension}
