"""Text files, workbooks and Parquet files as tables of a DuckDB file."""

from onboarding.files.database import loaded_tables
from onboarding.files.loading import SUFFIXES, Loaded, load_files, remove_table
from onboarding.files.messages import FileError, Reading

__all__ = ["SUFFIXES", "FileError", "Loaded", "Reading", "load_files", "loaded_tables", "remove_table"]
