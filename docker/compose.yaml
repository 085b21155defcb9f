# See "Docker" in docs/servers.md.
name: graphcat
services:
  neo4j:
    image: neo4j:5.26.30
    # The image's own NEO4J_AUTH refuses a password that holds a slash.
    command:
      - sh
      - -c
      - neo4j-admin dbms set-initial-password -- "$$FIRST_PASSWORD" && exec neo4j console
    environment:
      FIRST_PASSWORD: ${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to eight or more characters}
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline';
        img-src 'self' data:; font-src 'self' data:; worker-src 'self' blob:;
        frame-ancestors 'none'; connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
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
    # The server then has the same address here as on the host, so `browse` prints a working link.
    network_mode: service:neo4j
    environment:
      GRAPHCAT_URI: bolt://127.0.0.1:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes:
      - ${GRAPHCAT_DATA:-..}:/data
      - cache:/cache
    depends_on:
      neo4j:
        condition: service_healthy
  serve:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [serve]
    # It listens on all of the container's addresses, but is published only on the host's loopback.
    command: serve --host 0.0.0.0 --port 7420 --allow-host serve --no-open
    hostname: graphcat  # or each new container would count as another person's machine
    init: true
    restart: unless-stopped
    environment:
      GRAPHCAT_URI: bolt://neo4j:7687
      GRAPHCAT_TOKEN: ${GRAPHCAT_TOKEN:-}
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    ports:
      - 127.0.0.1:7420:7420
    volumes:
      - ${GRAPHCAT_DATA:-..}:/data
      - cache:/cache
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from http.client import HTTPConnection as To; c = To("127.0.0.1", 7420); c.request("GET", "/api/health"); assert c.getresponse().status == 200
      interval: 10s
      timeout: 5s
      start_period: 5m
    depends_on:
      neo4j:
        condition: service_healthy
  # Whoever reaches a scheduler or a worker can run code there, so no port of theirs is published.
  scheduler:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [cluster]
    entrypoint: dask scheduler --no-dashboard
    user: nobody
    init: true
  worker:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    profiles: [cluster]
    entrypoint: dask worker tcp://scheduler:8786 --nthreads 1 --no-dashboard
    user: nobody
    init: true
    restart: unless-stopped
    environment:
      GRAPHCAT_CACHE: /tmp/cache
    deploy:
      replicas: ${GRAPHCAT_WORKERS:-2}
    depends_on:
      - scheduler
volumes:
  graph:
  cache:
