CREATE INDEX graphcat_file IF NOT EXISTS FOR (d:Document) ON (d.gc_file)
