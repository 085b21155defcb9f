CREATE CONSTRAINT graphcat_category IF NOT EXISTS
FOR (c:Category) REQUIRE (c.taxonomy, c.id) IS UNIQUE
