CREATE INDEX graphcat_network IF NOT EXISTS FOR ()-[n:NEAR]-() ON (n.document)
