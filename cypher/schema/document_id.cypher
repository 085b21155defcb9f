// For users' queries.
CREATE INDEX graphcat_document_id IF NOT EXISTS FOR (d:Document) ON (d.id)
