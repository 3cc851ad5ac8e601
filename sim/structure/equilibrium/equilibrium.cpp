#include "sim/structure/equilibrium/equilibrium.hpp"

#include "sim/structure/equilibrium/marks.hpp"

namespace cairn::sim {
namespace {

constexpr std::size_t backlog_per_tick = 2;
constexpr std::uint32_t ticks_between_creaks = 10;

}  // namespace

Equilibrium::Equilibrium(const Equilibrium& original, World& world, Structure& structure)
    : Equilibrium(world, structure) {
  triggers_.learn_materials_of(original.triggers_);
  failures_ = original.failures_;
}

void Equilibrium::add_work_of(const Equilibrium& original) {
  triggers_.add_work_of(original.triggers_);
  queue_.add_work_of(original.queue_);
}

void Equilibrium::screen_everything(const World& filled) {
  std::vector<ColumnPos> columns;
  for (const ChunkPos chunk : filled.filled_chunks()) columns.push_back(chunk.column());
  triggers_.add_to_backlog(distinct(columns));
}

std::set<ColumnPos> Equilibrium::reach(Workers& workers, const Kernels& kernels) const {
  return queue_.reach({structure_, workers, kernels, triggers_.may_be_wet()});
}

void Equilibrium::start(Workers& workers, const Kernels& kernels) {
  if (was_restored_) {
    // Loading changed every cell, and nothing.
    forget_changes();
    return queue_.catch_up({structure_, workers, kernels, triggers_.may_be_wet()});
  }
  for (take_in_changes(workers, kernels, std::nullopt, 0); !queue_.is_idle();) work(workers, kernels);
}

void Equilibrium::take_in_changes(Workers& workers, const Kernels& kernels, std::optional<std::uint64_t> tick,
                                  std::size_t from_backlog, std::span<const Box> unfinished) {
  triggers_.notice(structure_.impacts());
  const ColumnChanges changes = triggers_.take_changes(structure_, workers, from_backlog);
  for (const auto& [column, change] : changes) {
    if (change.blocks.any()) clear_stale_marks(world_, column, change);
  }
  std::vector<CellPos> seeds = triggers_.find_seeds(changes, structure_, workers, kernels, tick);
  ColumnMap<Box> changed;
  for (const auto& [column, change] : failures_.empty() ? std::span(changes).first(0) : changes) {
    if (change.blocks.any()) changed[column] = box_of(column, change);
  }
  // A failure is dropped once it has been acted on, or built over. The next verdict has it again if it is still there.
  if (!changed.empty()) {
    std::erase_if(failures_, [&](const Failure& failure) {
      bool is_touched = false;
      failure.problem.place.for_each_column([&](ColumnPos column) {
        const Box* box = changed.find(column);
        is_touched = is_touched || (box != nullptr && box->overlaps(failure.problem.place));
      });
      if (is_touched) seeds.push_back(failure.at);
      return is_touched;
    });
  }
  for (const auto& [pos, impact] : structure_.impacts()) {
    if (impact.pushes()) seeds.push_back(pos);
  }
  std::vector<ColumnPos> put_off;
  std::erase_if(seeds, [&](CellPos seed) {
    const bool must_wait = std::ranges::any_of(unfinished, [&](const Box& box) { return box.contains(seed); });
    if (must_wait) put_off.push_back(column_of(seed));
    return must_wait;
  });
  triggers_.add_to_backlog(distinct(put_off));
  queue_.add(seeds);
  if (!queue_.is_idle()) queue_.add(structure_.impacts());
}

void Equilibrium::work(Workers& workers, const Kernels& kernels, Solve::Work most, bool is_crowded) {
  for (SolveQueue::Job& job : queue_.work({structure_, workers, kernels, triggers_.may_be_wet(), most, is_crowded}))
    record(job, workers);
}

void Equilibrium::step(std::uint64_t tick, Workers& workers, const Kernels& kernels, std::span<const Box> unfinished,
                       bool is_crowded, std::vector<Event>& events) {
  take_in_changes(workers, kernels, tick, unfinished.empty() ? backlog_per_tick : 0, unfinished);
  work(workers, kernels, INT64_MAX, is_crowded);
  for (const SolveQueue::Job& job : queue_.jobs()) {
    if (job.age % ticks_between_creaks != 0) continue;
    events.push_back({Event::Kind::straining, job.box, job.solve->region().size()});
    if (job.age != 0) continue;
    mark_as_pending(world_, workers, job.solve->region());
    note_restressed(job.box);
  }
}

bool Equilibrium::finish(Workers& workers, const Kernels& kernels, Solve::Work most) {
  const Solve::Work before = work_done();
  for (take_in_changes(workers, kernels, std::nullopt, SIZE_MAX); !queue_.is_idle() && work_done() - before < most;)
    work(workers, kernels, most - (work_done() - before));
  return queue_.is_idle();
}

void Equilibrium::record(SolveQueue::Job& job, Workers& workers) {
  const Region& region = job.solve->region();
  std::erase_if(failures_,
                [&](const Failure& failure) { return job.box.contains(failure.at) && region.judges(failure.at); });
  note_restressed(job.box);
  if (!job.is_needed) return clear_marks(world_, workers, region);

  Verdict& verdict = job.solve->verdict();
  write_marks(world_, workers, region, verdict.utilisations);
  WorldReader cells(world_);
  for (Failure& failure : verdict.failures) {
    // A verdict does not hold for a block that has been replaced meanwhile.
    std::erase_if(failure.breaking, [&](CellPos pos) {
      const std::optional<Grade> copied = region.grade_at(pos);
      return copied && id_of_grade(*copied) != cells.material(pos);
    });
    if (failure.breaking.empty() && failure.moving.empty()) continue;
    failures_.push_back(std::move(failure));
    structure_.renew_trouble();
  }
  queue_.add(region.struck);
}

void Equilibrium::note_restressed(const Box& box) {
  box.for_each_column([&](ColumnPos column) { structure_.note_restressed(column, box.low.y, box.high.y); });
}

void Equilibrium::list_awake(std::vector<ChunkPos>& chunks) const {
  triggers_.list_awake(world_.bounds(), chunks);
  queue_.list_chunks(chunks);
}

void Equilibrium::save(StateWriter& writer) const {
  triggers_.save(writer);
  queue_.save(writer);
  writer(failures_);
}

void Equilibrium::restore(StateReader& reader) {
  was_restored_ = true;
  const Box& bounds = world_.bounds();
  triggers_.restore(reader, bounds);
  queue_.restore(reader, world_);
  reader(failures_);
  for (const auto& [problem, at, breaking, moving, toward] : failures_) {
    const auto is_inside = [&](CellPos pos) { return bounds.contains(pos); };
    const bool moves = problem.kind == FailureKind::toppling || problem.kind == FailureKind::sliding;
    if (problem.kind > FailureKind::sliding || problem.stress > StressKind::compression || problem.place.empty() ||
        !bounds.contains(problem.place) ||
        std::cmp_greater(problem.place.size().x + problem.place.size().z, 2 * Region::most_blocks) || !is_inside(at) ||
        !std::ranges::all_of(breaking, is_inside) || !std::ranges::all_of(moving, is_inside) ||
        !(moves ? std::ranges::count(sides, toward) > 0 : toward == CellPos{} || toward + up == CellPos{})) {
      throw std::invalid_argument("a structure's failure is outside the world or out of range");
    }
  }
}

std::uint64_t Equilibrium::hash(std::uint64_t so_far) const {
  for (const Failure& failure : failures_) so_far = combine(combine(so_far, failure.at), failure.problem.utilisation);
  return queue_.hash(so_far);
}

}  // namespace cairn::sim
