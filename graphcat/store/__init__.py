"""The only code that speaks to Neo4j."""
