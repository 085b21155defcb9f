"""Fetches, starts and stops a workspace's own Neo4j."""
