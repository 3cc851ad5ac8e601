#include "server/host/playback.hpp"

#include <spdlog/spdlog.h>

#include <unordered_set>

#include "formats/world/files.hpp"
#include "formats/world/swap_file.hpp"
#include "proto/avatars.hpp"
#include "proto/chunk_codec.hpp"
#include "proto/edits.hpp"
#include "proto/events.hpp"
#include "proto/objects.hpp"
#include "sim/worldgen/terrain/on_demand.hpp"

namespace cairn::server {

Playback::Playback(const std::filesystem::path& path, bool loop, int threads, std::size_t memory_cap)
    : loop_(loop),
      memory_cap_(memory_cap),
      workers_(threads),
      tape_(path, recording::Kind::bake),
      start_(tape_.read_start(workers_)),
      tick_(start_.progress.tick) {
  formats::reading(path, [&] {
    world_.emplace(start_.scene.bounds, start_.scene.materials, start_.scene.edges, sim::generator_of(start_.scene),
                   std::make_shared<formats::SwapFile>());
    show_start();
  });
}

sim::Changes Playback::show_start() {
  std::vector<sim::ChunkDiff> chunks = std::exchange(start_.chunks, {});
  std::unordered_set<sim::ChunkPos, sim::PosHash> replaced;
  for (const sim::ChunkDiff& chunk : chunks) replaced.insert(chunk.pos);
  for (const sim::ChunkPos pos : world_->filled_chunks()) {
    if (!replaced.contains(pos)) chunks.push_back({pos});
  }
  world_->set_wind(start_.progress.wind);
  objects_.clear();
  bodies_ = {};
  tick_in_tape_ = start_.progress.tick;
  read_ahead();
  return world_->load(std::move(chunks), workers_);
}

sim::Changes Playback::show(const disk::v1::TapeTick& tick) {
  for (const disk::v1::Chunk& delta : tick.deltas()) {
    const sim::ChunkPos pos = proto::read_chunk(delta.position());
    if (!world_->bounds().reaches(pos)) throw proto::Malformed("a chunk is outside the world");
    sim::Column& column = world_->open_column(pos.column());
    const sim::LayerMask layers =
        proto::apply_delta(delta.data(), column.writable_chunk(pos.y), proto::ChunkFormat::disk);
    sim::for_each_bit(
        layers, [&](int y) { column.note_layer(sim::corner_of(pos).y + y, sim::inner_part, sim::RowMask::all()); });
  }
  for (const v1::Shape& part : tick.shapes()) bodies_.add_part(part);
  bodies_.apply(tick);
  objects_ = proto::read_oozes(tick);
  for (const auto& entry : bodies_.bodies()) objects_.emplace_back(entry.second);
  for (const v1::Avatar& avatar : tick.avatars()) objects_.emplace_back(proto::read_avatar(avatar));
  if (tick.has_wind()) world_->set_wind(proto::read_wind(tick.wind()));
  return world_->collect_changes(workers_);
}

void Playback::read_ahead() {
  next_ = tape_.next_tick();
  if (const auto complaint = tape_.complaint(); complaint && !std::exchange(complained_, true))
    spdlog::warn("{}", *complaint);
}

void Playback::tend_memory() {
  sim::ColumnStore& store = world_->store();
  store.age();
  if (!is_paging() || store.bytes() <= memory_cap_) return;
  world_->hash(workers_);
  std::vector<sim::ColumnPos> released;
  std::size_t left = store.bytes();
  for (const sim::ColumnPos column : store.unused(sim::Pager::recent_ticks)) {
    if (left > memory_cap_ / 8 * 7 && world_->release(column))
      left -= store.in_memory(released.emplace_back(column))->bytes();
  }
  store.drop(released);
}

sim::TickResult Playback::step(std::span<const sim::Edit>, std::span<const sim::Terms>, sim::Referee*) {
  tend_memory();
  ++tick_;
  sim::TickResult result;
  sim::Changes changes;
  formats::reading(tape_.path(), [&] {
    if (next_ == nullptr && loop_) {
      tape_.rewind();
      start_.chunks = tape_.read_start(workers_).chunks;
      changes = show_start();
    } else if (next_ != nullptr && ++tick_in_tape_ == next_->tick()) {
      changes = show(*next_);
      for (const v1::Event& event : next_->events()) result.events.push_back(proto::read_event(event));
      read_ahead();
    }
  });
  for (const sim::ChunkChange& change : changes.chunks) result.changed.push_back({change.chunk, change.layers()});
  return result;
}

}  // namespace cairn::server
