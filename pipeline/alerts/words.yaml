# Regular expressions over whole words, in any letter case and with е for ё. `{name}` stands for another entry.
#
#   alerts, tells: verbs that can only ask for an alert, and those that may ask a question too
#   watches: a verb that names the figure before the request, as in "watch sales and tell me if they drop"
#   if, when, about: words before a condition, from those that always mean one to those that seldom do
#   past: a sign that the message asks about what has happened
#   spans: what the figure is worked out for. They are taken out of the condition.
#   unusual, anything, up, down, moves: what is taken out of a condition that has no limit
#   rewrites: what people say of the future, and the words in which the grammar knows it. They are applied in order.
#   sizes: a change of a given size. The grammar knows "by more than", and the size itself is then made to count.
#   by, period, baseline, follow_up: how the grammar is told what a condition leaves unsaid
ru:
  polite: 'пожалуйста|плиз|мне|нам|меня|нас|сюда|сразу|срочно|обязательно|тогда|то|а|и|еще|также|бот|привет|можешь|можно|ты|прошу|каждый раз|об этом'
  notice: 'оповещени[еяй]|уведомлени[еяй]|алерты?|сообщение|предупреждение|сигнал'
  alerts: '(?:предупре(?:ди|ждай|дить|ждать)|уведом(?:и|ляй|ить|лять)|опове(?:сти|щай|стить|щать)|сообщай|сообщать|пиши|писать|маякни|сигнализируй|сигналь|пингуй|пингани|давай знать|дайте знать|дай знать|дать знать)(?:те)?|(?:(?:поставь|создай|сделай|настрой|добавь|включи|пришли|присылай|отправь|отправляй)(?:те)? |хочу (?:получать )?|нуж\w+ )?(?:мне )?(?:{notice})|{watches}'
  watches: '(?:(?:каждый день|ежедневно) )?(?:(?:по|про)?следи|отслеживай|проверяй|мониторь|смотри)(?:те)?(?: за)?'
  tells: '(?:напиши|сообщи|скажи|пришли|присылай)(?:те)?|написать|сообщить|сказать|хочу знать'
  if: '(?:в случае,? )?если(?! (?:можно|не сложно|не трудно|брать|взять))|как только'
  when: 'когда'
  about: 'при|об?|про|на|за'
  past: 'был[аио]?|\w+(?:лся|лась|лось|лись)|(?:упа|вырос|превыси|превыша|пада|просе|ста)л[аио]?|вырос'
  too_fine: 'за (?:час|полчаса|\d+ (?:час|минут)\w*)|в час|по часам|каждый час|в течение часа|в реальном времени|почасов\w+'
  streak: 'подряд'
  spans:
    day: '(?:за|в) (?:один |какой-(?:то|нибудь) |любой )?(?:день|сутки)(?! недели)|(?:дневн|суточн|ежедневн)\w+|по дням|за вчера|по итогам дня'
    week: '(?:за|в) неделю|недельн\w+|по неделям|по итогам недели'
    month: '(?:за|в) месяц|месячн\w+|по месяцам|по итогам месяца'
    quarter: '(?:за|в) квартал|квартальн\w+|по итогам квартала'
    year: 'за год|годов(?:ая|ой|ые)|по итогам года'
    week_so_far: 'с начала недели|на (?:этой|текущей) неделе|за (?:эту|текущую) неделю'
    month_so_far: 'с начала месяца|в (?:этом|текущем) месяце|за (?:этот|текущий) месяц'
    quarter_so_far: 'с начала квартала|в (?:этом|текущем) квартале'
    year_so_far: 'с начала года|в (?:этом|текущем) году'
  down: 'упад[еу]т|упал[аио]?|падени\w+|падать|пада[ею]т|сниз[ия]\w+|снижени\w+|снижаться|опуст[ия]\w+|прося\w+|просел[аио]?|просадк\w+|проседать|рухн\w+|обвал\w*|провал[еаы]?|провал[ия]тся|сократ[ия]\w+|уменьш[иа]\w+'
  up: 'выраст[еу]т|вырос(?:л[аио])?|рост[аеу]?|расти|подним\w+|подскоч\w+|увелич[иа]\w+|взлет[ия]т|всплеск\w*|скач(?:ок|к\w+)'
  moves: 'измен[ия]тся|изменени\w+|отклон[ия]тся'
  usual: 'обычно(?:го)?|нормы|норма'
  unusual: 'необычн\w+|странн\w+|аномал\w+|подозрительн\w+|ненормальн\w+|нетипичн\w+|не так|выброс\w*|отклонени\w+(?: от нормы)?|из ряда вон'
  anything: 'что-(?:то|нибудь|либо)|чем-(?:то|нибудь|либо)|какие-(?:то|нибудь|либо)(?= (?:{unusual}))'
  idle: 'буд[еу]т|заметишь|увидишь|найдешь|произойдет|случится|пойдет|появ[ия]тся|выглядеть|начн[еу]т|в данных|(?:по)?вести себя|поведет себя|с|со'
  rewrites:
    - ['вдруг|резк\w+|сильн\w+|заметн[оы]\w*|существенн\w+|внезапно|неожиданно|он[аио]?|это|этот показатель', '']
    - ['на треть', 'на 33,3%']
    - ['на четверть', 'на 25%']
    - ['наполовину|на половину', 'на 50%']
    - ['нуля|нолю?|нулю', '0']
    - ['(?:буд[еу]т |стан[еу]т )?нулев\w+', 'ровно 0']
    - ['(?:буд[еу]т |стан[еу]т )?равн?[аоы]|(?:буд[еу]т |стан[еу]т )?равен', 'ровно']
    - ['(?:уйд[еу]т |буд[еу]т )?в минусе?|(?:буд[еу]т |стан[еу]т )?отрицательн\w+', 'ниже 0']
    - ['(?:(?:в|у|по|на) )?(?:хо(?:тя бы|ть) (?:(?:в|у|по) )?од(?:ин|н\w+)(?: из)?|как\w+-(?:то|нибудь|либо)(?: из)?(?! (?:{unusual}))|люб(?:ой|ая|ое|ом|ого|ому)(?: из)?|од(?:ин|н\w+) из)', 'в разрезе']
    - ['(?:{down}) (?:вдвое|в (?:2|два) раза)', 'упадет на 50%']
    - ['(?:{up}) (?:вдвое|в (?:2|два) раза)|удво[ия]тся', 'вырастет на 100%']
    - ['(?:ниже|меньше|хуже),? (?:чем )?(?:{usual}) на', 'упадет на']
    - ['(?:выше|больше|лучше),? (?:чем )?(?:{usual}) на', 'вырастет на']
    - ['на (\d[\d.,]* ?(?:%|процент\w*)) (?:ниже|меньше|хуже),? (?:чем )?(?:{usual})', 'упадет на \1']
    - ['на (\d[\d.,]* ?(?:%|процент\w*)) (?:выше|больше|лучше),? (?:чем )?(?:{usual})', 'вырастет на \1']
    - ['на (\d[\d.,]* ?(?:%|процент\w*)) (?:ниже|меньше|хуже)(?:,? чем)?', 'упадет на \1 к']
    - ['на (\d[\d.,]* ?(?:%|процент\w*)) (?:выше|больше|лучше)(?:,? чем)?', 'вырастет на \1 к']
    - ['(?:ниже|меньше|отста\w+ от) (план\w*) ((?:(?:более|больше) чем )?на \d[\d.,]* ?(?:%|процент\w*))', 'упадет \2 к \1']
    - ['(?:ниже|меньше|хуже),? (?:чем )?(?:{usual})', 'упадет']
    - ['(?:выше|больше|лучше),? (?:чем )?(?:{usual})', 'вырастет']
    - ['(?:{down})((?: \w+){0,3}?) до(?= -?\d)', '\1 не выше']
    - ['(?:{up})((?: \w+){0,3}?) до(?= -?\d)', '\1 не ниже']
    - ['достигн[еу]т|дойд[еу]т до', 'не ниже']
    - ['(?:{down})(?=(?: \w+){0,3} (?:ниже|меньше(?! чем на)))|(?:{up})(?=(?: \w+){0,3} выше)', '']
    - ['(?:{down})', 'упадет']
    - ['(?:{up})', 'вырастет']
    - ['(?:{moves})', 'изменится']
    - ['(?:в тот же день )?(?:неделю назад|на прошлой неделе)', 'неделей раньше']
    - ['месяц назад|в прошлом месяце', 'месяцем раньше']
    - ['в прошлом году', 'годом раньше']
    - ['(чем|ко?|со?) (?:вчера(?:шн\w+(?: дню| днем)?)?|накануне|в предыдущий день)', '\1 днем раньше']
    - ['вчера(?:шн\w+)?', '']
  sizes:
    - ['(упадет|вырастет|изменится)((?: [\w-]+)*?)(?: (?:как )?минимум| хотя бы| не мен\w+ чем)?(?<!чем)(?<!больше)(?<!более) на (?=\d)', '\1\2 более чем на']
    - ['(на \d[\d., ]*\S*) (?:и|или) (?:больше|более|выше)', '\1']
  by: {day: по дням, week: по неделям, month: по месяцам, quarter: по кварталам, year: по годам}
  period: вчера
  baseline: к тому же дню прошлой недели
  follow_up: а

en:
  polite: 'please|pls|me|us|here|immediately|right away|then|and|also|hi|hey|can you|could you|will you'
  notice: 'alerts?|notifications?|message|warning|heads[- ]up'
  alerts: '(?:alert|notify|warn|ping|email|text|message|page) (?:me|us)|(?:(?:set up|set|create|add|send|give|i want|i need) (?:me )?)?(?:an? )?(?:{notice})|flag(?: it)?|notify|{watches}'
  watches: 'watch(?: out)?|monitor|track|keep an eye on'
  tells: 'tell (?:me|us)|let (?:me|us) know|i want to know|write(?: to)? me'
  if: 'if(?! possible| you can)|whenever|as soon as|in case|any time|every time'
  when: 'when|once'
  about: 'about|of|on|for|to'
  past: 'was|were|did|had|fell|grew|rose|went|dropped|declined|increased|decreased|exceeded|peaked|opened'
  too_fine: '(?:in|per|within|for) (?:an|one|any|\d+) (?:hour|minute)s?|per hour|hourly|every hour|(?:in )?real[- ]time'
  streak: 'in a row|consecutive|running(?! total)'
  spans:
    day: '(?:(?:for|in|on) )?(?:a single|a|any|one) day(?:''s)?(?! ago| earlier| before| of)|per day|by day|for the day|daily|yesterday''s'
    week: '(?:(?:for|in) )?(?:a|any) week(?! ago| earlier| before)|per week|by week|for the week|weekly'
    month: '(?:(?:for|in) )?(?:a|any) month(?! ago| earlier| before)|per month|by month|for the month|monthly'
    quarter: '(?:for|in) (?:a|the) quarter|per quarter|quarterly'
    year: '(?:for|in) (?:a|the) year|per year|yearly|annual'
    week_so_far: 'week[- ]to[- ]date|wtd|(?:so far )?this week'
    month_so_far: 'month[- ]to[- ]date|mtd|(?:so far )?this month'
    quarter_so_far: 'quarter[- ]to[- ]date|qtd|(?:so far )?this quarter'
    year_so_far: 'year[- ]to[- ]date|ytd|(?:so far )?this year'
  down: 'drops?|falls?|dips?|sinks?|slips?|declines?|decreases?|plunges?|plummets?|tanks?|slumps?|(?:go(?:es)?|is|are) down'
  up: 'rises?|grows?|jumps?|climbs?|spikes?|surges?|increases?|soars?|(?:go(?:es)?|is|are) up'
  moves: 'changes?|moves?|deviates?|swings?'
  usual: 'usual|normal|expected'
  unusual: 'unusual(?:ly)?|strange|odd|weird|abnormal(?:ly)?|anomal\w+|outliers?|suspicious|out of the ordinary|wrong|off'
  anything: 'anything|something|any(?= (?:{unusual}))'
  idle: 'is|are|looks?|seems?|happens?|go(?:es)?|there(?:''s)?|you (?:see|notice|spot|find)|with|an?|in the data'
  rewrites:
    - ['ever|sudden(?:ly)?|sharp(?:ly)?|significantly|a lot|unexpectedly|it|they|that|this(?! week| month| quarter| year)', '']
    - ['zero(?= (?!or\b)[a-z])(?! (?:in|for|on|at)\b)', 'no']
    - ['zero', '0']
    - ['(?:has|have|makes?) no', 'without']
    - ['an? (\d[\d.,]* ?%) (?:{down}) (?:in|of) (.+)', '\2 falls by \1']
    - ['an? (\d[\d.,]* ?%) (?:{up}) (?:in|of) (.+)', '\2 rises by \1']
    - ['by a third', 'by 33.3%']
    - ['by a quarter', 'by 25%']
    - ['(?:is|are|equals?) (?=0\b)', 'exactly']
    - ['(?:go(?:es)? |turns? |is |are )?negative', 'below 0']
    - ['(?:(?:in|at|for|of) )?(?:(?:any one|any|one) of(?: the| our)?|any single|any(?! (?:{unusual}))|some|at least one) (\w+)(?:''s)?', 'by \1']
    - ['an? (\w+)''s', 'by \1']
    - ['halves?|(?:{down}) by half', 'falls by 50%']
    - ['doubles?', 'rises by 100%']
    - ['(\d[\d.,]* ?(?:%|percent)) (?:below|under|lower than|less than) (?:{usual})', 'falls by \1']
    - ['(\d[\d.,]* ?(?:%|percent)) (?:above|over|higher than|more than) (?:{usual})', 'rises by \1']
    - ['(?:(?:{down}) )?(\d[\d.,]* ?(?:%|percent)) (?:below|under|behind|lower than|less than)', 'falls by \1 against']
    - ['(?:(?:{up}) )?(\d[\d.,]* ?(?:%|percent)) (?:above|ahead of|higher than|more than)', 'rises by \1 against']
    - ['(?:below|lower than|less than) (?:{usual})|unusually low', 'falls']
    - ['(?:above|higher than|more than) (?:{usual})|unusually high', 'rises']
    - ['(?:{down}) to(?= [-$€£]?\d)', 'at most']
    - ['(?:{up}) to(?= [-$€£]?\d)|reach(?:es)?(?= [-$€£]?\d)|hits?(?= [-$€£]?\d)', 'at least']
    - ['(?:{down})(?= below| under| behind| short)|(?:{up})(?= above| past)|(?:go(?:es)?|gets?|comes? in)(?= below| under| above| over)', '']
    - ['past|pass(?:es)?|tops?(?= [-$€£]?\d[\d.,]*\s*(?:[kmb]|million|thousand)\b)', 'above']
    - ['(?:{down})', 'falls']
    - ['(?:{up})', 'rises']
    - ['(?:{moves})', 'changes']
    - ['a week ago|(?:the same day )?last week', 'a week earlier']
    - ['a month ago|last month', 'a month earlier']
    - ['last year', 'a year earlier']
    - ['(than|against|on|vs|from) (?:yesterday|the previous day)', '\1 the day before']
    - ['(%|percent) (?:from|on)', '\1 against']
  sizes:
    - ['(falls|rises|changes)(?: by| of)?(?: at least)? (?=[$€£]?\d)', '\1 by more than']
    - ['(than [$€£]?\d[\d.,]*\S*) or more', '\1']
  by: {day: by day, week: by week, month: by month, quarter: by quarter, year: by year}
  period: yesterday
  baseline: against a week earlier
  follow_up: and
