// The public face of the engine.
#include "sim/simulation.hpp"

#include "sim/engine/engine.hpp"
#include "sim/queries/rays.hpp"

namespace cairn::sim {

std::vector<ChunkLayers> TickResult::changed_or_conducted() const {
  WakeList both;
  for (const auto* changes : {&changed, &conducted}) {
    for (const ChunkLayers& change : *changes) both.add(change.chunk, change.layers);
  }
  return both.take();
}

const Box& WorldView::bounds() const { return world_->bounds(); }
const Materials& WorldView::materials() const { return world_->materials(); }
Wind WorldView::wind() const { return world_->wind(); }
Cell WorldView::at(CellPos pos) const { return world_->at(pos); }
const Chunk& WorldView::chunk(ChunkPos pos) const { return world_->chunk(pos); }
std::vector<ChunkPos> WorldView::chunks_within(const Box& region) const { return world_->chunks_within(region); }

Simulation::Simulation(Scene scene, Settings settings)
    : Simulation(std::make_unique<Engine>(std::move(scene), std::move(settings))) {}
Simulation::Simulation(std::unique_ptr<Engine> engine) : engine_(std::move(engine)), world_(engine_->world()) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

TickResult Simulation::step(std::span<const Edit> edits, std::span<const Terms> terms) {
  return engine_->step(edits, terms);
}
std::optional<Hit> Simulation::cast_ray(const Ray& ray) const {
  if (!ray.is_in_range()) throw std::invalid_argument("a ray is out of range");
  return sim::cast_ray(ray, engine_->world(), objects());
}
void Simulation::run_to(std::uint64_t last) { engine_->run_to(last); }
std::uint64_t Simulation::tick() const { return engine_->tick(); }
bool Simulation::at_rest() const { return engine_->at_rest(); }
std::uint64_t Simulation::hash() { return engine_->hash(); }
const Scene& Simulation::scene() const { return engine_->scene(); }
std::vector<ObjectReport> Simulation::objects() const { return engine_->objects(); }
std::vector<Problem> Simulation::problems() const { return engine_->problems(); }
Forecast Simulation::what_if(const Place& edit) const { return engine_->what_if(edit); }

}  // namespace cairn::sim
