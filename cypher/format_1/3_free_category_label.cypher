DROP CONSTRAINT graphcat_category IF EXISTS
