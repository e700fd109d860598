"""A bicycle hire whose figures can be worked out in the head. Today is Thursday, 13 March 2025.

Each of six docks has one ride a day. It brings 100 on a weekday and 200 at the weekend, and a fifth less in 2024.
The East is the exception: its dock Fir earns half of that from 1 March, and both its docks a tenth on 5 March.
The plan is kept by month. 1 to 12 March has 4 weekend days, as it has in February and in 2024; 13 to 31 March has 6.
"""

from tests.support.carded import Carded

SQL = """
CREATE TABLE docks AS FROM (VALUES
  ('Ash', 'North', 4650, 10), ('Birch', 'North', 4650, 20), ('Cedar', 'South', 3100, 30),
  ('Dogwood', 'South', 3100, 40), ('Elm', 'East', 3720, 50), ('Fir', 'East', 3720, 60)) t(dock, zone, monthly, racks);
CREATE TABLE rides AS
SELECT day::DATE AS day, dock, CASE WHEN zone = 'South' THEN 'EUR' ELSE 'USD' END AS currency, 'Tandem' AS model,
  CASE WHEN dock = 'Ash' THEN 'Member' ELSE 'Casual' END AS pass,
  (CASE WHEN isodow(day) > 5 THEN 200 ELSE 100 END * CASE WHEN year(day) = 2024 THEN 0.8 ELSE 1 END
    * CASE WHEN dock = 'Fir' AND day >= '2025-03-01' THEN 0.5 ELSE 1 END
    * CASE WHEN zone = 'East' AND day = '2025-03-05' THEN 0.1 ELSE 1 END)::DECIMAL(8, 2) AS fare
FROM generate_series(DATE '2024-01-01', DATE '2025-03-12', INTERVAL 1 DAY) t(day), docks;
CREATE TABLE targets AS SELECT month::DATE AS month, dock, monthly AS amount
FROM generate_series(DATE '2025-01-01', DATE '2025-03-01', INTERVAL 1 MONTH) t(month), docks;
CREATE TABLE daily_targets AS SELECT day::DATE AS month, dock, 150 AS amount
FROM generate_series(DATE '2025-01-01', DATE '2025-03-20', INTERVAL 1 DAY) t(day), docks;
CREATE TABLE rides_daily AS SELECT day, dock, sum(fare) AS fare FROM rides GROUP BY ALL;
"""
DOCKS = """
table: docks
title: Docks
key: [dock]
hierarchies: [[zone, dock]]
metrics:
  capacity: {title: Capacity, sql: SUM(racks)}
columns:
  dock: {title: Dock, role: dimension}
  zone: {title: Zone, role: dimension, aliases: {North: [Север], South: [Юг], East: [Восток]}}
  racks: {title: Rack count, role: measure}
"""
RIDES = """
table: rides
title: Hires
time: day
period: required
joins: [{table: docks, using: [dock]}]
metrics:
  revenue: {title: Revenue, synonyms: [выручка], sql: SUM(fare), unit: $}
  rides: {title: Rides, sql: COUNT(*)}
  average: {title: Average fare, sql: SUM(fare) / COUNT(*), unit: $}
columns:
  day: {title: Ride date, role: time}
  dock: {title: Dock, role: dimension}
  pass: {title: Pass, role: dimension}
  currency: {title: Currency, role: dimension}
  fare: {title: Amount paid, role: measure}
"""
TARGETS = """
table: targets
title: Monthly targets
time: month
grain: month
period: required
joins: [{table: docks, using: [dock]}]
metrics:
  plan: {title: Plan, synonyms: [план], sql: SUM(amount), unit: $, plan_of: rides.revenue}
columns:
  month: {title: Target month, role: time}
  dock: {title: Dock, role: dimension}
  amount: {title: Planned amount, role: measure}
"""
CARDS = (RIDES, DOCKS, TARGETS)


class Rentals:
    def __init__(self, folder):
        self.carded, self._loaded = Carded.of(SQL, folder), {}

    async def source(self, *cards, **role):
        key = (cards, repr(role))
        if key not in self._loaded:
            self._loaded[key] = await self.carded.load("\n---\n".join(cards or CARDS), **role)
        return self.carded.warehouse, self._loaded[key]


def plain(reply):
    return reply.text.replace("\N{NO-BREAK SPACE}", " ")
