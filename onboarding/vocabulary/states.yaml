# What a row may be. A yes-or-no column or a list of keys that is so named becomes a filter with these words.
#   rate: the names of the share of rows that pass, and `better` is its better end

returned:
  words: [returned, возвращенный, с возвратом]
  also: [return, refund, refunded, возврат]
  better: lower
  rate: [return rate, доля возвратов]
cancelled:
  words: [cancelled, отмененный]
  also: [canceled, cancellation, отмена]
  better: lower
  rate: [cancellation rate, доля отмен]
churned:
  words: [churned, ушедший]
  also: [churn, exited, отток]
  better: lower
  rate: [churn rate, доля оттока]
resigned:
  words: [resigned, уволенный, уволившийся]
  also: [attrition, terminated]
  better: lower
  rate: [attrition rate, текучесть]
late:
  words: [late, delayed, опоздавший, с опозданием]
  also: [опоздание]
  better: lower
  rate: [late rate, доля опозданий]
overdue: {words: [overdue, просроченный], also: [просрочка], better: lower, rate: [overdue rate, доля просрочки]}
defective: {words: [defective, бракованный], also: [defect, брак], better: lower, rate: [defect rate, доля брака]}
fraud: {words: [fraudulent, мошеннический], also: [fraud, фрод], better: lower, rate: [fraud rate, доля мошенничества]}
converted: {words: [converted, сконвертированный], rate: [conversion rate, конверсия]}
active: {words: [active, активный, действующий], also: [enabled]}
discontinued: {words: [discontinued, снятый с продажи]}
paid: {words: [paid, оплаченный]}
delivered: {words: [delivered, доставленный]}
urgent: {words: [urgent, срочный]}
promo: {words: [promo, on promotion, акционный, по акции], also: [promotion, промо, акция]}
holiday: {words: [holiday, праздничный, праздник]}
online: {words: [online, онлайн]}
remote: {words: [remote, удаленный]}
overtime: {words: [overtime, сверхурочный], also: [over time, переработка]}
