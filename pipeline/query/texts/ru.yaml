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
sum: "{title} (сумма)"
avg: "{title} (в среднем)"
min: "{title} (минимум)"
max: "{title} (максимум)"
median: "{title} (медиана)"
percentile: "{title} ({percentile}-й перцентиль)"
distinct: "{title} (количество)"
at: "{figure} ({move})"
versus_difference: "{figure}, разница с «{other}»"
versus_change: "{figure}, % изменения к «{other}»"
versus_share: "{figure} в % от «{other}»"
versus_ratio: "{figure} ÷ {other}"
share_of_all: "{figure}, доля в итоге по «{keys}»"
across: "{figure} по итогам на «{unit}»"
per_day: "{figure} в среднем за день"
per_week: "{figure} в среднем за неделю"
per_month: "{figure} в среднем за месяц"
per_quarter: "{figure} в среднем за квартал"
per_half: "{figure} в среднем за полугодие"
per_year: "{figure} в среднем за год"
where: "{figure}, где {tests}"
running: "{figure} нарастающим итогом"
moving: "{figure}, скользящее среднее по {count} точкам"
band: "Класс ({ranges})"
points: п. п.
difference_heading: Изменение
change_heading: Изменение, %
difference_from_heading: Разница
change_from_heading: Разница, %
share_heading: Доля

# Moves
back_one_period: предыдущий период
back_one_day: днём раньше
back_one_week: неделей раньше
back_one_month: месяцем раньше
back_one_quarter: кварталом раньше
back_one_half: полугодием раньше
back_one_year: годом раньше
back_period: {one: "на {count} период раньше", few: "на {count} периода раньше", other: "на {count} периодов раньше"}
back_day: {one: "на {count} день раньше", few: "на {count} дня раньше", other: "на {count} дней раньше"}
back_week: {one: "на {count} неделю раньше", few: "на {count} недели раньше", other: "на {count} недель раньше"}
back_month: {one: "на {count} месяц раньше", few: "на {count} месяца раньше", other: "на {count} месяцев раньше"}
back_quarter: {one: "на {count} квартал раньше", few: "на {count} квартала раньше", other: "на {count} кварталов раньше"}
back_half: {one: "на {count} полугодие раньше", few: "на {count} полугодия раньше", other: "на {count} полугодий раньше"}
back_year: {one: "на {count} год раньше", few: "на {count} года раньше", other: "на {count} лет раньше"}
all: "итог по «{keys}»"

# Conditions and rankings
except: "кроме — {what}"
contains: "{key} содержит «{text}»"
among: "{key} из списка ({query})"
total: "{unit}, где всего {test}"
with_rows: "есть строки в «{table}»"
without_rows: "нет строк в «{table}»"
beyond: "{subject} за пределами ±{limit}"
top_sorted_highest: "по убыванию: {by}"
top_sorted_lowest: "по возрастанию: {by}"
top_one_highest: "наибольшее значение: {by}"
top_one_lowest: "наименьшее значение: {by}"
top_rows_highest: "первые {size} по убыванию: {by}"
top_rows_lowest: "первые {size} по возрастанию: {by}"
top_percent_highest: "верхние {size}%: {by}"
top_percent_lowest: "нижние {size}%: {by}"
top_reach_highest: "крупнейшие, которые набирают {size}%: {by}"
top_reach_lowest: "наименьшие, которые набирают {size}%: {by}"
top_within_highest: "крупнейшие, вместе не больше {size}%: {by}"
top_within_lowest: "наименьшие, вместе не больше {size}%: {by}"
top_skip: "{top}, без первых {skip}"
top_per: "{top}, отдельно на «{keys}»"
split_by: "разбивка: {columns}"
against: " против "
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
zeros: "Нулевой результат у {count}."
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
