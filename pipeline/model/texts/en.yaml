chat: I answer questions about the company's data.
forbidden: I only read data, and answer questions asked in plain words. I can't run commands or SQL, or change anything.
missing: The data you can see doesn't have that, and I won't substitute something similar.
missing_words: I couldn't find “{words}” in the data you can see, and I won't substitute something similar.
gave_up: I couldn't work this out reliably, and I'd rather not give you a doubtful figure. Try asking another way, or in parts.
down: The model that handles complex questions is unavailable. Please try again later. I can still answer simple questions.
late: The model that handles complex questions didn't reply in time. Please try again later. I can still answer simple questions.
unused: "Read in another sense, or not as a condition: {words}."

all_time: all time
last_day: last day with data
first_day: first day with data
and: " and "
or: " or "
not: "not ({0})"
is: "{0}: {1}"
is_not: "{0}: except {1}"
"yes": "{0}"
"no": "{0}: no"
empty: "{0}: empty"
filled: "{0}: not empty"
between: "{0}: from {1} to {2}"
like: "{0}: matching “{1}”"
among: "{0}: among ({1})"
not_among: "{0}: not among ({1})"
exists: "with {0}"
not_exists: "without {0}"
matched: "only with a match in “{0}”"
without: "leaving out ({0})"
also: "and also ({0})"
limit: "first {0}"
offset: "skipping {0}"
ascending: "{0}, lowest first"
descending: "{0}, highest first"
per: "per {0}"
when: "{1} if {0}"
otherwise: "otherwise {0}"
sum: "{0}, total"
avg: "{0}, average"
min: "{0}, minimum"
max: "{0}, maximum"
median: "{0}, median"
percentile: "{0}, quantile {1}"
distinct: "{0}, distinct count"
count: "{0}, count"
rows: Count
any: "at least once {0}"
all: "always {0}"
rank: rank
running: "{0}, cumulative"
moving: "{0}, moving window"
overall: "{0} over all rows"
previous: "{0}, previous value"
next: "{0}, next value"
formula: "calculated from: {0}"
condition: "special condition ({0})"
now: now
parts: {day: Day, week: Week, month: Month, quarter: Quarter, year: Year, hour: Hour, dow: Day of the week, isodow: Day of the week}
