# Sheets as lists of rows, and the table that they must give. A first cell may start with a ">" for each level of
# folding, or a "_" for each step of indent. `file` is the workbook's name; `formats` says how else it is saved.
folded groups:
  formats: [xlsx, xls, ods, csv]
  sheet: [[Item, Sum], [Cups, 30], [">Mug", 10], [">Bowl", 20], [Tools, 70], [">Saw", 25], [">Axe", 45], [Total, 100]]
  columns: [group_, item, sum]
  rows: [[Cups, Mug, 10], [Cups, Bowl, 20], [Tools, Saw, 25], [Tools, Axe, 45]]
  notes: "rows under them: 2, 5"
levels named one under another, as 1C names them:
  formats: [xlsx, xls, ods]
  sheet:
    - [Продажи]
    - ["Параметры:", "Период: 01.01.2024 - 31.01.2024"]
    - []
    - [Склад, Количество, Цена]
    - [Покупатель]
    - [Номенклатура]
    - [Южный, 9, 4]
    - [">Альфа", 3, 5]
    - [">>Чай", 1, 3]
    - [">>Кофе", 2, 6]
    - [">Бета", 6, 3]
    - [">>Чай", 6, 3]
    - [Итого, 9, 4]
  columns: [склад, покупатель, номенклатура, количество, цена]
  rows: [[Южный, Альфа, Чай, 1, 3], [Южный, Альфа, Кофе, 2, 6], [Южный, Бета, Чай, 6, 3]]
indented groups, as in a pivot table:
  formats: [xlsx, xls]
  sheet: [[Store / Item, n], [North, 3], [_Tea, 1], [_Rice, 2], [South, 4], [_Tea, 4], [Grand Total, 7]]
  columns: [store, item, n]
  rows: [[North, Tea, 1], [North, Rice, 2], [South, Tea, 4]]
groups in a column of their own:
  formats: [xlsx, csv]
  sheet: [[Store, Item, n], [North, null, 3], [null, Tea, 1], [null, Rice, 2], [South, null, 4], [null, Tea, 4]]
  rows: [[North, Tea, 1], [North, Rice, 2], [South, Tea, 4]]
folded subtotals under their rows:
  sheet: [[Store, Item, n], [">North", Tea, 1], [">North", Rice, 2], [North Total, null, 3], [">South", Tea, 4], [South Total, null, 4]]
  rows: [[North, Tea, 1], [North, Rice, 2], [South, Tea, 4]]
two levels of groups that only their sums show:
  formats: [csv]
  sheet: [[Item, n], [A, 37], [A1, 30], [x, 10], [y, 20], [A2, 7], [z, 7], [B, 16], [B1, 16], [v, 5], [w, 11]]
  rows: [[A, A1, x, 10], [A, A1, y, 20], [A, A2, z, 7], [B, B1, v, 5], [B, B1, w, 11]]
small counts that add up by chance:
  formats: [csv]
  sheet: [[Item, n], [a, 2], [b, 1], [c, 1], [d, 3], [e, 2], [f, 1]]
  rows: [[a, 2], [b, 1], [c, 1], [d, 3], [e, 2], [f, 1]]
plain rows folded away:
  sheet: [[Item, n], [a, 5], [">b", 1], [">c", 2], [d, 9]]
  rows: [[a, 5], [b, 1], [c, 2], [d, 9]]
a group that is not the sum of its rows:
  sheet: [[Item, n], [A, 3], [">x", 1], [">y", 2], [B, 9], [">z", 4]]
  error: [line 5, --totals drop]

months as columns:
  formats: [xlsx, xls, ods, csv]
  sheet: [[Store, Item, "Jan, 2024", Feb-24, 2024-03, Q1, Total], [101, Tea, 10, null, 30, 40, 40], [102, Rice, 1, 2, 3, 6, 6]]
  columns: [store, item, month, amount]
  rows: [["101", Tea, 2024-01-01, 10], ["102", Rice, 2024-01-01, 1], ["102", Rice, 2024-02-01, 2], ["101", Tea, 2024-03-01, 30], ["102", Rice, 2024-03-01, 3]]
  notes: Q1, Total
months as dates:
  formats: [xlsx, xls, ods]
  sheet: [[Item, 2024-01-01, 2024-02-01], [Tea, 1, 2]]
  rows: [[Tea, 2024-01-01, 1], [Tea, 2024-02-01, 2]]
months in digits:
  formats: [csv]
  sheet: [[Item, "01.2024", "02.2024"], [Tea, 1, 2]]
  rows: [[Tea, 2024-01-01, 1], [Tea, 2024-02-01, 2]]
a plan and a fact for each month:
  sheet: [[Статья, Январь 2024, null, Февраль 2024, null], [null, План, Факт, План, Факт], [Аренда, 1, 2, 3, null], [Связь, 5, 6, 7, 8]]
  columns: [статья, месяц, план, факт]
  rows: [[Аренда, 2024-01-01, 1, 2], [Связь, 2024-01-01, 5, 6], [Аренда, 2024-02-01, 3, null], [Связь, 2024-02-01, 7, 8]]
months whose year is in the file's name:
  file: бюджет 2023
  sheet: [[Статья, Декабрь, Январь], [Аренда, 1, 2]]
  rows: [[Аренда, 2023-12-01, 1], [Аренда, 2024-01-01, 2]]
  notes: begin in 2023
months with no year:
  file: budget_2025-01-15
  sheet: [[Item, May, June], [Tea, 1, 2]]
  rows: [[Tea, May, 1], [Tea, June, 2]]
  notes: periods do not apply
months as columns, left so:
  options: {wide: true}
  sheet: [[Item, May, June], [Tea, 1, 2]]
  rows: [[Tea, 1, 2]]
days that look like short years:
  sheet: [[Item, Jan 15, Jan 22, Feb 12], [Tea, 1, 2, 3]]
  rows: [[Tea, 1, 2, 3]]
groups with months as columns:
  sheet: [[Item, May 2024, June 2024], [Cups, 3, 4], [">Mug", 1, 4], [">Bowl", 2, null]]
  rows: [[Cups, Mug, 2024-05-01, 1], [Cups, Bowl, 2024-05-01, 2], [Cups, Mug, 2024-06-01, 4]]

a sheet for each month:
  formats: [xlsx, xls, ods]
  sheets:
    Март: [[Дата, Сумма, Скидка], [2025-03-01, 1, null]]
    Апрель: [[Сумма, Дата, Скидка, Заметка], [2.5, 2025-04-01, 1, x]]
  tables: [book]
  rows: [[2025-03-01, 1, null, null], [2025-04-01, 2.5, 1, x]]
sheets with no dates, and their summary:
  file: costs 2024
  sheets: {Jan: [[Item, n], [Rent, 5]], Feb: [[Item, n], [Rent, 5]], Summary: [[Item, n], [Rent, 10]], "2024": [[Item, n], [Rent, 10]]}
  tables: [costs_2024, costs_2024_summary, costs_2024_2024]
  rows: [[2024-01-01, Rent, 5], [2024-02-01, Rent, 5]]
numbered sheets that follow in time:
  sheets: {Sheet1: [[Day, n], [2024-01-01, 1]], Sheet2: [[Day, n], [2024-01-02, 2]]}
  rows: [[2024-01-01, 1], [2024-01-02, 2]]
a plan and a fact stay apart:
  sheets: {Plan: [[Day, n], [2025-01-01, 1]], Fact: [[Day, n], [2024-01-01, 2]]}
  tables: [book_plan, book_fact]
months that each repeat the year so far:
  sheets: {Jan: [[Day, n], [2024-01-05, 1]], Feb: [[Day, n], [2024-01-05, 1], [2024-02-05, 2]]}
  tables: [book_jan, book_feb]
  notes: stay apart
months in two currencies:
  sheets: {Jan: [[Item, n], [a, $1]], Feb: [[Item, n], [a, €1]]}
  error: [$, €]
months still to come:
  sheets: {May 2024: [[Item, n], [a, 1], [Total, 1]], June 2024: [[Item, n], [a, 2], [Total, 2]], July 2024: [[Item, n], [Total, 0]]}
  rows: [[2024-05-01, a, 1], [2024-06-01, a, 2]]
  notes: Skipped the sheet 'July 2024'
numbered groups:
  sheet: [[Line, Item, n], [1, Cups, 30], [">1.1", Mug, 10], [">1.2", Bowl, 20]]
  columns: [group_, line, item, n]
months with a unit:
  sheet: [[Статья, "янв.24, руб.", "февр.24, руб."], [Аренда, 1, 2]]
  columns: [статья, месяц, сумма]
groups with nothing but a name:
  sheet: [[Item, n], [Cups], [">Mug", 1], [">Bowl", 2], [Tools], [">Saw", 4]]
  rows: [[Cups, Mug, 1], [Cups, Bowl, 2], [Tools, Saw, 4]]
a group named beside its first row, which happens to equal the next two:
  formats: [xlsx, csv]
  sheet: [[Store, Item, n], [North, Tea, 3], [null, Rice, 1], [null, Soap, 2], [North Total, null, 6], [South, Tea, 4], [null, Rice, 4]]
  rows: [[North, Tea, 3], [North, Rice, 1], [North, Soap, 2], [South, Tea, 4], [South, Rice, 4]]
  notes: took the name above
a first column with gaps in it:
  sheet: [[Store, Item, n], [North, Tea, 3], [North, Rice, 1], [null, Soap, 7], [null, Tea, 9]]
  rows: [[North, Tea, 3], [North, Rice, 1], [null, Soap, 7], [null, Tea, 9]]
