CREATE INDEX graphcat_body_hash IF NOT EXISTS FOR (d:Document) ON (d.gc_body)
