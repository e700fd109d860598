"""Russian and English as the bot writes them: which one to use, the sentences, and titles inflected to fit."""
