in_total: As one figure
one_by_one: One by one
on_average: On average
as_difference: By the amount of the change
as_percent: By the change in per cent
of_all_rows: The figure for all of them together
share_of: "Share of: {what}"
against: "Against {period}"
top_per: "Ranked apart for each: {keys}"
periods_day: Yesterday, Today
periods_week: Last week, This week, Last 7 days
periods_month: Last month, This month, Last 30 days
periods_quarter: Last quarter, This quarter
periods_half: Last half, This half
periods_year: This year, Last year, Last 12 months
left_out: "Leaving out “{words}”: "
impossible_date: "“{date}” is not a possible date or period. Please check it and ask again."
all_of_them: "All with “{word}”"
