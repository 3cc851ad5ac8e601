apiVersion: 1
providers:
  - name: cairn
    type: file
    options:
      path: /etc/grafana/dashboards
