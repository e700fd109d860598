# Patterns are CLDR's.
day: d MMM yyyy
month: LLLL yyyy
quarter: QQQ yyyy
year: yyyy
half: H{half} {year}
short_day: d MMM
short_month: LLL yyyy
since: from {first}
until: up to {last}
all_time: all time
money: "{sign}{unit}{digits}"
percent: "{sign}{digits}%"
excel_day: yyyy-mm-dd

"yes": "yes"
"no": "no"
no_label: (not set)
blank_label: (blank)
no_figure: no data
not_a_number: undefined
rest: The rest
total: Total

empty: There is no data that meets these conditions.
against: "{now} against {before}"
alone: "{now}, with nothing to compare"
gone: no data, against {before}
compared: "{now} against {before}"
level: "{title}: every value is {high}"
extremes: "{title}\nHighest: {high} — {highest}\nLowest: {low} — {lowest}"
sum: "Total: {figure}"
grew: "Largest rise: {label}, {change}"
fell: "Largest fall: {label}, {change}"
rows:
  one: The file has {number} row.
  other: The file has {number} rows.
columns: "Columns: {titles}."

cut: "The result is cut: there are more rows than the first {number} given here. Narrow the period or add a condition."
excel_rows: "The result is cut: an Excel sheet holds at most {number} rows. Narrow the period or add a condition."
excel_text: "Long texts are cut: an Excel cell holds at most {number} characters."
gaps: A gap in the chart means no data, not zero.
undated: Rows with no date are not in the chart.
infinite: Infinite values are not in the chart.
some_series: The chart shows the {shown} largest series of {total}; Excel has them all.
some_figures: The chart leaves some figures out; Excel has them all.
partial: "Only part of {bucket} is counted: {period}."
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

data_sheet: Data
about_sheet: What was counted
