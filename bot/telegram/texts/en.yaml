unsupported: I only understand text. Please type your question; /help has examples.
file_too_large: That file is too large. I only take table cards from admins, up to {megabytes} MB.
file_unavailable: I could not download the file from Telegram. Please send it again.
delayed: I am having a temporary problem. Your message is not lost, and I will answer as soon as I am back.
failed: I could not answer this message. Try asking in another way, or write to an admin.
export_too_large: The file came out larger than {megabytes} MB, which Telegram does not accept. Choose a shorter period or add a condition.
export_failed: I could not send the file. Please ask again a little later.
