segment: "Выделяется «{value}» ({column:lower}): {change} ({own}), а у остальных вместе {rest}."
ratio: "Выделяется «{value}» ({column:lower}): там {own}, и это {change} в общем результате."
mix: "Сдвиг долей между группами дал {mix}, а изменения внутри групп — {rate}."
even: "Ни одна группа не выделяется: различия между ними в пределах обычных колебаний. Самые большие вклады ({column:lower}): {named}."
largest: "Самые большие вклады ({column:lower}): {named}."
even_inside: Внутри этой группы ничего не выделяется.
deeper: "Внутри заметнее всего «{value}» ({column:lower}): {own}."
last_seen: Последний день с данными — {day}.
no_cause: Данные показывают, где это произошло, но не причину.
cannot_split: "Разложить это изменение я не могу: показатель не складывается из частей, или делить больше не на что."
nothing_to_compare: В одном из двух периодов нет данных, поэтому сравнивать не с чем.
name_one: "Эти цифры нельзя сложить в одну. Уточните, о чём речь: {keys:lower}."
chart: "{name}: вклад {column:gent plur}"
contributions: "Вклад {column:gent plur}:"
contribution_heading: Вклад
mix_heading: Из-за сдвига долей
rate_heading: Из-за изменения внутри
drill: "Подробнее: {value}"
