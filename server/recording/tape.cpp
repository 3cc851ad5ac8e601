#include "server/recording/tape.hpp"

#include <spdlog/fmt/fmt.h>

#include <bit>
#include <cstring>

#include "formats/input_error.hpp"
#include "formats/world/files.hpp"
#include "formats/world/recovery.hpp"
#include "proto/sealing.hpp"

namespace cairn::recording {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they lie in memory");

void write_number(std::ostream& out, std::uint32_t number) {
  out.write(reinterpret_cast<const char*>(&number), sizeof number);
}

/// 0 at the end of the file.
std::uint32_t read_number(std::istream& in) {
  std::uint32_t number = 0;
  return in.read(reinterpret_cast<char*>(&number), sizeof number) ? number : 0;
}

}  // namespace

std::string_view name_of(Kind kind) { return kind == Kind::recording ? "recording" : "bake"; }
std::string_view magic_of(Kind kind) { return kind == Kind::recording ? "CAIRNREC" : "CAIRNBAK"; }

std::string_view name_of(TapeReader::Ending ending) {
  return std::array{"complete", "cut_short", "damaged"}.at(static_cast<std::size_t>(ending));
}

std::optional<Kind> kind_of(const std::filesystem::path& path) {
  for (const Kind kind : {Kind::recording, Kind::bake}) {
    if (formats::starts_with(path, magic_of(kind))) return kind;
  }
  return std::nullopt;
}

TapeStart::TapeStart(Kind kind, sim::Engine& simulation, int ticks_per_second)
    : simulation_(simulation), progress_(simulation.progress()) {
  *header_.mutable_setup() = formats::encode_setup_without_edits(simulation);
  if (kind == Kind::recording) {
    edits_ = simulation.script();
    header_.set_started_at(std::time(nullptr));
  } else {
    header_.mutable_setup()->clear_has_start();
  }
  header_.set_hash(simulation.hash());
  header_.set_ticks_per_second(ticks_per_second);
  cells_ = &simulation.snapshot_all();
  header_.set_chunks(cells_->chunks().size());
}

TapeWriter::TapeWriter(std::filesystem::path path, Kind kind) : path_(std::move(path)), file_(path_, std::ios::binary) {
  file_ << magic_of(kind);
  write_number(file_, formats::format_version);
  flush();
}

void TapeWriter::write(const TapeStart& start) {
  constexpr int chunks_per_block = 256;
  disk::v1::TapeBlock block;
  disk::v1::TapeHeader& header = *block.mutable_header() = start.header_;
  formats::add_edits(start.edits_, *header.mutable_setup());
  *header.mutable_progress() = formats::encode_progress(start.progress_);
  write(std::exchange(block, {}));
  start.cells_->read([&](sim::ChunkPos pos, const sim::Chunk& cells) {
    *block.add_chunks() = formats::encode_chunk(pos, cells);
    if (block.chunks_size() == chunks_per_block) write(std::exchange(block, {}));
    return true;
  });
  if (!block.chunks().empty()) write(block);
}

void TapeWriter::flush() {
  if (!file_.flush())
    throw std::runtime_error(fmt::format("cannot write {}: {}", formats::shown(path_), std::strerror(errno)));
}

void TapeWriter::write(const disk::v1::TapeBlock& block) {
  const std::string sealed = proto::seal(block);
  write_number(file_, static_cast<std::uint32_t>(sealed.size()));
  file_ << sealed;
  flush();
  if (block.last() && is_regular_file(path_)) formats::sync_to_disk(path_);
}

TapeReader::TapeReader(std::filesystem::path path, Kind kind) : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_) throw formats::InputError(fmt::format("cannot read {}: {}", formats::shown(path_), std::strerror(errno)));
  if (const std::optional<Kind> found = kind_of(path_); found != kind) {
    const std::string instead = found ? fmt::format("a {}, ", name_of(*found)) : "";
    throw formats::InputError(fmt::format("{} is {}not a {}", formats::shown(path_), instead, name_of(kind)));
  }
  file_.ignore(std::ssize(magic_of(kind)));
  version_found_ = read_number(file_);
  formats::require_readable_version(path_, version_found_, formats::format_version);
  if (!next_block() || block_.header().ticks_per_second() == 0) {
    throw formats::InputError(formats::shown(path_) + " is cut short or damaged within its header");
  }
  header_ = std::move(*block_.mutable_header());
  after_header_ = file_.tellg();
  rewind();
}

void TapeReader::rewind() {
  file_.clear();
  file_.seekg(after_header_);
  block_.Clear();
  tick_ = header_.progress().tick();
  ending_.reset();
}

bool TapeReader::end(Ending ending) {
  ending_ = ending;
  block_.Clear();
  return false;
}

bool TapeReader::next_block() {
  if (ending_) return false;
  if (block_.last()) return end(Ending::complete);
  const std::uint32_t size = read_number(file_);
  // A crash of the machine may leave zeros where the end should be.
  if (size == 0) return end(Ending::cut_short);
  share_read_ = static_cast<double>(file_.tellg() + std::streamoff{size}) / static_cast<double>(file_size(path_));
  if (share_read_ > 1) return end(Ending::cut_short);
  std::string sealed(size, '\0');
  file_.read(sealed.data(), size);
  try {
    proto::unseal(sealed, block_);
  } catch (const proto::Malformed&) {
    return end(Ending::damaged);
  }
  next_in_block_ = 0;
  return true;
}

sim::Saved TapeReader::read_start(sim::Workers& workers) {
  std::optional<sim::Saved> saved;
  formats::reading(path_, [&] {
    saved.emplace(formats::read_saved(header_.setup(), header_.progress(), version_found_));
    for (std::uint64_t read = 0; read < header_.chunks(); read += block_.chunks_size()) {
      if (!next_block()) throw proto::Malformed("its starting state is not all there");
      const auto damaged =
          formats::decode_chunks({block_.chunks().begin(), block_.chunks().end()}, workers, saved->chunks);
      if (!damaged.empty()) throw proto::Malformed("the checksum fails for " + formats::describe_chunks(damaged));
    }
  });
  return std::move(saved).value();
}

const disk::v1::TapeTick* TapeReader::next_tick() {
  while (next_in_block_ >= block_.ticks_size()) {
    if (!next_block()) return nullptr;
  }
  const disk::v1::TapeTick& next = block_.ticks(next_in_block_++);
  if (next.tick() <= tick_) {
    end(Ending::damaged);
    return nullptr;
  }
  tick_ = next.tick();
  return &next;
}

std::optional<std::string> TapeReader::complaint() const {
  if (!ending_ || ending_ == Ending::complete) return std::nullopt;
  return fmt::format("{} is {} after tick {}, so it plays up to there", formats::shown(path_),
                     ending_ == Ending::damaged ? "damaged" : "cut short", tick_);
}

}  // namespace cairn::recording
