# scripts/compose-check lays this over docker-compose.yml, to have a site that needs no internet.
services:
  site:
    build:
      context: .
      target: picket
      args:
        GO_IMAGE: ${GO_IMAGE:-golang:1.26-trixie}
        BASE_IMAGE: ${BASE_IMAGE:-debian:trixie-slim}
        GOPROXY:
    command: [demo, --listen, "0.0.0.0:8000"]
    networks: [outside]
  picket:
    environment:
      PICKET_ALLOW_PRIVATE: site:8000
      # The check must not depend on a .env file.
      PICKET_MCP_TOKEN: ""
      PICKET_ALLOWLIST: ""
      OYS_WARDEN_POLICY: ""
      NO_PROXY: site
    depends_on:
      site:
        condition: service_started
