day: Day
week: Week
month: Month
quarter: Quarter
year: Year
sum: "{title} (sum)"
avg: "{title} (average)"
min: "{title} (lowest)"
max: "{title} (highest)"
distinct: "{title} (count)"
change: Change
change_percent: Change, %
points: pp
share: Share
share_of: "share of {what}"
split_by: "by {columns}"
except: "except {what}"
highest: "the {count} highest"
lowest: "the {count} lowest"
highest_one: the highest
lowest_one: the lowest
against: " against "
all_time: all time
flag_on: "yes"
flag_off: "no"
in_total: As one figure
one_by_one: One by one
impossible_date: "“{date}” is not a possible date or period. Please check it and ask again."
no_such_code: "The data has no {column} “{code}”. Please check it and ask again."
data_ends: "The “{table}” data ends on {day}."
data_begins: "The “{table}” data begins on {day}."
incomplete: "The “{table}” data is fully loaded only up to {day}. Later days are partial, so do not read them as a drop."
unequal: "The periods differ in length: {first} and {second} days with data."
last_days: As of the last day with data in each period.
