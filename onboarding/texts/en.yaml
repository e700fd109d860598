# In a card.
number_of: Number of {things}
rows_of: Number of rows in {table}
sold: "{things} sold"
own: "{thing} {attribute}"
number: number
whole_key: whole key
date: Date
days: days
wait: Days from “{start}” to “{end}”.
value: Total value
times_quantity: The price times the quantity.
less_discount: The price times the quantity, less the discount.
cost_times_quantity: The purchase price times the quantity.
less: "{amount} less {discount}"

# Why a column is hidden.
hidden_personal: likely contacts, documents or other personal data
hidden_names: names of private customers
hidden_nested: not plain values
hidden_repeated: repeats on each line of an order, so a sum would count it many times
hidden_restated: repeats a part of the table's date
hidden_translated: repeats another column in a foreign language
hidden_new: new in a card that was written by hand
all_hidden: Every column looks personal, or holds no plain values.

question_time: "{table}: which date does a period, such as “in May”, go by?"
question_order: "{table}: which comes first in “{column}”?"
question_revenue: "{table}: what is the revenue?"
question_amount: "{table}: which is the main amount?"
question_meaning: "{table}: what is “{column}”?"
question_returns: "{table}: returns have the same sign as sales. What should totals do with them?"
question_names: "{table}: may those who ask see customers' names?"

option_no_date: None of them
option_dd: The day
option_mm: The month
option_subtract: Subtract them
option_add: Add them like any other row
option_show: Show them
option_hide: Hide them
option_revenue: Revenue
option_cost: The cost of the whole row
option_quantity: Units sold or moved
option_count: Something else that adds up
option_price: The price of one unit
option_unit_cost: The cost of one unit
option_balance: A balance at the end of the day
option_average: A rate or a size, to be averaged
option_code: A code
option_unknown: "Not sure: ask each time"
option_discount_rate: A discount in per cent
option_discount: A discount in money

# The first questions to try.
try_total: "{metric}"
try_by: "{metric} by {column}"
try_monthly: "{metric} by month"
try_top: "Top 5 {columns} by {metric}"
