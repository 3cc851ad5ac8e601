# In place of prometheus.yml, for a world with gateways. The alerts and the dashboard rely on the names of the jobs,
# and tell which gateways are a world's by the label `world`.
global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: cairn
    static_configs:
      - targets: ["cairn:7421"]
        labels: { world: cairn }

  - job_name: cairn-gateway
    # Docker answers with the address of each container of the service that is running.
    dns_sd_configs:
      - { names: [gateway], type: A, port: 7421, refresh_interval: 10s }
    relabel_configs:
      - { target_label: world, replacement: cairn }
