# Two services that share their events through NATS. From the repository's root:
#   docker compose --file docker/compose.yaml up --build
name: bodycue

x-bodycue: &bodycue
  build:
    context: ..
    dockerfile: docker/Dockerfile
  environment:
    # Taken from your shell. If it is not set, each service makes a token and shows it in its log.
    BODYCUE_TOKEN: ${BODYCUE_TOKEN:-}
    BODYCUE_NATS: nats://nats:4222
  depends_on: [nats]
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  east:
    <<: *bodycue
    ports: ["8470:8470"]
    # Large uploads pass through /tmp, as files without a name.
    volumes: ["east:/data", "/tmp"]
  west:
    <<: *bodycue
    ports: ["8471:8470"]
    volumes: ["west:/data", "/tmp"]
  # It has no password, so its port is not published.
  nats:
    image: nats:2.10-alpine
    user: "10001"
    restart: unless-stopped

volumes:
  east:
  west:
