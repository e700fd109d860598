# pipeline/language/inflection.py explains what follows a field's colon.
and: " and "
and_more: "{names} and {count} more"
of_plan: of plan
nothing_loaded: The data has no finished day yet.
outside_data: "There is not enough data for {period}: it covers {loaded}."
no_rows: There is no data for these conditions in this period.

# The briefing.
briefing: Briefing
briefing_for: Briefing for {period}
score: "{metric}: {value}."
score_compared: "{metric}: {value}, {comparisons}."
on_period: on {period}
on_month: on {period}
on_year: on last year
unusual_day: "{day} was unusual: {metric:lower} {value} against a usual {usual} ({change})."
mover: "“{name}” ({column:lower}) stands out: {metric:lower} {now} against {before} ({change})."
behind_plan: "Behind plan: {names}."
over_plan: "Over plan: {names}."
heading_for: "Estimate for {day}: about {percent} of plan ({range})."
largest: "“{name}” ({column:lower}) comes first: {metric:lower} {value}."
nothing_unusual: I found no unusual day and no sharp shift.
substitute: The period you named has no finished day in the data yet, so this is the latest one that has.
unequal: "The periods differ in length: {own} days against {other}."
loaded_until: The data is loaded up to {day}.
by_day: "{metric} by day"
by_week: "{metric} by week"
by_month: "{metric} by month"
by_quarter: "{metric} by quarter"
by_year: "{metric} by year"
unfinished: The last column runs to {day}.
largest_title: "{metric}: the top by {column:lower}"
column_metric: Metric
column_unit: Unit
column_value: Value
column_previous: Previous period
column_last_year: Last year
column_plan: Plan

# Buttons. Those with no edit are read as if they were typed.
same_briefing: And the briefing?
will_we: Will we meet the plan?
month_estimate: Forecast for this month
plan_by: Plan {by}
why: Why did it change?

# The pace. A text that ends in _budget is for a plan that must not be exceeded.
pace: Estimate for the end of the period
too_far: I estimate only to the end of the running month or quarter, and make no forecasts beyond it.
cannot_project: "I cannot estimate “{metric}” for the end of the period: that works only for amounts that add up day by day."
no_plan: The data has no plan for “{metric}”.
no_plan_here: The plan is not kept at this level.
plan_is_empty: The data has no plan for {period}.
plan_ends: The plan is set only up to {day}, so there is no plan for the whole period to compare with.
plan_is_coarser: The plan is kept by longer periods, and {period} has none of its own.
likely: The plan for {period} will most likely be met.
unlikely: The plan for {period} will most likely be missed.
close_ahead: The plan for {period} is a close call, more likely met than missed.
close_behind: The plan for {period} is a close call, more likely missed than met.
met: The plan for {period} has been met.
missed: The plan for {period} was missed.
likely_budget: We will most likely stay within the plan for {period}.
unlikely_budget: The plan for {period} will most likely be exceeded.
close_ahead_budget: The plan for {period} is a close call, more likely kept than exceeded.
close_behind_budget: The plan for {period} is a close call, more likely exceeded than kept.
met_budget: We stayed within the plan for {period}.
missed_budget: The plan for {period} has been exceeded.
estimate: "The estimate for {day} is about {value}, between {low} and {high}."
estimate_of_plan: That is {range} of plan.
short_history: "I cannot estimate the end of the period: that takes at least three weeks of data."
so_far: "{metric} for {period}: {value}."
so_far_of_plan: "{metric} for {period}: {value} of {plan} ({percent})."
need:
  one: The plan needs {value} on the last day.
  other: "The plan needs {value} a day: {left} in the {count} days left."
need_budget:
  one: Staying within the plan allows {value} on the last day.
  other: Staying within the plan allows {value} a day for the {count} days left.
usually: Such days usually come to {value}.
method:
  other: This is an estimate from the weekdays of the last {count} weeks. It knows nothing of holidays or promotions.
member_of_plan: about {percent} of plan ({range})
member_estimate: about {value}, between {low} and {high}
member_so_far: "{value} so far"
member_need: needs {value} a day
member_need_budget: may take {value} a day
more_in_excel: "{count} more are in Excel."
pace_title: Plan for {period}
estimate_title: Estimate for {period}
estimate_by: Estimate for {day}
done_by: Actual to {day}
need_title: Needed a day
need_title_budget: Allowed a day
usual_day: usually {value}
plan_line: Plan {value}
running_total: "{metric}, running total"
dotted: The dotted line is an estimate, and the band is its range.
column_so_far: Actual
column_estimate: Estimate
column_estimate_low: Estimate, low
column_estimate_high: Estimate, high
column_needed_per_day: A day to plan
