// The state of liquids, by place and not by the numbers of runs. docs/formats.md has the list's order.
#include "core/vectorised.hpp"
#include "sim/liquids/system/liquids.hpp"

namespace cairn::sim::hydro {
namespace {

void require(bool met) {
  if (!met) throw std::invalid_argument("the state of a liquid does not fit the world");
}

std::int64_t pack(float low, float high) {
  const auto bits_of = [](float value) { return std::uint64_t{std::bit_cast<std::uint32_t>(value + 0.F)}; };
  return static_cast<std::int64_t>(bits_of(low) | bits_of(high) << 32);
}

std::array<float, 2> unpack(std::int64_t number, float most_low, float most_high) {
  const auto pair = std::bit_cast<std::array<float, 2>>(number);
  require(std::abs(pair[0]) <= most_low && std::abs(pair[1]) <= most_high);
  return pair;
}

constexpr float most_units = 4.F * tallest_world * full_level;

/// In fields of 12 bits.
constexpr std::int64_t key_of(int spot, int kind, int low, int high) {
  return ((std::int64_t{spot} << 12 | kind) << 12 | low) << 12 | high;
}
constexpr int field_of(std::int64_t key, int index) { return static_cast<int>(key >> 12 * (3 - index) & 0xfff); }

std::array<std::int64_t, 2> numbers_of(const RunRecord& run) {
  return {key_of(run.spot, static_cast<int>(run.seal), run.bottom, run.timer), pack(run.pressure, 0)};
}
std::array<std::int64_t, 3> numbers_of(const LinkRecord& link) {
  const auto [spot, side, sill, top] = link.opening;
  return {key_of(spot, side, sill, top), pack(link.state[0], link.state[1]), pack(link.state[2], link.state[3])};
}
std::array<std::int64_t, 7> numbers_of(const Parcel& parcel) {
  const auto& [cell, offset, velocity, units] = parcel;
  return {cell.x,
          cell.y,
          cell.z,
          units,
          pack(offset[0], velocity[0]),
          pack(offset[1], velocity[1]),
          pack(offset[2], velocity[2])};
}

void read(StateReader& reader, const Box& /*bounds*/, RunRecord& run) {
  std::int64_t key = 0, pressure = 0;
  reader(key, pressure);
  require(field_of(key, 0) < layer_cells && field_of(key, 1) <= static_cast<int>(Seal::vented) &&
          field_of(key, 3) > 0 && field_of(key, 3) <= Hydraulics::patience);
  run = {static_cast<std::uint16_t>(field_of(key, 0)), static_cast<std::int16_t>(field_of(key, 2)),
         static_cast<std::uint8_t>(field_of(key, 3)), static_cast<Seal>(field_of(key, 1)),
         unpack(pressure, most_units, 0)[0]};
}
void read(StateReader& reader, const Box& /*bounds*/, LinkRecord& link) {
  std::int64_t key = 0, first = 0, second = 0;
  reader(key, first, second);
  require(field_of(key, 0) < layer_cells && field_of(key, 1) <= upward);
  const auto [speed, flux] = unpack(first, 1, most_units);
  const auto [carry, cross] = unpack(second, Hydraulics::most_owed, 1);
  link = {{static_cast<std::uint16_t>(field_of(key, 0)), static_cast<std::uint8_t>(field_of(key, 1)),
           static_cast<std::int16_t>(field_of(key, 2)), static_cast<std::int16_t>(field_of(key, 3))},
          {speed, flux, carry, cross}};
}
void read(StateReader& reader, const Box& bounds, Parcel& parcel) {
  reader(parcel.cell, parcel.units);
  require(bounds.contains(parcel.cell) && parcel.units > 0 && parcel.units <= full_level);
  for (int axis = 0; axis < 3; ++axis) {
    std::int64_t pair = 0;
    reader(pair);
    std::tie(parcel.offset[axis], parcel.velocity[axis]) = std::tuple_cat(unpack(pair, 1, 1));
  }
}

template <class Record>
void write_all(StateWriter& writer, const std::vector<Record>& records) {
  writer(records.size());
  for (const Record& record : records) std::apply(writer, numbers_of(record));
}

std::size_t read_count(StateReader& reader) {
  std::size_t count = 0;
  reader(count);
  return count;
}

template <class Record>
std::vector<Record> read_all(StateReader& reader, const Box& bounds) {
  std::vector<Record> records;
  for (std::size_t left = read_count(reader); left > 0; --left) read(reader, bounds, records.emplace_back());
  return records;
}

ColumnPos read_column(StateReader& reader, const Box& bounds) {
  ColumnPos column;
  reader(column.x, column.z);
  require(bounds.reaches(column));
  return column;
}

template <class Record>
std::uint64_t hash_of(std::uint64_t hash, const Record& record) {
  std::apply([&](auto... numbers) { ((hash = combine(hash, numbers)), ...); }, numbers_of(record));
  return hash;
}

struct TileState {
  ColumnPos pos;
  std::vector<RunRecord> runs{};
  std::vector<LinkRecord> links{};

  void add(const RunRecord& run) { runs.push_back(run); }
  void add(const LinkRecord& link) { links.push_back(link); }
};

std::uint64_t share_of(const RunRecord& run) { return hash_of(0, run); }
std::uint64_t share_of(const LinkRecord& link) { return hash_of(1, link); }
constexpr std::uint64_t ones_if(bool holds) { return -static_cast<std::uint64_t>(holds); }

template <class ShareAt>
std::uint64_t sum_over(Lanes spots, ShareAt share_at) {
  return vectorised([=] {
    std::uint64_t sum = 0;
    for (int row = spots.first; row < spots.beyond; row += chunk_edge) {
      for (int x = 0; x < chunk_edge; ++x) sum += share_at(row + x);
    }
    return sum;
  });
}

/// A sum, since the order of a tile's records is no part of its state. The top runs and their rows have nearly all of
/// them, so those are made without branches, in vectors.
std::uint64_t sum_of_records(const Tile& tile) {
  std::uint64_t sum = 0;
  tile.for_each_listed_record([&](const auto& record) { sum += share_of(record); });
  const Lanes spots = tile.spots_with_state();
  if (spots.first == spots.beyond) return sum;
  std::array<std::int16_t, layer_cells + chunk_edge> bottom_of{}, top_of{};
  for (int spot = spots.first; spot < std::min(spots.beyond + chunk_edge, layer_cells); ++spot)
    std::tie(bottom_of[spot], top_of[spot]) = std::pair(tile.layout.runs[spot].bottom, tile.layout.runs[spot].top);
  const std::int16_t *bottoms = bottom_of.data(), *tops = top_of.data();

  const float *timers = tile.nodes[Node::timer], *pressures = tile.nodes[Node::pressure];
  sum += sum_over(spots, [=, seals = tile.seals.data()](int spot) {
    const RunRecord run = RunRecord::of(spot, bottoms[spot], timers[spot], seals[spot], pressures[spot]);
    return share_of(run) & ones_if(timers[spot] > 0);
  });
  for (int axis = 0; axis < 2 && !tile.rows[axis].empty(); ++axis) {
    sum += sum_over(spots, [=, &links = tile.rows[axis], offset = row_offsets[axis]](int spot) {
      const Opening opening{static_cast<std::uint16_t>(spot), static_cast<std::uint8_t>(axis),
                            std::max(bottoms[spot], bottoms[spot + offset]), std::min(tops[spot], tops[spot + offset])};
      const LinkRecord link = record_of(links, spot, opening);
      return share_of(link) & ones_if((numbers_of(link)[1] | numbers_of(link)[2]) != 0);
    });
  }
  return sum;
}

}  // namespace

void Liquids::save(StateWriter& writer) const {
  std::map<MaterialId, std::vector<TileState>> moving;
  for (const auto& entry : liquids_) {
    if (!entry.second.jets.parcels().empty()) moving[entry.first];
    for (const auto& [pos, tile] : entry.second.sheet.tiles()) {
      TileState state{pos};
      tile.for_each_record([&](const auto& record) { state.add(record); });
      if (!state.runs.empty() || !state.links.empty()) moving[entry.first].push_back(std::move(state));
    }
  }
  if (moving.empty() && unlevelled_.empty()) return;
  writer(moving.size());
  for (const auto& [id, tiles] : moving) {
    writer(id, tiles.size());
    for (const auto& [pos, runs, links] : tiles) {
      writer(pos.x, pos.z);
      write_all(writer, runs);
      write_all(writer, links);
    }
    write_all(writer, liquids_.at(id).jets.parcels());
  }
  writer(unlevelled_.size());
  for (const auto& [column, spots] : unlevelled_) {
    writer(column.x, column.z);
    std::apply(writer, spots.rows);
  }
}

void Liquids::restore(StateReader& reader, const World& world) {
  const Box& bounds = world.bounds();
  for (std::size_t liquids = read_count(reader); liquids > 0; --liquids) {
    MaterialId id = air;
    reader(id);
    require(materials_.is_liquid(id));
    Liquid& liquid = liquid_of(id);
    for (std::size_t tiles = read_count(reader); tiles > 0; --tiles) {
      Tile& tile = liquid.sheet.open(read_column(reader, bounds));
      tile.timed = RowMask::all();
      tile.carried_runs = read_all<RunRecord>(reader, bounds);
      tile.carried_links = read_all<LinkRecord>(reader, bounds);
      std::ranges::sort(tile.carried_runs, {}, [](const RunRecord& run) { return std::pair(run.spot, run.bottom); });
      std::ranges::sort(tile.carried_links, {}, &LinkRecord::opening);
    }
    liquid.jets.restore(read_all<Parcel>(reader, bounds));
  }
  for (std::size_t columns = read_count(reader); columns > 0; --columns)
    std::apply(reader, unlevelled_[read_column(reader, bounds)].rows);
}

std::uint64_t Liquids::hash(std::uint64_t so_far, Workers& workers) const {
  for (const auto& [id, liquid] : liquids_) {
    std::vector<const Tile*> tiles;
    for (const auto& entry : liquid.sheet.tiles()) tiles.push_back(&entry.second);
    const auto sum_up = [](const Tile* tile, auto& sums) { sums.emplace_back(tile->pos, sum_of_records(*tile)); };
    for (const auto& [pos, sum] : workers.gather<std::pair<ColumnPos, std::uint64_t>>(tiles, 8, sum_up)) {
      if (sum != 0) so_far = combine(combine(so_far, CellPos{pos.x, id, pos.z}), sum);
    }
    for (const Parcel& parcel : liquid.jets.parcels()) so_far = hash_of(so_far + id, parcel);
  }
  for (const auto& [column, spots] : unlevelled_) {
    so_far = combine(so_far, CellPos{column.x, 0, column.z});
    for (const std::uint32_t row : spots.rows) so_far = combine(so_far, row);
  }
  return so_far;
}

}  // namespace cairn::sim::hydro
