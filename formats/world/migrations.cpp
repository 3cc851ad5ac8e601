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

}  // namespace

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
