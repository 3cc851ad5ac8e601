#include "formats/world/migrations.hpp"

#include <array>

#include "proto/framing.hpp"

namespace cairn::formats {
namespace {

constexpr std::array numbered_causes{"start", "edits", "springs", "drains",   "edges", "reactions",
                                     "heat",  "fire",  "fading",  "breaking", "rules", "oozes"};

void require_sound(bool is_sound) {
  if (!is_sound) throw proto::Malformed("its ledger, a piece in flight or an ooze is out of range");
}

class NumberList {
 public:
  NumberList(const char* name, disk::v1::State* state) : numbers_(*state->mutable_numbers()) { state->set_name(name); }

  void add(const auto&... values) { (put(values), ...); }

 private:
  void put(std::int64_t number) { numbers_.Add(number); }
  void put(const v1::Position& pos) { add(pos.x(), pos.y(), pos.z()); }
  void put(const google::protobuf::RepeatedField<std::int32_t>& positions) {
    require_sound(positions.size() % 3 == 0);
    put(positions.size() / 3);
    numbers_.Add(positions.begin(), positions.end());
  }

  google::protobuf::RepeatedField<std::int64_t>& numbers_;
};

/// Reads what a NumberList wrote.
class OldNumbers {
 public:
  explicit OldNumbers(const disk::v1::State& state) : next_(state.numbers().begin()), end_(state.numbers().end()) {}

  std::int64_t any_size() {
    require_sound(next_ != end_);
    return *next_++;
  }
  /// Small enough to be multiplied by another.
  std::int64_t next() {
    const std::int64_t number = any_size();
    require_sound(number > -(1 << 26) && number < 1 << 26);
    return number;
  }
  std::array<std::int64_t, 3> position() { return {next(), next(), next()}; }

 private:
  google::protobuf::RepeatedField<std::int64_t>::const_iterator next_, end_;
};

/// A piece that tipped was turned by three shears, by the tangent of half its angle in 65,536ths.
void add_tipping_piece(OldNumbers& old, NumberList& pieces) {
  constexpr std::int64_t one = 1 << 16;
  const auto pivot = old.position(), toward = old.position();
  old.position();
  std::vector<std::array<std::int64_t, 3>> offsets;
  for (std::int64_t left = old.next(); left > 0; --left) offsets.push_back(old.position());
  const std::int64_t turn = old.position()[1], sine = 2 * turn * one / (one + turn * turn / one);
  require_sound(turn >= 0 && turn <= one && std::abs(toward[0]) + std::abs(toward[2]) == 1);
  const auto scaled = [&](std::int64_t length, std::int64_t by) {
    return (length * by + (length * by < 0 ? -one : one) / 2) / one;
  };
  pieces.add(std::ssize(offsets));
  for (auto [ahead, height, across] : offsets) {
    ahead += scaled(height, turn);
    height -= scaled(ahead, sine);
    ahead += scaled(height, turn);
    pieces.add(pivot[0] + (toward[0] != 0 ? ahead * toward[0] : across), pivot[1] + height,
               pivot[2] + (toward[0] != 0 ? across : ahead * toward[2]), 1);
  }
  pieces.add(0);
}

}  // namespace

void migrate_falling_pieces(disk::v1::Progress& progress) {
  auto& systems = *progress.mutable_systems();
  const auto found =
      std::find_if(systems.begin(), systems.end(), [](const auto& state) { return state.name() == "falling"; });
  if (found == systems.end()) return;
  const disk::v1::State falling = *found;
  systems.erase(found);
  OldNumbers old(falling);

  disk::v1::State* breaking = progress.add_systems();
  NumberList pieces("breaking", breaking);
  std::int64_t count = 0;
  pieces.add(count);
  for (std::int64_t left = old.next(); left > 0; --left, ++count) {
    const std::int64_t runs = old.next();
    pieces.add(runs);
    for (std::int64_t number = 0; number < 4 * runs; ++number) pieces.add(old.next());
    pieces.add(old.position()[0] * 20 / 16);  // From sixteenths of a cell a tick.
  }
  for (std::int64_t left = old.next(); left > 0; --left, ++count) add_tipping_piece(old, pieces);
  breaking->set_numbers(0, count);

  NumberList impacts("bodies", progress.add_systems());
  std::int64_t left = old.next();
  for (impacts.add(left); left > 0; --left) {
    const auto [x, y, z] = old.position();
    impacts.add(x, y, z, old.any_size(), 0, 0, 1);
  }
}

void migrate_from_version_1(disk::v1::Progress& progress) {
  for (disk::v1::LedgerEntry& entry : *progress.mutable_ledger()) {
    require_sound(entry.cause_number() < numbered_causes.size());
    entry.set_cause(numbered_causes[entry.cause_number()]);
  }

  NumberList falling("falling", progress.add_systems());
  falling.add(progress.falling_size());
  for (const disk::v1::FallingPiece& piece : progress.falling()) {
    require_sound(piece.bottoms_size() == 3 * piece.lengths_size());
    falling.add(piece.lengths_size());
    for (int i = 0; i < piece.lengths_size(); ++i)
      falling.add(piece.bottoms(3 * i), piece.bottoms(3 * i + 1), piece.bottoms(3 * i + 2), piece.lengths(i));
    falling.add(piece.speed(), piece.progress(), piece.drop());
  }
  falling.add(progress.tipping_size());
  for (const disk::v1::TippingPiece& piece : progress.tipping())
    falling.add(piece.pivot(), piece.toward(), piece.middle(), piece.offsets(), piece.reach(), piece.turn(),
                piece.speed());
  falling.add(progress.impacts_size());
  for (const disk::v1::Impact& impact : progress.impacts()) falling.add(impact.position(), impact.weight());

  for (const disk::v1::Ooze& ooze : progress.oozes()) {
    disk::v1::State* object = progress.add_objects();
    const v1::Ooze& summary = ooze.summary();
    object->set_id(summary.id());
    NumberList("ooze", object)
        .add(summary.material(), summary.head(), summary.heading(), ooze.cells(), ooze.unformed());
  }
}

}  // namespace cairn::formats
