# In each test `a` is in trouble, and the others only look as if they were.
rule_files: [alerts.yml]
evaluation_interval: 15s

tests:
  - name: a change of broker node is not an outage
    interval: 15s
    input_series:
      - { series: 'cairn_broker_connected{job="cairn-gateway", instance="a", world="w"}', values: 1x4 0x20 }
      - { series: 'cairn_broker_connected{job="cairn", instance="a", world="a"}', values: 1x4 0x20 }
      - { series: 'cairn_broker_connected{job="cairn-gateway", instance="blip", world="w"}', values: 1x10 0 1x20 }
    alert_rule_test:
      - { alertname: CairnBrokerUnreachable, eval_time: 2m }
      - alertname: CairnBrokerUnreachable
        eval_time: 2m45s
        exp_alerts:
          - exp_labels: { job: cairn-gateway, instance: a, world: w, severity: critical }
            exp_annotations: { summary: "a cannot reach the broker" }
          - exp_labels: { job: cairn, instance: a, world: a, severity: critical }
            exp_annotations: { summary: "a cannot reach the broker" }

  - name: a world that is loading or has no broker expects no gateway
    interval: 15s
    input_series:
      - { series: 'cairn_gateways{job="cairn", instance="a", world="a"}', values: 2x4 0x20 }
      - { series: 'cairn_gateways{job="cairn", instance="served", world="served"}', values: 1x24 }
      - { series: 'cairn_gateways{job="cairn", instance="loading", world="loading"}', values: 0x24 }
      - { series: 'cairn_ready{job="cairn", instance="loading", world="loading"}', values: 0x24 }
      - { series: 'cairn_gateways{job="cairn", instance="cut", world="cut"}', values: 0x24 }
      - { series: 'cairn_broker_connected{job="cairn", instance="cut", world="cut"}', values: 0x24 }
    alert_rule_test:
      - { alertname: CairnNoGateways, eval_time: 3m }
      - alertname: CairnNoGateways
        eval_time: 4m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, world: a, severity: critical }
            exp_annotations: { summary: "a has no gateway" }

  - name: a gateway that is down is not a world that is down
    interval: 15s
    input_series:
      - { series: 'up{job="cairn-gateway", instance="a", world="w"}', values: 1x4 0x20 }
      - { series: 'up{job="cairn-gateway", instance="starting", world="w"}', values: _x12 0x4 1x8 }
    alert_rule_test:
      - { alertname: CairnGatewayDown, eval_time: 3m }
      - { alertname: CairnDown, eval_time: 4m }
      - alertname: CairnGatewayDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: { job: cairn-gateway, instance: a, world: w, severity: warning }
            exp_annotations: { summary: "The gateway a does not answer" }

  - name: a gateway is not blamed for its broker or its own world, and has no world to load
    interval: 15s
    input_series:
      - { series: 'cairn_gateway_linked{job="cairn-gateway", instance="a", world="w"}', values: 0x60 }
      - { series: 'cairn_ready{job="cairn-gateway", instance="a", world="w"}', values: 0x60 }
      - { series: 'up{job="cairn", instance="w", world="w"}', values: 1x60 }
      - { series: 'cairn_ready{job="cairn", instance="w", world="w"}', values: 1x60 }
      - { series: 'up{job="cairn", instance="namesake", world="w", namespace="other"}', values: 0x60 }
      - { series: 'cairn_gateway_linked{job="cairn-gateway", instance="b", world="w"}', values: 0x60 }
      - { series: 'cairn_broker_connected{job="cairn-gateway", instance="b", world="w"}', values: 0x60 }
      - { series: 'cairn_gateway_linked{job="cairn-gateway", instance="c", world="down"}', values: 0x60 }
      - { series: 'up{job="cairn", instance="down", world="down"}', values: 0x60 }
      - { series: 'cairn_gateway_linked{job="cairn-gateway", instance="d", world="loading"}', values: 0x60 }
      - { series: 'cairn_ready{job="cairn", instance="loading", world="loading"}', values: 0x20 1x40 }
      - { series: 'cairn_gateway_linked{job="cairn-gateway", instance="e", world="cut"}', values: 0x60 }
      - { series: 'cairn_broker_connected{job="cairn", instance="cut", world="cut"}', values: 0x60 }
    alert_rule_test:
      - { alertname: CairnGatewayUnlinked, eval_time: 1m }
      - { alertname: CairnNotReady, eval_time: 11m }
      - alertname: CairnGatewayUnlinked
        eval_time: 3m
        exp_alerts:
          - exp_labels: { job: cairn-gateway, instance: a, world: w, severity: warning }
            exp_annotations: { summary: "The gateway a reaches the broker, but not its world" }

  - name: old gateways are refused for a while in an upgrade
    interval: 15s
    input_series:
      - { series: 'cairn_gateways_refused_total{job="cairn", instance="a", world="a"}', values: 0+3x60 }
      - { series: 'cairn_gateways_refused_total{job="cairn", instance="upgraded", world="upgraded"}', values: 0+3x8 24x52 }
    alert_rule_test:
      - { alertname: CairnGatewayRefused, eval_time: 9m }
      - alertname: CairnGatewayRefused
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, world: a, severity: warning }
            exp_annotations: { summary: "a keeps refusing a gateway with the wrong key or version" }

  - name: a gateway that catches up for a moment is still behind
    interval: 15s
    input_series:
      - { series: 'cairn_gateways_behind{job="cairn", instance="a", world="a"}', values: 1x10 0 1x10 0 1x10 }
      - { series: 'cairn_gateways_behind{job="cairn", instance="burst", world="burst"}', values: 0x20 1x4 0x10 }
    alert_rule_test:
      - { alertname: CairnGatewayBehind, eval_time: 4m }
      - alertname: CairnGatewayBehind
        eval_time: 7m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, world: a, severity: warning }
            exp_annotations: { summary: "a holds back its stream for a slow gateway" }

  - name: a gateway with time to spare is not busy
    interval: 15s
    input_series:
      - { series: 'cairn_gateway_tick_seconds_sum{job="cairn-gateway", instance="a", world="w"}', values: 0+13.5x40 }
      - { series: 'cairn_gateway_tick_seconds_sum{job="cairn-gateway", instance="half", world="w"}', values: 0+7.5x40 }
    alert_rule_test:
      - { alertname: CairnGatewayBusy, eval_time: 4m }
      - alertname: CairnGatewayBusy
        eval_time: 8m
        exp_alerts:
          - exp_labels: { job: cairn-gateway, instance: a, world: w, severity: warning }
            exp_annotations: { summary: "The gateway a streams for 90% of its time" }

  - name: one outage that costs every gateway its link is let pass
    interval: 15s
    input_series:
      - { series: 'cairn_links_lost_total{job="cairn-gateway", instance="a", world="w"}', values: 0x20 1x10 2x10 3x20 }
      - { series: 'cairn_links_lost_total{job="cairn-gateway", instance="once", world="w"}', values: 0x20 1x42 }
      - { series: 'cairn_links_lost_total{job="cairn", instance="w", world="w"}', values: 0x20 8x42 }
    alert_rule_test:
      - { alertname: CairnGatewayLosingLink, eval_time: 10m }
      - alertname: CairnGatewayLosingLink
        eval_time: 14m
        exp_alerts:
          - exp_labels: { job: cairn-gateway, instance: a, world: w, severity: warning }
            exp_annotations: { summary: "The gateway a keeps losing its link, and with it its players" }

  - name: one burst of lost messages is let pass
    interval: 15s
    input_series:
      - { series: 'cairn_broker_dropped_total{job="cairn", instance="a", world="a"}', values: 0+5x60 }
      - { series: 'cairn_gateway_gaps_total{job="cairn-gateway", instance="a", world="w"}', values: 0+1x60 }
      - { series: 'cairn_broker_dropped_total{job="cairn-gateway", instance="burst", world="w"}', values: 0x40 900x20 }
    alert_rule_test:
      - { alertname: CairnLosingMessages, eval_time: 9m }
      - alertname: CairnLosingMessages
        eval_time: 12m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, world: a, severity: warning }
            exp_annotations: { summary: "a keeps losing messages between the world and a gateway" }
          - exp_labels: { job: cairn-gateway, instance: a, world: w, severity: warning }
            exp_annotations: { summary: "a keeps losing messages between the world and a gateway" }

  - name: a world's limit is told of once, and a gateway's own by the gateway
    interval: 15s
    input_series:
      - { series: 'cairn_goodbyes_total{job="cairn-gateway", instance="a", world="w", reason="full"}', values: 0+1x60 }
      - { series: 'cairn_goodbyes_total{job="cairn-gateway", instance="a", world="w", reason="unavailable"}', values: 0+9x60 }
      - { series: 'cairn_goodbyes_total{job="cairn-gateway", instance="b", world="a", reason="full"}', values: 0+1x60 }
      - { series: 'cairn_goodbyes_total{job="cairn", instance="a", world="a", reason="full"}', values: 0+1x60 }
    alert_rule_test:
      - { alertname: CairnGatewayTurningClientsAway, eval_time: 1m }
      - alertname: CairnGatewayTurningClientsAway
        eval_time: 10m
        exp_alerts:
          - exp_labels: { job: cairn-gateway, instance: a, world: w, severity: warning, reason: full }
            exp_annotations: { summary: "The gateway a is dropping clients as full" }
      - alertname: CairnTurningClientsAway
        eval_time: 10m
        exp_alerts:
          - exp_labels: { job: cairn, instance: a, world: a, severity: warning, reason: full }
            exp_annotations: { summary: "a is dropping clients as full" }

  - name: a gateway can be in a crash loop too
    interval: 15s
    input_series:
      - { series: 'process_cpu_seconds_total{job="cairn-gateway", instance="a", world="w"}', values: 1+1x8 1+1x8 1+1x8 1+1x8 }
    alert_rule_test:
      - { alertname: CairnRestarting, eval_time: 5m }
      - alertname: CairnRestarting
        eval_time: 8m
        exp_alerts:
          - exp_labels: { job: cairn-gateway, instance: a, world: w, severity: warning }
            exp_annotations: { summary: "a restarted 3 times in 15 minutes" }
