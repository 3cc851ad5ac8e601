# In each test the server `a` is in trouble, and the others only look as if they were.
rule_files: [alerts.yml]
evaluation_interval: 15s

tests:
  - name: a missed scrape is not an outage
    interval: 15s
    input_series:
      - { series: 'up{job="cairn", instance="a"}', values: 1x4 0x20 }
      - { series: 'up{job="cairn", instance="blip"}', values: 1x10 0 1x20 }
    alert_rule_test:
      - { alertname: CairnDown, eval_time: 2m }
      - alertname: CairnDown
        eval_time: 2m45s
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: critical }
            exp_annotations: { summary: "a does not answer" }

  - name: one failed write is not a failing disk
    interval: 15s
    input_series:
      - { series: 'cairn_disk_failing{job="cairn", instance="a"}', values: 0x4 1x20 }
      - { series: 'cairn_disk_failing{job="cairn", instance="blip"}', values: 0x7 1 0x20 }
    alert_rule_test:
      - { alertname: CairnDiskFailing, eval_time: 1m30s }
      - alertname: CairnDiskFailing
        eval_time: 2m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: critical }
            exp_annotations: { summary: "a cannot save, so its world is paused" }

  - name: an upgrade is not a crash loop
    interval: 15s
    input_series:
      - { series: 'process_cpu_seconds_total{job="cairn", instance="a"}', values: 1+1x8 1+1x8 1+1x8 1+1x8 }
      - { series: 'process_cpu_seconds_total{job="cairn", instance="upgraded"}', values: 1+1x8 1+1x30 }
    alert_rule_test:
      - { alertname: CairnRestarting, eval_time: 5m }
      - alertname: CairnRestarting
        eval_time: 8m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning }
            exp_annotations: { summary: "a restarted 3 times in 15 minutes" }

  - name: a failing disk has its own alert
    interval: 15s
    input_series:
      - { series: 'cairn_ready{job="cairn", instance="a"}', values: 0x60 }
      - { series: 'cairn_ready{job="cairn", instance="failing"}', values: 0x60 }
      - { series: 'cairn_disk_failing{job="cairn", instance="failing"}', values: 1x60 }
    alert_rule_test:
      - { alertname: CairnNotReady, eval_time: 9m }
      - alertname: CairnNotReady
        eval_time: 11m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning }
            exp_annotations: { summary: "a has not loaded its world" }

  - name: a world that is paused, loading or set to a low rate is not slow
    interval: 15s
    input_series:
      - { series: 'cairn_ticks_total{job="cairn", instance="a"}', values: 0+150x40 }
      - { series: 'cairn_target_tick_rate{job="cairn", instance="a"}', values: 20x40 }
      - { series: 'cairn_ticks_total{job="cairn", instance="calm"}', values: 0+150x40 }
      - { series: 'cairn_target_tick_rate{job="cairn", instance="calm"}', values: 10x40 }
      - { series: 'cairn_ticks_total{job="cairn", instance="paused"}', values: 0x40 }
      - { series: 'cairn_target_tick_rate{job="cairn", instance="paused"}', values: 20x40 }
      - { series: 'cairn_paused{job="cairn", instance="paused"}', values: 1x40 }
      - { series: 'cairn_ticks_total{job="cairn", instance="loading"}', values: 0x40 }
      - { series: 'cairn_target_tick_rate{job="cairn", instance="loading"}', values: 20x40 }
      - { series: 'cairn_ready{job="cairn", instance="loading"}', values: 0x40 }
    alert_rule_test:
      - { alertname: CairnTicksSlow, eval_time: 4m }
      - alertname: CairnTicksSlow
        eval_time: 8m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning }
            exp_annotations: { summary: "a runs at 50% of its tick rate" }

  - name: a server that waited for its first client is slow only once it runs slowly
    interval: 15s
    input_series:
      - { series: 'cairn_waiting_for_client{job="cairn", instance="a"}', values: 1x39 0x40 }
      - { series: 'cairn_ticks_total{job="cairn", instance="a"}', values: 0x39 0+150x40 }
      - { series: 'cairn_target_tick_rate{job="cairn", instance="a"}', values: 20x80 }
    alert_rule_test:
      - { alertname: CairnTicksSlow, eval_time: 9m }
      - { alertname: CairnTicksSlow, eval_time: 14m }
      - alertname: CairnTicksSlow
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning }
            exp_annotations: { summary: "a runs at 50% of its tick rate" }

  - name: no alert fires in an hour of waiting for a client, nor when one comes and edits
    interval: 15s
    input_series:
      - { series: 'up{job="cairn", instance="idle"}', values: 1x400 }
      - { series: 'process_cpu_seconds_total{job="cairn", instance="idle"}', values: 1+0.01x400 }
      - { series: 'cairn_ready{job="cairn", instance="idle"}', values: 0 1x399 }
      - { series: 'cairn_paused{job="cairn", instance="idle"}', values: 0x400 }
      - { series: 'cairn_disk_failing{job="cairn", instance="idle"}', values: 0x400 }
      - { series: 'cairn_waiting_for_client{job="cairn", instance="idle"}', values: 0 1x238 0x160 }
      - { series: 'cairn_target_tick_rate{job="cairn", instance="idle"}', values: 20x400 }
      - { series: 'cairn_ticks_total{job="cairn", instance="idle"}', values: 0x239 0+300x160 }
      - { series: 'cairn_changed_cells_total{job="cairn", instance="idle"}', values: 0 900x238 900+9x160 }
      - { series: 'cairn_last_checkpoint_timestamp_seconds{job="cairn", instance="idle"}', values: 0 15x240 3630+15x158 }
    promql_expr_test:
      - { expr: 'count_over_time(ALERTS{alertstate="firing"}[100m])', eval_time: 100m, exp_samples: [] }

  - name: an idle journal is not slow
    interval: 15s
    input_series:
      - { series: 'cairn_journal_write_seconds_bucket{job="cairn", instance="a", le="0.1"}', values: 0+90x60 }
      - { series: 'cairn_journal_write_seconds_bucket{job="cairn", instance="a", le="1"}', values: 0+100x60 }
      - { series: 'cairn_journal_write_seconds_bucket{job="cairn", instance="a", le="+Inf"}', values: 0+100x60 }
      - { series: 'cairn_journal_write_seconds_bucket{job="cairn", instance="idle", le="0.1"}', values: 5x60 }
      - { series: 'cairn_journal_write_seconds_bucket{job="cairn", instance="idle", le="1"}', values: 9x60 }
      - { series: 'cairn_journal_write_seconds_bucket{job="cairn", instance="idle", le="+Inf"}', values: 9x60 }
    alert_rule_test:
      - { alertname: CairnJournalSlow, eval_time: 9m }
      - alertname: CairnJournalSlow
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning }
            exp_annotations: { summary: "a has a slow disk, which delays every acknowledgement" }

  - name: a world that rests, has just woken or is not kept needs no checkpoint
    interval: 15s
    input_series:
      - { series: 'cairn_last_checkpoint_timestamp_seconds{job="cairn", instance="a"}', values: 1x160 }
      - { series: 'cairn_changed_cells_total{job="cairn", instance="a"}', values: 0+9x160 }
      - { series: 'cairn_last_checkpoint_timestamp_seconds{job="cairn", instance="resting"}', values: 1x160 }
      - { series: 'cairn_changed_cells_total{job="cairn", instance="resting"}', values: 7x160 }
      - { series: 'cairn_last_checkpoint_timestamp_seconds{job="cairn", instance="woken"}', values: 1x160 }
      - { series: 'cairn_changed_cells_total{job="cairn", instance="woken"}', values: 7x130 8+9x30 }
      - { series: 'cairn_last_checkpoint_timestamp_seconds{job="cairn", instance="match"}', values: 0x160 }
      - { series: 'cairn_changed_cells_total{job="cairn", instance="match"}', values: 0+9x160 }
      - { series: 'cairn_last_checkpoint_timestamp_seconds{job="cairn", instance="saving"}', values: 1+15x160 }
      - { series: 'cairn_changed_cells_total{job="cairn", instance="saving"}', values: 0+9x160 }
    alert_rule_test:
      - { alertname: CairnCheckpointsStalled, eval_time: 29m }
      - alertname: CairnCheckpointsStalled
        eval_time: 35m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning }
            exp_annotations: { summary: "a has changed, but made no checkpoint for 30 minutes" }

  - name: a short pause is not forgotten
    interval: 15s
    input_series:
      - { series: 'cairn_paused{job="cairn", instance="a"}', values: 1x80 }
      - { series: 'cairn_paused{job="cairn", instance="brief"}', values: 0x50 1x30 }
    alert_rule_test:
      - { alertname: CairnLeftPaused, eval_time: 14m }
      - alertname: CairnLeftPaused
        eval_time: 16m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning }
            exp_annotations: { summary: "a was paused by an operator, and not resumed" }

  - name: one error of a script is let pass
    interval: 15s
    input_series:
      - { series: 'cairn_script_errors_total{job="cairn", instance="a"}', values: 0+1x80 }
      - { series: 'cairn_script_errors_total{job="cairn", instance="once"}', values: 0x4 1x76 }
    alert_rule_test:
      - alertname: CairnScriptFailing
        eval_time: 17m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning }
            exp_annotations: { summary: "a has a script that keeps failing" }

  - name: idle clients are not turned away
    interval: 15s
    input_series:
      - { series: 'cairn_goodbyes_total{job="cairn", instance="a", reason="full"}', values: 0+1x60 }
      - { series: 'cairn_goodbyes_total{job="cairn", instance="b", reason="idle"}', values: 0+9x60 }
    alert_rule_test:
      - { alertname: CairnTurningClientsAway, eval_time: 1m }
      - alertname: CairnTurningClientsAway
        eval_time: 10m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, severity: warning, reason: full }
            exp_annotations: { summary: "a is dropping clients as full" }
