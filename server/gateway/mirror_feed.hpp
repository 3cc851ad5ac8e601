#pragma once

#include <map>
#include <unordered_set>

#include "server/audience/chunk_cache.hpp"
#include "server/audience/view.hpp"
#include "server/nats/bus.hpp"
#include "server/nats/subjects.hpp"
#include "server/observe/link_metrics.hpp"

namespace cairn::server {

/// What a gateway is about to ask of its world.
struct Asking {
  wire::Interest interest;
  std::uint64_t number = 1;  ///< That it will have.
};

/// A gateway's copy of one channel, in the columns that its clients watch.
class MirrorFeed final : public Feed {
 public:
  /// The frames of one pass that have arrived.
  using Arrived = std::unordered_map<sim::ChunkPos, std::pair<Frame, v1::ServerMessage>, sim::PosHash>;

  MirrorFeed(v1::Channel channel, Bus& bus, const Subjects& subjects, Asking& asking, LinkMetrics& metrics)
      : Feed(channel), bus_(bus), subjects_(subjects), asking_(asking), metrics_(metrics) {}
  ~MirrorFeed() override;

  /// Takes in what a pass says of this channel. Throws proto::Malformed.
  std::vector<Change> advance(const wire::Pass& pass, const Arrived& arrived, const Poll& has_plain_follower);
  void take_snapshot(const wire::Pass& pass, const v1::ChunkData& snapshot, Frame frame);

  [[nodiscard]] bool is_blank(sim::ChunkPos pos) const override;
  void order_snapshot(sim::ChunkPos pos) override;
  [[nodiscard]] const Snapshot* snapshot(sim::ChunkPos pos) override;

  /// Stops following the columns that none of these regions has reached at this call or the last.
  void sweep(std::span<const sim::Box> regions);
  /// Drops the copies that were longest unused, if they take more than this.
  void keep_within(std::size_t bytes) { entries_.keep_within(bytes); }
  [[nodiscard]] std::size_t bytes() const { return entries_.bytes(); }
  [[nodiscard]] std::size_t columns() const { return columns_.size(); }

 private:
  struct Column {
    std::uint64_t asked_in = 0;  ///< What the world says before it has heard that interest is of an earlier spell.
    bool is_open = false;
    int sweeps_unwatched = 0;
    std::vector<int> filled{};  ///< In order: the heights of the chunks that may not be blank.
  };

  /// Null unless it is followed, and the world knew that in this pass.
  Column* column_in(const wire::Pass& pass, sim::ColumnPos pos);
  void renew(Column& column, const wire::Pass::Column& told, std::vector<Change>& changes);
  Change apply_delta(const v1::ChunkData& delta, const Frame& frame, bool was_blank, const Poll& has_plain_follower);
  /// Null if it has nothing to make one from.
  sim::Chunk* copy_of(sim::ChunkPos pos, bool is_blank);
  /// Forgets all else of the chunk. Without a snapshot, it is not known.
  void replace(Column& column, sim::ChunkPos pos, const Snapshot* snapshot);
  static void set_filled(Column& column, int y, bool is_filled);

  Bus& bus_;
  const Subjects& subjects_;
  Asking& asking_;
  LinkMetrics& metrics_;
  std::map<sim::ColumnPos, Column> columns_;
  ChunkCache<CachedChunk> entries_;  ///< Each has a copy, a snapshot or both.
  std::unordered_set<sim::ChunkPos, sim::PosHash> asked_;
  Snapshot blank_;
  std::size_t opened_ = 0, encoded_ = 0;  ///< In this pass.
};

}  // namespace cairn::server
