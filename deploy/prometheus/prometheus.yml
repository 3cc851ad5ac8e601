global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: cairn # The alerts and the dashboard rely on this name.
    static_configs:
      - targets: ["cairn:7421"]
