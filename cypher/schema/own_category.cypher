CREATE CONSTRAINT graphcat_own_category IF NOT EXISTS
FOR (c:Category) REQUIRE (c.gc_taxonomy, c.id) IS UNIQUE
