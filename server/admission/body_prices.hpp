#pragma once

#include "server/admission/prices.hpp"

namespace cairn::server {

/// What the bodies near an edit add to its price.
class BodyPrices {
 public:
  struct Extra {
    /// However small it is, those that it reaches are woken and may be remade whole.
    Work work = 0;
    /// Bodies that are made inside one another push in all their pairs, until they have come apart.
    Work aftermath = 0;
  };

  explicit BodyPrices(std::span<const sim::ObjectReport> objects);

  [[nodiscard]] Extra of(const sim::Edit& edit) const;

 private:
  struct Entry {
    sim::ObjectId id;
    sim::Box place;
    std::int64_t blocks;
  };

  std::vector<Entry> bodies_;
};

}  // namespace cairn::server
