CREATE CONSTRAINT graphcat_own_table IF NOT EXISTS FOR (t:SourceTable) REQUIRE t.gc_key IS UNIQUE
