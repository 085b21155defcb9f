// Only graphcat's nodes have the gc_ keys, so these constraints bind no node of a user's.
CREATE CONSTRAINT graphcat_own_document IF NOT EXISTS FOR (d:Document) REQUIRE d.gc_id IS UNIQUE
