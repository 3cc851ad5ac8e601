#pragma once

#include "formats/world/world_file.hpp"

namespace cairn::formats {

struct Recovered {
  std::unique_ptr<sim::Engine> simulation;
  std::uint64_t checkpoint_tick = 0, journalled_edits = 0;
  std::vector<sim::ChunkPos> dropped{};
  History history{};
  PlayerRecords players{};
  StoredValues stored{};
};

enum class Damage : std::uint8_t { refuse, drop };

/// Loads the checkpoint and runs the journal. From a tick that would not fit in memory, or from the start if
/// `piecemeal`, it applies the journal's edits alone. Throws formats::InputError, naming what is damaged.
Recovered recover(const WorldFile& file, const sim::Settings& settings, Damage damage = Damage::refuse,
                  bool piecemeal = false, const std::function<void(const sim::Engine&)>& see_checkpoint = {});

/// Checks every chunk and journal entry as `recover` does, in little memory. Returns the tick that they reach.
std::uint64_t verify(const WorldFile& file, int threads);

/// The chunks, and the cells of the first few, for a message.
std::string describe_chunks(std::span<const sim::ChunkPos> chunks);

}  // namespace cairn::formats
