#include "server/recording/replay.hpp"

#include "formats/world/files.hpp"
#include "formats/world/orders.hpp"
#include "formats/world/swap_file.hpp"
#include "proto/edits.hpp"
#include "proto/framing.hpp"
#include "server/limits.hpp"

namespace cairn::recording {

Replay::Replay(const std::filesystem::path& path, const sim::Settings& settings) : tape_(path, Kind::recording) {
  sim::Workers workers(settings.threads);
  sim::Saved start = tape_.read_start(workers);
  sim::Settings swapped = settings;
  swapped.swap = std::make_shared<formats::SwapFile>();
  formats::reading(path, [&] { simulation_ = std::make_unique<sim::Engine>(std::move(start), swapped); });
}

void Replay::step(const disk::v1::TapeTick& tick) {
  formats::Orders orders;
  for (const disk::v1::Request& request : tick.requests()) {
    if (request.refused() || !proto::is_edit(request.message())) continue;
    orders.add(request.message(), *simulation_);
    if (size_of(orders.edits.back()) > server::limits::cells_per_edit)
      throw proto::Malformed("it has an edit that no server would have taken");
  }
  edits_ += orders.edits.size();
  simulation_->step(orders.edits, orders.terms);
}

std::optional<Divergence> Replay::compare(const Fingerprint& recorded) {
  const Fingerprint seen = Fingerprint::of(*simulation_);
  if (seen.hash == recorded.hash) return std::nullopt;
  std::vector<sim::ChunkHash> differing;
  std::ranges::set_symmetric_difference(seen.chunks, recorded.chunks, std::back_inserter(differing));
  return Divergence{simulation_->tick(), differing.empty() ? std::nullopt : std::optional(differing.front().chunk)};
}

std::optional<Divergence> Replay::run(std::uint64_t last, bool verify, const std::function<void()>& after_tick) {
  sim::Engine& simulation = *simulation_;
  Fingerprint recorded{tape_.header().hash()};
  if (verify && simulation.hash() != recorded.hash) return Divergence{simulation.tick()};
  std::optional<Divergence> divergence;
  formats::reading(tape_.path(), [&] {
    for (const disk::v1::TapeTick* next = nullptr; !divergence && simulation.tick() < last;) {
      if (next == nullptr) next = tape_.next_tick();
      if (next == nullptr) return;
      simulation.skip_rest(std::min(next->tick(), last) - 1);
      if (simulation.tick() + 1 == next->tick()) {
        step(*next);
        recorded = Fingerprint::of(*std::exchange(next, nullptr));
      } else {
        simulation.step();
        recorded.chunks.clear();
      }
      if (verify) divergence = compare(recorded);
      after_tick();
    }
  });
  return divergence;
}

}  // namespace cairn::recording
