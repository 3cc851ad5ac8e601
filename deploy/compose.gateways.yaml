# Adds gateways and a NATS broker to compose.yaml:
#   docker compose -f compose.yaml -f compose.gateways.yaml up --build -d --scale gateway=4

# Settings that the world and its gateways must agree on. Add jwt-key, TLS and limits here.
x-shared: &shared
  CAIRN_CONFIG: /secrets/cairn.toml # Has `nats`, so that `docker inspect` does not show the password.
  CAIRN_WORLD: cairn
  CAIRN_GATEWAY_KEY: /secrets/gateway-key
  CAIRN_TOKENS_FILE: /secrets/tokens

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-after-secrets: &after-secrets
  secrets: { condition: service_completed_successfully }

services:
  # Makes the secrets that are missing, and ends.
  secrets:
    <<: *confined
    image: &nats-image nats:2.12.8-alpine # For its shell.
    command: [sh, /make-secrets, "10001:10001", /secrets, /broker, /world]
    network_mode: none
    cap_add: [CHOWN, DAC_OVERRIDE, FOWNER] # A new volume is root's, and the files in it must be user 10001's.
    volumes:
      - ./compose/make-secrets:/make-secrets:ro
      - secrets:/secrets
      - broker-secrets:/broker
      - world:/world:ro

  nats:
    <<: *confined
    image: *nats-image
    command: [nats-server, --config, /etc/nats/cairn.conf]
    restart: unless-stopped
    depends_on: *after-secrets
    user: "10001:10001"
    networks: [broker]
    volumes:
      - ./compose/nats.conf:/etc/nats/cairn.conf:ro
      - broker-secrets:/etc/nats/secrets:ro

  cairn:
    depends_on: *after-secrets
    environment: *shared
    networks: [default, broker]
    volumes:
      - secrets:/secrets:ro

  gateway:
    <<: *confined
    build: ..
    command: [gateway]
    restart: unless-stopped
    depends_on: *after-secrets
    deploy:
      replicas: ${GATEWAYS:-2}
    environment: *shared
    networks: [default, broker]
    # Each gateway takes a free port of each range. A proxy on one port would hide the players' addresses.
    ports:
      - "7430-7445:7420"
      - "127.0.0.1:7450-7465:7421"
    volumes:
      - secrets:/secrets:ro
    # Without the second, the image would give each gateway a volume that it never uses.
    tmpfs: [/tmp, "/data:uid=10001,gid=10001"]

  prometheus:
    command: [--config.file=/etc/prometheus/prometheus.gateways.yml, --storage.tsdb.path=/prometheus]

networks:
  broker:
    internal: true

volumes:
  secrets:
  broker-secrets: # Apart, so that the broker has neither the tokens nor the key to what it carries.
