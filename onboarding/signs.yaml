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
  - code$|\bnumber$|\bzip\b|postal|\b(код|номер|ид|артикул|штрихкод|индекс|кпп|огрн|окпо|id)\b|^no\b
free_text:
  - descr|comment|\bnotes?$|remark|\btext$|abstract|\bbody$|url\b|homepage|\blink$|\bhash\b|addr|описани|коммент|примечани|адрес|ссылк
# A whole number that labels rows.
label:
  - \b(year|quarter|month|week|weekday|day|hour|type|status|class|grade|level|tier|category|group|segment|rank|floor|version|priority|season)$|^year\b
  - ^(год|квартал|месяц|неделя|день|час|тип|статус|класс|уровень|категория|группа|этаж|разряд)\b
yes_or_no:
  - ^(is|has|was|can|есть|признак|флаг)\b|\b(flag|yn|active|enabled|deleted)$
# A number that is neither summed nor averaged.
position:
  - \b(lat|lon|lng|latitude|longitude|epoch|timestamp|date|time|offset)$|epoch|широта|долгота

averaged:
  - price|\b(rate|ratio|pct|percent|percentage|share|avg|average|mean|median|per|age|rating|score|temperature|density|speed|index|height|duration)\b|\bunit (cost|value)\b|%
  - \bцен[аы]\b|ставк|\bдол[яи]\b|процент|средн|возраст|рейтинг|оценк|\bбалл\b|температур|\bкурс\b|коэф|тариф|\bза (ед|шт|кг|уп)|длительн
# A limit or a running figure: adding it up means nothing.
unsummed:
  - \b(min|max|minimum|maximum|limit|cumulative|running|ytd|mtd|lifetime|threshold)\b|\b(мин|макс|лимит)|нарастающ|накоплен
# A level at a moment: summed within a day, never over days.
level:
  - balance|\bstock\b|inventory|on hand|headcount|snapshot|остат[ок]|запас|сальдо|баланс
money:
  - amount|\b(amt|sum|total|sales|revenue|turnover|income|profit|spend|expenses?|costs?|fees?|tax|commission|budget)\b
  - сумм|итог|всего|выручк|продаж|оборот|доход|прибыл|расход|затрат|стоимост|бюджет
quantity:
  - quantity|\b(qty|units|pieces)\b|количеств|\bкол во\b|\bштук|\bшт\b
counted:
  - \b(count|cnt|num|volume|population|clicks|impressions|visits|views|orders)\b|^number of\b|\bчисло\b|численност|объ[её]м|населени
total:
  - ^(amount|total|sum|total amount|сумма|итого?|всего)$
currency:
  - currency|ccy|валют
unit:
  - \b(unit|uom)$|\bед(иница)? изм
unit_price:
  - ^(unit |sale |selling |actual )?price$|^цена( продажи| за \w+)?$
# A table that is named after the money it records.
takings:
  - ^(sales|revenue|expenses|spend)\b|^(продажи|выручка|расходы|затраты)\b

# A date that is not when the row's event happened.
incidental:
  - load|\betl\b|updat|modif|insert|\bsync|delet|expir|\b(end|due|last|until|to|valid)\b|загруз|обновл|изменен|оконча|срок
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
