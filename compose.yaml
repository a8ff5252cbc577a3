# Fill in .env, add POSTGRES_PASSWORD to it (letters and digits), then: docker compose up --build
# It needs a sayso.toml beside it, even an empty one, so that your rules cannot be left out.
services:
  sayso:
    build: .
    env_file: .env
    environment:
      SAYSO_DATABASE_URL: postgresql://sayso:${POSTGRES_PASSWORD:?set it in .env}@postgres/sayso
      SAYSO_RULES: /etc/sayso.toml
    volumes:
      - type: bind
        source: ${SAYSO_RULES:-./sayso.toml}
        target: /etc/sayso.toml
        read_only: true
        bind:
          create_host_path: false
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped
    stop_grace_period: 30s # Sayso drains within 25

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sayso]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
