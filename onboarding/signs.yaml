# What a name suggests. Each pattern is searched in the name's lower-case words, joined by spaces.
# A pattern with no \b also finds the word inside a name that the engine has run together, such as custemail.

personal:
  - e ?mail|phone|\b(mobile|cell|fax|tel)( number| no)?$|passport|\b(ssn|snils|inn|tin|dob|iban|pan|cvv|pwd|ip)\b
  - passw|secret|api ?key|\btoken\b|birth(?! (year|place|country|city))|(first|last|middle|sur|user|maiden) ?name|\b[fl]name\b|patronymic
  - (card|account|licen[cs]e|policy) (number|num|no)\b|social security|\blogin$
  - телефон|\bтел\b|\bпочта\b|\bэл почт|паспорт|снилс|\bинн\b|\bфио\b|\bф и о\b|фамили|отчеств|^имя$|дата рожд|день рожд|парол|номер карты
person:
  - cust|client|\busers?\b|patient|employee|\bstaff\b|\bperson|people|member|student|\bowners?\b|guest|contact|subscriber|billing|\bhome\b
  - клиент|покупател|пациент|сотрудник|пользовател|абонент|получател|доставк|прописк|проживан
# Personal only in a table or a column that is about a person.
private:
  - name$|addr|street|\bимя\b|адрес

identifier:
  - \b(id|uid|uuid|guid|key|no|nr|sku|mcc|plu|ean|upc|isbn|vin|ref|pk|fk|sk)$|^id\b|(?<!\bpa)(?<!\bunpa)(?<!prepa)(?<!val)(?<!\bb)(?<!gr)(?<!ybr)(?<!liqu)(?<!\bvo)(?<!cov)id$
  - ^(счет|account)$|code$|\bnumber$|\bzip\b|postal|\b(код|номер|ид|артикул|штрихкод|индекс|кпп|огрн|окпо|id)\b|^no\b
free_text:
  - descr|comment|\bnotes?$|remark|\btext$|abstract|\bbody$|url\b|homepage|\blink$|\bhash\b|addr|описани|коммент|примечани|адрес|ссылк
# A whole number that labels rows.
label:
  - \b(year|quarter|month|week|weekday|day|hour|type|status|class|grade|level|tier|category|group|segment|rank|floor|version|priority|season|center|centre|rep)$|^year\b
  - ^(год|квартал|месяц|неделя|день|час|тип|статус|класс|уровень|категория|группа|этаж|разряд)\b
yes_or_no:
  - ^(is|has|was|can|есть|признак|флаг)\b|\b(flag|yn|active|enabled|deleted)$
# A number that is neither summed nor averaged.
position:
  - \b(lat|lon|lng|latitude|longitude|epoch|timestamp|date|time|offset)$|epoch|широта|долгота

averaged:
  - (?<!total )(?<!line )(?<!extended )(?<!extended)price(?! total)|\bunit (cost|value)\b|\beach$|%
  - \b(rate|ratio|pct|percent|percentage|share|avg|average|mean|median|per|age|rating|score|gpa|temperature|density|speed|index|height|duration)\b
  - \bцен[аы]\b|ставк[аи]\b(?<!доставк.)(?<!поставк.)|\bдол[яи]\b|процент|средн|возраст|рейтинг|оценк|\bбалл\b|температур|\bкурс\b|коэф|тариф|длительн
  - \b(за|на) (1|ед|единицу|шт|штуку|кг|уп|упаковку|час|м2|кв|од(ин|ну|но|ного)|клиента|человека|чел|сотрудника|заказ|чек)\b|стоимость (1|ед|единицы|часа)\b
# A limit, a running figure or a count of distinct things: adding it up means nothing.
unsummed:
  - \b(min|max|minimum|maximum|limit|cumulative|running|ytd|mtd|lifetime|threshold|unique|distinct|users|visitors)\b|to date$
  - \b(мин|макс|лимит)|нарастающ|накоплен|с начала|уникальн
# A level at a moment: summed within a day, never over days.
level:
  - balance|\bstock\b|inventory|on hand|headcount|snapshot|outstanding|\b(mrr|arr|debt)\b|\bactive \w|(?<!new )(subscribers|followers)
  - остат[ок]|запас|сальдо|баланс|задолженност|на (начало|конец)|активных
movements:
  - movement|\bmoves\b|transaction|change|adjustment|transfer|движени|операци|изменени|перемещени
flow:
  - \b(revenue|sales|sold|income|expenses?|received|shipped|new)\b|выручк|продаж|продан|приход|расход|оборот
day:
  - ^(date|day|dt|as of|as of date|report date|дата|день|на дату)$

# What stands around the main word of a name. Without it, that word is the last in English and the first in Russian.
qualifier:
  - (?<!^number) (in|with|without|wo|incl?|excl?|before|after|of|from|for|to|on|last|this|prev|previous) .*
  - ( (net|gross|plan|planned|fact|actual|paid|sold|due|value|ly|py|usd|eur|gbp|rub|kg|thousands|millions|\d+))+$
  - ^((план|факт|\w+(ая|ый|ий|ое|ые|ой)) )+
# These three are looked for in a name without its qualifiers.
money:
  - amount$|^(amount|amt|sum|total) |(total|line|extended) ?price$
  - \b(amt|sum|total|subtotal|sales|revenue|turnover|income|profit|spend|expenses?|costs?|cogs|fees?|tax|vat|commission|budget|discounts|refunds?|bonus)$
  - ^(сумма|итого?|всего|выручка|продажи|оборот|доходы?|приход|прибыль|расходы?|затраты|(себе)?стоимость|бюджет|ндс|комиссия|премия|начислено|оплачено)\b
quantity:
  - quantity$|\b(qty|units|pieces)$|^(quantity|qty|units) |^(количество|кол во|штуки?|шт|продано)\b
counted:
  - \b(count|cnt|volume|population|clicks|impressions|visits|views|orders|sessions|leads|conversions|calls)$|^(number of|num|count|cnt|new \w+s$)\b
  - ^(число|численность|население|клики|показы|визиты|посещени[яй]|заказ(ы|ов)|звонк(и|ов))\b|^объ[её]м($| продаж| закуп| произв| постав)
# Money that a ranking should not fall back on.
side_money:
  - \b(tax|vat|fees?|commission|discounts?|refunds?|shipping|bonus)\b(?<!with vat)(?<!without vat)|(?<!с )(?<!без )ндс|налог|комисси|скидк|доставк|преми
total:
  - ^(amount|total|sum|(total|line) (amount|price|total)|сумма|итого?|всего)$
cost:
  - \b(costs?|fee)$|^(себе)?стоимость
bare_cost:
  - ^(costs?|(себе)?стоимость)( (usd|eur|rub|руб|р))?$
in_currency:
  - \b(usd|eur|gbp|rub|руб|рублях)\b
# The number of a document that has lines.
document:
  - \b(order|invoice|receipt|bill|transaction) ?(id|no|number)$|^(номер|no|код|id) (заказа|чека|накладной|счета|документа|сделки)$|^(заказ|чек|накладная) no$
row_number:
  - ^(no|n)( п п| пп)?$
# Values of one column whose rows must not be added to each other.
plan:
  - ^(plan|planned|budget|forecast|план|бюджет|прогноз)$
fact:
  - ^(fact|actuals?|факт)$
inflow:
  - ^(income|revenue|credit|deposit|in|buy|приход|доходы?|поступление|пополнение|кредит|покупка)$
outflow:
  - ^(expenses?|debit|withdrawal|out|sell|расходы?|списание|дебет|продажа)$
currency:
  - currency|ccy|валют
unit:
  - \b(unit|uom)$|\bед(иница)? изм
unit_price:
  - ^(unit |sale |selling |actual )?price$|^цена( продажи| за \w+)?$
# A table that is named after the money it records.
takings:
  - ^(sales|revenue|expenses|spend)\b|^(продажи|выручка|расходы|затраты)\b
selling:
  - ^(sales|(shop |customer |sales )?orders|продажи|заказы)$

# A date that is not when the row's event happened.
incidental:
  - load|\betl\b|updat|modif|insert|\bsync|delet|expir|\bhire|terminat|увольн|при[её]ма$|\b(end|due|last|until|to|valid)\b|загруз|обновл|изменен|оконча|срок
# A name that says nothing without its table.
own_name:
  - ^(name|title|full name|название|наименование)$
generic:
  - ^(id|code|number|type|kind|status|description|код|номер|тип|вид|статус|описание)$
# Words around the name of a thing.
name_word:
  - " name$|^(название|наименование) "
id_word:
  - " ?(id|key|code|no|number)$|^(id|код|номер|no) "
table_affix:
  - ^(dim|fact|fct|stg|tbl|ref|dm|mart|v|vw|d|f|t) | (dim|fact|table|list)$|( \d+)+$
