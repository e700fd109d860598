for_day: for a day
for_week: for a week
for_month: for a month
for_quarter: for a quarter
for_half: for a half-year
for_year: for a year
since_week: for the week so far
since_month: for the month so far
since_quarter: for the quarter so far
since_half: for the half-year so far
since_year: for the year so far
below: "{figure} {span} below {limit}"
at_most: "{figure} {span} at or below {limit}"
above: "{figure} {span} above {limit}"
at_least: "{figure} {span} at or above {limit}"
equal: "{figure} {span} at exactly {limit}"
below_other: "{figure} {span} lower than {limit}"
at_most_other: "{figure} {span} no higher than {limit}"
above_other: "{figure} {span} higher than {limit}"
at_least_other: "{figure} {span} no lower than {limit}"
equal_other: "{figure} {span} the same as {limit}"
falls: "{figure} {span} lower than {against}{size}"
rises: "{figure} {span} higher than {against}{size}"
changes: "{figure} {span} higher or lower than {against}{size}"
by_at_least: " by {size} or more"
by_more_than: " by more than {size}"
same_weekday: on the same day a week earlier
unusual_either: "{figures} {span} well above or below what is usual for the weekday"
unusual_down: "{figures} {span} well below what is usual for the weekday"
unusual_up: "{figures} {span} well above what is usual for the weekday"
any_member: "{keys}: any"
and: " and "

terms_day: I check each day once it is over and its data is loaded, and write once for each event.
terms: I check once the period is over and its data is loaded, and write once for each event.
terms_so_far: I check every day once its data is loaded, and write on the first day that this holds.

against: "{value} against {baseline}"
against_usual: "{value}, usually about {baseline}"
and_more: …and {count} more
also_on: "It also fired earlier: {periods}."
never_fired: Over {period} it would never have fired.
fired:
  one: Over {period} it would have fired once in {checks}.
  other: Over {period} it would have fired {count} times in {checks}.
too_often: That is often, so you may want a stricter condition.
last_time: "The last time:"

example: "For example: “tell me if {figure} for a day drops by 20%”, or “tell me if anything is unusual”."
unknown_words: "I couldn't set that alert: I don't know what {words} means."
unclear: "I couldn't set that alert: I didn't understand the condition."
no_figure: To set an alert, name the figure to watch.
no_test: To set an alert, name a limit or the size of a change.
fixed_period: An alert watches each new day, week or month, so its condition cannot have {words} in it.
too_fine: I check alerts once a day, when the day is over and loaded. I cannot watch by the hour or the minute.
one_test: Please set conditions joined by “or” as separate alerts.
not_dated: This data is not kept by day, so there is nothing in it to watch.
not_a_test: An alert holds a figure against a limit, a plan or an earlier period. I don't watch ranks, or the average of a period.
unusual_by_day: I look for the unusual only day by day. For a week or a month, name a limit or the size of a change.
quoted: “{words}”
