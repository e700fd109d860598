table: закупки
title: Закупки
description: Loaded from закупки.csv
time: дата_закупки
metrics:
  total_стоимость: {title: Стоимость, sql: SUM(стоимость), unit: ₽}
  row_count: {title: Количество закупок, sql: COUNT(*)}
columns:
  дата_закупки: {title: Дата закупки, role: time}
  поставщик: {title: Поставщик, role: dimension, samples: [Альфа, Бета, Гамма]}
  стоимость: {title: Стоимость, role: measure, unit: ₽, aggregate: sum}
  коробки: {title: Коробки, role: measure, aggregate: ask}
