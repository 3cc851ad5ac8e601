#pragma once

#include "server/observe/metrics.hpp"

namespace cairn::server {

/// What /metrics also shows under --nats. Any thread may use it.
struct LinkMetrics {
  explicit LinkMetrics(Metrics& metrics);

  prometheus::Gauge &connected, &backlog_bytes;
  prometheus::Counter &sent_bytes, &received_bytes, &dropped, &resends, &links_lost;
  // Of a world.
  prometheus::Gauge &gateways, &gateways_behind;
  prometheus::Counter& gateways_refused;
  // Of a gateway.
  prometheus::Gauge &linked, &columns;
  prometheus::Counter& gaps;
  prometheus::Histogram& tick_seconds;
};

}  // namespace cairn::server
