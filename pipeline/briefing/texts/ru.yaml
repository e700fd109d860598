# pipeline/language/inflection.py explains what follows a field's colon.
and: " и "
and_more: "{names} и ещё {count}"
of_plan: плана
nothing_loaded: В данных пока нет ни одного законченного дня.
outside_data: "Данных за {period} не хватает: они есть за {loaded}."
no_rows: По этим условиям за этот период данных нет.

# The briefing.
briefing: Сводка
briefing_for: Сводка за {period}
score: "{metric} — {value}."
score_compared: "{metric} — {value}: {comparisons}."
on_period: к {period}
on_month: к {period:datv}
on_year: к прошлому году
unusual_day: "Необычный день — {day}: {metric:lower} {value} при обычных {usual} ({change})."
mover: "Выделяется «{name}» ({column:lower}): {metric:lower} {now} против {before} ({change})."
behind_plan: "Отстают от плана: {names}."
over_plan: "Превышают план: {names}."
heading_for: "Оценка на {day}: около {percent} плана ({range})."
largest: "На первом месте «{name}» ({column:lower}): {metric:lower} — {value}."
nothing_unusual: Необычных дней и резких сдвигов я не нашёл.
substitute: За названный период законченных дней в данных ещё нет, поэтому взят последний, где они есть.
unequal: "Периоды разной длины: {own} дн. против {other}."
loaded_until: Данные загружены по {day}.
by_day: "{metric} по дням"
by_week: "{metric} по неделям"
by_month: "{metric} по месяцам"
by_quarter: "{metric} по кварталам"
by_year: "{metric} по годам"
unfinished: Последний столбец — по {day}.
largest_title: "{metric}: первые места ({column:lower})"
column_metric: Показатель
column_unit: Единица
column_value: Значение
column_previous: Предыдущий период
column_last_year: Прошлый год
column_plan: План

# Buttons. Those with no edit are read as if they were typed.
same_briefing: А сводка?
will_we: Выполним ли план?
month_estimate: Прогноз на этот месяц
plan_by: План {by}
why: Почему изменилось?

# The pace. A text that ends in _budget is for a plan that must not be exceeded.
pace: Оценка на конец периода
too_far: Оценку я даю только до конца идущего месяца или квартала. Прогнозов дальше не строю.
cannot_project: "Оценить «{metric}» на конец периода я не могу: это возможно только для сумм, которые копятся день за днём."
no_plan: Плана по показателю «{metric}» в данных нет.
no_plan_here: В таком разрезе план не ведётся.
plan_is_empty: Плана на {period} в данных нет.
plan_ends: План задан только по {day}, поэтому сравнить с планом на весь период нельзя.
plan_is_coarser: План ведётся по более длинным периодам, и на {period} отдельного плана нет.
likely: План на {period}, скорее всего, будет выполнен.
unlikely: План на {period}, скорее всего, выполнен не будет.
close_ahead: "План на {period} на грани: скорее выполним, чем нет."
close_behind: "План на {period} на грани: скорее не выполним."
met: План на {period} выполнен.
missed: План на {period} не выполнен.
likely_budget: В план на {period}, скорее всего, уложимся.
unlikely_budget: План на {period}, скорее всего, будет превышен.
close_ahead_budget: "План на {period} на грани: скорее уложимся, чем нет."
close_behind_budget: "План на {period} на грани: скорее превысим."
met_budget: В план на {period} уложились.
missed_budget: План на {period} превышен.
estimate: "Оценка на {day} — около {value}, от {low} до {high}."
estimate_of_plan: Это {range} плана.
short_history: "Оценку на конец периода дать не могу: нужны данные хотя бы за три недели."
so_far: "{metric} за {period} — {value}."
so_far_of_plan: "{metric} за {period} — {value} из {plan} ({percent})."
need:
  one: "Нужно {value} в день: до плана {left}, а впереди {count} день."
  few: "Нужно {value} в день: до плана {left}, а впереди {count} дня."
  other: "Нужно {value} в день: до плана {left}, а впереди {count} дней."
need_budget:
  one: Чтобы уложиться, можно не больше {value} в день, остался {count} день.
  few: Чтобы уложиться, можно не больше {value} в день, осталось {count} дня.
  other: Чтобы уложиться, можно не больше {value} в день, осталось {count} дней.
usually: Обычно в такие дни выходит {value}.
method:
  few: Это оценка по дням недели за последние {count} недели. Праздников и акций она не учитывает.
  other: Это оценка по дням недели за последние {count} недель. Праздников и акций она не учитывает.
member_of_plan: около {percent} плана ({range})
member_estimate: около {value}, от {low} до {high}
member_so_far: пока {value}
member_need: нужно {value} в день
member_need_budget: можно {value} в день
more_in_excel: Ещё {count} — в Excel.
pace_title: План на {period}
estimate_title: Оценка на {period}
estimate_by: Оценка на {day}
done_by: Факт по {day}
need_title: Нужно в день
need_title_budget: Можно в день
usual_day: обычно {value}
plan_line: План {value}
running_total: "{metric} нарастающим итогом"
dotted: Пунктир — оценка, полоса — её разброс.
column_so_far: Факт
column_estimate: Оценка
column_estimate_low: Оценка, от
column_estimate_high: Оценка, до
column_needed_per_day: В день до плана
