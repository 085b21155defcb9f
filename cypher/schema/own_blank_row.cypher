CREATE CONSTRAINT graphcat_own_blank_row IF NOT EXISTS FOR (r:BlankRow) REQUIRE r.gc_key IS UNIQUE
