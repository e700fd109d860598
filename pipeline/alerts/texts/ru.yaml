for_day: за день
for_week: за неделю
for_month: за месяц
for_quarter: за квартал
for_half: за полугодие
for_year: за год
since_week: с начала недели
since_month: с начала месяца
since_quarter: с начала квартала
since_half: с начала полугодия
since_year: с начала года
below: "{figure} {span} ниже {limit}"
at_most: "{figure} {span} не выше {limit}"
above: "{figure} {span} выше {limit}"
at_least: "{figure} {span} не ниже {limit}"
equal: "{figure} {span} — ровно {limit}"
below_other: "{figure} {span} ниже, чем {limit}"
at_most_other: "{figure} {span} не выше, чем {limit}"
above_other: "{figure} {span} выше, чем {limit}"
at_least_other: "{figure} {span} не ниже, чем {limit}"
equal_other: "{figure} {span} — столько же, сколько {limit}"
falls: "{figure} {span} ниже, чем {against}{size}"
rises: "{figure} {span} выше, чем {against}{size}"
changes: "{figure} {span} выше или ниже, чем {against}{size}"
by_at_least: ", на {size} и больше"
by_more_than: ", больше чем на {size}"
same_weekday: в тот же день прошлой недели
unusual_either: "{figures} {span} заметно выше или ниже обычного для этого дня недели"
unusual_down: "{figures} {span} заметно ниже обычного для этого дня недели"
unusual_up: "{figures} {span} заметно выше обычного для этого дня недели"
any_member: "{keys}: хотя бы один"
and: " и "

terms_day: Проверяю каждый день, когда он закончился и данные загружены. О каждом случае пишу один раз.
terms: Проверяю, когда период закончился и данные загружены. О каждом случае пишу один раз.
terms_so_far: Проверяю каждый день, когда данные загружены. Пишу в первый день, когда условие выполнилось.

against: "{value} против {baseline}"
against_usual: "{value}, обычно около {baseline}"
and_more: …и ещё {count}
also_on: "Сработало и раньше: {periods}."
never_fired: За {period} не сработало бы ни разу.
fired:
  few: За {period} сработало бы {count} раза из {checks}.
  other: За {period} сработало бы {count} раз из {checks}.
too_often: Это часто — возможно, условие стоит ужесточить.
last_time: "Последний раз:"

example: "Например: «напиши, если {figure} за день упадёт на 20%» или «сообщи, если будет что-то необычное»."
unknown_words: "Не получилось поставить оповещение: я не знаю, что значит {words}."
unclear: "Не получилось поставить оповещение: я не понял условие."
no_figure: Чтобы поставить оповещение, назовите показатель, за которым следить.
no_test: Чтобы поставить оповещение, назовите порог или размер изменения.
fixed_period: Оповещение следит за каждым новым днём, неделей или месяцем, поэтому {words} в его условии быть не может.
too_fine: Я проверяю оповещения раз в день, когда день закончился и загружен. Следить по часам и минутам я не умею.
one_test: Условия, соединённые словом «или», задайте отдельными оповещениями.
not_dated: Эти данные не ведутся по дням, поэтому следить в них не за чем.
not_a_test: Оповещение сравнивает показатель с порогом, планом или прошлым периодом. За местом в рейтинге и за средним по периоду я не слежу.
unusual_by_day: Необычное я ищу только по дням. Для недели или месяца назовите порог или размер изменения.
quoted: «{words}»
