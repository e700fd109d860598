# What a name suggests. Each pattern is searched in the name's lower-case words, joined by spaces.
# A pattern with no \b also finds the word inside a name that the engine has run together, such as custemail.
# The nouns of business are in vocabulary/. These are the words around them.

# Privacy.
personal:
  - e ?mail|phone|\b(mobile|cell|fax|tel)( number| no)?$|passport|\b(ssn|snils|inn|tin|dob|iban|pan|cvv|pwd|ip)\b
  - passw|secret|api ?key|\btoken\b|birth(?! (year|place|country|city))|(user|maiden) ?name|\bcontact( name| person)?$|\bcontact (first|last)
  - (card|account|licen[cs]e|policy) (number|num|no)\b|social security|\blogin$
  - телефон|\bтел\b|\bпочта\b|\bэл почт|паспорт|снилс|\bинн\b|дата рожд|день рожд|парол|номер карты|контактное лицо
address:
  - addr|street|адрес
# Makes an address a person's.
person:
  - cust|client|\busers?\b|patient|employee|\bstaff\b|\bperson|people|member|student|\bowners?\b|guest|contact|subscriber|billing|\bship|deliver|\bhome\b
  - клиент|покупател|пациент|сотрудник|пользовател|абонент|получател|доставк|прописк|проживан
first_name:
  - (first|given) ?name|\bfname\b|^имя\b
last_name:
  - (last|family) ?name|surname|\blname\b|фамили\w+
other_name:
  - middle ?name|patronymic|отчеств\w+
full_name:
  - full ?name|\bфио\b|\bф и о\b

# Roles.
identifier:
  - \b(id|uid|uuid|guid|key|no|nr|sku|asin|mcc|plu|ean|upc|gtin|isbn|vin|ref|pk|fk|sk)$|^id\b|(?<!\bpa)(?<!\bunpa)(?<!prepa)(?<!val)(?<!\bb)(?<!gr)(?<!ybr)(?<!liqu)(?<!\bvo)(?<!cov)id$
  - ^(счет|account)$|code$|\bnumber$|.+ num$|\bzip\b|postal|\b(код|номер|ид|артикул|штрих ?код|баркод|шк|индекс|кпп|огрн|окпо|id|kod|nomer)\b|^no\b
# In a file, a column so called may mix numbers and letters, as 536365 and C536379 do.
coded:
  - \b(id|key|no|nr|number|code|sku|zip|postcode|phone|barcode|код|артикул|номер|инн|штрихкод|телефон)\b
  - ^\w+(id|code|no|number)$(?<!paid)
free_text:
  - descr|comment|\bnotes?$|remark|\btext$|abstract|\bbody$|url\b|homepage|\blink$|\bhash\b|addr|описани|коммент|примечани|адрес|ссылк
# A whole number that labels rows.
label:
  - \b(year|quarter|month|week|weekday|day|hour|type|status|class|grade|level|tier|category|group|segment|rank|floor|version|priority|season|center|centre|rep)$|^year\b
  - ^(год|квартал|месяц|неделя|день|час|тип|статус|класс|уровень|категория|группа|этаж|разряд)\b
yes_or_no:
  - ^(is|has|was|can|есть|признак|флаг)\b|\b(flag|yn)$
# A number that is neither summed nor averaged.
position:
  - \b(lat|lon|lng|latitude|longitude|epoch|timestamp|date|offset)$|^time$|epoch|широта|долгота|\b(line|row|line item|pos|seq|sequence|sequential)$
# A key that a program made for its own use.
technical:
  - ^(row ?)?(guid|uuid|hash)$
# A column that repeats its neighbour in another language.
translated:
  - ^(spanish|french|german|chinese|arabic|hebrew|thai|japanese|turkish)\b
english:
  - ^english\b
clock:
  - \b(time|tm|время)$
row_number:
  - ^(no|n|sr no|s no)( п п| пп)?$|^(row|line|record) ?(id|no|num|number)?$|^(index|idx|unnamed 0|column 1|номер строки|no строки|п п)$

# Figures.
averaged:
  - price|\bunit (cost|value)\b|\beach$|%
  - \b(rate|ratio|pct|percent|percentage|share|avg|average|mean|median|per|age|rating|score|gpa|temperature|density|speed|index|height|width|installments|duration)\b
  - \bцен[аы]\b|ставк[аи]\b(?<!доставк.)(?<!поставк.)|\bдол[яи]\b|процент|средн|возраст|рейтинг|оценк|\bбалл\b|температур|\bкурс\b|коэф|тариф|длительн
  - \b(за|на) (1|ед|единицу|шт|штуку|кг|уп|упаковку|час|м2|кв|од(ин|ну|но|ного)|клиента|человека|чел|сотрудника|заказ|чек)\b|стоимость (1|ед|единицы|часа)\b
share:
  - '%|\b(rate|ratio|pct|percent|percentage|share|margin)\b|\bдол[яи]\b|процент|конверси|рентабельн|маржинальн'
percent:
  - '%|\b(pct|percent|percentage)\b|процент'
price:
  - price|\bцен[аы]\b|^стоимость (1|ед|единицы|за)\b
unit_cost:
  - \b(unit|item) cost|\bcost (per (unit|item)|price|each)|(purchase|buy|buying|supplier|manufacturing) price|закуп|^себестоимость
line_total:
  - \b(total|line|extended) ?price|price total
# A limit, a running figure or a count of distinct things: adding it up means nothing.
unsummed:
  - \b(min|max|minimum|maximum|limit|cumulative|running|ytd|mtd|lifetime|threshold|reorder|unique|distinct|users|visitors)\b|to date$
  - \b(мин|макс|лимит)|нарастающ|накоплен|с начала|уникальн|на начало|начальн|\b(opening|beginning)\b
time_units:
  - \b(years|months|weeks|days|hours|minutes|seconds|лет|месяцев|дней|часов|минут|секунд)\b
# A level at a moment: summed within a day, never over days.
level:
  - balance|\bstock\b|inventory|on hand|headcount|snapshot|outstanding|\b(mrr|arr|debt)\b|\bactive \w|(?<!new )(subscribers|followers)
  - остат[ок]|запас|сальдо|баланс|задолженност|на конец|активных
movements:
  - movement|\bmoves\b|transaction|change|adjustment|transfer|движени|операци|изменени|перемещени
flow:
  - \b(revenue|sales|sold|ordered|income|expenses?|received|shipped|new)\b|выручк|продаж|продан|заказ|приход|расход|оборот
# A figure that is not of what happened in the row's own period.
not_actual:
  - \b(plan|planned|budget|target|forecast|expected|goal|last|prev|previous|prior|ly|py)\b|план|бюджет|прогноз|прошл|предыд|аппг
planned:
  - \b(plans?|planned|budgets?|targets?|goals?|quotas?)\b|\bплан|бюджет
budget:
  - budget|бюджет
# What stands around the main word of a name. Without it, that word is the last in English and the first in Russian.
qualifier:
  - (?<!^number) (in|with|without|wo|incl?|excl?|before|after|of|from|for|to|on|last|this|prev|previous|с|со|без|после|до|за|в|по) .*
  - ( (net|gross|plan|planned|target|budget|forecast|fact|actual|paid|due|ly|py|kg|thousands|millions|план|факт|\d+))+$
  - ^((net|gross|actual|final|план|факт|\w+(ая|ый|ий|ое|ые|ой)) )+
amount_word:
  - ( ?amount|\b(amt|sum|total|subtotal|value))$|^(amount|amt|sum|total|сумма|итого|summa|sum)\b
# Whose amount is the row's own.
row_word:
  - \b(line|order|item|extended|sub|paid|purchase|строки|покупки|позиции|к оплате)\b
currency_word:
  - \b(in |в )?(usd|eur|gbp|rub|rur|inr|dollars?|euros?|руб|рублях|рублей|р)\b
tax_rate:
  - (?<=tax|vat|ндс) \d+ %
quantity_word:
  - quantity|\b(qty|units|pieces|pcs|sold|count|cnt|num|kol|kolvo|количество|кол во|колво|число|штуки?|шт|ед|уп)\b|^(number|no) of\b
  - (?<=s )(shipped|delivered)$
tally_word:
  - \b(count|cnt|num|number|no)\b
# What a line's quantity may be said to be of.
sold_word:
  - \b(sold|ordered|order|transaction|sales?|items?|products?|total|line|of|bottles|boxes|cases|packs|copies|tickets)\b
  - \b(продан|заказан|выкуп|товар|продаж|единиц|упаков)\w*
# Money that a ranking should not fall back on.
side_money:
  - \b(tax|vat|fees?|commission|discounts?|disc|refunds?|shipping|freight|bonus|tips?)\b(?<!with vat)(?<!without vat)|(?<!с )(?<!без )ндс|налог|комисси|(?<!со )(?<!без )скидк|доставк|преми
# Values of one column whose rows must not be added to each other.
plan:
  - ^(plan|planned|budget|forecast|план|бюджет|прогноз)$
fact:
  - ^(fact|actuals?|факт)$
sold:
  - ^(sales?|продажа|реализация)$
returned:
  - ^(returns?|refunds?|возврат)( \w+)*$
inflow:
  - ^(income|revenue|credit|deposit|in|buy|приход|доходы?|поступление|пополнение|кредит|покупка)$
outflow:
  - ^(expenses?|debit|withdrawal|out|sell|расходы?|списание|дебет|продажа)$
currency:
  - currency|ccy|валют
unit:
  - \b(unit|uom)$|\bед(иница)? изм|^ед$

# Tables.
selling:
  - \b(sales?|orders?|receipts?|retail)\b|продаж|заказ|\bчек|реализац
spending:
  - procure|purchase order|expens|\bcosts?\b|spend|payroll|supplier|vendor|закуп|расход|затрат|поставщ|поступлен
lines:
  - ( line)? ?(line|item|detail|position|product|row)s?$|^(строки|позиции|состав|товары|детали)\b
table_affix:
  - ^(dim|fact|fct|stg|tbl|ref|dm|mart|raw|v|vw|d|f|t|справочник|список|реестр) | (dim|fact|table|list|header|master|data|dataset|sample|export|log)$|( \d+)+$

# Dates.
dated:
  - date|\b(dt|day|month|period|ym|yyyymm(dd)?)\b|дата|месяц|период|\bдень\b
day:
  - ^(date|day|dt|as of|as of date|(report|snapshot|balance|stock|sales?) date|дата|день|на дату|период|дата продажи)$
year:
  - ^(year|yr|год)$|.+ year$
month:
  - ^(month|mon|mo|месяц)$|.+ month$|^month (no|num|number|name)$|^(номер|название) месяца$
day_of_month:
  - ^(day|день|число)$|\bday of month$
# Says again what the table's date says.
restated:
  - ^(year|quarter|qtr|month|week|day|year month|год|квартал|месяц|неделя|день)( (no|num|number|name|id))?$|^(номер|название) (месяца|недели)$
fiscal_year:
  - ^(fiscal|financial) year$|^fy$|^(финансовый|фин) год$
# A date that is not when the row's event happened.
incidental:
  - load|\betl\b|updat|modif|insert|\bsync|delet|expir|\bhire|terminat|увольн|при[её]ма$|\b(end|due|last|until|to|valid|limit|deadline)\b|загруз|обновл|изменен|оконча|срок
# A date that follows the row's own event.
later:
  - \b(ship|deliver|requir|estimat|approv|clos|cancel|return|resol)|отгруз|достав|закрыт|отмен|возврат
shipped:
  - \b(ship|shipped|shipping|shipment|dispatch(ed)?)\b|отгруз|отправк
delivered:
  - \bdeliver(ed|y)\b(?! carrier)|доставк|доставлен
promised:
  - estimat|expect|plan|requir|promis|limit|\bdue\b|план|ожида|желаем
since:
  - \b(valid|effective|eff) ?(from|since|start)|^(действует|актуальн\w+) с$|начала действия
until:
  - \b(valid|effective|eff) ?(to|until|till|end|thru|through)|^(действует|актуальн\w+) (по|до)$|окончания действия
start:
  - \b(start|from|begin)\b|начал
end:
  - \b(end|to|until)\b|оконча
current:
  - \b(current|latest)\b|актуальн|текущ

# Names of things.
own_name:
  - ^(name|title|full name|название|наименование|полное наименование|фио|ф и о)$
generic:
  - ^(id|code|number|type|kind|status|description|код|номер|no|тип|вид|статус|описание)$
location:
  - \blocation$
name_word:
  - " ?(full name|name)$| (title|description|desc)$|^(название|наименование|фио|имя) "
id_word:
  - " ?(id|key|code|number)$|(^| )(no|nr|num|sk|uuid)$|^(id|код|номер|no|ид)( |$)|^артикул (?=товар|номенкл)"
# Beside an id that is new on each order, this one stays with the customer.
lasting:
  - \b(unique|master|global)\b
# "Ship name" is whom an order is sent to, and not the name of a ship.
not_a_thing:
  - ^(ship|shipping|bill|billing|display|short|file|day|month|day of week)$
origin:
  - \b(from|origin|source|src|sender|departure|pickup)\b|отправ|откуда|вылет
destination:
  - \b(to|dest|destination|target|dst|receiver|recipient|arrival|dropoff)\b|получ|назнач|\bкуда|прилет|прибыт
