# Two images from one binary: the targets "picket" and "chromium".
ARG GO_IMAGE=golang:1.26-trixie
ARG BASE_IMAGE=debian:trixie-slim

FROM ${GO_IMAGE} AS build
ARG GOPROXY
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /picket ./cmd/picket

FROM ${BASE_IMAGE} AS base
# curl is for the health checks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home picket
ENTRYPOINT ["picket"]

FROM base AS chromium
# Without fonts for their scripts, pages would draw boxes.
RUN apt-get update \
    && apt-get install -y --no-install-recommends chromium-headless-shell \
        fonts-liberation fonts-dejavu-core fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /picket /usr/local/bin/picket
USER 10001:10001
CMD ["chromium", "--listen", "0.0.0.0:9222"]

FROM base AS picket
# A new volume takes the owner and mode of the folder that it is mounted on.
RUN install -d -o picket -g picket -m 0700 /var/lib/picket /var/lib/picket/downloads
COPY --from=build /picket /usr/local/bin/picket
ENV PICKET_HOME=/var/lib/picket PICKET_MCP_TOKEN_FILE=/var/lib/picket/token
USER 10001:10001
CMD ["mcp", "--http", "0.0.0.0:8080"]
