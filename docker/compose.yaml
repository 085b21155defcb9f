# See "Docker" in docs/servers.md.
name: graphcat
services:
  neo4j:
    image: neo4j:5.26.30
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to eight or more characters}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - graph:/data
    healthcheck:
      test: wget -q --spider http://localhost:7474
      interval: 3s
      retries: 60
  graphcat:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [cli]
    environment:
      GRAPHCAT_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - ${GRAPHCAT_DATA:-..}:/data
      - cache:/cache
    depends_on:
      neo4j:
        condition: service_healthy
volumes:
  graph:
  cache:
