# Patterns are CLDR's.
day: dd.MM.yyyy
month: LLLL yyyy
quarter: Q 'кв.' yyyy
year: yyyy
half: "{half}-е полугодие {year}"
short_day: d MMM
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
no_label: (не указано)
blank_label: (пусто)
no_figure: нет данных
not_a_number: не определено
rest: Остальное
total: Всего

empty: По этим условиям данных нет.
against: "{now} против {before}"
alone: "{now}, сравнить не с чем"
gone: нет данных, в сравниваемом периоде {before}
compared: "{now} и {before}"
level: "{title}: все значения равны {high}"
extremes: "{title}\nМаксимум: {high} — {highest}\nМинимум: {low} — {lowest}"
sum: "В сумме: {figure}"
grew: "Наибольший рост: {label}, {change}"
fell: "Наибольшее снижение: {label}, {change}"
rows:
  one: В файле {number} строка.
  few: В файле {number} строки.
  other: В файле {number} строк.
columns: "Столбцы: {titles}."

cut: "Результат обрезан: строк больше, чем {number}, здесь только первые. Сузьте период или добавьте условие."
excel_rows: "Результат обрезан: на лист Excel помещается не больше {number} строк. Сузьте период или добавьте условие."
excel_text: "Длинные тексты обрезаны: в ячейку Excel помещается не больше {number} знаков."
gaps: Разрывы на графике — это отсутствие данных, а не ноль.
undated: Строки без даты на график не попали.
infinite: Бесконечные значения на график не попали.
some_series: На графике {shown} крупнейших рядов из {total}, все есть в Excel.
some_figures: На графике не все показатели, все есть в Excel.
partial: "Период «{bucket}» учтён не целиком: {period}."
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

data_sheet: Данные
about_sheet: Что посчитано
