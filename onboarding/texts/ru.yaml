number_of: Количество {things}
rows_of: Количество строк в таблице «{table}»
own: "{attribute} {of_thing}"
value: Общая стоимость
value_description: Сумма произведений «{price}» на «{quantity}».
takings: продажи выручка
