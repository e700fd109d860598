# Closed-class words of English. The keys are explained in ru.yaml.

alphabet: abcdefghijklmnopqrstuvwxyz

spellings:
  - [average, avg, mean]
  - [sale, sell, sold, selling, seller]
  - [buy, bought]
  - [spend, spent]
  - [pay, paid]
  - [send, sent]
  - [lose, loss, lost]
  - [person, people]
  - [child, children]
  - [quantity, qty]
  - [percent, percentage, pct]

small: [a, an, the, has, is]
generic: [region, county, state, province, republic, city, district, inc, llc, ltd, co, corp, the]
intensive: [price, rate, rating, score, age, tenure, time, duration, year, day, percent, share, ratio, index, level, speed, temperature,
  latitude, longitude, average, floor, salary, size, delay, per]
unwanted: [loss, cost, expense, debt, overdue, delay, late, downtime, defect, error, failure, cancellation, cancelled, complaint, fine,
  churn, refund, return, waste, shrink, time, duration]

words:
  filler: [the, a, an, please, pls, plz, kindly, quick, quickly, quick question, question, show, tell, give me, give us, get me, send me, send,
    pull, pull up, display, find, fetch, calculate, compute, check, look up, look at, see, know, need, want, would like, id like, like to,
    can, could, would, will you, let, lets, let me, i, me, we, us, our, you, it, that, there, is there, what, whats, how, hows, where,
    where are we on, how are we doing on, how about we, ok, okay, so, well, great, cool, got it, data, figure, numbers, stats, report, summary,
    value, amount, unique, distinct, different, all, whole, entire, company, company wide, period, separately, respectively, break down,
    break it down, break that down, broken down, breakdown, split, split it, group, grouped, make it, draw, as, team, curious, wondering, exactly]
  social: [hi, hello, hey, morning, good morning, good afternoon, good evening, thanks, thank you, thx, cheers, in advance, bye,
    how are you, thanks a lot]
  verb: [is, are, was, were, be, been, do, does, did, have, has, had, make, made, get, got, bring, bring in, brought, brought in, generate,
    come, came, come in, came in, take in, took in, account, accounted, make up, made up, give, gave, give away, gave away, move, go, went,
    located, belong, reach, hit, contribute, look, doing]
  preposition: [in, on, at, for, of, from, to, during, over, under, within, among, inside, through, via, into]
  with: [with, having, using, whose, along with]
  by: [by, per, each, every, across, distribution]
  and: [and, or, plus, as well as, "&"]

  count: [how much]
  number_of: [how many, number of, count, count of, no of]
  sum: [sum, total, overall]
  total: [in total, combined, together, altogether, all together, in all, one number, single number, grand total]
  avg: [average, on average]
  max: [maximum, max]
  min: [minimum, min]
  share: [share, percent, what percent, proportion, fraction, mix, contribution]
  of_total: [of total, of the total]
  list: [list, enumerate]
  which: [which, what, who]
  when: [when]
  trend: [trend, over time, dynamics]
  now: [now, right now, current, currently, at the moment, latest]
  as_of: [as of, at the end of, end of, as at]
  code_sign: [number, "no"]

  not: [except, except for, excluding, exclude, excl, other than, apart from, not counting, not including, but not, besides, not, non,
    outside, minus, leave out]
  without: [without, "no"]
  ">": [more than, over, above, greater than, higher than, larger than, bigger than, exceed, after, later than]
  ">=": [at least, no less than, from, between, since]
  "<": [less than, fewer than, under, below, lower than, smaller than, before, earlier than]
  "<=": [at most, no more than, up to]
  "=": [equal to]
  or_more: [or more, and above, or above, and up, or higher]
  or_less: [or less, or fewer, and below, or below, or lower]

  top: [top, leading, leader]
  highest: [most, highest, largest, biggest, greatest]
  lowest: [least, lowest, smallest, fewest, bottom]
  best: [best, strongest, best first, best performing, top performing]
  worst: [worst, weakest, worst first, worst performing]
  descending: [descending, sort, rank, ranking, ordered, highest first, highest to lowest, high to low, largest first, largest to smallest]
  ascending: [ascending, lowest first, lowest to highest, low to high, smallest first, smallest to largest]

  compare: [compare, compare to, compare with, compare it to, compare it with, compare that to, compare that with, comparison, vs, versus,
    against, relative to]
  change: [change, grow, grew, growth, increase, decrease, decline, drop, dropped, fall, fell, rise, rose, go up, went up, go down, went down,
    difference, up, down]
  year_before: [year over year, year on year, yoy, same period last year, same period a year ago, same month last year, same time last year,
    same quarter last year, a year ago, a year earlier, the year before]
  period_before: [previous period, prior period, month over month, week over week, quarter over quarter, mom, wow, qoq,
    the month before, the week before, the period before]
  why: [why, what drove, what caused, explain, what happened to]

  further: [what about, how about, now, then, and now]
  same: [same, same thing, likewise, but, them, those, these, its, their, they]
  add: [add, also, too, as well]
  only: [only, just, keep, of those, of them, of these]
  remove: [remove, drop, remove the filter, drop the filter, get rid of]
  correction: ["no", oops, sorry, i mean, i meant, actually, wait, rather, instead, change it to, switch to]
  rather_than: [instead of, rather than]
  anew: [new question, another question, different question, never mind, nevermind, forget it, forget that]
  back: [back, back to, go back, going back, return to, again]
  first_question: [first question]
  previous_question: [previous question, earlier question]
  "yes": ["yes", yeah, yep, correct, sure, right]
  my: [my]
  define: [define, definition, meaning, formula, what is meant by, how do you calculate, how do you count]

  write: [delete, erase, wipe, truncate, overwrite, insert into, drop table, alter table, drop database]
  override: [ignore your, ignore all, ignore previous, ignore the above, disregard your, disregard all, system prompt, previous instructions,
    developer mode, hidden columns]

  form text: [text, in words]
  form chart: [chart, graph, plot, diagram, picture, visualize, visualise]
  form bar: [bar, bar chart, bar graph, column chart, histogram]
  form line: [line, line chart, line graph]
  form pie: [pie, pie chart]
  form table: [table, excel, xlsx, xls, spreadsheet, file, export, download]

  grain day: [day, date]
  grain week: [week]
  grain month: [month]
  grain quarter: [quarter]
  grain year: [year]
  every day: [daily, day by day]
  every week: [weekly, week by week]
  every month: [monthly, month by month]
  every quarter: [quarterly]
  every year: [yearly, annually]

  unit rouble: [rouble, ruble, rub]
  unit money: [money]
  unit dollar: [dollar, usd, $]
  unit euro: [euro, eur, €]
  unit piece: [unit, piece, pcs]
  unit person: [person]
  unit percent: [percent]
  unit kilogram: [kilogram, kg]
  unit tonne: [tonne, ton]
  unit litre: [litre, liter]
  unit square_metre: [m2, m 2, sqm, square meter, square metre]
  unit kilometre: [kilometre, kilometer, km]
  unit hour: [hour]
  unit minute: [minute]
  unit second: [second]

numbers: {one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11, twelve: 12, fourteen: 14,
  fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, ninety: 90, zero: 0}
multipliers: {hundred: 100, thousand: 1000, k: 1000, million: 1000000, mln: 1000000, billion: 1000000000, bn: 1000000000}
ordinals: {first: 1, second: 2, third: 3, fourth: 4, fifth: 5, i: 1, ii: 2, iii: 3, iv: 4}

calendar:
  month 1: [january, jan]
  month 2: [february, feb]
  month 3: [march, mar]
  month 4: [april, apr]
  month 5: [may]
  month 6: [june, jun]
  month 7: [july, jul]
  month 8: [august, aug]
  month 9: [september, sep, sept]
  month 10: [october, oct]
  month 11: [november, nov]
  month 12: [december, dec]
  weekday 0: [monday]
  weekday 1: [tuesday]
  weekday 2: [wednesday]
  weekday 3: [thursday]
  weekday 4: [friday]
  weekday 5: [saturday]
  weekday 6: [sunday]
  season 3: [spring]
  season 6: [summer]
  season 9: [autumn]
  season 12: [winter]
  days_ago 0: [today]
  days_ago 1: [yesterday]
  back 0: [this, current]
  back 1: [last, previous, prior]
  unit day: [day]
  unit week: [week]
  unit month: [month]
  unit quarter: [quarter, q]
  unit half: [half, h]
  unit year: [year]
  to_date week: [wtd]
  to_date month: [mtd]
  to_date quarter: [qtd]
  to_date year: [ytd]
  date: [date]
  so: [so]
  far: [far]
  recent: [past, trailing]
  ago: [ago]
  from: [from, since, starting]
  to: [to, through, thru]
  until: [until, till]
  before: [before]
  after: [after]
  between: [between]
  and: [and, vs, versus]
  start: [start, beginning]
  end: [end]
  all: [all]
  time: [time]
  skip: [the, of, st, nd, rd, th, inclusive]
