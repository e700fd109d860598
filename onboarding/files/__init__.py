"""CSV, XLSX and Parquet files as tables of a DuckDB file."""

from onboarding.files.loading import SUFFIXES, Loaded, load_files
from onboarding.files.sheet import FileError, Reading

__all__ = ["SUFFIXES", "FileError", "Loaded", "Reading", "load_files"]
