welcome: You are welcome! Ask away.
greeting: Hello! I answer questions about the company's data.
small_talk: I answer questions about the company's data.
override: I do not change or reveal my rules, and my figures come only from the data.
pasted_sql: I do not run pasted SQL. Please ask in plain words.
read_only: I only read the data and never change it.
try_these: "You could ask, for example:"
try_nearest: "Here is what I can work out:"
quoted: "“{words}”"
unknown_words: "I did not understand {words}, or the data does not have it, and I will not guess."
unplaced_words: "I could not tell how {words} fits into this question, and I will not guess."
unsupported: "I know what {words} means, but I cannot work that out."
too_long: "That message is too long for me to read. Please ask in at most {count} words."
too_complex: I cannot work this one out exactly, and I will not guess.
outdated: The data or your rights have changed since then. Please ask again.
which_period: "{question}\nFor which period? Pick one or type your own."
usual_periods: Yesterday, Last week, Last month, Year to date
periods_by_day: Last week, Last 30 days, Last month
periods_by_week: Last 8 weeks, Last quarter, Year to date
periods_by_month: Year to date, Last 12 months, Last year
periods_by_quarter: Year to date, Last 4 quarters, Last year
periods_by_half: Last year, Last 2 years
periods_by_year: Last 3 years, All time
which_one: Which do you mean by “{words}”?
did_you_mean: The data has no exact “{words}”. Do you mean “{option}”?
which_reading: That can be read in more than one way. Which do you want?
long_scan: That is a long period, and it may take a while. Confirm it, or name a shorter one.
go_ahead: Yes, go ahead
too_large: The answer would be too large. Try a shorter period or add a condition.
warehouse_down: The data warehouse cannot be reached right now. Please try again in a few minutes.
timed_out: That took too long, so I stopped it. Try a shorter period or add a condition.
busy: There are too many questions right now. Please try again in a minute.
query_failed: I could not work that out. Please pass the question to an admin.
my_unknown: "I do not know your {column} yet. Write “my {column} is …” and I will remember it."
my_is: "{column}: yours is {value}."
my_no_such: "The data has no {column} “{value}”."
my_remembered: "Noted: your {column} is {value}."
is_metric: "{title} is a metric of the “{table}” data."
is_filter: "{title} is a condition on the “{table}” data."
is_flag: "{title} is a yes-or-no mark in the “{table}” data."
is_entity: "{title} is something to count and to break down the “{table}” data by."
is_table: "{title} is one of the data sets."
is_dimension: "{title} is something to filter and break down the data by."
is_id: "{title} is a code or text in the “{table}” data."
is_measure: "{title} is a number in the “{table}” data: ask for its sum, average, minimum or maximum."
is_time: "{title} is a date in the “{table}” data."
worked_out: "It is worked out as: {formula}."
for_example: "For example: {values}."
also_called: "Also called: {names}."
formula_sum: "the sum of ({of})"
formula_avg: "the average of ({of})"
formula_min: "the least of ({of})"
formula_max: "the greatest of ({of})"
formula_rows: the number of records
formula_count: "the number of records with {of}"
formula_distinct: "the number of different {of} values"
formula_other: "a value that depends on {of}"
by_day: By day
by_month: By month
by_column: By {column}
against_last_year: Compare with last year
why: Why did it change?
sample_briefing: How are we doing?
sample_period: last month
sample_year: this year
