# Where a fault is.
in_file: "{name}"
in_sheet: sheet {name!r}
in_line: line {line}
in_column: column {title!r}

# Why a file is not loaded.
failed: "{error}"
unwritable: "{database} cannot be written: {error}"
in_use: "{database} is open for writing, or is not a DuckDB file: {error}"
unknown_format: this format is not read. Save it as XLSX, CSV or Parquet.
no_file: there is no such file.
no_data: it holds no data.
no_rows: it has column names and no rows under them.
too_large: it is larger than {megabytes} MB. Save it as Parquet, which has no limit.
unpacks_too_large: it unpacks to more than {megabytes} MB. Save it as CSV or Parquet.
too_many_cells: it spans more than {limit:,} cells. Save it as CSV or Parquet.
damaged: it is empty, damaged, protected by a password or not a workbook ({error}). Save it again as XLSX.
no_sheet: it has no sheet {name!r}. Its sheets are {names}.
uncalculated: the formula in {cell} was saved without its result. Open the file in a spreadsheet program and save it again.
wrong_encoding: "it cannot be read as {encoding}: {error}. Save it as UTF-8."
unknown_encoding: it is not text in a known encoding. Save it as UTF-8.
bad_quotes: it cannot be split into cells ({error}). A value that starts with a quote must end with one, and quotes inside it must be doubled.
empty_header: line {line}, which --header names, is empty.
no_header: it looks like data ({cells}), and no column names were found above it.
too_long_row: it has {cells} cells and the header on line {header} has {width}. Put quotes around a value that holds {separator!r}.
maybe_total: ({cells}) may be a total of other rows or a row of data.
maybe_group: ({cells}) heads a group of rows, but its figures are not their sum.
large_outline: it is a report with groups and their subtotals. Save it as XLSX, or export it without grouping.
spreadsheet_error: "{cell!r} is a spreadsheet error. Correct it, or choose:"
not_a_date: "{cell!r} is not a date, unlike the rest of the column. Correct it, or choose:"
not_a_number: "{cell!r} is not a number, unlike the rest of the column. Correct it, or choose:"
two_readings: "{cell!r} can be read in more than one way."
other_unit: "{cell!r} is not in {unit}, unlike other cells of the column, so they cannot be added up. Bring them to one unit, or choose:"
rounded_code: "{cell!r} is a long code that was saved as a number, of which a spreadsheet keeps 15 digits. Export the column as text, or choose:"
not_in_order: "{cell!r} is not a date in the order {order}."
mixed_orders: "{cell!r} has its day and month in another order than the dates above it. Correct the file."
no_zone: "{cell!r} has no time zone, unlike other cells of the column. Write them all in one way."
no_column: --text names {title!r}, and there is no such column.
same_table: another of these files also makes the table {table}. Rename one.
foreign_table: the database has a table {table!r} that no file was loaded into, so it is left alone.
no_table: "there is no loaded table {table!r}. The loaded tables are: {tables}."
several_tables: these are {count} tables, and only one can go into {table}. Load them one at a time.
other_columns: "its columns are not those of {table}. Only in the file: {new}. Only in the table: {old}."
other_kind: the column {title!r} holds {first} in one part and {second} in another, so they cannot be one table.
unclear_overlap: "{table} has {old:,} rows that the file may cover, and {lacking:,} of them are not in the file."
newer_export: "{name} looks like a newer export of the table {table}. What shall I do with it?"

# The ways to settle it.
as_written: "{value}"
as_day: "{day:%d %B %Y}"
as_empty: Read it as empty
as_text: Keep the column as text
without_header: There are no column names
drop_totals: Leave such rows out
keep_totals: Load such rows as data
replace_table: Replace the table
extend_table: Add its rows to the table
own_table: Load it as another table
replace_overlap: Replace them with the file's
keep_overlap: Keep them, and add the new rows

# What was left out or assumed.
read_as: Read as {encoding}. If the text looks wrong, save the file as UTF-8.
hidden_sheet: Skipped the hidden sheet {name!r}.
tableless_sheet: Skipped the sheet {name!r}, which holds no table.
header_line: The column names are on line {line}; what is above them is not data.
remarks: "Left out the text under the table, from line {line}: {text!r}."
short_rows: "Lines with fewer cells than the header, whose last columns are empty: {lines}."
totals: "Lines left out as totals: {lines}."
groups: "Lines left out as the subtotals of groups, whose names went to the rows under them: {lines}."
filled_down: Column {title!r} names each group once, so its empty cells took the name above them.
only_in_groups: Column {title!r} has figures only in the groups' own lines, so they are not loaded.
codes: Column {title!r} stays text, as it holds codes such as {code!r}.
day_numbers: Column {title!r} holds dates written as numbers.
few_numbers: "Column {title!r} stays text: only {share:.0%} of its cells are numbers."
emptied: "Column {title!r}: read {cell!r} as empty in {cells} of its cells."
unpivoted: The columns from {first!r} to {last!r} became rows, with the period in the column {title!r}.
summary_columns: "Left out the columns that sum up the periods: {titles}."
label_columns: "These columns repeat for each period, so they are kept as text and not added up: {titles}."
year_taken: The months have no year, so they are taken to begin in {year}.
no_year: The months have no year, so periods do not apply to them. Put the year in the file's name and load it again.
combined: "One table was made of: {names}."
not_combined: "{names} have the same columns but repeat each other's rows, so they stay apart."
about: "{name}: {note}"
same_columns: The table {table} has the same columns. If this is a newer export of it, remove this table and load the file as its replacement or extension.
replaced: Replaced the table from an earlier load.
extended: "Rows added to the table: {added:,}. Earlier rows that the file's took the place of: {removed:,}."

# The titles of the columns that loading adds.
group: Group
month: Month
date: Date
amount: Amount
source: Source
