#pragma once

#include "cairn/v1/cairn.pb.h"
#include "sim/engine/engine.hpp"

namespace cairn::formats {

/// One tick's edits with their terms, as a journal or a recording has them.
struct Orders {
  std::vector<sim::Edit> edits;
  std::vector<sim::Terms> terms;

  /// Throws proto::Malformed if this world could not take it.
  void add(const v1::ClientMessage& message, const sim::Engine& simulation);
};

v1::ClientMessage make_amendment(const sim::Scene& scene);

}  // namespace cairn::formats
