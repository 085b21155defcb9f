// For users' queries.
CREATE INDEX graphcat_keyword_key IF NOT EXISTS FOR (k:Keyword) ON (k.key)
