# docs/operations.md says what to do about each.
groups:
  - name: cairn
    rules:
      - alert: CairnDown
        expr: up{job="cairn"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: CairnDiskFailing
        expr: cairn_disk_failing == 1
        for: 30s
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot save, so its world is paused"

      - alert: CairnRestarting
        expr: resets(process_cpu_seconds_total{job=~"cairn|cairn-gateway"}[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} restarted {{ $value }} times in 15 minutes"

      - alert: CairnNotReady
        expr: cairn_ready{job!="cairn-gateway"} == 0 unless cairn_disk_failing == 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has not loaded its world"

      - alert: CairnTicksSlow
        expr: |
          rate(cairn_ticks_total[1m]) / cairn_target_tick_rate < 0.9
            unless (cairn_paused == 1 or cairn_ready == 0 or cairn_disk_failing == 1 or cairn_waiting_for_client == 1)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} runs at {{ $value | humanizePercentage }} of its tick rate"

      - alert: CairnJournalSlow
        expr: histogram_quantile(0.99, rate(cairn_journal_write_seconds_bucket[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has a slow disk, which delays every acknowledgement"

      # A world at rest makes no checkpoints, so age alone means nothing. This allows for one every 10 minutes.
      - alert: CairnCheckpointsStalled
        expr: |
          time() - (cairn_last_checkpoint_timestamp_seconds > 0) > 30 * 60
            and increase(cairn_changed_cells_total[10m] offset 15m) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has changed, but made no checkpoint for 30 minutes"

      - alert: CairnLeftPaused
        expr: cairn_paused == 1 unless cairn_disk_failing == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} was paused by an operator, and not resumed"

      - alert: CairnScriptFailing
        expr: increase(cairn_script_errors_total[5m]) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has a script that keeps failing"

      - alert: CairnTurningClientsAway
        expr: increase(cairn_goodbyes_total{job!="cairn-gateway", reason=~"full|too_many_from_address"}[10m]) > 10
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is dropping clients as {{ $labels.reason }}"

  # Silent without gateways. A world and its gateways have the same `world`, and on Kubernetes `namespace`.
  - name: cairn-gateways
    rules:
      - alert: CairnBrokerUnreachable
        expr: cairn_broker_connected == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the broker"

      # Prometheus forgets a gateway whose container has gone, so this is what tells that all have.
      - alert: CairnNoGateways
        expr: cairn_gateways == 0 unless (cairn_broker_connected == 0 or cairn_ready == 0)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} has no gateway"

      - alert: CairnGatewayDown
        expr: up{job="cairn-gateway"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "The gateway {{ $labels.instance }} does not answer"

      - alert: CairnGatewayUnlinked
        expr: |
          cairn_gateway_linked == 0
            unless cairn_broker_connected == 0
            unless on (namespace, world)
              (up{job="cairn"} == 0 or cairn_ready{job="cairn"} == 0 or cairn_broker_connected{job="cairn"} == 0)
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "The gateway {{ $labels.instance }} reaches the broker, but not its world"

      - alert: CairnGatewayRefused
        expr: increase(cairn_gateways_refused_total[5m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps refusing a gateway with the wrong key or version"

      # An average, since a gateway that is held back catches up for a moment.
      - alert: CairnGatewayBehind
        expr: avg_over_time(cairn_gateways_behind[2m]) > 0.5
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} holds back its stream for a slow gateway"

      - alert: CairnGatewayBusy
        expr: rate(cairn_gateway_tick_seconds_sum[1m]) > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "The gateway {{ $labels.instance }} streams for {{ $value | humanizePercentage }} of its time"

      # The world counts the same losses, for all of its gateways.
      - alert: CairnGatewayLosingLink
        expr: increase(cairn_links_lost_total{job="cairn-gateway"}[15m]) > 2.5
        labels: { severity: warning }
        annotations:
          summary: "The gateway {{ $labels.instance }} keeps losing its link, and with it its players"

      - alert: CairnLosingMessages
        expr: rate(cairn_broker_dropped_total[2m]) > 0 or rate(cairn_gateway_gaps_total[2m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps losing messages between the world and a gateway"

      # When the limit is the world's, CairnTurningClientsAway tells of it once.
      - alert: CairnGatewayTurningClientsAway
        expr: |
          increase(cairn_goodbyes_total{job="cairn-gateway", reason=~"full|too_many_from_address"}[10m]) > 10
            unless on (namespace, world, reason) increase(cairn_goodbyes_total{job="cairn"}[10m]) > 10
        labels: { severity: warning }
        annotations:
          summary: "The gateway {{ $labels.instance }} is dropping clients as {{ $labels.reason }}"
