CREATE CONSTRAINT graphcat_own_keyword IF NOT EXISTS FOR (k:Keyword) REQUIRE k.gc_key IS UNIQUE
