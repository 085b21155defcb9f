CREATE INDEX graphcat_drawn IF NOT EXISTS FOR (d:Document) ON (d.gc_drawn)
