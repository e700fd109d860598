# Model-written requests on the demo. An alert is given as its grain, and then its breakdown, conditions and tests.
alerts:
  day, rto < 400000:
    - Напиши, если выручка за день ниже 400 тысяч
    - если выручка опустится ниже 400к, сообщи мне
    - "поставь оповещение: выручка ниже 400 тысяч"
    - каждый день проверяй выручку и сообщай, если она меньше 400 тысяч
    - alert me when daily sales drop below 400k
    - can you let me know if sales go under 400,000 on any day?
  day, rto <= 300000: [напиши если выручка упадет до 300 тысяч]
  day, rto >= 1000000: [tell me when sales hit 1 million]
  day, Казань, rto < 50000: [сообщи когда выручка в Казани упадет ниже 50к]
  day, rto < 400000, traffic < 500: [напиши если выручка ниже 400 тысяч и чеков меньше 500]
  day, share of loss on rto > 2: [сообщи если потери больше 2% от выручки]
  day, store_name, margin < 0: [I want an alert when margin is negative in any store]
  day, store_name, count = 0: [напиши если в каком-то магазине не будет продаж, warn me if any store has zero sales]
  day, store_name, change of rto on 1 week <= -30:
    - если какой-то магазин упадёт на 30%
    - дай знать, если выручка хотя бы одного магазина просядет на 30 процентов и больше
    - let me know if any store drops by 30%
    - tell me if any store's sales fall 30% or more
  day, city, change of rto on 1 week < -25: [напиши если в любом городе выручка упадёт больше чем на 25%]
  day, change of rto on 1 week <= -15:
    - уведоми при падении выручки на 15%
    - напиши если выручка на 15% ниже чем неделю назад
    - keep an eye on sales and tell me if they drop by 15%
    - alert me on a 15% drop in sales
  day, change of rto on 1 day <= -10: [напиши если выручка упадет на 10% по сравнению со вчера]
  day, change of rto on 1 year <= -10: [напиши если выручка упадет на 10% к прошлому году]
  day, change of loss on 1 week >= 100: ["пиши, если списания вырастут вдвое"]
  day, difference of margin_rate on 1 week <= -2: [напиши если маржинальность упадет на 2 пп]
  day, change of rto on plan <= -10: [напиши если выручка будет на 10% ниже плана]
  week, change of rto on 1 week <= -10: [напиши если выручка за неделю упадет на 10%]
  month, change of rto on 1 month <= -10: [alert me if monthly sales are down 10%]
  month so far, rto > 10000000: [напиши когда выручка за месяц превысит 10 млн]
  month so far, plan_completion < 95: ["сообщи, если выполнение плана с начала месяца упадёт ниже 95%"]
  day, unusual either, rto, traffic, average_receipt, margin:
    - tell me if anything is unusual
    - напиши, если будет что-то необычное
    - сообщай об аномалиях
  day, Москва, unusual either, rto: [сообщи если что-то странное с выручкой в Москве]
  day, store_name, unusual down, rto: [напиши если какой-то магазин резко просядет]
  day, unusual up, loss: [alert me if losses spike]

# Each with words from its reason.
declined:
  напиши если выручка ниже 400 или выше 900 тысяч: отдельными
  напиши если выручка в мае ниже 400 тысяч: «мае»
  напиши если выручка за час ниже 10 тысяч: раз в день
  напиши если выручка падает 3 дня подряд: не слежу
  напиши если Казань выйдет в топ 3: рейтинге
  напиши если выручка ниже среднего: средним
  напиши если пойдет дождь: «дождь»
  напиши если выручка: порог
  напиши если магазинов станет больше 100: показатель
  alert me if weekly sales look unusual: day by day

questions:
  - скажи, когда выручка была максимальной
  - напиши когда самая большая выручка в мае
  - сообщи о выручке за май
  - скажи про падение выручки
  - напиши, если не сложно, выручку за вчера
  - если больше 100 тысяч
  - если поднять цены на 10%, что будет с выручкой
  - tell me if sales grew in May
  - tell me when sales peaked
  - tell me about the drop in sales
