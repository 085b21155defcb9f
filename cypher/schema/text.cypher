// For users' queries. graphcat ranks from its own term counts, which do not depend on history.
CREATE FULLTEXT INDEX document_text IF NOT EXISTS FOR (d:Document) ON EACH [d.title, d.text]
