CREATE INDEX graphcat_table IF NOT EXISTS FOR (d:Document) ON (d.gc_table)
