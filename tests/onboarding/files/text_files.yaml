# A text file, the options, and then the rows that it must give or the words of its error.
# A value is written as Python prints it; `notes` must be among what the user is told.
title, empty rows and a total:
  file: "Отчёт о продажах\n\nДата;Город;Сумма\n15.01.2024;Москва;1 234,50\n;;\n01.02.2024;Казань;10\nИтого;;1 244,50\n"
  columns: {дата: DATE, город: VARCHAR, сумма: "DECIMAL(38,1)"}
  rows: [[2024-01-15, Москва, "1234.5"], [2024-02-01, Казань, "10.0"]]
  notes: "totals: 7"
declared separator:
  file: "sep=|\nname|n\na,b;c|1\n"
  rows: [["a,b;c", 1]]
details above a narrow table:
  file: "Exported:,2024-03-01\nAuthor,Kim\n\ncity,n\nOslo,1\nRome,2\n"
  columns: {city: VARCHAR, n: BIGINT}
repeated, empty and reserved names:
  file: ",a,a,Order,2nd,\nx,1,2,3,4,\n"
  columns: {column_1: VARCHAR, a: BIGINT, a_2: BIGINT, order_: BIGINT, column_2nd: BIGINT}
two rows of names:
  file: "City,Plan,,Fact,\n,Units,Sum,Units,Sum\nOslo,1,2,3,4\nRome,5,6,7,8\n"
  columns: {city: VARCHAR, plan_units: BIGINT, plan_sum: BIGINT, fact_units: BIGINT, fact_sum: BIGINT}
years as names:
  file: "City,2023,2024\nOslo,1,2\nRome,5,6\n"
  columns: {city: VARCHAR, column_2023: BIGINT, column_2024: BIGINT}
a row of units:
  file: "item,weight\n,kg\ntea,2\nrice,3\n"
  rows: [[tea, 2], [rice, 3]]
  units: {weight: kg}
names repeated on each page, and a signature:
  file: "a;b;n\nx;y;1\na;b;n\nz;w;2\n\nChecked by Kim;;\n"
  rows: [[x, y, 1], [z, w, 2]]
  notes: Checked by Kim
only text:
  file: "Shops\n\nname,city\nA,Oslo\nB,Rome\n"
  rows: [[A, Oslo], [B, Rome]]
no names:
  file: "Oslo,1\nRome,2\n"
  error: [line 1, --header 0]
no names, settled:
  file: "Oslo,1\nRome,2\n"
  options: {header: 0}
  rows: [[Oslo, 1], [Rome, 2]]
an unquoted separator:
  file: "name,n\nTea, black,1\nRice,2\n"
  error: [line 2, 3 cells]
an unclosed quote:
  file: "name,n\n\"Tea,1\nRice,2\n"
  error: [line 2, quote]
empty: {file: "", error: [no data]}
no rows: {file: "a,b\n", error: [no rows]}

signs and units:
  file: "a;b;c;d\n1\u00a0200,5 ₽;25%;($3);5 шт.\n−7 руб.;0,5 %;$4;6-\n"
  rows: [["1200.5", "25.0", -3, 5], ["-7.0", "0.5", 4, -6]]
  units: {a: ₽, b: "%", c: $, d: шт}
two currencies: {file: "k,a\nx,$1\ny,€2\n", error: [line 3, €2, --text]}
a fraction among percentages: {file: "k,a\nx,25%\ny,0.3\n", error: [line 3, "0.3"]}
a comma that could be either: {file: "k;a\nx;1,234\ny;5,678\n", error: [line 2, "'1,234'", --decimal comma]}
a point that could be either: {file: "k;a\nx;1.234\ny;5.678\n", error: [line 2, --decimal point]}
a quoted comma that could be either: {file: "k,a\nx,\"1,234\"\ny,7\n", error: [line 2, --decimal]}
a comma, settled by the option:
  file: "k;a\nx;1,234\n"
  options: {decimal: point}
  rows: [[x, 1234]]
a comma, settled by its column:
  file: "k;a\nx;1,234\ny;0,5\n"
  rows: [[x, "1.234"], [y, "0.500"]]
a comma, settled by another column:
  file: "a;b\n1,234;2.5\n"
  rows: [[1234, "2.5"]]
a point in a plain file: {file: "k,a\nx,1.234\n", rows: [[x, "1.234"]]}
exact money:
  file: "a,b\n90071992547409.93,99.98999999999999\n"
  rows: [["90071992547409.93", "99.99"]]
codes:
  file: "zip,card,tel,item id,n\n01234,12345678901234567890,+79001234567,12,1\n99999,1,+79001234568,12A,2\n"
  columns: {zip: VARCHAR, card: VARCHAR, tel: VARCHAR, item_id: VARCHAR, n: BIGINT}
  rows: [["01234", "12345678901234567890", "+79001234567", "12", 1], ["99999", "1", "+79001234568", 12A, 2]]
a code that a spreadsheet has rounded: {file: "k,id\nx,1.23457E+17\n", error: [line 2, 15 digits]}
a stray word: {file: "k,a\nx,1\ny,about 2\nz,3\n", error: [line 3, --empty 'about 2', --text 'a']}
a stray word in the first row: {file: "k,a\nx,some\ny,2\nz,3\n", error: [line 2, some]}
a stray word, emptied:
  file: "k,a\nx,1\ny,about 2\n"
  options: {empty: [about 2]}
  rows: [[x, 1], [y, null]]
a stray word, kept:
  file: "k,a\nx,1\ny,about 2\n"
  options: {text: [a]}
  rows: [[x, "1"], [y, about 2]]
a placeholder:
  file: "k,a\nNA,n/a\ny,2\n"
  rows: [[NA, null], [y, 2]]
  notes: read 'n/a' as empty

dates that could be either: {file: "d,n\n01/02/2024,1\n03/04/2024,2\n", error: [line 2, 01/02/2024, --dates mdy]}
dates, settled by the option:
  file: "d,n\n01/02/2024,1\n"
  options: {dates: mdy}
  rows: [[2024-01-02, 1]]
dates, settled by their column:
  file: "d,n\n01/02/2024,1\n13/02/2024,2\n"
  rows: [[2024-02-01, 1], [2024-02-13, 2]]
dates in both orders: {file: "d,n\n13/02/2024,1\n02/13/2024,2\n", error: [line 3, another order]}
a year that could be a day: {file: "d,n\n24-01-15,1\n", error: [line 2, --dates ymd]}
an impossible date: {file: "d,n\n31.01.2024,1\n31.02.2024,2\n", error: [line 3, not a date]}
month names and clocks:
  file: "a;b;c\n5 мая 2024 г.;Jan 31, 2024 1:05 PM;01.02.24 0:00\n"
  rows: [[2024-05-05, "2024-01-31 13:05:00", 2024-02-01]]
dates as numbers:
  file: "date,pay day,amount\n45322,20240131,45322\n"
  rows: [[2024-01-31, 2024-01-31, 45322]]

subtotals:
  file: "r,c,n\nA,x,1\nA,y,2\nA Total,,3\nB,z,4\nИтого по B,,4\nGrand total,,7\n"
  rows: [[A, x, 1], [A, y, 2], [B, z, 4]]
a total on top: {file: "c,n\nВсего,3\nx,1\ny,2\n", rows: [[x, 1], [y, 2]]}
a total with no label: {file: "c,n\nx,1\ny,2\n,3\n", rows: [[x, 1], [y, 2]]}
a total with an unknown label: {file: "c,n\nx,1\ny,2\nz,4\nw,8\nAll shops,15\n", error: [line 6, --totals drop]}
a total that does not add up: {file: "c,n\nx,1\ny,2\nTotal,9\n", error: [line 4, --totals keep]}
a firm called Total:
  file: "c,n\nShell,1\nTotal,9\n"
  options: {totals: keep}
  rows: [[Shell, 1], [Total, 9]]
a stale total:
  file: "c,n\nx,1\nTotal,9\n"
  options: {totals: drop}
  rows: [[x, 1]]
a product with the word in its name: {file: "c,n\nSoap,1\nColgate Total,9\n", rows: [[Soap, 1], [Colgate Total, 9]]}
a product whose figure happens to be a sum: {file: "c,n\nSoap,1\nTea,2\nColgate Total,3\n", error: [line 4, --totals]}
months, in a column named so:
  file: "Month,Season,n\n2024-03,2011-12,1\n04.2024,2010-11,2\nMay 2024,2010-11,3\n"
  rows: [[2024-03-01, 2011-12, 1], [2024-04-01, 2010-11, 2], [2024-05-01, 2010-11, 3]]
a row of dashes:
  file: "item,n\n,-\ntea,2\n---,---\nrice,3\n"
  rows: [[tea, 2], [rice, 3]]
doubled spaces in a name:
  file: "item,n\ngreen tea,2\ngreen  tea ,3\n"
  rows: [[green tea, 2], [green tea, 3]]
codes and sizes that mix numbers and letters:
  file: "InvoiceNo,Invoice,ProductSize\n536365,536365,48\n536366,536366,50\nC536379,C536379,XL\n"
  columns: {invoiceno: VARCHAR, invoice: VARCHAR, productsize: VARCHAR}
a dollar sign in front shows the decimal point:
  file: "name;income\nKim;$90,000\nLee;$120,000\n"
  rows: [[Kim, 90000], [Lee, 120000]]
