# Keys
day: День
week: Неделя
month: Месяц
quarter: Квартал
half: Полугодие
year: Год
fiscal_quarter: Финансовый квартал с
fiscal_half: Финансовое полугодие с
fiscal_year: Финансовый год с
part_weekday: День недели
part_weekend: Выходные
part_day_of_month: Число месяца
part_month: Месяц года
part_hour: Час
part_time_of_day: Время
flag_on: да
flag_off: нет

# Figures
rows: "{table} (число строк)"
# A stored clarification remembers its choices by these four.
sum: "{title} (сумма)"
avg: "{title} (в среднем)"
min: "{title} (минимум)"
max: "{title} (максимум)"
median: "{title} (медиана)"
percentile: "{title} ({percentile}-й перцентиль)"
distinct: "Количество {title:gent plur}"
at: "{figure} ({move})"
versus_difference: "Разница {figure:gent} к {other:datv}"
versus_change: "Изменение {figure:gent} к {other:datv}"
versus_share: "{figure} в % от {other:gent}"
versus_ratio: "Отношение {figure:gent} к {other:datv}"
share_of_all: "Доля в {figure:loct} ({keys:lower})"
across_sum: "{figure} в сумме"
across_avg: "{figure} в среднем {per}"
across_min: "Минимум {figure:gent} {per}"
across_max: "Максимум {figure:gent} {per}"
across_median: "Медиана {figure:gent} {per}"
across_percentile: "Перцентиль {percentile} {figure:gent} {per}"
per_time: за {unit:accs}
per_unit: на {unit:accs}
where: "{figure}, где {tests}"
running: "{figure} нарастающим итогом"
moving: "Скользящее среднее {figure:gent} (окно {count})"
band: "Класс ({ranges})"
points: п. п.
units: {pcs: шт., kg: кг, min: мин, m²: м²}  # As a card in another language may write them.
difference_heading: Изменение
change_heading: Изменение, %
difference_from_heading: Разница
change_from_heading: Разница, %
share_heading: Доля

# Moves
back_one_period: предыдущий период
back_one_day: предыдущий день
back_one_week: предыдущая неделя
back_one_month: предыдущий месяц
back_one_quarter: предыдущий квартал
back_one_half: предыдущее полугодие
back_one_year: прошлый год
back_period:
  one: период на {count} период раньше
  few: период на {count} периода раньше
  other: период на {count} периодов раньше
back_day:
  one: период на {count} день раньше
  few: период на {count} дня раньше
  other: период на {count} дней раньше
back_week:
  one: период на {count} неделю раньше
  few: период на {count} недели раньше
  other: период на {count} недель раньше
back_month:
  one: период на {count} месяц раньше
  few: период на {count} месяца раньше
  other: период на {count} месяцев раньше
back_quarter:
  one: период на {count} квартал раньше
  few: период на {count} квартала раньше
  other: период на {count} кварталов раньше
back_half:
  one: период на {count} полугодие раньше
  few: период на {count} полугодия раньше
  other: период на {count} полугодий раньше
back_year:
  one: период на {count} год раньше
  few: период на {count} года раньше
  other: период на {count} лет раньше
all: "итог по «{keys}»"

# Conditions and rankings
except: "кроме: {what:lower}"
contains: "{key} содержит «{text}»"
among: "{key} из списка ({query})"
total: "{unit}, где всего {test}"
with_rows: "есть данные «{table}»"
without_rows: "нет данных «{table}»"
above: "{subject} больше {limit:gent}"
at_least: "{subject} не меньше {limit:gent}"
below: "{subject} меньше {limit:gent}"
at_most: "{subject} не больше {limit:gent}"
equals: "{subject} = {limit}"
differs: "{subject} ≠ {limit}"
went_up: "{figure} {figure:вырос/выросла/выросло/выросли}{by} к {other:datv}"
went_down: "{figure} {figure:снизился/снизилась/снизилось/снизились}{by} к {other:datv}"
by_more_than: " больше чем на {size}"
and: " и "
beyond: "{subject} за пределами ±{limit}"
top_sorted_highest: "по убыванию {by:gent}"
top_sorted_lowest: "по возрастанию {by:gent}"
top_one_highest: "максимум по {by:datv}"
top_one_lowest: "минимум по {by:datv}"
top_rows_highest: "топ-{size} по {by:datv}"
top_rows_lowest: "{size} с конца по {by:datv}"
top_percent_highest: "верхние {size}% по {by:datv}"
top_percent_lowest: "нижние {size}% по {by:datv}"
top_reach_highest: "крупнейшие, которые набирают {size}% {by:gent}"
top_reach_lowest: "наименьшие, которые набирают {size}% {by:gent}"
top_within_highest: "крупнейшие, вместе не больше {size}% {by:gent}"
top_within_lowest: "наименьшие, вместе не больше {size}% {by:gent}"
top_skip: "{top}, без первых {skip}"
top_per: "{top} внутри каждой группы ({keys:lower})"
split_by: "разбивка: {columns}"
against: " против "
against_move: "{move:gent}"
all_time: за всё время

# Notes under an answer
data_ends: "Данные «{table}» есть только по {day}."
data_begins: "Данные «{table}» начинаются с {day}."
incomplete: "Данные «{table}» загружены полностью только по {day}: более поздние дни неполные, не считайте это падением."
unequal: "Периоды разной длины: {first} и {second} дн. с данными."
cut_to_loaded: "Данные загружены по {day}, поэтому всё посчитано за одинаковый отрезок дней."
last_days: На последний день с данными в каждом периоде.
timeless: "Данные «{table}» взяты на сегодня, без учёта периода."
whole_rows: "В «{table}» одна строка на период «{grain}», поэтому он взят целиком, а не только за названные дни."
prorated: "В «{table}» одна строка на период «{grain}», поэтому он пересчитан пропорционально дням."
missing_members: "Нет строки за {day}, поэтому не учтены: {members}."
missing_on_some_days: "За некоторые дни нет строк, там не учтены: {members}."
and_more: "{members} и другие"
zeros: "Всего с нулевым результатом: {count}."
not_ranked: "Период «{period}» ещё не закончен, поэтому в рейтинге не участвует."
only_with_rows: Только где есть данные

# Why a query is refused. The holes are the nodes that the reason names.
unfit_unknown_name: В вопросе есть то, чего нет в доступных вам таблицах.
unfit_nothing_asked: В вопросе не названо, что посчитать или перечислить.
unfit_unreachable: "В данных «{0}» нет разреза «{1}»."
unfit_no_dates: "В данных «{0}» нет дат, поэтому их нельзя взять за период."
unfit_no_time_of_day: "В данных «{0}» есть даты, но нет времени."
unfit_wrong_type: "В «{0}» хранятся значения, с которыми так посчитать нельзя."
unfit_too_fine: "Данные «{0}» ведутся за более длинные периоды, разреза «{1}» в них нет."
unfit_balance_over_time: "«{0}» — это остаток, его нельзя складывать по дням. Спросите на дату, по дням или в среднем."
unfit_balance_with_flow: "В «{0}» остаток и оборот смешаны в одном выражении. В карточке это должна быть формула из двух показателей."
unfit_not_additive: "«{0}» не складывается, поэтому доли, суммы или нарастающего итога здесь нет."
unfit_unlike_units: "«{0}» и «{1}» измеряются в разных единицах."
unfit_needs_period: Для этого нужен один период с началом и концом.
unfit_needs_key: "Для «{0}» нужна разбивка, например по магазинам или по дням."
unfit_needs_time_key: "Для этого «{0}» нужно разбить по дням, неделям или месяцам."
unfit_key_not_shown: "«{0}» должно быть в разбивке."
unfit_bad_number: Число в вопросе выходит за допустимые пределы.
unfit_no_such_code: "Не нашёл в данных: {0} — «{1}». Проверьте номер и спросите ещё раз."
unfit_too_large: Вопрос слишком большой. Задайте его по частям или за более короткий период.
