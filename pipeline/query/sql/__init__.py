"""Lowers a query to one SELECT in PostgreSQL's spelling.

Every measure is aggregated from the rows of its own table, as a part. Parts are stacked and folded by key, so tables of
facts never meet before they are grouped, and no join can multiply their rows.
"""
