# Outcomes in figures.jsonl that were wrong, and what is right. Nothing else in this folder may change.
# The key is the test's name, and each entry says why:
#
#   "digests → выручка за вчера":
#     why: An incomplete day is left out.
#     kind: answer
#     rows: [[2904.96]]
