# What a query may be made of. Add only what computes a value from its arguments: nothing that reads or changes
# files, settings, catalogs, other tables or the session, runs text as SQL, or waits.

# sqlglot's nodes that may have only these parts.
clauses:
  Select: with_ expressions distinct from_ joins where group having qualify windows order limit offset
  Union: with_ this expression distinct order limit offset
  Intersect: with_ this expression distinct order limit offset
  Except: with_ this expression distinct order limit offset
  Subquery: with_ this alias joins order limit offset
  With: expressions recursive
  CTE: this alias materialized
  Table: this db catalog alias joins only sample ordinality
  Join: this on using side kind method
  Lateral: this alias ordinality
  Unnest: expressions alias offset
  Values: expressions alias
  Column: this table db catalog
  Star: ""
  In: this expressions query unnest
  Group: expressions grouping_sets cube rollup all
  Ordered: this desc nulls_first

# Never Dot: in PostgreSQL `(x).f` calls any function f, and `schema.f(x)` is somebody else's f.
# sqlglot's nodes that may have any parts. It reads a function that it knows as one of these, however it is spelt.
nodes: >
  From Where Having Qualify Order Limit LimitOptions Offset Fetch Distinct Alias TableAlias Identifier Var
  Cube Rollup GroupingSets Grouping Window WindowSpec Filter WithinGroup IgnoreNulls RespectNulls TableSample

  Literal Null Boolean ByteString RawString UnicodeString National BitString HexString Interval IntervalSpan
  Paren Tuple Array Bracket Slice Cast TryCast DataType DataTypeParam Collate Kwarg PropertyEQ Variadic

  And Or Not EQ NEQ GT GTE LT LTE Is NullSafeEQ NullSafeNEQ Between Exists Any All Overlaps
  Like ILike SimilarTo Glob Escape RegexpLike RegexpILike RegexpFullMatch MatchAgainst Adjacent
  Add Sub Mul Div IntDiv Mod Neg Pos Pow DPipe
  BitwiseAnd BitwiseOr BitwiseXor BitwiseNot BitwiseLeftShift BitwiseRightShift
  Case If Coalesce Nullif Greatest Least

  Count CountIf Sum Avg Min Max Median Mode AnyValue First Last ArgMax ArgMin LogicalAnd LogicalOr
  Stddev StddevPop StddevSamp Variance VariancePop Corr CovarPop CovarSamp
  PercentileCont PercentileDisc Quantile ApproxQuantile ApproxDistinct GroupConcat ArrayAgg
  RowNumber Rank DenseRank PercentRank CumeDist Ntile Lag Lead FirstValue LastValue NthValue

  Abs Sign Round Floor Ceil Trunc Sqrt Cbrt Exp Ln Log Pi Rand WidthBucket

  Lower Upper Initcap Length Concat ConcatWs Substring Left Right Trim Pad Replace Reverse Translate Overlay SplitPart
  StrPosition StartsWith EndsWith Contains Split StringToArray ArrayToString RegexpReplace RegexpExtract ToChar ToNumber

  CurrentDate CurrentTime CurrentTimestamp Localtime Localtimestamp AtTimeZone Extract
  Date Time Datetime Timestamp Year Quarter Month Week Day DayOfWeek DayOfWeekIso DayOfMonth DayOfYear Hour Minute Second
  DateTrunc TimestampTrunc DateAdd DateSub DateDiff TimestampAdd TimestampSub LastDay MakeInterval
  DateFromParts TimeFromParts TimestampFromParts TimeToStr StrToDate StrToTime UnixToTime TimeToUnix
  TsOrDsToDate TsOrDsToTimestamp

  GenerateSeries ExplodingGenerateSeries Explode ArraySize ArrayContains ArrayContainsAll ArrayContainedBy ArrayOverlaps
  JSONExtract JSONExtractScalar JSONBExtract JSONBExtractScalar JSONBContainsTopKey
  JSONBContainsAnyTopKeys JSONBContainsAllTopKeys JSONBDeleteAtPath
  JSONPath JSONPathRoot JSONPathKey JSONPathSubscript

types: >
  BOOLEAN TINYINT SMALLINT INT BIGINT INT128 INT256 UTINYINT USMALLINT UINT UBIGINT FLOAT DOUBLE DECIMAL DECIMAL32
  DECIMAL64 DECIMAL128 MONEY CHAR NCHAR BPCHAR VARCHAR NVARCHAR TEXT VARBINARY UUID JSON JSONB ARRAY
  DATE DATE32 TIME TIMETZ DATETIME DATETIME64 TIMESTAMP TIMESTAMPTZ TIMESTAMPNTZ INTERVAL
  BIT NAME DATERANGE NUMRANGE INT4RANGE INT8RANGE TSRANGE TSTZRANGE

# Other functions, by the name that they are called with, in lower case.
functions:
  all: >
    acos asin atan atan2 cos sin tan cot sinh cosh tanh asinh acosh atanh degrees radians log2 log10
    ascii chr md5 repeat format octet_length bit_length regr_slope regr_intercept
  postgres: >
    age date_part date_bin make_date make_time make_timestamp make_timestamptz justify_days justify_hours
    justify_interval isfinite timezone to_timestamp date_add date_subtract
    clock_timestamp statement_timestamp transaction_timestamp
    all any some text int4 int8 float4 float8 sind cosd tand asind acosd atand atan2d erf erfc bit_xor
    div gcd lcm factorial scale min_scale trim_scale num_nulls num_nonnulls every bit_and bit_or
    regr_r2 regr_count regr_avgx regr_avgy regr_sxx regr_sxy regr_syy
    btrim to_hex regexp_match regexp_matches regexp_count regexp_substr regexp_instr regexp_split_to_array
    regexp_split_to_table string_to_table quote_literal quote_ident normalize unistr sha256 encode
    quote_nullable casefold to_ascii to_bin to_oct decode convert_to sha224 sha384 sha512 hashtext gen_random_uuid
    to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_rank
    row cardinality array_position array_positions array_remove array_replace array_append array_prepend array_cat
    array_fill array_to_json array_lower array_upper generate_subscripts array_dims array_ndims trim_array array_sort
    array_reverse daterange numrange int4range int8range tsrange tstzrange isempty range_agg
    to_json to_jsonb row_to_json json_agg jsonb_agg json_object_agg jsonb_object_agg json_build_object
    jsonb_build_object json_build_array jsonb_build_array json_array_length jsonb_array_length json_typeof jsonb_typeof
    json_array_elements jsonb_array_elements json_array_elements_text jsonb_array_elements_text
    jsonb_extract_path jsonb_extract_path_text json_each jsonb_each json_each_text jsonb_each_text
    json_object_keys jsonb_object_keys json_strip_nulls jsonb_strip_nulls jsonb_pretty jsonb_set
  duckdb: >
    age date_part datepart date_sub datesub dayname monthname isodow isoyear weekday weekofyear yearweek epoch epoch_ms
    make_date make_time make_timestamp time_bucket timezone today try_strptime to_days to_months to_years to_weeks
    to_hours to_minutes to_seconds isfinite isinf isnan gcd lcm even round_even fdiv fmod
    product geomean mad skewness kurtosis entropy fsum regr_r2 regr_count count_star
    printf strip_accents strlen prefix suffix unicode levenshtein jaro_winkler_similarity regexp_extract_all
    regexp_split_to_array string_split_regex
    row range list list_value list_extract list_sort list_distinct list_position list_slice array_slice
  sqlite: >
    date min julianday unixepoch strftime datetime time timediff total printf typeof unicode char hex likely unlikely
    percentile_cont iso_date
  trino: >
    day_of_week to_unixtime date_add date_diff
    date_parse format_datetime parse_datetime from_iso8601_date from_iso8601_timestamp to_iso8601 week_of_year
    year_of_week yow dow doy with_timezone at_timezone truncate is_finite is_nan every geometric_mean skewness kurtosis
    row element_at array_agg array_distinct array_sort array_position slice regexp_extract_all regexp_count levenshtein_distance
  clickhouse: >
    todate todate32 todatetime todatetime64 todateornull toyear toquarter tomonth toweek toisoweek toisoyear
    todayofmonth todayofweek todayofyear tohour tominute tosecond toyyyymm toyyyymmdd tomonday tostartofday
    tostartofweek tostartofmonth tostartofquarter tostartofyear tostartofhour tostartofminute tostartofinterval
    tolastdayofmonth totimezone tounixtimestamp today yesterday now makedate age datename monthname
    adddays addweeks addmonths addquarters addyears subtractdays subtractweeks subtractmonths subtractyears
    tointervalday tointervalweek tointervalmonth tointervalyear parsedatetimebesteffort
    tostring tofloat32 tofloat64 toint8 toint16 toint32 toint64 touint8 touint16 touint32 touint64 todecimal64
    todecimal128 tofloat64ornull toint64ornull tonullable assumenotnull ifnull isnull isnotnull isnan isfinite multiif
    intdiv modulo divide multiply plus minus roundbankers
    sumif avgif minif maxif countif anyif anylast uniqexact uniqexactif uniqif sumornull avgornull minornull maxornull
    quantileexact quantileexactinclusive quantileexactlow medianexact stddevpop stddevsamp varpop varsamp covarpop
    covarsamp grouparray groupuniqarray laginframe leadinframe
    lowerutf8 upperutf8 lengthutf8 substringutf8 leftutf8 rightutf8 positionutf8 positioncaseinsensitive
    positioncaseinsensitiveutf8 replaceall replaceone replaceregexpall replaceregexpone trimboth trimleft trimright
    empty notempty tuple range numbers arrayjoin arraysort arraydistinct arraystringconcat arrayelement indexof
