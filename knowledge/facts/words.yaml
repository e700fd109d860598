# Words in a card's names that tell what a table, a column or a metric is. Each is in its dictionary form.

# A row so called is something that happened, even if other tables refer to it.
event: [order, invoice, receipt, basket, cart, check, bill, transaction, payment, sale, purchase, shipment, delivery, transfer,
  booking, reservation, visit, session, call, ticket, request, claim, trip, ride, flight, rental, return, refund, document, header, line,
  заказ, счет, чек, корзина, транзакция, операция, платеж, оплата, продажа, покупка, закупка, отгрузка, поставка, доставка,
  перемещение, бронирование, визит, посещение, сессия, звонок, обращение, заявка, поездка, рейс, возврат, документ, накладная,
  реализация, строка]
# A date so called is when a thing began or changed. It says nothing of the rows that refer to the thing.
lifecycle: [open, opened, close, hire, birth, born, dob, register, registration, signup, join, since, found, launch, release, start,
  update, modified, valid, create, built, открытие, открыть, закрытие, прием, найм, рождение, регистрация, основание, запуск, выпуск,
  начало, обновление, изменение, создание, ввод]
# What turns the name of a thing into that of its key or its name.
code: [id, key, code, number, no, num, of, номер, код, идентификатор]
name: [name, title, название, наименование, имя, фио]
distinct: [unique, distinct, уникальный]

# A quantity so called is not summed unless the user says so.
intensive: [price, rate, rating, score, age, tenure, time, duration, year, day, percent, share, ratio, index, level, speed, temperature,
  latitude, longitude, average, floor, salary, size, delay, per,
  цена, тариф, ставка, курс, рейтинг, оценка, балл, возраст, стаж, срок, время, длительность, продолжительность, год, день, процент,
  доля, коэффициент, индекс, уровень, скорость, температура, широта, долгота, средний, единица, этаж, оклад, зарплата, отсрочка,
  калорийность, размер, квант, задержка, опоздание]
# Less of a quantity so called is better.
unwanted: [loss, cost, expense, debt, overdue, delay, late, downtime, defect, error, failure, cancellation, cancelled, complaint, fine,
  churn, refund, return, waste, shrink,
  потеря, убыток, расход, затрата, издержка, долг, задолженность, просрочка, задержка, опоздание, простой, брак, дефект, ошибка, сбой,
  отказ, отмена, жалоба, штраф, отток, текучесть, возврат, списание, просроченный, отмененный]
wait: [duration, length, time, длительность, продолжительность, время, срок]

origin: [origin, departure, sender, source, pickup, from, отправление, отправитель, отправка, откуда, вылет]
destination: [destination, dest, arrival, recipient, receiver, dropoff, to, назначение, получатель, получение, доставка, куда, прилет,
  прибытие]

plan: [plan, planned, target, budget, budgeted, goal, quota, план, плановый, цель, целевой, бюджет]
fact: [actual, fact, факт, фактический]

# A column so called may depend on the table's date alone. The data has the last word.
calendar:
  weekend: [weekend, выходной, будний, будни]
  weekday: [weekday, dow, day of week, day of the week, день недели]
  day_of_month: [day of month, day of the month, день месяца, число месяца]
  month: [month, месяц]
  date: [holiday, workday, working day, business day, payday, day type, week, quarter, year, season, fiscal,
    праздник, праздничный, рабочий день, тип дня, неделя, квартал, год, сезон]
  hour: [hour, час]
