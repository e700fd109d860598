day: День
week: Неделя
month: Месяц
quarter: Квартал
year: Год
sum: "{title} (сумма)"
avg: "{title} (в среднем)"
min: "{title} (минимум)"
max: "{title} (максимум)"
distinct: "{title} (количество)"
change: Изменение
change_percent: Изменение, %
points: п. п.
share: Доля
share_of: "доля — {what}"
split_by: "разбивка: {columns}"
except: "кроме — {what}"
highest: "первые {count} по убыванию"
lowest: "первые {count} по возрастанию"
highest_one: наибольшее значение
lowest_one: наименьшее значение
against: " против "
all_time: за всё время
flag_on: да
flag_off: нет
in_total: Одной цифрой
one_by_one: По отдельности
impossible_date: "«{date}» — такой даты или периода не бывает. Проверьте числа и спросите ещё раз."
no_such_code: "Не нашёл в данных: {column} — «{code}». Проверьте номер и спросите ещё раз."
data_ends: "Данные «{table}» есть только по {day}."
data_begins: "Данные «{table}» начинаются с {day}."
incomplete: "Данные «{table}» загружены полностью только по {day}: более поздние дни неполные, не считайте это падением."
unequal: "Периоды разной длины: {first} и {second} дн. с данными."
last_days: На последний день с данными в каждом периоде.
