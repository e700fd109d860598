"""Readers of XLSX, XLS and ODS. Each keeps what a cell's look says about its meaning: its format and its indent."""
