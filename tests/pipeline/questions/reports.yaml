# What the last message of a chat about the bicycle hire is taken for: a report with its name, or else a kind of reply.
как у нас дела?: Сводка
ну что, как у нас сегодня дела: Сводка · сегодня
краткую сводку по Северу за неделю, пожалуйста: Сводка · North · неделя
свдока за вчера: Сводка · вчера
итоги квартала: Сводка · квартал
как прошел вчерашний день: Сводка · вчерашний
как там Юг: Сводка · South
how is North doing: Briefing · North
how did we do last week: Briefing · last week
a weekly summary of North and South: Briefing · North, South · week
успеваем по плану?: Оценка на конец периода
как идём по плану: Оценка на конец периода
закроем ли квартальный план: Оценка на конец периода · квартал
сколько надо продавать в день, чтобы выполнить план: Оценка на конец периода
какая будет выручка к концу месяца: Оценка на конец периода · Revenue · месяц
are we on track: Estimate for the end of the period
what's the run rate: Estimate for the end of the period
which docks will miss the plan: Estimate for the end of the period · Dock

# No word is skipped.
how is Narnia doing: decline
summary for last week on Mars: decline
will we hit the weekly plan in March: decline
выполним ли план на 110%: decline
выполним ли план в апреле: decline

# Ordinary questions and politeness stay what they were.
привет, как дела?: decline
how are you: decline
как дела с выручкой за февраль: answer
summary of revenue in February: answer
summary by zone for February: answer
как дела с выручкой: clarify
выручка за февраль | а как дела на Севере?: answer
выручка за февраль | а что по Северу: answer

# Follow-ups.
выручка за февраль | как дела?: Сводка
выручка на Севере за февраль | а сводка?: Сводка · North
how is North doing | and South?: Briefing · South
how is North doing | and for the week?: Briefing · North · week
how is North doing | and February: Briefing · North · February
how is North doing | how are we doing: Briefing
how is North doing | will we hit the plan: Estimate for the end of the period · North
how is North doing | by dock: answer
how is North doing | revenue yesterday: answer
will we hit the plan | by zone: Estimate for the end of the period · Zone
