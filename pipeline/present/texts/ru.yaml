# Patterns are CLDR's.
day: dd.MM.yyyy
month: LLLL yyyy
quarter: Q 'кв.' yyyy
year: yyyy
half: "{half}-е полугодие {year}"
long_day: d MMMM yyyy
day_and_month: d MMMM
long_quarter: Q 'кв.' yyyy
long_year: yyyy 'г.'
short_day: d MMM
month_alone: LLL
short_month: LLL yyyy
since: с {first}
until: по {last}
all_time: за всё время
# A currency sign follows the number in Russian.
money: "{sign}{digits}\u00a0{unit}"
percent: "{sign}{digits}\u00a0%"
excel_day: dd.mm.yyyy

"yes": да
"no": нет
weekend: выходные
workdays: будни
no_label: (не указано)
blank_label: (пусто)
no_figure: нет данных
not_a_number: не определено
rest: Остальное
total: Итого

# Parts of sentences. pipeline/language/inflection.py explains what follows a field's colon.
for_period: за {period}
on_day: на {period}
than_period: чем за {other:accs}
than_day: чем на {other}
than_last_year: чем годом раньше
than_other: чем {other:lower}
scope_against: "{scope} к {other:datv}"
quoted: «{text}»
except: "кроме: {names}"
conditions_below: по условиям ниже
indicator: показатель «{name}»
number_of: число {name:gent}
group: группа
share_of: доля в {figure:loct}
share_of_part: доля «{part}» в {figure:loct}
named: "{label} ({value})"
and_more: "{names} и ещё {number}"
unfinished_label: "{period}*"

# One figure.
figure: "{name} {scope} — {value}."
plain_figure: "{name} {scope} — {value}."
more: Это на {size} больше, {than} ({before}).
less: Это на {size} меньше, {than} ({before}).
same: Это не больше и не меньше, {than}.
completion: выполнение {plan:gent}
plan_met: План выполнен на {percent}.
both_sizes: "{size}, или {percent},"
other_side: "Сравнить нельзя: {other:lower} — {value}."
per_day_more: В среднем за день — на {percent} больше ({own} дн. против {other}).
per_day_less: В среднем за день — на {percent} меньше ({own} дн. против {other}).
per_day_same: В среднем за день — столько же ({own} дн. против {other}).

# Many rows.
heading: "{name} {scope}."
total_figure: "{name} {scope} — всего {value}."
overall_figure: "{name} {scope} в целом — {value}."
course: "{name} {scope}: в начале — {first}, в конце — {last}."
extremes: >-
  {noun:наибольший/наибольшая/наибольшее/наибольшие} {noun:lower} {scope} — {high},
  {noun:наименьший/наименьшая/наименьшее/наименьшие} — {low}.
most_and_least: Больше всего — {high}, меньше всего — {low}.
highest_and_lowest: Максимум — {high}, минимум — {low}.
pair: "{high} — на {size} больше, чем {low}."
plan_ends: "Выше всего выполнение плана — {high}, ниже всего — {low}."
by_key: "{key}: {ends:lower}"
latest: "{name}, {period}: {rows}."
level: "{noun} {scope} — везде {value}."
mostly_above:
  one: "{name} {scope} больше, {than}, в {count} случае из {total}."
  other: "{name} {scope} больше, {than}, в {count} случаях из {total}."
mostly_below:
  one: "{name} {scope} меньше, {than}, в {count} случае из {total}."
  other: "{name} {scope} меньше, {than}, в {count} случаях из {total}."
range_of_changes: Разница — от {low} до {high}.
nothing_compared: "{name} {scope}: сравнить не с чем."
rose: "Наибольший рост — {label}: {change}."
fell: "Наибольшее снижение — {label}: {change}."
ahead: "Больше всех опережает {label}: {change}."
behind: "Больше всех отстаёт {label}: {change}."
listing: "{units:plur} {scope}: всего {number}."
kept: "{units:gent plur}, где {tests}, {scope} — {number}."
classes: "{units:plur} по классам {scope}: {classes}."
class: "{label} — {number}"

# Rankings.
highest: "{noun:наибольшим/наибольшей/наибольшим/наибольшими}"
lowest: "{noun:наименьшим/наименьшей/наименьшим/наименьшими}"
largest: "{noun:наибольшим/наибольшей/наибольшим/наибольшими}"
smallest: "{noun:наименьшим/наименьшей/наименьшим/наименьшими}"
rise: рост {noun:gent}
fall: снижение {noun:gent}
lead: превышение {noun:gent}
lag: отставание {noun:gent}
ranked_where: ", где {tests},"
top_one: "{units}{tests} с {end} {noun:ablt} {scope}"
top_many: "{units:plur}{tests} с {end} {noun:ablt} {scope}"
top_reach: "{units:gent plur}, которые дают {share} {noun:gent} {scope}, — {number}."
top_within: "{units:gent plur}, которые вместе дают не больше {share} {noun:gent} {scope}, — {number}."
among_them: Первые из них
place_one: "{units}{tests} на {place}-м месте по {noun:datv} {scope}"
place_many: "{units:plur}{tests} с {place}-го места по {noun:datv} {scope}"
place_from_end_one: "{units}{tests} на {place}-м месте с конца по {noun:datv} {scope}"
place_from_end_many: "{units:plur}{tests} с {place}-го места с конца по {noun:datv} {scope}"
top_per: "{top} по {key:каждому/каждой/каждому/каждым} {key:datv}"
latest_one: "{units:последний/последняя/последнее/последние} {units:lower}{tests} {scope}"
latest_many: "Последние {units:plur}{tests} {scope}"
earliest_one: "{units:первый/первая/первое/первые} {units:lower}{tests} {scope}"
earliest_many: "Первые {units:plur}{tests} {scope}"
sorted_one: "{units}{tests} {scope}"
sorted_many: "{units:plur}{tests} {scope}"
winner: "{top} — {label}: {value}."
winner_alone: "{top} — {label}."
winners: "{top}: {rows}."

# A row in a list.
against: "{now} против {before}"
alone: "{now}, сравнить не с чем"
gone: нет данных, для сравнения {before}
change_against: "{name} к {other:datv}"
and: "{first} и {last:lower}"
current: текущий период
part_of: "{part} из {whole}"

empty: По этим условиям данных нет.
empty_in_scope: "Данных {scope} нет."
none_kept: "{units:gent plur}, где {tests}, {scope} нет."
nearest: Ближайший период с данными — {period}.
in_thousands: тыс.
in_millions: млн
in_billions: млрд
rows:
  one: В файле {number} строка.
  few: В файле {number} строки.
  other: В файле {number} строк.
with_pivot: В файле сводная таблица и все её строки.
columns: "Столбцы: {titles}."

cut: "Результат обрезан: строк больше, чем {number}, здесь только первые. Сузьте период или добавьте условие."
excel_rows: "Результат обрезан: на лист Excel помещается не больше {number} строк. Сузьте период или добавьте условие."
excel_text: "Длинные тексты обрезаны: в ячейку Excel помещается не больше {number} знаков."
gaps: Разрывы на графике — это отсутствие данных, а не ноль.
undated: Строки без даты на график не попали.
infinite: Бесконечные значения на график не попали.
some_series: На графике {shown} крупнейших рядов из {total}, все есть в Excel.
some_figures: На графике не все показатели, все есть в Excel.
partial: "Неполный период: только {periods}."
partial_day: "Данные за {periods} ещё неполные."
star: "* неполный период"
pie_of_shown: Доли посчитаны от суммы показанных строк.
by_model: Запрос составила нейросеть. Проверьте по строке ниже, то ли посчитано.
by_template: Посчитано по образцу похожего подтверждённого вопроса.
restricted: Учтены только данные, к которым у вас есть доступ.

not_saved: График или файл сейчас сохранить не удаётся, поэтому отвечаю текстом.
not_saved_too_long: График или файл сейчас сохранить не удаётся, а в сообщение все строки не помещаются. Сузьте вопрос или попробуйте позже.
too_long: Для сообщения это слишком много, поэтому отправляю файлом.
no_figures: "График не построить: в ответе нет чисел."
too_many_bars: "График не построить: строк слишком много. Попросите, например, топ-20."
incomplete: "График не построить: он показал бы только часть строк."
no_axis: Линией можно показать только изменение во времени.
no_parts: Круговая диаграмма подходит только для положительных частей одного целого.
no_changes: Каскадная диаграмма подходит только для сравнения двух периодов по частям одного целого.

pivot_sheet: Сводная
data_sheet: Данные
about_sheet: Что посчитано
