unknown_format: I take spreadsheets (XLSX, XLS, ODS, CSV, Parquet) and table cards (.yaml).
refused: "Nothing has changed. {cause}"
send_again: That file has been loaded already, or is no longer kept. To load it, please send it again.
loaded:
  one: "I have loaded {file}. The table “{title}” has {count} row."
  other: "I have loaded {file}. The table “{title}” has {count} rows."
more_notes: "More notes: {count}."
hidden: The column “{title}” is hidden ({why}).
show: Show “{title}”
shown: The column is now visible.
default_taken: Until you choose, I take the answer marked ✓.
questions_left: "Questions after this one: {count}."
take_defaults: Skip the questions
ready: Done. Ask about this data in your own words. /files lists what is loaded.
tables: "Loaded from files:"
no_tables: No files are loaded. Send me a spreadsheet, and I will answer questions about it.
remove: Remove “{title}”
confirm_removal: Remove the table “{title}”? To bring it back, you will have to send its files again.
yes_remove: Remove
no_keep: Keep it
removed: The table “{title}” is removed.
kept: The table stays.
