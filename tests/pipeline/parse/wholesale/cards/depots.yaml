table: depots
title: Склады
key: [depot_id]
prefer: [city]
columns:
  depot_id: {title: Номер склада, role: id}
  depot: {title: Склад, role: dimension, synonyms: [depot]}
  city: {title: Город, role: dimension}
  division: {title: Дивизион, role: dimension}
  area: {title: Площадь, role: measure, unit: м²}
