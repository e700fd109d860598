hello: Hello! I answer questions about the company's data with a figure, a chart or a file. Just write what you want to know.
help: |-
  Write what to count and for which period. Several short messages are fine.
  Then refine it: “and for April?”, “by day”, “as a chart”, “in excel”, “why?”.
  To get an answer regularly: “send this every Monday at 9:00”.
  To hear when something happens: “tell me if anything is unusual”.
  The last line of an answer says exactly what was counted, so check it.
demo: This is a demo on the data of a made-up grocery chain. Here, today is always {today}.
fixed_today: Today is taken to be {today}.
for_example: "For example:"
commands:
  help: how to ask
  tables: what you can ask about
  subscriptions: my digests and alerts
  cancel: stop the question
  reset: start over
admin_commands:
  review: go through ratings and questions
  stats: usage statistics
  examples: approved examples
  synonym: add a synonym
  alias: add a name for a value
  additions: what was added from the chat
  grant: give access
  revoke: take access away
  files: the loaded spreadsheets
  reload: reread the cards and rights

figures: "Figures: {names}"
breakdowns: "Breakdowns: {names}"
selections: "Filters: {names}"
more_on_table: "More on one subject: /tables {title}"
many_tables: "You can ask about: {titles}.\n\nFor more on one of them, write its name after /tables."
no_such_table: There is no such subject. /tables lists them all.
no_tables: No data is open to you yet. Please ask an admin.
reset: Starting over. What shall I count?
doubt: Check the last line of the answer, which gives the metric, the conditions and the dates. If I counted the wrong thing, write what to change, such as “for April”. If the line is right and the figure is not, press 👎 under the answer, and an admin will check it.
cancelled: Stopped. You can ask something else.

stranger: You have no access yet. Your id is {id}. Give it to an admin, who can let you in.
closed_group: I can't answer you in this group. Its id is {id}. Give it to an admin.
admins_only: Only an admin can do that, and only in a private chat. /help shows what you can do.
no_such_command: There is no such command. /help lists them.
no_files: I don't read files. Please write your question.
no_text: I only understand text. Write a question, or see the examples in /help.
too_long: That message is too long. Please keep it within {count} characters.
too_often:
  one: I answer {count} question a minute at most. Please ask again in a minute.
  other: I answer {count} questions a minute at most. Please ask again in a minute.
expired: That button has expired. Please ask the question again.
not_yours: That button is for the person who asked.
not_your_question: That choice is for the person who asked. Please ask yours in a separate message.
rights_changed: Your access has changed since then. Please ask the question again.

memory_down: I can't reach my memory of our conversation just now. Please try again in a few minutes.
store_down: My own database is unavailable just now. Please try again in a few minutes.
warehouse_down: The data warehouse isn't responding just now. Please try again in a few minutes.
rights_unknown: I can't check your access. Please tell an admin.
cards_broken: There is a mistake in the description of the data, so I can't answer for now. Please tell an admin; /reload will show them the cause.
unexpected: Something went wrong, and there is no answer. Try other words, or tell an admin.

file_too_large: That file is too large. I take files of up to {megabytes} MB.
file_unavailable: I could not download the file. Please send it again.
delayed: I am having a temporary problem. Your message is not lost, and I will answer as soon as I am back.
failed: I could not answer this message. Try asking in another way, or write to an admin.
export_too_large: The file came out larger than this messenger accepts. Choose a shorter period or add a condition.
export_failed: I could not send the file. Please ask again a little later.

heard: 🎤 “{text}”
voice_too_long: That recording is too long. Please keep it within {seconds} seconds, or type your question.
voice_unclear: I couldn't make out any words. Please say it again, or type your question.
speech_down: I can't listen to voice messages just now. Please type your question.

button_sql: SQL
button_forward: Ask an admin
button_write_reply: Reply
button_subscribe: Subscribe
button_dismiss: No, thanks
button_unsubscribe: Unsubscribe
button_again: Try again
button_remove: Remove {number}
button_extend: Add to {number}
button_why: Why?
button_approve: Approve
button_correct: Correct
button_reject: Reject
button_undo: Undo
button_redefine: Change the metric
form_text: As text
form_chart: As a chart
form_table: In Excel

thanks_up: Thank you!
thanks_down: Thank you. An admin will check this answer.
forwarded: Your question is with the admins. Their reply will come here.
queued: The question is saved. An admin will see it in /review.
forwarded_already: That question has been passed on already.
question_for_admin: "I couldn't answer {who}:\n“{question}”\n\nYour reply to this message will go to them. To teach me, use /review."
write_reply: Write your reply to “{question}” and I'll pass it on, or /cancel.
admin_replied: "An admin has replied to your question “{question}”:\n{reply}"
reply_passed: Your reply has been passed on.

nothing_to_subscribe: Ask a question first. After the answer, write something like “send this every Monday at 9:00”.
schedule_unclear: I couldn't read that schedule. Ask a question, and after the answer write something like “send this every day at 9:00”, “send this on weekdays at 8:30” or “send this on the 1st of every month”.
confirm_subscription: Send “{question}” {schedule} ({zone} time)? A period such as “yesterday” is worked out anew each time; exact dates stay as they are.
subscribed: Done. The first one comes on {first}. /subscriptions lists them all.
earlier_period: an earlier period
why_digest: "Why it changed: {question}"
moment_pattern: d MMMM 'at' H:mm
subscribed_already: You have that subscription already.
too_many_subscriptions: You can have {limit} digests and alerts at most. Remove some in /subscriptions.
dismissed: All right.
subscriptions: "Your digests and alerts:"
no_subscriptions: You have no digests or alerts yet. After any answer, write something like “send this every Monday at 9:00”.
unsubscribed: I won't send “{title}” any more.
digest: "Your digest, {schedule}:"
digest_failed: "{heading} I couldn't work out “{question}”.\n{cause}"
confirm_pack: "Send these as one pack {schedule} ({zone} time)?\n{questions}\nA period such as “yesterday” is worked out anew each time; exact dates stay as they are."
confirm_addition: Which digest should “{question}” join?
extended: "Added. The digest is now: {digest}."
no_digests: You have no digest to add it to. Write something like “send this every Monday at 9:00”.
pack_too_large: A digest can have {limit} questions at most.
question_unclear: I couldn't read “{question}” as a question or as a schedule. Ask the question by itself, and after the answer write something like “send this every day at 9:00”.
question_ambiguous: “{question}” can mean several things. Ask it by itself, and after the answer write something like “send this every day at 9:00”.
as_said: "{text}"
last_day: yesterday
last_week: last week
last_month: last month
pack: "Your digest, {schedule}, {number} of {of}:"
unsubscribed_already: That subscription has been removed already.
confirm_alert: "Shall I tell you when this happens?\n{title}\n\n{record}\n\n{terms}"
alert_fixed_today: The date never changes here, so there will be no new days to check.
alert_untried: There is too little data yet to try it on the past.
alert_refused: I couldn't set that alert. {cause}
alert_too_large: It covers too many rows. Choose a coarser breakdown, or add a condition.
alert_set: Done, I'm watching. /subscriptions lists your alerts and digests.
alert: "🔔 {title}\n\n{report}"
alert_stalled: "I can't check the alert “{title}”. {cause}\nI'll carry on by myself as soon as I can."
alert_no_data: There is no new data after {day}.
alert_no_warehouse: The warehouse is not answering, and the last day checked is {day}.
listed_alert: 🔔 {title} — checked through {day}
listed_stalled: 🔕 {title} — not checked after {day}
every_day: every day
on_workdays: on weekdays
on_weekdays: every {days}
on_monthday: on day {day} of every month
at_time: "{days} at {time}"
weekdays: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday]

reloaded:
  one: The cards, values and rights are reloaded. There is {count} table.
  other: The cards, values and rights are reloaded. There are {count} tables.
still_demo: This is still the demo. To ask about your own data, send me a spreadsheet, or set WAREHOUSE_URL and restart me.
loaded_not_in_force: "The change is saved, but I go on answering as before. Mend this, and then send /reload:\n{cause}"
not_reloaded: "Nothing has changed. The cause:\n{cause}"
stats_usage: Give a number of days, such as /stats 30.
stats:
  one: "The last day. Questions: {questions}, people: {people}."
  other: "The last {count} days. Questions: {questions}, people: {people}."
stats_outcomes: "Outcomes: {list}"
stats_planners: "Who wrote the query: {list}"
stats_verdicts: "Feedback: {list}"
stats_unknown: "Most often not understood: {list}"
stats_answer: answered
stats_clarify: asked back
stats_decline: declined
stats_error: failed
stats_compiler: compiler
stats_template: template
stats_model: model
stats_up: 👍
stats_down: 👎
stats_forwarded: passed to you
stats_synonym: proposed synonyms
stats_alias: proposed aliases
grant_usage: "Give a user's or a group's id and a role, such as /grant 12345 all. The roles: {roles}."
grants: "Changed from the chat:\n{list}"
no_access: no access
id_needed: I need a user's or a group's id, such as 12345, -10012345 or mattermost:ID. I tell it to anyone who has no access.
is_admin: "{subject} is an admin. Only the ADMIN_IDS setting changes that."
granted: "{subject} now has access, with the role {role}."
revoked: "{subject} no longer has access."

synonym_usage: Write the new word and the name of a figure, breakdown or filter, such as /synonym turnover = revenue.
alias_usage: Write what people say and what the data holds, such as /alias NYC = New York.
no_such_name: No card has the name “{name}”. /tables lists the names.
no_such_value: The data has no value “{value}”.
no_such_value_near: "The data has no value “{value}”. The nearest: {nearest}."
known_already: I understand “{word}” that way already.
word_taken: “{word}” already means something else, and questions that use it would change their meaning. Please choose another word.
no_effect: Not added. Even with it, I would not read “{word}” that way in a question. Please choose another word.
not_a_card: The only files that I take are table cards (.yaml). A spreadsheet cannot be loaded into the company's warehouse.
added: "Added and in force: {label}."
card_warnings: "Remarks on the card:\n{findings}"
not_added: "Not added. The cause:\n{cause}"
additions: "Added from the chat:"
more_additions: "Earlier ones: {count}. To find one, write a word after /additions."
no_additions: Nothing found. You can add with /synonym and /alias, or by sending a card as a file.
undone: "Undone: {label}."
undone_already: That has been undone already.
not_undone: "Not undone: the cards would not load without it.\n{cause}"

nothing_to_review: There is nothing left to review.
review_up: "Waiting: {waiting}. 👍 from user {user}:\n“{question}”"
review_down: "Waiting: {waiting}. 👎 from user {user}:\n“{question}”"
review_synonym: "Waiting: {waiting}. User {user} picked a meaning for an unknown word. Add it as a synonym?\n{question}"
review_alias: "Waiting: {waiting}. User {user} picked a value for an unknown word. Add it as an alias?\n{question}"
review_forwarded: "Waiting: {waiting}. An unanswered question from user {user}:\n“{question}”"
no_sql_yet: It has no query. Press “Correct” to write one.
send_correction: What should change in the answer to “{question}”? Write it as you would a follow-up, such as “only paid orders”, or ask the question in other words, or send SQL in PostgreSQL's spelling. /cancel ends the correction.
correct_again: Send another correction, or /cancel.
sql_failed: "The query did not pass:\n{cause}"
sql_ran: "The query ran. Rows: {rows}."
covers_question: The example answers “{question}”, and the same in synonyms.
covers_parts: "These parts of it may be changed: {parts}."
covers_no_more: Any other question, such as one with one more condition or breakdown, is answered as before.
covers_nothing: This query cannot be reused as it is, so the example only guides the model. Write dates as literals, not from the clock, and read only the cards' tables.
quoted: “{words}”
approved: Approved.
offer_redefinition: "This correction changes what “{metric}” means, and other questions still work it out as {old}. Shall I change the card to this?\n{new}\nMetrics with SQL of their own will stay as they are."
rejected: Taken off the queue.
reviewed_already: That one has been reviewed already. /review shows the next.
no_examples: No approved examples were found. They come from /review.
examples: "Examples: {total}. The latest:"
examples_for_cards: The examples, for cards.
examples_for_evaluation: The same examples, for askmart eval.
example_forgotten: The example is removed.
