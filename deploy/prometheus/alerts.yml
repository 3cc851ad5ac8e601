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
        expr: resets(process_cpu_seconds_total{job="cairn"}[15m]) >= 3
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} restarted {{ $value }} times in 15 minutes"

      - alert: CairnNotReady
        expr: cairn_ready == 0 unless cairn_disk_failing == 1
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
        expr: increase(cairn_goodbyes_total{reason=~"full|too_many_from_address"}[10m]) > 10
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} is dropping clients as {{ $labels.reason }}"
