# UNBUILT: no Docker engine has run this file. docs/deployment.md says what was tried in its place.
# On Linux, in this folder of a clone: copy env.example to .env, fill it in, and run "docker compose up -d --build".
name: beckon

x-node: &node
  build: { context: .., dockerfile: deploy/Dockerfile }
  # Each node has a home of its own, so the model and its key come from here, the same for all.
  env_file: .env
  init: true
  restart: unless-stopped
  stop_grace_period: 50s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging { driver: local }

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: beckon
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    # For the owner node, which is on the host's network.
    ports: ["127.0.0.1:5433:5432"]
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck: { test: [CMD, pg_isready, -h, 127.0.0.1, -U, beckon], interval: 3s, retries: 20 }
    logging: *logging

  # The owner listener has no password and binds only to loopback, which a published port cannot reach. A forwarder
  # would open it to the other containers. On the host's network it is the host's 127.0.0.1:8000, for "ssh -L".
  owner:
    <<: *node
    network_mode: host
    environment:
      BECKON_DATABASE_URL: postgres://beckon:${POSTGRES_PASSWORD}@127.0.0.1:5433/beckon
      BECKON_PUBLIC_URL: https://${DOMAIN:?Set it in .env}
      BECKON_PUBLIC_HOST: 127.0.0.1
      BECKON_PORT: 8000
    volumes: ["home:/data", "models:/models"]
    depends_on:
      postgres: { condition: service_healthy }

  public:
    <<: *node
    command: [--public-only]
    deploy: { replicas: 2 }
    environment:
      BECKON_DATABASE_URL: postgres://beckon:${POSTGRES_PASSWORD}@postgres/beckon
      BECKON_PUBLIC_URL: https://${DOMAIN}
      BECKON_TRUST_PROXY: 172.29.81.0/24
    volumes: ["models:/models"]
    depends_on:
      owner: { condition: service_healthy }

  caddy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    configs: [{ source: caddy, target: /etc/caddy/Caddyfile }]
    volumes: ["certificates:/data"]
    logging: *logging

configs:
  caddy:
    content: |
      ${DOMAIN} {
        reverse_proxy {
          dynamic a public 8100 {
            refresh 5s
          }
          lb_try_duration 15s
          transport http {
            keepalive 60s
          }
        }
      }

networks:
  default:
    ipam: { config: [{ subnet: 172.29.81.0/24 }] }

volumes: { database: {}, home: {}, models: {}, certificates: {} }
