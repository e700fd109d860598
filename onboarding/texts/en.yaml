number_of: Number of {things}
rows_of: Number of rows in {table}
own: "{thing} {attribute}"
value: Total value
value_description: "{price} times {quantity}, added up."
takings: sales revenue
