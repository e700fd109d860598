# Patterns are CLDR's.
day: d MMM yyyy
month: LLLL yyyy
quarter: QQQ yyyy
year: yyyy
half: H{half} {year}
long_day: d MMMM yyyy
day_and_month: d MMMM
long_quarter: QQQ yyyy
long_year: yyyy
short_day: d MMM
month_alone: LLL
short_month: LLL yyyy
since: from {first}
until: up to {last}
all_time: all time
money: "{sign}{unit}{digits}"
percent: "{sign}{digits}%"
excel_day: yyyy-mm-dd

"yes": "yes"
"no": "no"
weekend: weekends
workdays: weekdays
no_label: (not set)
blank_label: (blank)
no_figure: no data
not_a_number: undefined
rest: The rest
total: Total

# Parts of sentences. pipeline/language/inflection.py explains what follows a field's colon.
for_period: for {period}
on_day: on {period}
than_period: "{other}"
than_day: "{other}"
than_last_year: a year earlier
than_other: "{other:lower}"
scope_against: "{scope} against {other}"
quoted: “{text}”
except: except {names}
conditions_below: on the conditions below
indicator: “{name}”
number_of: number of {name:lower}
group: group
share_of: share of {figure:lower}
share_of_part: the share of “{part}” in {figure:lower}
named: "{label} ({value})"
and_more: "{names} and {number} more"
unfinished_label: "{period}*"

# One figure.
figure: "{name} {scope} came to {value}."
plain_figure: "{name} {scope}: {value}."
more: That is {size} above {than} ({before}).
less: That is {size} below {than} ({before}).
same: That is level with {than}.
completion: "{plan} completion"
plan_met: That is {percent} of the plan.
both_sizes: "{size}, or {percent},"
other_side: "There is nothing to compare. {other}: {value}."
per_day_more: Per day it is {percent} higher ({own} days against {other}).
per_day_less: Per day it is {percent} lower ({own} days against {other}).
per_day_same: Per day it is the same ({own} days against {other}).

# Many rows.
heading: "{name} {scope}."
total_figure: "{name} {scope} came to {value} in all."
overall_figure: "{name} {scope} came to {value} overall."
course: "{name} {scope} went from {first} to {last}."
extremes: "{high} had the highest {noun:lower} {scope}, and {low} the lowest."
most_and_least: The largest is {high}, and the smallest {low}.
highest_and_lowest: The highest is {high}, and the lowest {low}.
pair: "{high} is {size} above {low}."
plan_ends: "{high} is furthest along its plan, and {low} the least."
by_key: "By {key:lower}, {ends:lower}"
latest: "{name} for {period}: {rows}."
level: "{noun} {scope} came to {value} everywhere."
mostly_above: "{name} {scope} came in above {than} in {count} of {total} cases."
mostly_below: "{name} {scope} came in below {than} in {count} of {total} cases."
range_of_changes: The difference ranges from {low} to {high}.
nothing_compared: "{name} {scope}: there is nothing to compare with."
rose: "{label} rose most: {change}."
fell: "{label} fell most: {change}."
ahead: "{label} is furthest ahead: {change}."
behind: "{label} is furthest behind: {change}."
listing: "{units:plur} {scope}: {number} in all."
kept:
  one: There is one {units:lower} with {tests} {scope}.
  other: There are {number} {units:plur} with {tests} {scope}.
classes: "{units:plur} by class {scope}: {classes}."
class: "{number} in {label}"

# Rankings.
highest: highest
lowest: lowest
largest: largest
smallest: smallest
rise: rise in {noun:lower}
fall: fall in {noun:lower}
lead: lead in {noun:lower}
lag: shortfall in {noun:lower}
ranked_where: with {tests}
top_one: "The {units:lower} {tests} with the {end} {noun:lower} {scope}"
top_many: "The {units:plur} {tests} with the {end} {noun:lower} {scope}"
top_reach: "It takes {number} {units:plur} to make up {share} of {noun:lower} {scope}."
top_within: "{number} {units:plur} together stay within {share} of {noun:lower} {scope}."
among_them: The first of them
place_one: "The {units:lower} {tests} in place {place} by {noun:lower} {scope}"
place_many: "The {units:plur} {tests} from place {place} by {noun:lower} {scope}"
place_from_end_one: "The {units:lower} {tests} in place {place} from the bottom by {noun:lower} {scope}"
place_from_end_many: "The {units:plur} {tests} from place {place} from the bottom by {noun:lower} {scope}"
top_per: "{top}, in each {key:lower}"
latest_one: "The last {units:lower} {tests} {scope}"
latest_many: "The last {units:plur} {tests} {scope}"
earliest_one: "The first {units:lower} {tests} {scope}"
earliest_many: "The first {units:plur} {tests} {scope}"
sorted_one: "{units} {tests} {scope}"
sorted_many: "{units:plur} {tests} {scope}"
winner: "{top} is {label}: {value}."
winner_alone: "{top} is {label}."
winners: "{top}: {rows}."

# A row in a list.
against: "{now} against {before}"
alone: "{now}, with nothing to compare"
gone: no data, against {before}
change_against: "{name} against {other}"
and: "{first} and {last:lower}"
current: this period
part_of: "{part} of {whole}"

empty: There is no data that meets these conditions.
empty_in_scope: "There is no data {scope}."
none_kept: There are no {units:plur} with {tests} {scope}.
nearest: The nearest period with data is {period}.
in_thousands: thousands
in_millions: millions
in_billions: billions
rows:
  one: The file has {number} row.
  other: The file has {number} rows.
with_pivot: The file has a pivot table, and all its rows.
columns: "Columns: {titles}."

cut: "The result is cut: there are more rows than the first {number} given here. Narrow the period or add a condition."
excel_rows: "The result is cut: an Excel sheet holds at most {number} rows. Narrow the period or add a condition."
excel_text: "Long texts are cut: an Excel cell holds at most {number} characters."
gaps: A gap in the chart means no data, not zero.
undated: Rows with no date are not in the chart.
infinite: Infinite values are not in the chart.
some_series: The chart shows the {shown} largest series of {total}; Excel has them all.
some_figures: The chart leaves some figures out; Excel has them all.
partial: "Counted in part: only {periods}."
partial_day: The data for {periods} is not complete yet.
star: "* counted in part"
pie_of_shown: The shares are of the sum of the rows shown.
by_model: An AI model wrote this query. Check in the line below that it counted what you meant.
by_template: Worked out like a similar question that was confirmed.
restricted: Only the data that you have access to is counted.

not_saved: A chart or a file cannot be saved just now, so here it is as text.
not_saved_too_long: A chart or a file cannot be saved just now, and the rows do not fit a message. Narrow the question, or try later.
too_long: That is too much for a message, so here it is as a file.
no_figures: "I can't draw a chart: the answer has no figures."
too_many_bars: "I can't draw a chart: there are too many rows. Try asking for the top 20."
incomplete: "I can't draw a chart: it would show only some of the rows."
no_axis: A line can only show a change over time.
no_parts: A pie can only show positive parts of one whole.
no_changes: A waterfall can only compare two periods by the parts of one whole.

pivot_sheet: Pivot
data_sheet: Data
about_sheet: What was counted
