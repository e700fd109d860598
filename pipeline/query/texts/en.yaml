# Keys
day: Day
week: Week
month: Month
quarter: Quarter
half: Half-year
year: Year
fiscal_quarter: Fiscal quarter from
fiscal_half: Fiscal half-year from
fiscal_year: Fiscal year from
part_weekday: Weekday
part_weekend: Weekend
part_day_of_month: Day of the month
part_month: Month of the year
part_hour: Hour
part_time_of_day: Time of day
flag_on: "yes"
flag_off: "no"

# Figures
rows: "{table} (rows)"
# A stored clarification remembers its choices by these four.
sum: "{title} (sum)"
avg: "{title} (average)"
min: "{title} (lowest)"
max: "{title} (highest)"
median: "{title} (median)"
percentile: "{title} (percentile {percentile})"
distinct: "Number of {title:plur}"
at: "{figure} ({move})"
versus_difference: "Difference in {figure:lower} from {other}"
versus_change: "Change in {figure:lower} on {other}"
versus_share: "{figure} as % of {other:lower}"
versus_ratio: "Ratio of {figure:lower} to {other:lower}"
share_of_all: "Share of {figure:lower} ({keys:lower})"
across_sum: "Total {figure:lower}"
across_avg: "Average {figure:lower} {per}"
across_min: "Lowest {figure:lower} {per}"
across_max: "Highest {figure:lower} {per}"
across_median: "Median {figure:lower} {per}"
across_percentile: "Percentile {percentile} of {figure:lower} {per}"
per_time: per {unit:lower}
per_unit: per {unit:lower}
where: "{figure} with {tests}"
running: "Running total of {figure:lower}"
moving: "{count}-point moving average of {figure:lower}"
band: "Class ({ranges})"
points: pp
units: {шт.: pcs, шт: pcs, кг: kg, мин: min, м²: m², руб.: RUB}  # As a card in another language may write them.
difference_heading: Change
change_heading: Change, %
difference_from_heading: Difference
change_from_heading: Difference, %
share_heading: Share

# Moves
back_one_period: the period before
back_one_day: a day earlier
back_one_week: a week earlier
back_one_month: a month earlier
back_one_quarter: a quarter earlier
back_one_half: half a year earlier
back_one_year: a year earlier
back_period: "{count} periods earlier"
back_day: "{count} days earlier"
back_week: "{count} weeks earlier"
back_month: "{count} months earlier"
back_quarter: "{count} quarters earlier"
back_half: "{count} half-years earlier"
back_year: "{count} years earlier"
all: "all of {keys}"

# Conditions and rankings
except: "except {what}"
contains: "{key} contains “{text}”"
among: "{key} among ({query})"
total: "{unit} with {test} in all"
with_rows: "data in “{table}”"
without_rows: "no data in “{table}”"
above: "{subject} above {limit:lower}"
at_least: "{subject} of at least {limit:lower}"
below: "{subject} below {limit:lower}"
at_most: "{subject} of at most {limit:lower}"
equals: "{subject} = {limit}"
differs: "{subject} ≠ {limit}"
went_up: "{figure} up{by} on {other}"
went_down: "{figure} down{by} on {other}"
by_more_than: " by more than {size}"
and: " and "
beyond: "{subject} beyond ±{limit}"
top_sorted_highest: "{by}, highest first"
top_sorted_lowest: "{by}, lowest first"
top_one_highest: "the highest by {by:lower}"
top_one_lowest: "the lowest by {by:lower}"
top_rows_highest: "the {size} highest by {by:lower}"
top_rows_lowest: "the {size} lowest by {by:lower}"
top_percent_highest: "the highest {size}% by {by:lower}"
top_percent_lowest: "the lowest {size}% by {by:lower}"
top_reach_highest: "the largest that make up {size}% of {by:lower}"
top_reach_lowest: "the smallest that make up {size}% of {by:lower}"
top_within_highest: "the largest that stay within {size}% of {by:lower}"
top_within_lowest: "the smallest that stay within {size}% of {by:lower}"
top_skip: "{top}, after the first {skip}"
top_per: "{top} in each {keys:lower}"
split_by: "by {columns:list}"
against: " against "
against_move: "{move}"
all_time: all time

# Notes under an answer
data_ends: "The “{table}” data ends on {day}."
data_begins: "The “{table}” data begins on {day}."
incomplete: "The “{table}” data is fully loaded only up to {day}. Later days are partial, so do not read them as a drop."
unequal: "The periods differ in length: {first} and {second} days with data."
cut_to_loaded: "The data is loaded up to {day}, so everything is counted for the same stretch of days."
last_days: As of the last day with data in each period.
timeless: "“{table}” is taken as it is now, whatever the period."
whole_rows: "“{table}” has one row for each {grain}, so this is for the whole {grain}, not only the days asked for."
prorated: "“{table}” has one row for each {grain}, so it is prorated by days."
missing_members: "No row on {day}, and so not counted: {members}."
missing_on_some_days: "No row on some of the days, and so not counted there: {members}."
and_more: "{members} and more"
zeros: {one: "{count} is at zero.", other: "{count} tie at zero."}
not_ranked: "{period} is not over, so it is not ranked."
only_with_rows: Only those with data

# Why a query is refused. The holes are the nodes that the reason names.
unfit_unknown_name: The question uses something that is not in the tables that you can see.
unfit_nothing_asked: The question names nothing to count or to list.
unfit_unreachable: "“{0}” is not kept by “{1}”."
unfit_no_dates: "“{0}” has no dates, so it cannot be taken for a period."
unfit_no_time_of_day: "“{0}” has dates but no times of day."
unfit_wrong_type: "“{0}” does not hold the kind of value that this needs."
unfit_too_fine: "“{0}” is kept for longer periods, and cannot be split by “{1}”."
unfit_balance_over_time: "“{0}” is a balance, so it cannot be added up over days. Ask for it on a date, by day, or on average."
unfit_balance_with_flow: "“{0}” adds a balance and a flow in one expression. Its card should make it a formula of two metrics."
unfit_not_additive: "“{0}” does not add up, so it has no share, sum or running total here."
unfit_unlike_units: "“{0}” and “{1}” are in different units."
unfit_needs_period: This needs one period with a start and an end.
unfit_needs_key: "“{0}” needs something to be split by, such as stores or days."
unfit_needs_time_key: "“{0}” needs to be split by days, weeks or months for this."
unfit_key_not_shown: "“{0}” must be one of the things that the rows are split by."
unfit_bad_number: A number in the question is out of range.
unfit_no_such_code: "The data has no {0} “{1}”. Please check it and ask again."
unfit_too_large: The question is too large. Please ask it in parts, or for a shorter period.
