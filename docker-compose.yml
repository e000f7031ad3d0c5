# docker compose up, and Picket serves MCP at http://127.0.0.1:8080/mcp.
# docs/deployment.md has the rest.
name: picket

x-confined: &confined
  user: "10001:10001"
  read_only: true
  init: true
  cap_drop: [ALL]
  restart: unless-stopped

x-images: &images
  GO_IMAGE: ${GO_IMAGE:-golang:1.26-trixie}
  BASE_IMAGE: ${BASE_IMAGE:-debian:trixie-slim}
  GOPROXY:

x-health: &health
  interval: 10s
  timeout: 3s
  retries: 3
  start_period: 30s

services:
  picket:
    <<: *confined
    build:
      context: .
      target: picket
      args: *images
    command: [mcp, --http, "0.0.0.0:8080"]
    environment:
      PICKET_CDP: http://chromium:9222
      PICKET_HOME: /var/lib/picket
      PICKET_MCP_TOKEN_FILE: /var/lib/picket/token
      # These are passed on if they are set.
      PICKET_MCP_TOKEN:
      PICKET_MCP_HOSTS:
      PICKET_ALLOWLIST:
      PICKET_ALLOW_PRIVATE:
      PICKET_MAX_SESSIONS:
      PICKET_KEEPER_PASSPHRASE:
      OYS_WARDEN_POLICY:
      HTTPS_PROXY:
      HTTP_PROXY:
      NO_PROXY:
    ports:
      - "127.0.0.1:${MCP_PORT:-8080}:8080"
      # For the console. It is no service, since a log would hand its token to whoever reads that:
      #   docker compose exec picket picket console --in-container --listen :8081
      - "127.0.0.1:${CONSOLE_PORT:-8081}:${CONSOLE_PORT:-8081}"
    networks: [outside, browsers]
    # The vault, the questions, the audit trail and the downloads.
    volumes: ["home:/var/lib/picket"]
    tmpfs: ["/tmp:size=64m"]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
    pids_limit: 512
    stop_grace_period: 40s
    depends_on:
      chromium:
        condition: service_healthy
    healthcheck:
      <<: *health
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:8080/healthz"]

  chromium:
    <<: *confined
    build:
      context: .
      target: chromium
      args: *images
    command: [chromium, --listen, "0.0.0.0:9222", --keep-trying]
    environment:
      PICKET_NO_SANDBOX:
    networks: [browsers]
    tmpfs: ["/tmp:size=512m"]
    shm_size: 512m
    security_opt:
      - no-new-privileges:true
      # Docker's own profile forbids the namespaces that Chromium's sandbox is made of.
      - seccomp=deploy/chromium-seccomp.json
    mem_limit: 4g
    pids_limit: 4096
    healthcheck:
      <<: *health
      test: [CMD, curl, -fsS, --noproxy, "*", "http://127.0.0.1:9222/json/version"]

networks:
  outside:
  browsers:
    internal: true
    driver_opts:
      # Or the host would have an address on it, and its services could be reached.
      com.docker.network.bridge.inhibit_ipv4: "true"

volumes:
  home:
