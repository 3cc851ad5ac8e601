#include "server/recording/recorder.hpp"

#include <spdlog/spdlog.h>

#include "formats/world/files.hpp"
#include "proto/edits.hpp"
#include "server/give_way.hpp"

namespace cairn::recording {
namespace {

constexpr std::size_t framing_bytes = 32;

/// A server that is restarted after a crash must not destroy the recording of that crash.
const std::filesystem::path& vacated(const std::filesystem::path& path) {
  formats::require_replaceable(path, magic_of(Kind::recording), "a recording");
  if (!kind_of(path)) return path;
  std::filesystem::path aside = path;
  for (int number = 1; exists(aside); ++number) aside = fmt::format("{}.{}", path.string(), number);
  rename(path, aside);
  spdlog::info("the earlier recording is now {}", formats::shown(aside));
  return path;
}

}  // namespace

Fingerprint Fingerprint::of(sim::Engine& simulation) {
  Fingerprint print;
  print.hash = simulation.hash(&print.chunks);
  for (sim::ChunkHash& chunk : print.chunks) chunk.hash &= UINT32_MAX;
  std::ranges::sort(print.chunks);
  return print;
}

Fingerprint Fingerprint::of(const disk::v1::TapeTick& tick) {
  Fingerprint print{tick.hash()};
  for (int i = 0; const auto [x, y, z] : formats::read_positions(tick.changed_chunks(), tick.chunk_hashes_size())) {
    print.chunks.push_back({{x, y, z}, tick.chunk_hashes(i++)});
  }
  return print;
}

Recorder::Recorder(const std::filesystem::path& path, sim::Engine& simulation, int ticks_per_second,
                   std::uintmax_t most_bytes)
    : simulation_(simulation),
      path_(absolute(path)),
      writer_(vacated(path), Kind::recording),
      most_bytes_(most_bytes),
      aside_bytes_per_tick_(aside_bytes_per_second / ticks_per_second),
      start_(std::make_unique<TapeStart>(Kind::recording, simulation, ticks_per_second)),
      last_hash_(start_->hash()),
      last_tick_(simulation.tick()),
      writing_(std::async(std::launch::async, [this, start = start_.get()] {
        give_way_to_ticks(10);
        writer_.write(*start);
      })) {}

void Recorder::tend() {
  if (start_ && writing_.wait_for(Clock::duration::zero()) == std::future_status::ready) await_write();
}

void Recorder::hear(std::uint64_t client, const v1::ClientMessage& message, bool refused) {
  if (fault_) return;
  if (refused || !proto::is_edit(message)) {
    // Whatever a subscription says of the client's own mirror is left out, so it is always small.
    const std::size_t bytes =
        framing_bytes + (message.has_subscribe() || message.has_hello() ? 0 : message.ByteSizeLong());
    if (bytes > largest_aside || bytes > aside_bytes_left_) return;
    aside_bytes_left_ -= bytes;
  }
  disk::v1::Request* request = next_.add_requests();
  request->set_client(client);
  request->set_refused(refused);
  v1::ClientMessage* kept = request->mutable_message();
  if (message.has_hello()) {
    kept->mutable_hello()->set_version(message.hello().version());  // And no secret.
  } else {
    *kept = message;
    kept->clear_number();
    if (kept->has_subscribe())
      google::protobuf::RepeatedPtrField<v1::KnownChunk>().Swap(kept->mutable_subscribe()->mutable_known());
  }
  unwritten_bytes_ += request->SpaceUsedLong();
  if (unwritten_bytes_ > most_unwritten_bytes) fail("it cannot be written fast enough");
}

void Recorder::hear_leave(std::uint64_t client) {
  if (!fault_) next_.add_requests()->set_client(client);
}

void Recorder::keep_tick(const Fingerprint& print) {
  next_.set_tick(last_tick_ = simulation_.tick());
  next_.set_hash(last_hash_ = print.hash);
  for (const auto& [chunk, hash] : print.chunks) {
    formats::append(chunk, next_.mutable_changed_chunks());
    next_.add_chunk_hashes(static_cast<std::uint32_t>(hash));
  }
  unwritten_bytes_ += sizeof next_ + print.chunks.size() * sizeof(sim::ChunkHash);
  *block_.add_ticks() = std::exchange(next_, {});
}

void Recorder::write(const disk::v1::TapeBlock& block) {
  writer_.write(block);
  if (block.last() || !is_regular_file(path_)) return;
  const bool is_full = file_size(path_) >= most_bytes_;
  if (!is_full && space(path_).available >= least_free_bytes) return;
  disk::v1::TapeBlock ending;
  ending.set_last(true);
  writer_.write(ending);
  throw std::runtime_error(is_full ? "it has reached max-recording-mib" : "its disk is nearly full");
}

void Recorder::end_tick() {
  aside_bytes_left_ = std::min(aside_bytes_left_ + aside_bytes_per_tick_, aside_bytes_per_second);
  if (unwritten_bytes_ > most_unwritten_bytes) fail("it cannot be written fast enough");
  if (fault_) return;
  if (const auto print = Fingerprint::of(simulation_); print.hash != last_hash_ || next_.requests_size() > 0)
    keep_tick(print);

  if (block_.ticks().empty() || Clock::now() - last_flush_ < flush_period) return;
  if (writing_.valid() && writing_.wait_for(Clock::duration::zero()) != std::future_status::ready) return;
  await_write();
  if (fault_) return;
  writing_ = std::async(std::launch::async,
                        [this, block = std::exchange(block_, {})]() mutable { write(std::exchange(block, {})); });
  unwritten_bytes_ = 0;
  last_flush_ = Clock::now();
}

void Recorder::await_write() {
  try {
    if (writing_.valid()) writing_.get();
  } catch (const std::exception& error) {
    fail(error.what());
  }
  start_.reset();
}

void Recorder::fail(const std::string& reason) {
  if (!fault_) spdlog::error("the recording has stopped: {}", fault_.emplace(reason));
  block_ = {};
  next_ = {};
}

bool Recorder::finish() {
  await_write();
  if (fault_) return false;
  next_.clear_requests();  // They came after the last tick.
  if (last_tick_ < simulation_.tick()) keep_tick({last_hash_});
  block_.set_last(true);
  writing_ = std::async(std::launch::deferred, [&] { write(block_); });
  await_write();
  return !fault_;
}

}  // namespace cairn::recording
