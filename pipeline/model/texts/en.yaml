chat: I answer questions about the company's data.
forbidden: I only read data, and answer questions asked in plain words. I can't run commands or SQL, or change anything.
missing: The data you can see doesn't have that, and I won't substitute something similar.
missing_words: I couldn't find “{words}” in the data you can see, and I won't substitute something similar.
gave_up: I couldn't work this out reliably, and I'd rather not give you a doubtful figure. Try asking another way, or in parts.
down: The model that handles complex questions is unavailable. Please try again later. I can still answer simple questions.
late: The model that handles complex questions didn't reply in time. Please try again later. I can still answer simple questions.
confirm: "I am not sure that I read this right. I would work out:\n{reading}\nIs that what you want? If not, please ask in other words."
confirmed: Yes, work that out
