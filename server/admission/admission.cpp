#include "server/admission/admission.hpp"

#include <spdlog/fmt/fmt.h>

#include "server/refused.hpp"

namespace cairn::server {
namespace {

constexpr Loader::Budget for_requests{.per_tick = 20 * work_per_ms, .columns = 48};
/// A request that reaches no more is loaded however much is set aside for others, so that ordinary play goes on.
constexpr std::size_t few_columns = 4;

}  // namespace

Admission::Admission(Source& source, Background& background, const Limits& limits, int ticks_per_second)
    : source_(source),
      limits_(limits),
      patience_(static_cast<std::uint64_t>(patience_seconds) * std::max(ticks_per_second, 20)),
      shares_(limits.work_ms_per_second, ticks_per_second),
      loader_(source, background, for_requests) {}

void Admission::begin_tick(std::uint64_t round, double load) {
  round_ = round;
  bodies_.reset();
  shares_.begin_tick(load);
  loader_.begin_tick(load);
}

void Admission::require_fits(const Request& request, const Price& price) const {
  const v1::Role role = request.from->role;
  const Limits& own = request.from->limits_in(limits_);
  // A flow query is limited by its cells, and holds no analysis.
  if (price.needs_analysis)
    require_at_most(std::ssize(price.columns), columns_per_edit(role, own, source_.scene()),
                    "columns of 32 x 32 cells");
  if (role != v1::ROLE_OPERATOR) require_area(price, own, source_.scene());
  if (!source_.is_paging() || price.columns.size() <= 1) return;
  const std::size_t bytes = bytes_to_hold(price.columns, price.needs_analysis, source_.world()),
                    most = sim::working_memory(source_.memory_cap()) / 2;
  if (bytes <= most) return;
  throw Refused(
      v1::Refusal::REASON_TOO_LARGE,
      fmt::format("it would hold {} MiB of the world in memory; the limit is {}", (bytes >> 20) + 1, most >> 20));
}

bool Admission::load(Peer& peer, Waiter& waiter) {
  const Price& price = waiter.ticket.price;
  if (!source_.is_paging() || price.columns.empty()) return true;
  const bool is_little = price.columns.size() <= few_columns;
  if (!is_little && waiter.held_bytes == 0) {
    const std::size_t bytes = bytes_to_hold(price.columns, price.needs_analysis, source_.world());
    if (held_bytes_ + bytes > sim::working_memory(source_.memory_cap()) / 2) return false;
    held_bytes_ += waiter.held_bytes = bytes;
  }
  const auto need = is_little && Loader::is_little(waiter.survey) ? Loader::Need::urgent : Loader::Need::usual;
  const Work before = loader_.work_done();
  const auto is_loaded = [&](sim::ColumnPos column) { return loader_.load(column, need); };
  const bool is_ready = price.needs_analysis
                            ? loader_.examine(waiter.survey, need)
                            : std::ranges::count_if(price.columns, is_loaded) == std::ssize(price.columns);
  shares_.charge(peer, loader_.work_done() - before);
  if (loader_.work_done() > before) waiter.served_at = round_;
  if (!is_ready && loader_.is_too_large(waiter.survey))
    throw Refused(v1::Refusal::REASON_TOO_LARGE, "the structure there is too large to analyse within memory-mib");
  return is_ready;
}

Admission::Decision Admission::decide(const Request& request, const Appraise& appraise) {
  Peer& peer = *request.from;
  auto found = waiters_.find(peer.id());
  if (found == waiters_.end()) {
    if (peer.role != v1::ROLE_OPERATOR && has_waited_long(request.round)) {
      if (!shares_.is_in_debt(peer))
        throw Refused(v1::Refusal::REASON_BUSY, "the server had no time for it; try again");
      throw Refused(v1::Refusal::REASON_TOO_COSTLY, "this client has had its share of the server's time");
    }
    if (!shares_.has_share(peer) || !shares_.tick_has_room(price_of_reading(request))) return {};
    shares_.charge(peer, price_of_reading(request));
    shares_.charge_tick(price_of_reading(request));
    Ticket ticket = appraise(request);
    require_fits(request, ticket.price);
    sim::Survey survey(ticket.price.columns, source_.world().bounds());
    found = waiters_.emplace(peer.id(), Waiter{std::move(ticket), std::move(survey), 0, round_}).first;
  }
  Waiter& waiter = found->second;
  const Work loaded_before = loader_.work_done();
  if (!load(peer, waiter)) {
    if (!has_waited_long(waiter.served_at)) return {.was_served = loader_.work_done() > loaded_before};
    throw Refused(v1::Refusal::REASON_BUSY, "the server has no time or memory for that part of the world; try again");
  }
  if (const std::optional<sim::Edit>& edit = waiter.ticket.edit; edit && !waiter.aftermath) {
    if (!bodies_) bodies_.emplace(source_.objects());
    const BodyPrices::Extra extra = bodies_->of(*edit);
    waiter.ticket.price.work += extra.work;
    waiter.aftermath = aftermath_of(*edit, source_.world()) + extra.aftermath;
  }
  const Work work = waiter.ticket.price.work, total = work + waiter.aftermath.value_or(0);
  if (!shares_.tick_has_room(total)) return {};
  const bool is_large = waiter.ticket.edit && shares_.is_large(total);
  if (is_large) {
    // An operator is never refused for want of time, but gets in now and then.
    const bool is_operator = peer.role == v1::ROLE_OPERATOR;
    if (!shares_.has_room_for_large()) {
      if (!has_waited_long(is_operator ? waiter.served_at : request.round)) return {};
      if (!is_operator)
        throw Refused(v1::Refusal::REASON_BUSY, "the world is too busy for so large an edit; try again");
    }
    shares_.charge_large(total);
  }
  shares_.charge(peer, total);
  shares_.charge_tick(is_large ? work : total);
  return {std::move(waiter.ticket)};
}

Admission::Decision Admission::consider(const Request& request, const Appraise& appraise) try {
  Decision decision = decide(request, appraise);
  if (decision.ticket) forget(*request.from);
  return decision;
} catch (const Refused&) {
  forget(*request.from);
  throw;
}

void Admission::forget(const Peer& peer) {
  if (const auto waiter = waiters_.extract(peer.id())) held_bytes_ -= waiter.mapped().held_bytes;
}

}  // namespace cairn::server
