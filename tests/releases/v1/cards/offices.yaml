table: offices
title: Офисы
key: [office_id]
hierarchies: [[region, town]]
columns:
  office_id: {title: Номер офиса, role: id}
  town: {title: Город, role: dimension}
  region: {title: Регион, role: dimension}
  area: {title: Площадь, role: measure, unit: м²}
