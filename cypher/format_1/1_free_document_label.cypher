DROP CONSTRAINT graphcat_document IF EXISTS
