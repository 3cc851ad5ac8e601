# One world, with Prometheus and Grafana. Only the game port is open to other machines.
name: cairn

services:
  cairn:
    build: ..
    restart: unless-stopped
    environment:
      # Read only on the first start, which makes the world.
      CAIRN_SCENE: /scenes/${SCENE:-demo.toml}
    ports:
      - "7420:7420"
      - "127.0.0.1:7421:7421"
    volumes:
      - world:/data
      - backups:/backups
      - ${SCENES:-../examples}:/scenes:ro
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # Which rotates its files.

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports:
      - "127.0.0.1:9090:9090"
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    environment:
      # No accounts, so no default password: whoever reaches the port may look, and can change nothing.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/cairn.json
    ports:
      - "127.0.0.1:3000:3000"
    volumes:
      - ./grafana/datasources.yml:/etc/grafana/provisioning/datasources/cairn.yml:ro
      - ./grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/cairn.yml:ro
      - ./grafana/cairn.json:/etc/grafana/dashboards/cairn.json:ro

volumes:
  world:
  backups:
  metrics:
