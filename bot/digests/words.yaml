# Regular expressions over lower-case text with е for ё.
#   stop, add, numbered: whole messages that unsubscribe, add to a pack, or stand for a numbered button
#   joint: what stands between the questions of a pack
#   opener: how a schedule begins when it follows a question
#   recipient: words between the verb and a question
#   dangling: a question that ends like this goes on into what looked like a schedule
#   every: what makes a plain "send" recur
#   pointer: the last answer is meant, so the message names no question
#   leftover: what starts like this is an unread part of the schedule, and no question
#   schedule: the words of a schedule, by kind. Where two kinds match, the first wins.
ru:
  stop: '(?:отпиши(?:те)?(?: меня)?|(?:хочу )?отписаться)(?: от (?:этого|всего|(?:(?:этой|этого|всех) )?(?:рассыл(?:ки|ок)|оповещени[яй]|уведомлени[яй])))?|(?:больше )?(?:не(?: надо| нужно)?|хватит|перестань(?:те)?)(?: больше| мне)* (?:при|вы)сыла(?:й|йте|ть)|(?:отмени|отключи|удали|останови)(?:те|ть)?(?: эту| это| этот| мою| мое| все| мои)* (?:рассылк[уи]|подписк[уи]|оповещени[ея]|уведомлени[ея]|алерты?)|(?:больше )?не (?:оповещай|уведомляй|предупреждай|сообщай)(?:те)?'
  add: '(?:добавь|добавьте|добавить|включи)(?: (?:это|этот вопрос|этот ответ|его|ее|тоже|еще|и|пожалуйста))* (?:в|к) (?:(?:мою|моей|эту|этой|ту же|той же) )?(?:рассылк|подписк|подборк)[уе](?: тоже| пожалуйста)?'
  numbered: '(?:удали(?:ть|те)?|добав(?:ь|ить|ьте) в) \d+'
  joint: ',? (?:и|а также) |, |\n'
  opener: '(?:в )?\d|кажд|еже|раз в |по |с понедельника|в (?:начале|будни)|перво'
  recipient: 'мне|нам|сюда|пожалуйста|(?:меня|нас) на|на'
  dangling: 'за|на|по|в|с (?:понедельника|вторника|среды|четверга|пятницы|субботы)'
  every: 'кажд|еже|раз в '
  pointer: 'это|этот|эту|такое|такой|такую|его|ее'
  leftover: 'кроме|кажд\w+'
  counts: {два: 2, оба: 2, три: 3, четыре: 4, пять: 5, шесть: 6}
  schedule:
    subscribe: присылай(?:те)?|высылай(?:те)?|отправляй(?:те)?|подпиши(?:те)?|подписаться|(?:сделай|настрой|создай)(?:те)? рассылку
    send: шли(?:те)?|пришли(?:те)?|присылать|высылать|отправлять|повторяй(?:те)?|напоминай(?:те)?|хочу получать|кажд(?:ый|ую|ое)(?=.* в \d)
    several: '(?:последни[ех] )?(?:\d+|два|три|четыре|пять|шесть)(?: последни[ех])? (?:вопрос|ответ|отчет)(?:а|ов)|оба(?: вопроса| ответа| отчета)?|(?:все|эти)(?: (?:это|эти|вопросы|ответы|отчеты))*'
    monthday: \d+(?:-?(?:го|ого|е|ое))? числ[аое]|\d+-?го
    clock: \d{1,2}[:.]\d\d|(?<=\bв )\d{1,2}(?:[ ]\d\d)?
    first: перво(?:го|е) числ[ао]|в начале(?= (?:каждого )?месяца)
    workdays: с понедельника по пятницу|будням|будни|будн(?:ий|им) (?:день|дням)|рабоч(?:ий|им|ие) (?:день|дням|дни)
    weekend: выходным|выходные
    monday: понедельник(?:ам|и)?|пн
    tuesday: вторник(?:ам|и)?|вт
    wednesday: сред(?:у|ам|ы)|ср
    thursday: четверг(?:ам|и)?|чт
    friday: пятниц(?:у|ам|ы)|пт
    saturday: суббот(?:у|ам|ы)|сб
    sunday: воскресень(?:е|ям|я)|вс
    day: ежедневно|(?<=каждый )день|раз в день
    week: еженедельно|(?<=каждую )неделю|раз в неделю
    month: ежемесячно|(?<=каждый )месяц|месяца|раз в месяц
    morning: (?<=каждое )утро|утрам
    evening: (?<=каждый )вечер|вечерам|вечером
    am: утра|утром
    night: ночи
    pm: вечера|дня
    filler: кажд(?:ый|ую|ое|ого|ые)|это|этот|эту|такое|такой|такую|его|ее|мне|меня|нам|нас|сюда|пожалуйста|можешь|можно|лучше|отчет|ответ|график|таблицу|(?<=эту )сводку|(?<=такую )сводку|рассылку|вместе|одной рассылкой|одним пакетом|пакетом|же|на|по|во?|и|а|часов|часа?
en:
  stop: 'unsubscribe|(?:stop|don.?t|do not|no longer) send(?:ing)?|(?:stop|cancel|remove|delete) (?:(?:the|my|this|all) )*(?:digests?|alerts?|subscriptions?|notifications?)|stop (?:alerting|notifying)|turn off (?:(?:the|my|this|all) )*alerts?'
  add: '(?:please )?(?:also )?add (?:(?:this|that|it)(?: one| question| answer)? )?to (?:my|the|that) (?:digest|subscription|pack)(?: too| please)?'
  numbered: '(?:remove|delete|add to) \d+'
  joint: ',? and |, |\n'
  opener: '(?:at )?\d|every|each|daily|weekly|monthly|once a |on |monday to'
  recipient: 'me|us|please|to'
  dangling: 'for|by|on|in|per'
  every: 'every|each|once a '
  pointer: 'this(?! week| month| quarter| year)|that|it'
  leftover: 'except|every|each'
  counts: {two: 2, both: 2, three: 3, four: 4, five: 5, six: 6}
  schedule:
    subscribe: subscribe|keep sending|send(?= (?:me )?(?:this|that|it) (?:every|each))
    send: send|repeat|remind|every(?=.* at \d)
    several: '(?:last )?(?:\d+|two|three|four|five|six) (?:questions|answers|reports)|last (?:\d+|two|three|four|five|six)|both|(?:all(?: of)? )?(?:these|those)(?: questions| answers| reports)?|all(?: of)? (?:this|that)'
    monthday: \d+(?:st|nd|rd|th)(?:[ ]day)?|day \d{1,2}(?= of)
    clock: \d{1,2}[:.]\d\d|(?<=\bat )\d{1,2}|\d{1,2}(?= ?[ap]\.?m)
    first: first(?:[ ]day)?(?= of)|start(?= of)
    workdays: weekdays?|workdays?|(?:working|business) days?|monday (?:to|through) friday
    weekend: weekends?
    monday: mondays?|mon
    tuesday: tuesdays?|tue
    wednesday: wednesdays?|wed
    thursday: thursdays?|thu
    friday: fridays?|fri
    saturday: saturdays?|sat
    sunday: sundays?|sun
    day: daily|(?<=every )day|(?<=each )day|once a day
    week: weekly|(?<=every )week|(?<=each )week|once a week
    month: monthly|(?<=every )month|(?<=each )month|(?<=of the )month|once a month
    morning: mornings?
    evening: evenings?
    am: a\.?m
    night: night
    pm: p\.?m|afternoon
    filler: every|each|this|that|it|me|us|to|here|please|can|could|you|report|answer|chart|table|(?<=this )briefing|(?<=this )summary|together|as (?:a|one) pack|the|same|on|at|of|in|and|o'clock
