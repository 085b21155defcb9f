CREATE CONSTRAINT graphcat_marker IF NOT EXISTS FOR (g:Graphcat) REQUIRE g.format IS UNIQUE
