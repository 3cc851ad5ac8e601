#pragma once

#include <chrono>
#include <future>

#include "server/recording/tape.hpp"

namespace cairn::recording {

/// The chunks whose hash differs from the last call of Engine::hash, as a recording keeps them.
struct Fingerprint {
  std::uint64_t hash = 0;
  std::vector<sim::ChunkHash> chunks{};  ///< In order, with the low 32 bits of each hash.

  static Fingerprint of(sim::Engine& simulation);
  /// Throws proto::Malformed.
  static Fingerprint of(const disk::v1::TapeTick& tick);
};

/// Records a running world. The tick never waits for the file: if that fails, the recording stops and play goes on.
/// For the tick thread only, which must not take the simulation's hash meanwhile.
class Recorder {
 public:
  /// How much of a recording a crash can take.
  static constexpr std::chrono::milliseconds flush_period{500};
  static constexpr std::size_t most_unwritten_bytes = std::size_t{256} << 20;
  /// Of requests that a replay does not need, it keeps none larger than the first, and the second in each second.
  static constexpr std::size_t largest_aside = 1024, aside_bytes_per_second = 128 << 10;
  /// It stops short of filling a disk, which the world may share.
  static constexpr std::uintmax_t least_free_bytes = 128 << 20;

  /// The world must have no snapshot. An earlier recording at this path is moved aside. Throws as TapeWriter and
  /// formats::require_replaceable do.
  Recorder(const std::filesystem::path& path, sim::Engine& simulation, int ticks_per_second, std::uintmax_t most_bytes);

  void hear(std::uint64_t client, const v1::ClientMessage& message, bool refused);
  void hear_leave(std::uint64_t client);
  /// Until the starting state is written, it holds the world's snapshot.
  [[nodiscard]] bool is_starting() const { return start_ != nullptr; }
  /// Call between ticks, even in a pause.
  void tend();
  void await_write();
  /// Call after each tick.
  void end_tick();
  /// Returns false if the recording stopped early.
  bool finish();
  /// Why it has stopped early, if it has.
  [[nodiscard]] const std::optional<std::string>& fault() const { return fault_; }

 private:
  using Clock = std::chrono::steady_clock;

  void write(const disk::v1::TapeBlock& block);
  void keep_tick(const Fingerprint& print);
  void fail(const std::string& reason);

  sim::Engine& simulation_;
  std::filesystem::path path_;
  TapeWriter writer_;
  std::uintmax_t most_bytes_;
  std::size_t aside_bytes_per_tick_, aside_bytes_left_ = aside_bytes_per_second;
  disk::v1::TapeTick next_;
  disk::v1::TapeBlock block_;
  std::size_t unwritten_bytes_ = 0;
  std::unique_ptr<TapeStart> start_;
  std::uint64_t last_hash_, last_tick_;
  Clock::time_point last_flush_ = Clock::now();
  std::optional<std::string> fault_;
  std::future<void> writing_;
};

}  // namespace cairn::recording
