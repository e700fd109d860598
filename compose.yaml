# The bot with its Redis and its own PostgreSQL. Settings come from .env, which must also set POSTGRES_PASSWORD
# (letters and digits: it goes into a URL). Neither database is reachable from outside this network.

services:
  bot:
    build: .
    env_file: .env
    environment:
      DATA_DIR: /data
      REDIS_URL: redis://redis:6379/0
      STORE_URL: postgresql://askmart:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/askmart
      WEBHOOK_HOST: 0.0.0.0
      MONITORING_HOST: 0.0.0.0
      MONITORING_PORT: 9090
    volumes:
      - data:/data
      # For a folder beside this file, also set KNOWLEDGE_DIR=/config/cards and ACCESS_FILE=/config/access.yaml in .env.
      # - ./config:/config:ro
    ports:
      - 127.0.0.1:9090:9090
      # For a webhook behind a reverse proxy.
      # - 127.0.0.1:8080:8080
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:9090/health')"]
      start_period: 2m
    depends_on:
      redis: {condition: service_healthy}
      postgres: {condition: service_healthy}
    stop_grace_period: 90s # Long enough to finish the answers in hand.
    restart: unless-stopped

  redis:
    image: redis:8
    command: [redis-server, --appendonly, "yes"] # Questions that await an answer live here.
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: askmart
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, askmart]
      interval: 5s
    restart: unless-stopped

volumes:
  data:
  redis:
  postgres:
