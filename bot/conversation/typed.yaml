# Regular expressions over a whole message, in lower case, without punctuation and with е for ё.
ru:
  help: 'помощь|помоги(?:те)?|справка|(?:а )?что (?:ты |вы )?(?:умеешь|умеете|можешь|можете)(?: делать)?|как (?:тобой |этим )?пользоваться'
  tables: '(?:а )?(?:о чем|что) (?:тебя |у тебя )?можно (?:спросить|спрашивать|узнать)|какие (?:у тебя )?(?:есть (?:данные|таблицы)|(?:данные|таблицы)(?: у тебя)? есть)'
  subscriptions: '(?:(?:покажи )?мои|какие у меня(?: есть)?) (?:рассылки|подписки|оповещения|уведомления|алерты)|на что я подписана?'
  reset: '(?:начать|начнем|начни|давай) (?:заново|сначала)'
  doubt: '(?:нет )?(?:(?:ты|вы) (?:ошибся|ошиблась|ошиблись|ошибаешься|ошибаетесь|врешь|не так поняла?)|(?:это |ответ |цифра |цифры )?(?:не ?верн|не ?правильн)(?:о|ый|ая|ые)(?: ответ| цифра| цифры| посчитано)?|это не то|не сходится|не может быть)'
  subscribe: '(?:да|ага|ок|окей|хорошо|давай|конечно|подписаться|подпиши|подтверждаю)(?: (?:давай|пожалуйста|спасибо|присылай))?'
  dismiss: '(?:нет|(?:нет )?не (?:надо|нужно)|отмена)(?: спасибо)?'
en:
  help: 'help(?: me)?|what can you do|how do(?:es this work| i use (?:this|you))'
  tables: 'what can i ask(?: you)?(?: about)?|what (?:data|tables) (?:do you have|is there|are there)'
  subscriptions: '(?:(?:show|list)(?: me)? |what are )?my (?:digests|subscriptions|alerts|notifications)|what alerts do i have|what am i subscribed to'
  reset: '(?:let s )?start (?:over|again)'
  doubt: '(?:no )?(?:(?:(?:that|this|it)(?: s| is| looks)|you(?: re| are)) (?:wrong|incorrect|not right)|wrong(?: answer| number| figure)?|that can t be right)'
  subscribe: '(?:yes|yep|ok|okay|sure|confirm|subscribe)(?: please| thanks)?'
  dismiss: '(?:no|nope|cancel|never mind)(?: thanks| thank you)?'
