CREATE TABLE "закупки"("дата_закупки" DATE, "поставщик" VARCHAR, "стоимость" DECIMAL(38,2), "коробки" BIGINT);
INSERT INTO закупки
VALUES
  (CAST('2025-01-09' AS DATE), 'Альфа', 1200.50, 3),
  (CAST('2025-01-27' AS DATE), 'Бета', 800.00, 1),
  (CAST('2025-02-03' AS DATE), 'Альфа', 2450.25, 7),
  (CAST('2025-02-14' AS DATE), 'Бета', 310.00, 2),
  (CAST('2025-02-14' AS DATE), 'Гамма', 5000.00, 12),
  (CAST('2025-02-28' AS DATE), 'Альфа', 99.90, 1),
  (CAST('2025-03-05' AS DATE), 'Гамма', 1750.00, 4);
COMMENT ON TABLE "закупки" IS 'Loaded from закупки.csv';
