#include "server/paging/loader.hpp"

namespace cairn::server {
namespace {

constexpr Work to_generate = 400, to_admit = 20, to_examine = 50, to_survey = 2;
constexpr int ticks_given_up = 1200;

/// It follows the layers that are mixed, as a column's memory does.
Work to_analyse(const sim::Column& column) { return 40 + static_cast<Work>(column.bytes() / 56); }
Work to_swap_in(const sim::Column& column) { return static_cast<Work>(column.bytes() / 256); }

}  // namespace

Loader::Loader(Source& source, Background& background, Budget budget)
    : source_(source), background_(background), budget_(budget) {
  // What is loaded stays for some ticks, so the pace must suit the memory.
  constexpr std::size_t bytes_per_column_made = 2 << 20;
  budget_.columns = std::min(budget.columns, sim::working_memory(source.memory_cap()) / bytes_per_column_made);
}

void Loader::spend(Work work) {
  left_ -= work;
  work_done_ += work;
  bytes_.reset();
}

bool Loader::is_short_of_memory(Need need) const {
  if (!bytes_) bytes_ = source_.bytes();
  return *bytes_ > sim::working_memory(source_.memory_cap()) / 8 * (need == Need::urgent ? 14 : 9);
}

bool Loader::is_too_large(const sim::Survey& survey) const {
  if (source_.simulation() == nullptr || is_little(survey)) return false;
  const std::size_t usual = usual_column_bytes(source_.world());
  std::size_t bytes = 0;
  for (const sim::ColumnPos column : survey.columns)
    bytes += std::max(usual, source_.simulation()->pager().bytes(column));
  return bytes > sim::working_memory(source_.memory_cap()) / 8 * 7;
}

void Loader::begin_tick(double load) {
  bytes_.reset();
  if (!given_up_.empty() && --ticks_to_retry_ <= 0) given_up_.clear();
  left_ = std::min<Work>(left_, 0) + static_cast<Work>(ease_at(load, 0.3) * static_cast<double>(budget_.per_tick));
  for (auto entry = making_.begin(); entry != making_.end();) {
    if (!is_done(entry->second)) {
      ++entry;
      continue;
    }
    source_.world().store().admit(entry->second.get());
    left_ -= to_admit;
    entry = making_.erase(entry);
  }
}

bool Loader::load(sim::ColumnPos column, Need need) {
  sim::ColumnStore& store = source_.world().store();
  if (store.touch(column)) return true;
  if (is_short_of_memory(need)) return false;
  if (store.generator() == nullptr) {
    if (left_ <= 0) return false;
    spend(to_admit + to_swap_in(store.load(column)));
    return true;
  }
  if (making_.size() < budget_.columns && !making_.contains(column)) {
    making_[column] = background_.start([&store, column] { return store.generate(column); });
    work_done_ += to_generate;
  }
  return false;
}

bool Loader::examine(sim::Survey& survey, Need need) {
  sim::ColumnStore& store = source_.world().store();
  sim::Engine* simulation = source_.simulation();
  const auto is_loaded = [&](sim::ColumnPos column) { return load(column, need); };
  if (simulation == nullptr) return std::ranges::count_if(survey.wanted, is_loaded) == std::ssize(survey.wanted);
  while (true) {
    const std::vector<sim::ColumnPos> lacking = simulation->structure().lacking(survey);
    for (const sim::ColumnPos column : survey.columns) store.touch(column);
    if (lacking.empty()) break;
    if (is_too_large(survey)) return false;
    std::vector<sim::ColumnPos> ready;
    for (const sim::ColumnPos column : lacking) {
      if (!load(column, need) || left_ <= 0 || is_short_of_memory(need)) continue;
      spend(to_analyse(store.load(ready.emplace_back(column))));
    }
    if (!ready.empty()) {
      simulation->analyse(ready);
      bytes_.reset();
    }
    if (ready.size() < lacking.size()) return false;
  }
  const auto is_exact = [&](sim::ColumnPos column) { return simulation->structure().is_exact(column); };
  if (std::ranges::all_of(survey.wanted, is_exact)) return true;
  if (left_ <= 0) return false;
  spend(to_examine * std::ssize(survey.window.trusted()));
  simulation->examine(survey.wanted);
  return true;
}

bool Loader::examine(sim::ColumnPos column) {
  const sim::Engine* simulation = source_.simulation();
  if (simulation == nullptr || simulation->structure().is_exact(column)) return load(column);
  const bool can_make = source_.world().generator() != nullptr && making_.size() < budget_.columns;
  if ((left_ <= 0 && !can_make) || given_up_.contains(column)) return false;
  sim::Survey survey({column}, source_.world().bounds());
  const bool is_done = examine(survey);
  if (is_done || is_little(survey)) return is_done;
  spend(to_survey * std::ssize(survey.columns));
  if (is_too_large(survey)) {
    if (given_up_.empty()) ticks_to_retry_ = ticks_given_up;
    given_up_.insert(survey.window.trusted().begin(), survey.window.trusted().end());
  }
  return false;
}

}  // namespace cairn::server
