CREATE INDEX graphcat_new IF NOT EXISTS FOR (d:Document) ON (d.gc_new)
