"""One HTML page, for someone who will never open Neo4j."""
