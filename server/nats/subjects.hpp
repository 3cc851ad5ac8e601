#pragma once

#include <spdlog/fmt/fmt.h>

#include <optional>

#include "cairn/relay/v1/relay.pb.h"
#include "core/coordinates.hpp"

namespace cairn::server {

namespace wire = cairn::relay::v1;

/// Rises with any change to relay.proto or to what it carries.
inline constexpr std::uint32_t link_version = 1;

/// The NATS subjects of one world. A gateway's id and a knock's challenge are random.
class Subjects {
 public:
  explicit Subjects(const std::string& world) : root_("cairn." + world + ".") {}

  // To the world.
  [[nodiscard]] std::string knocks() const { return root_ + "knock."; }
  [[nodiscard]] std::string knock(std::uint64_t gateway, std::uint64_t challenge) const {
    return fmt::format("{}{:x}.{:x}", knocks(), gateway, challenge);
  }
  [[nodiscard]] std::string uplinks() const { return root_ + "up."; }
  [[nodiscard]] std::string uplink(std::uint64_t link) const { return fmt::format("{}{:x}", uplinks(), link); }
  [[nodiscard]] std::string presence() const { return root_ + "presence"; }

  // To one gateway.
  [[nodiscard]] std::string answers(std::uint64_t gateway) const {
    return fmt::format("{}answer.{:x}.", root_, gateway);
  }
  [[nodiscard]] std::string answer(std::uint64_t gateway, std::uint64_t challenge) const {
    return fmt::format("{}{:x}", answers(gateway), challenge);
  }
  [[nodiscard]] std::string downlinks() const { return root_ + "down."; }
  [[nodiscard]] std::string downlink(std::uint64_t link) const { return fmt::format("{}{:x}", downlinks(), link); }

  // Bulletins.
  [[nodiscard]] std::string news() const { return root_ + "news"; }
  [[nodiscard]] std::string crowd() const { return root_ + "crowd"; }
  [[nodiscard]] std::string column(v1::Channel channel, sim::ColumnPos pos) const {
    return fmt::format("{}column.{}.{}.{}", root_, static_cast<int>(channel), pos.x, pos.z);
  }

 private:
  std::string root_;
};

inline void write_place(v1::Channel channel, sim::ChunkPos pos, wire::Place* to) {
  to->set_channel(channel);
  to->set_x(pos.x);
  to->set_y(pos.y);
  to->set_z(pos.z);
}
inline void write_place(v1::Channel channel, sim::ColumnPos pos, wire::Place* to) {
  write_place(channel, sim::ChunkPos{pos.x, 0, pos.z}, to);
}
inline sim::ChunkPos chunk_at(const wire::Place& place) { return {place.x(), place.y(), place.z()}; }

}  // namespace cairn::server
