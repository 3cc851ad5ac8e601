#include "server/recording/baker.hpp"

#include "proto/avatars.hpp"
#include "proto/bodies.hpp"
#include "proto/chunk_codec.hpp"
#include "proto/edits.hpp"
#include "proto/events.hpp"
#include "proto/objects.hpp"

namespace cairn::recording {
namespace {

/// Small, since playback reads a block within a tick.
constexpr std::size_t bytes_per_block = 256 << 10;
constexpr int usual_ticks_per_second = 20;

void catch_up(sim::Chunk& shadow, const sim::Chunk& cells, sim::LayerMask layers) {
  for (const sim::Plane plane : sim::stored_planes) {
    sim::for_each_bit(layers, [&](int y) { shadow.copy_layer(plane, y, cells, plane); });
  }
}

void add_objects(const std::vector<sim::ObjectReport>& earlier, const std::vector<sim::ObjectReport>& objects,
                 disk::v1::TapeTick& tick) {
  std::map<sim::ObjectId, const sim::BodyReport*> known;
  for (const sim::ObjectReport& object : earlier) {
    if (const auto* body = std::get_if<sim::BodyReport>(&object)) known[body->id] = body;
  }
  for (const sim::ObjectReport& object : objects) {
    if (const auto* ooze = std::get_if<sim::OozeReport>(&object)) proto::add_ooze(*ooze, &tick);
    if (const auto* avatar = std::get_if<sim::AvatarReport>(&object)) proto::write(*avatar, tick.add_avatars());
    const auto* body = std::get_if<sim::BodyReport>(&object);
    if (body == nullptr) continue;
    const auto before = known.extract(body->id);
    if (!before || before.mapped()->shape != body->shape) {
      for (v1::Shape& part : proto::encode_shape(*body)) *tick.add_shapes() = std::move(part);
    }
    if (!before || *before.mapped() != *body) proto::write(*body, tick.add_bodies());
  }
  for (const auto& entry : known) tick.add_bodies_gone(entry.first);
}

}  // namespace

Baker::Baker(const std::filesystem::path& path, sim::Engine& simulation)
    : simulation_(simulation),
      writer_(path, Kind::bake),
      wind_(simulation.world().wind()),
      last_tick_(simulation.tick()) {
  writer_.write(TapeStart(Kind::bake, simulation, usual_ticks_per_second));
  for (const sim::ChunkPos pos : simulation.world().filled_chunks()) {
    catch_up(shadows_[pos], simulation.world().chunk(pos), sim::all_layers);
  }
}

void Baker::add_shadow(sim::ChunkPos pos) {
  const auto [entry, is_new] = shadows_.try_emplace(pos);
  if (!is_new) return;
  sim::ChunkDiff none{pos};
  entry->second.swap(*simulation_.world().store().apply_diffs({&none, 1}).front().cells);
}

void Baker::add(const sim::TickResult& result) {
  const std::vector<sim::ChunkLayers> changed = result.changed_or_conducted();
  for (const sim::ChunkLayers& change : changed) add_shadow(change.chunk);
  formats::Chunks deltas = simulation_.workers().gather<disk::v1::Chunk>(
      changed, 4, [&](const sim::ChunkLayers& change, formats::Chunks& made) {
        sim::Chunk& shadow = shadows_.at(change.chunk);
        const sim::Chunk& cells = simulation_.world().chunk(change.chunk);
        std::string data = proto::encode_delta(shadow, cells, change.layers, proto::ChunkFormat::disk_without_verdicts);
        if (data.empty()) return;
        catch_up(shadow, cells, change.layers);
        proto::write(change.chunk, made.emplace_back().mutable_position());
        made.back().set_data(std::move(data));
      });
  const bool wind_changed = std::exchange(wind_, simulation_.world().wind()) != simulation_.world().wind();
  const std::vector<sim::ObjectReport> earlier = std::exchange(objects_, simulation_.objects());
  if (deltas.empty() && result.events.empty() && !wind_changed && earlier == objects_) return;

  disk::v1::TapeTick* tick = block_.add_ticks();
  tick->set_tick(last_tick_ = simulation_.tick());
  for (disk::v1::Chunk& delta : deltas) *tick->add_deltas() = std::move(delta);
  for (const sim::Event& event : result.events) proto::write(event, tick->add_events());
  add_objects(earlier, objects_, *tick);
  if (wind_changed) proto::write(wind_, tick->mutable_wind());
  block_bytes_ += tick->ByteSizeLong();
  if (block_bytes_ < bytes_per_block) return;
  writer_.write(std::exchange(block_, {}));
  block_bytes_ = 0;
}

void Baker::finish() {
  if (last_tick_ < simulation_.tick()) block_.add_ticks()->set_tick(simulation_.tick());
  block_.set_last(true);
  writer_.write(block_);
}

}  // namespace cairn::recording
