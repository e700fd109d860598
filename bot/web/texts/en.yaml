tagline: Answers from your data
demo: Demo data, today is {day}
welcome: What shall I work out?
intro: Ask in your own words. I answer with a figure, a chart or a file, and say exactly what was counted.
examples: Example questions
messages: Conversation
question: Your question
placeholder: Ask about your data…
send: Send
stop: Stop
help: Help
restart: Start afresh
reply: Reply
drop_reply: Do not reply to this message
typing: Working…
chart: Chart. Open it at full size
download: Download the file
offline: Cannot reach askmart. Your messages will be sent when it is back.
keys: Enter to send · Shift+Tab for buttons · ↑ for the last question · Esc to cancel
gone: This file is no longer kept. Please ask again.
busy: Too many messages are waiting for an answer. This one was not sent; try it again shortly.
attach: Send a spreadsheet or a card
own_data: To ask about your own data, drop an Excel or CSV file here.
drop: Drop the file here
too_large: The file is larger than {megabytes} MB. Load it with askmart onboard.
not_sent: The file could not be sent. Please try again.
microphone: Ask by voice
microphone_keys: Click to record, and again to send. Esc discards the recording.
no_microphone: The browser has no microphone, or may not use it. Allow it in the site's settings.
voice_message: 🎤 Voice message
voice_not_sent: The recording was not sent. Please try again.
