CREATE INDEX graphcat_text_hash IF NOT EXISTS FOR (d:Document) ON (d.gc_hash)
