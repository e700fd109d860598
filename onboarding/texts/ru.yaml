number_of: Количество {things}
rows_of: Количество строк в таблице «{table}»
sold: количество проданных {things}
own: "{attribute} {of_thing}"
number: номер
whole_key: полный ключ
date: Дата
days: дн.
wait: Дни от «{start}» до «{end}».
value: Общая стоимость
times_quantity: Цена, умноженная на количество.
less_discount: Цена, умноженная на количество, за вычетом скидки.
cost_times_quantity: Закупочная цена, умноженная на количество.
less: "{amount} за вычетом «{discount}»"

hidden_personal: похоже на контакты, документы или другие личные данные
hidden_names: имена частных клиентов
hidden_nested: не простые значения
hidden_repeated: повторяется в каждой строке заказа, и сумма учла бы это много раз
hidden_restated: повторяет часть даты
hidden_translated: повторяет другую колонку на иностранном языке
hidden_new: новая колонка в карточке, написанной вручную
all_hidden: Все колонки похожи на личные данные или не содержат простых значений.

question_time: "{table}: по какой дате считать период, например «за май»?"
question_order: "{table}: что стоит первым в колонке «{column}»?"
question_revenue: "{table}: что считать выручкой?"
question_amount: "{table}: какая сумма главная?"
question_meaning: "{table}: что такое «{column}»?"
question_returns: "{table}: у возвратов тот же знак, что у продаж. Как учитывать их в итогах?"
question_names: "{table}: показывать ли имена клиентов тем, кто спрашивает?"

option_no_date: Ни по одной
option_dd: День
option_mm: Месяц
option_subtract: Вычитать
option_add: Складывать, как остальные строки
option_show: Показывать
option_hide: Скрыть
option_revenue: Выручка
option_cost: Себестоимость всей строки
option_quantity: Количество в штуках
option_count: Другое, что можно складывать
option_price: Цена за единицу
option_unit_cost: Себестоимость единицы
option_balance: Остаток на конец дня
option_average: Ставка или размер, берётся среднее
option_code: Код
option_unknown: "Не знаю: спрашивать каждый раз"
option_discount_rate: Скидка в процентах
option_discount: Скидка в деньгах

try_total: "{metric}"
try_by: "{metric} по {column}"
try_monthly: "{metric} по месяцам"
try_top: "Топ-5 {columns} по {by_metric}"
