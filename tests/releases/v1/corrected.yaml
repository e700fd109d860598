# Outcomes in figures.jsonl that were wrong, and what is right. Nothing else in this folder may change.
# The key is the test's name, and each entry says why:
#
#   "digests → выручка за вчера":
#     why: An incomplete day is left out.
#     kind: answer
#     rows: [[2904.96]]
"выручка и возвраты по городам за февраль текстом → press В Excel": &no_refunds
  why: A town with no refunds has refunds of zero, where the release left the cell empty.
  kind: answer
  rows: [["Казань", 43048.86, 2143.81], ["Великий Новгород", 30149.92, 1337.28], ["Елабуга", 29144.79, 0], ["Тверь", 26188.18, 1780.2], ["Нижний Новгород", 26142.33, 1143.06], [null, 5367.82, 0]]
"digests → выручка и возвраты по городам за февраль текстом": *no_refunds
"digests → выручка за прошлую неделю | сравни с предыдущим периодом":
  why: Only two days of the week are loaded in full, so they are compared with two days of the week before.
  kind: answer
  rows: [[13695.19, 12204.23, 1490.96, 12.2167]]
"digests → почему изменилась выручка в феврале":
  why: The channels differ only by chance, so none is named. The same change is split by the first breakdown instead.
  kind: answer
  rows: [["Республика Татарстан", 100166.95, 72193.65, -27973.3], ["Нижегородская область", 39302.39, 26142.33, -13160.06], ["Тверская область", 30629.46, 26188.18, -4441.28], [null, 7493.5, 5367.82, -2125.68], ["Новгородская область", 29919.08, 30149.92, 230.84]]
