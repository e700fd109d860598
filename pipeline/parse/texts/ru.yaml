in_total: Одной цифрой
one_by_one: По отдельности
on_average: В среднем
as_difference: По величине изменения
as_percent: По изменению в процентах
of_all_rows: Значение по всем вместе
share_of: "Доля: {what}"
against: "В сравнении с {period}"
top_per: "Отдельный рейтинг в разрезе: {keys}"
periods_day: Вчера, Сегодня
periods_week: Прошлая неделя, Эта неделя, Последние 7 дней
periods_month: Прошлый месяц, Этот месяц, Последние 30 дней
periods_quarter: Прошлый квартал, Этот квартал
periods_half: Прошлое полугодие, Это полугодие
periods_year: Этот год, Прошлый год, Последние 12 месяцев
left_out: "Без учёта слов «{words}»: "
impossible_date: "«{date}» — такой даты или периода не бывает. Проверьте числа и спросите ещё раз."
all_of_them: "Все, где есть «{word}»"
