#pragma once

#include <filesystem>
#include <fstream>

#include "formats/world/state_codec.hpp"

/// Recordings and bakes. Each is a starting state and then ticks, in blocks that can be read without those that follow.
/// docs/formats.md has the layout.
namespace cairn::recording {

enum class Kind : std::uint8_t { recording, bake };

std::string_view name_of(Kind kind);
std::string_view magic_of(Kind kind);
std::optional<Kind> kind_of(const std::filesystem::path& path);

/// A simulation as it is now. Nothing is encoded or copied for this but what is small: the cells are a snapshot, of
/// which a world has one at a time.
class TapeStart {
 public:
  TapeStart(Kind kind, sim::Engine& simulation, int ticks_per_second);
  /// Between ticks, on their thread.
  ~TapeStart() { simulation_.end_snapshot(); }
  TapeStart(const TapeStart&) = delete;
  TapeStart& operator=(const TapeStart&) = delete;

  [[nodiscard]] std::uint64_t hash() const { return header_.hash(); }

 private:
  friend class TapeWriter;

  sim::Engine& simulation_;
  disk::v1::TapeHeader header_;
  sim::Progress progress_;
  std::span<const sim::TimedEdit> edits_;
  const sim::Snapshot* cells_ = nullptr;
};

/// Each method throws std::runtime_error if it cannot write.
class TapeWriter {
 public:
  TapeWriter(std::filesystem::path path, Kind kind);

  /// Any thread may do this, while the world goes on.
  void write(const TapeStart& start);
  /// The block then survives a crash of the program. The last also survives one of the machine.
  void write(const disk::v1::TapeBlock& block);

 private:
  void flush();

  std::filesystem::path path_;
  std::ofstream file_;
};

class TapeReader {
 public:
  enum class Ending : std::uint8_t { complete, cut_short, damaged };

  /// Throws formats::InputError if it is not of this kind, is newer, or has no sound header.
  TapeReader(std::filesystem::path path, Kind kind);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::uint32_t version_found() const { return version_found_; }
  [[nodiscard]] const disk::v1::TapeHeader& header() const { return header_; }
  /// Before any tick, if at all. Throws formats::InputError.
  sim::Saved read_start(sim::Workers& workers);
  /// In rising order, each good until the next call. Null at the end.
  const disk::v1::TapeTick* next_tick();
  /// Goes back to before `read_start`.
  void rewind();
  /// Of the last tick read, or the start.
  [[nodiscard]] std::uint64_t tick() const { return tick_; }

  /// From 0 to 1.
  [[nodiscard]] double share_read() const { return share_read_; }
  /// Once it has been reached.
  [[nodiscard]] std::optional<Ending> ending() const { return ending_; }
  /// A sentence, if the end has been reached and it is not complete.
  [[nodiscard]] std::optional<std::string> complaint() const;

 private:
  bool next_block();
  bool end(Ending ending);

  std::filesystem::path path_;
  std::ifstream file_;
  std::uint32_t version_found_ = 0;
  std::streampos after_header_;
  disk::v1::TapeHeader header_;
  disk::v1::TapeBlock block_;
  double share_read_ = 0;
  int next_in_block_ = 0;
  std::uint64_t tick_ = 0;
  std::optional<Ending> ending_;
};

std::string_view name_of(TapeReader::Ending ending);

}  // namespace cairn::recording
