# What each engine's catalogue is asked. {schema}, {name} and {table} (the whole quoted name) become string literals.
#   tables:      schema (empty for the default one), name
#   table:       comment, estimated rows
#   comments:    column, comment
#   constraints: our columns, the parts of the referenced table's name (none for a key), its columns
#   ddl:         CREATE TABLE, where constraints are kept in no other form
postgres:
  tables: >-
    SELECT CASE WHEN pg_table_is_visible(c.oid) THEN '' ELSE n.nspname::text END, c.relname::text
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE n.nspname = {schema} AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND has_table_privilege(c.oid, 'SELECT')
    AND c.oid NOT IN (SELECT inhrelid FROM pg_inherits) ORDER BY 2
  table: SELECT obj_description(oid, 'pg_class'), reltuples FROM pg_class WHERE oid = {table}::regclass
  comments: >-
    SELECT attname::text, col_description(attrelid, attnum) FROM pg_attribute
    WHERE attrelid = {table}::regclass AND attnum > 0 AND NOT attisdropped
  constraints: >-
    SELECT
    ARRAY(SELECT attname::text FROM generate_subscripts(conkey, 1) i
    JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[i] ORDER BY i),
    (SELECT ARRAY[nspname::text, relname::text] FROM pg_class c
    JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = confrelid),
    ARRAY(SELECT attname::text FROM generate_subscripts(confkey, 1) i
    JOIN pg_attribute ON attrelid = confrelid AND attnum = confkey[i] ORDER BY i)
    FROM pg_constraint WHERE conrelid = {table}::regclass AND contype IN ('p', 'u', 'f') ORDER BY contype, conname
duckdb:
  tables: >-
    SELECT nullif(table_schema, 'main'), table_name FROM information_schema.tables
    WHERE table_catalog = current_database() AND lower(table_schema) = lower({schema}) ORDER BY 2
  table: >-
    SELECT comment, size FROM (
    SELECT schema_name, table_name, comment, estimated_size AS size FROM duckdb_tables()
    UNION ALL SELECT schema_name, view_name, comment, 0 FROM duckdb_views())
    WHERE lower(table_name) = lower({name}) AND lower(schema_name) = lower(coalesce(nullif({schema}, ''), 'main'))
  comments: >-
    SELECT column_name, comment FROM duckdb_columns()
    WHERE lower(table_name) = lower({name}) AND lower(schema_name) = lower(coalesce(nullif({schema}, ''), 'main'))
  constraints: >-
    SELECT constraint_column_names, CASE WHEN referenced_table <> '' THEN [schema_name, referenced_table] END,
    referenced_column_names FROM duckdb_constraints()
    WHERE lower(table_name) = lower({name}) AND lower(schema_name) = lower(coalesce(nullif({schema}, ''), 'main'))
    AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') ORDER BY constraint_type, constraint_index
sqlite:
  tables: >-
    SELECT '', name FROM sqlite_master
    WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_' AND {schema} = 'main' ORDER BY 2
  ddl: SELECT sql FROM sqlite_master WHERE type = 'table' AND lower(name) = lower({name})
trino:
  tables: >-
    SELECT nullif(table_schema, current_schema), table_name FROM information_schema.tables
    WHERE table_schema = lower({schema}) ORDER BY 2
  table: >-
    SELECT comment, 0 FROM system.metadata.table_comments WHERE catalog_name = current_catalog
    AND table_name = lower({name}) AND schema_name = coalesce(nullif(lower({schema}), ''), current_schema)
  comments: >-
    SELECT column_name, comment FROM information_schema.columns
    WHERE table_name = lower({name}) AND table_schema = coalesce(nullif(lower({schema}), ''), current_schema)
clickhouse:
  tables: SELECT nullIf(database, currentDatabase()), name FROM system.tables WHERE database = {schema} ORDER BY name
  table: >-
    SELECT comment, total_rows FROM system.tables
    WHERE name = {name} AND database = if({schema} = '', currentDatabase(), {schema})
  comments: >-
    SELECT name, comment FROM system.columns
    WHERE table = {name} AND database = if({schema} = '', currentDatabase(), {schema})
