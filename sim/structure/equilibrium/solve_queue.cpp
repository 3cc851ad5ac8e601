// Every seed starts in the small lane. When its turn comes, its structure is followed up to a small size. If it ends
// there, it is copied and solved beside others of its kind. If not, the seed moves to the large lane, which solves one
// structure at a time on all threads. Both lanes are first come, first served, and each has a budget of its own.
//
// A structure that changes while it is being solved is not restarted, or a burning house would never get a verdict. Its
// new seeds wait for the verdict, and then start another solve.
#include "sim/structure/equilibrium/solve_queue.hpp"

#include <numeric>

#include "sim/structure/equilibrium/region_copy.hpp"

namespace cairn::sim {
namespace {

constexpr std::size_t most_small_blocks = 12'000;
constexpr Solve::Work small_budget = 140'000;
/// A queue that has not been empty for a second is no burst, and must leave the tick's time to the rest.
constexpr std::uint32_t longest_burst = 20;
constexpr Solve::Work lasting_budget = 40'000;
constexpr Solve::Work crowded_budget = 25'000;
/// The large lane has this much, or else enough for one or two iterations of its solve.
constexpr Solve::Work large_budget = 150'000;
constexpr double large_budget_per_block = 2.9;
/// A large solve that is slow to converge then gets more, to be in time.
constexpr std::uint32_t late_age = 12;
constexpr double late_factor = 1.45;
constexpr Solve::Work work_per_seed = 8;
constexpr std::uint32_t most_steps = 1000;

/// The seed's stack, if there is anything to solve there.
const Stack* stack_to_solve(CellPos seed, const SolveQueue::Turn& turn) {
  turn.structure.examine(std::array{column_of(seed)}, turn.workers);
  const Stack* stack = turn.structure.stack_at(seed);
  return stack != nullptr && stack->held() && highest_breakable(*stack) >= stack->solid_from ? stack : nullptr;
}

/// In a paged world, it has the analysis widened until that holds all of it.
std::unique_ptr<Extent> find_extent(CellPos seed, std::size_t most_blocks, const Extent::IsBusy& is_busy,
                                    const SolveQueue::Turn& turn) {
  while (const Stack* stack = stack_to_solve(seed, turn)) {
    auto extent = std::make_unique<Extent>(turn.structure, *stack, most_blocks, is_busy, turn.may_be_wet);
    if (extent->lacking().empty()) return extent;
    turn.structure.examine(std::vector(extent->lacking().begin(), extent->lacking().end()), turn.workers);
  }
  return nullptr;
}

template <class Visit>
void for_each_judged(const Extent& extent, Visit visit) {
  for (const auto& [stack, base, judged_from] : extent.members()) {
    if (judged_from <= stack->top) visit(cell_of(*stack, stack->bottom), cell_of(*stack, stack->top));
  }
}

Solve::Work large_budget_of(const SolveQueue::Job& job, bool do_more_wait, bool is_lasting) {
  if (is_lasting && job.age < late_age) return lasting_budget;
  // While more wait, the lane is busy in every tick. Then what the screen passes gets only enough to be in time.
  const bool may_linger = do_more_wait && std::ranges::none_of(job.solve->region().strands, &Region::Strand::condemned);
  const Solve::Work least = may_linger ? lasting_budget : large_budget;
  const double usual =
      std::max<double>(least, large_budget_per_block * static_cast<double>(job.solve->region().size()));
  return static_cast<Solve::Work>(job.age < late_age ? usual : late_factor * usual);
}

Solve::Work advance(Solve& solve, Solve::Work budget, const Processor& on) {
  Solve::Work spent = 0;
  while (spent < budget && !solve.is_done()) spent += solve.step(on);
  return spent;
}

}  // namespace

void SolveQueue::add(const Impacts& impacts) {
  for (const auto& [pos, impact] : impacts) impacts_[pos] = std::ranges::max(impacts_[pos], impact, {}, &Impact::size);
}

void SolveQueue::add_work_of(const SolveQueue& other) {
  add(other.blocks());
  add(other.impacts_);
}

std::vector<CellPos> SolveQueue::blocks() const {
  std::vector<CellPos> all;
  for (const Job& job : jobs_)
    all.push_back(std::ranges::find_if(job.solve->region().strands, [](const Region::Strand& strand) {
                    return strand.unjudged < strand.length;
                  })->top());
  seeds_.list(all);
  return all;
}

void SolveQueue::list_chunks(std::vector<ChunkPos>& chunks) const {
  seeds_.list_chunks(chunks);
  for (const Job& job : jobs_) job.box.for_each_chunk([&](ChunkPos chunk) { chunks.push_back(chunk); });
}

std::set<ColumnPos> SolveQueue::reach(const Turn& turn) const {
  std::set<ColumnPos> columns;
  SeedQueue left;
  left.add(blocks());
  std::optional<SeedQueue::Place> passed;
  while (const std::optional<CellPos> seed = left.next(Lane::small, passed)) {
    const std::unique_ptr<Extent> extent = find_extent(*seed, Region::most_blocks, {}, turn);
    if (!extent) continue;
    for_each_judged(*extent, [&](CellPos bottom, CellPos top) { left.erase(bottom, top); });
    for (const Extent::Member& member : extent->members()) columns.insert(member.stack->field->pos());
  }
  return columns;
}

const SolveQueue::Job* SolveQueue::job_at(CellPos block) const {
  const auto found = std::ranges::find_if(
      jobs_, [&](const Job& job) { return job.box.contains(block) && job.solve->region().judges(block); });
  return found != jobs_.end() ? &*found : nullptr;
}

Solve::Work SolveQueue::admit(CellPos seed, Lane lane, const Turn& turn) {
  const Job* in_the_way = job_at(seed);
  const Extent::IsBusy is_busy = [&](CellPos block) { return (in_the_way = job_at(block)) != nullptr; };
  const std::size_t most_blocks = lane == Lane::small ? most_small_blocks : Region::most_blocks;
  const auto extent = in_the_way != nullptr
                          ? nullptr
                          : find_extent(seed, most_blocks, jobs_.empty() ? Extent::IsBusy{} : is_busy, turn);
  const Solve::Work work = work_per_seed + (extent ? extent->work() : 0);
  if (in_the_way != nullptr) {
    if (in_the_way->lane == Lane::large) seeds_.move_to_large_lane(seed, seed);
  } else if (!extent) {
    seeds_.erase(seed, seed);
  } else if (extent->end() == Extent::End::cut && lane == Lane::small) {
    for (const auto& [stack, base, judged_from] : extent->members())
      seeds_.move_to_large_lane(cell_of(*stack, stack->bottom), cell_of(*stack, stack->top));
  } else {
    for_each_judged(*extent, [&](CellPos bottom, CellPos top) { seeds_.erase(bottom, top); });
    start_job(*extent, lane, turn);
  }
  return work;
}

void SolveQueue::start_job(const Extent& extent, Lane lane, const Turn& turn) {
  Seeds hanging{.highest_cut = turn.structure.world().bounds().size().y};
  // Leans only say that a solve is needed, and deny it grace. In a large structure they would take too long to find.
  const bool needs_leans = lane == Lane::small || !extent.is_suspect();
  for (const Extent::Member& member : extent.members()) {
    if (needs_leans && member.stack->hangs()) hanging.stacks.push_back(const_cast<Stack*>(member.stack));
  }
  std::vector<Lean> leans = turn.structure.find_sure_leans(hanging, turn.workers);
  std::erase_if(leans, [](const Lean& lean) { return !lean.is_bonded; });
  Region region = copy_region(extent, leans, impacts_, turn.structure, turn.workers);
  for (const CellPos pos : region.struck) impacts_.erase(pos);
  Job& job = jobs_.emplace_back(Job{.lane = lane, .region_hash = region.hash(), .box = region.box()});
  job.is_needed = extent.is_suspect() || !leans.empty() || !region.struck.empty();
  job.solve = std::make_unique<Solve>(std::move(region), turn.structure.world().materials());
}

void SolveQueue::collect(std::vector<Job>& finished) {
  const auto done = std::stable_partition(jobs_.begin(), jobs_.end(),
                                          [](const Job& job) { return job.is_needed && !job.solve->is_done(); });
  std::move(done, jobs_.end(), std::back_inserter(finished));
  jobs_.erase(done, jobs_.end());
}

void SolveQueue::work_on_small(const Turn& turn, std::vector<Job>& finished) {
  // A job counts as somewhat more than its blocks, so that a swarm of tiny ones is bounded too.
  const auto size_of = [](const Job& job) {
    return job.lane == Lane::small ? std::ssize(job.solve->region().grades) + 64 : 0;
  };
  const auto total_size = [&] {
    return std::transform_reduce(jobs_.begin(), jobs_.end(), Solve::Work{0}, std::plus{}, size_of);
  };
  std::optional<SeedQueue::Place> passed;
  const Solve::Work budget = std::min(turn.is_crowded               ? crowded_budget
                                      : busy_ticks_ < longest_burst ? small_budget
                                                                    : lasting_budget,
                                      turn.most_work);
  Solve::Work left = budget;
  while (left > 0) {
    while (left > budget / 4 && std::cmp_less(total_size(), most_small_blocks)) {
      const std::optional<CellPos> seed = seeds_.next(Lane::small, passed);
      if (!seed) break;
      left -= admit(*seed, Lane::small, turn);
      if (!jobs_.empty() && !jobs_.back().is_needed) collect(finished);
    }
    std::vector<Job*> running;
    for (Job& job : jobs_) {
      if (job.lane == Lane::small) running.push_back(&job);
    }
    if (running.empty()) break;
    std::vector<Solve::Work> spent(running.size());
    const Solve::Work total = total_size();
    turn.workers.for_each(running.size(), [&](std::size_t i) {
      Workers alone(1);
      const Solve::Work share = std::max<Solve::Work>(left, 0) * size_of(*running[i]) / total + 1;
      spent[i] = advance(*running[i]->solve, share, {running.size() == 1 ? turn.workers : alone, turn.kernels.elastic});
    });
    left -= std::reduce(spent.begin(), spent.end());
    collect(finished);
  }
  work_done_ += budget - left;
  busy_ticks_ = left > budget / 4 ? 0 : std::min(busy_ticks_ + 1, longest_burst);
}

void SolveQueue::work_on_large(const Turn& turn, std::vector<Job>& finished) {
  std::optional<SeedQueue::Place> passed;
  Solve::Work spent = 0;
  while (spent < turn.most_work) {
    const auto job = std::ranges::find(jobs_, Lane::large, &Job::lane);
    if (job == jobs_.end()) {
      const bool has_time =
          spent < (busy_ticks_ == longest_burst || turn.is_crowded ? lasting_budget / 4 : large_budget);
      const std::optional<CellPos> seed = has_time ? seeds_.next(Lane::large, passed) : std::nullopt;
      if (!seed) break;
      const std::size_t before = jobs_.size();
      spent += admit(*seed, Lane::large, turn);
      if (jobs_.size() > before) spent += std::ssize(jobs_.back().solve->region().grades);
    } else {
      // A step that is larger than the budget has a tick to itself. In a crowd it has as many as would pay for it.
      const Solve::Work budget = turn.is_crowded
                                     ? crowded_budget
                                     : large_budget_of(*job, seeds_.has_any(Lane::large), busy_ticks_ == longest_burst);
      if (spent > 0 && spent + job->solve->next_work() > budget) break;
      if (turn.is_crowded && job->age % (1 + job->solve->next_work() / budget) != 0) break;
      spent += job->solve->step({turn.workers, turn.kernels.elastic});
      // A collapse goes on at full pace.
      if (job->solve->is_done() && !job->solve->verdict().failures.empty()) busy_ticks_ = 0;
    }
    collect(finished);
  }
  work_done_ += spent;
}

std::vector<SolveQueue::Job> SolveQueue::work(const Turn& turn) {
  std::vector<Job> finished;
  if (!is_idle()) {
    for (Job& job : jobs_) ++job.age;
    const Solve::Work before = work_done_;
    work_on_small(turn, finished);
    if (work_done_ - before < turn.most_work) work_on_large(turn, finished);
  }
  if (is_idle()) busy_ticks_ = 0;
  WorldReader cells(turn.structure.world());
  std::erase_if(impacts_, [&](const auto& impact) {
    return seeds_.empty() ||
           !(cells.mark(impact.first) || job_at(impact.first) != nullptr || seeds_.contains(impact.first));
  });
  return finished;
}

void SolveQueue::save(StateWriter& writer) const {
  seeds_.save(writer);
  writer(busy_ticks_, impacts_, jobs_.size());
  for (const Job& job : jobs_) writer(job.lane, job.age, job.solve->steps(), job.solve->region());
}

void SolveQueue::restore(StateReader& reader, const World& world) {
  const auto require = [](bool met) {
    if (!met) throw std::invalid_argument("a solve or an impact is outside the world or out of range");
  };
  seeds_.restore(reader, world.bounds());
  std::size_t count = 0;
  reader(busy_ticks_, impacts_, count);
  for (const auto& [pos, impact] : impacts_) require(world.bounds().contains(pos) && impact.is_in_range());
  for (std::size_t blocks = 0; jobs_.size() < count;) {
    Job& job = jobs_.emplace_back();
    Region region;
    reader(job.lane, job.age, restored_steps_.emplace_back(), region);
    region.validate(world.bounds(), world.materials());
    require(job.lane <= Lane::large && restored_steps_.back() <= most_steps &&
            (blocks += region.size()) <= 2 * Region::most_blocks);
    job.region_hash = region.hash();
    job.box = region.box();
    job.solve = std::make_unique<Solve>(std::move(region), world.materials());
  }
}

void SolveQueue::catch_up(const Turn& turn) {
  for (std::size_t i = 0; const std::uint32_t steps : std::exchange(restored_steps_, {})) {
    Solve& solve = *jobs_[i++].solve;
    while (solve.steps() < steps && !solve.is_done()) solve.step({turn.workers, turn.kernels.elastic});
  }
}

std::uint64_t SolveQueue::hash(std::uint64_t so_far) const {
  for (const Job& job : jobs_) so_far = combine(combine(so_far, job.region_hash), job.solve->steps());
  return so_far;
}

}  // namespace cairn::sim
