// A step takes the awake layers of each tile from the bottom up. It copies two layers at a time out of the world, has a
// kernel exchange pairs of cells within them, and writes back what differs. Aligned tiles are whole columns, so all can
// run at once. Shifted ones share columns with their neighbours, so they run in four turns, within each of which no two
// tasks touch.
//
// A change wakes its own layer and the one below, in the tiles of both parities that cover it.
#include "sim/flow/flow.hpp"

#include <cstring>
#include <span>

#include "sim/flow/flow_tile.hpp"

namespace cairn::sim {
namespace {

/// Steps that must run again.
struct Unsettled {
  ChunkPos chunk;
  LayerMask layers = 0;
  RowMask rows{};
};

/// One pass up a tile. It holds two layers at a time, and writes each back once if it changed.
class Sweep {
 public:
  Sweep(FlowTile& tile, const Tick& tick, const FlowTables& tables)
      : tile_(tile), tick_(tick), tables_(tables), chance_(tick.chance(Chance::Use::flow)) {}

  /// Takes the steps that are awake, and leaves the ones that must run again.
  void run(std::span<const ChunkLayers> awake, std::vector<Unsettled>& still_awake) {
    const Box& bounds = tick_.world.bounds();
    int next = bounds.low.y;
    for (const ChunkLayers& entry : awake) {
      for_each_bit(entry.layers, [&](int layer) {
        int y = entry.chunk.y * chunk_edge + layer;
        if (y < next || y > bounds.high.y) return;
        // What falls leaves room for the layer above in the same tick, so that a column falls as one.
        while (step(y, still_awake).moved_upper) ++y;
        next = y + 1;
      });
    }
    for (Held& held : held_) release(held);
    tile_.finish(faded_);
  }

 private:
  struct Held {
    FlowLayer before, now;
    int y = INT32_MIN;
    bool moved = false;
  };

  StepResult step(int y, std::vector<Unsettled>& still_awake) {
    Held& lower = hold(y);
    Held& upper = hold(y + 1);
    const auto contents = static_cast<std::uint8_t>(lower.now.contents | upper.now.contents);
    if (contents == 0 || (contents >= first_lone_liquid && std::has_single_bit(contents))) return {};
    for (Held* held : {&lower, &upper}) {
      if (held->now.depth == level_plane) tile_.read_rest(held->y, held->now, held->before);
    }
    deepen(lower, upper.now.depth);
    deepen(upper, lower.now.depth);

    const ChunkPos chunk{tile_.pos().x, chunk_index(y), tile_.pos().z};
    const StepInput input{.tables = &tables_,
                          .noise = step_noise(chance_.at({chunk.x, y, chunk.z})),
                          .x_first = (tick_.number & 2) != 0,
                          .may_rise = ((tick_.number + y) & 1) != 0,
                          .faded = &faded_};
    const StepResult result = tick_.kernels.step(lower.now, upper.now, input);

    lower.moved |= result.moved_lower;
    upper.moved |= result.moved_upper && y < tick_.world.bounds().high.y;
    if (result.moved_upper) {
      lower.now.contents |= upper.now.contents;
      lower.now.rows = upper.now.rows = lower.now.rows.joined(upper.now.rows);
      if (lower.now.contents != upper.now.contents) tick_.kernels.survey(upper.now, tile_.rows(), tables_);
    }
    if (result.busy) {
      if (still_awake.empty() || still_awake.back().chunk != chunk) still_awake.push_back({chunk});
      still_awake.back().layers |= bit(within_chunk(y));
      still_awake.back().rows |= lower.now.rows.joined(upper.now.rows).mask();
    }
    return result;
  }

  Held& hold(int y) {
    Held& held = held_[y & 1];
    if (held.y == y) return held;
    release(held);
    held.y = y;
    tile_.read_materials(y, held.now, held.before);
    held.now.contents = 0;
    held.now.rows = {};
    tick_.kernels.survey(held.now, tile_.rows(), tables_);
    return held;
  }

  static void deepen(Held& held, int depth) {
    for (FlowLayer* layer : {&held.before, &held.now}) {
      for (; layer->depth < depth; ++layer->depth) layer->planes[layer->depth].fill(0);
    }
  }

  void release(Held& held) {
    if (held.moved) tile_.write(held.y, held.now, tick_.kernels.compare(held.before, held.now, tables_));
    held.moved = false;
  }

  FlowTile& tile_;
  const Tick& tick_;
  const FlowTables& tables_;
  Chance chance_;
  std::array<Held, 2> held_;
  Tally faded_;
};

struct TileWork {
  FlowTile::Place place;
  std::span<const ChunkLayers> awake;
};

/// Tiles that one thread takes in order. Those in a row along x share a column, which the second finds in the cache.
using Strip = std::vector<TileWork>;

/// Shifted tiles that touch share a column, so their strips take turns in a pattern of four.
std::array<std::vector<Strip>, 4> deal_turns(const Tick& tick, std::span<const ChunkLayers> awake,
                                             const ColumnMap<RowMask>& rows, bool shifted) {
  constexpr std::size_t chunks_per_thread = 64;
  const int length_bits =
      shifted ? std::min<int>(3, std::bit_width(awake.size() / tick.workers.threads() / chunks_per_thread)) : 0;
  std::array<std::vector<Strip>, 4> turns;
  ColumnMap<std::size_t> numbers;
  for (auto first = awake.begin(); first != awake.end();) {
    const ColumnPos pos = first->chunk.column();
    const auto last = std::find_if(first, awake.end(), [&](const ChunkLayers& e) { return e.chunk.column() != pos; });
    const ColumnPos strip{pos.x >> length_bits, pos.z};
    std::vector<Strip>& turn = turns[shifted ? (strip.x & 1) + 2 * (strip.z & 1) : 0];
    if (numbers.find(strip) == nullptr) {
      numbers[strip] = turn.size();
      turn.emplace_back().reserve(std::size_t{1} << length_bits);
    }
    turn[numbers[strip]].push_back(
        {FlowTile::open(tick.world, pos, shifted, Rows::around(*rows.find(pos))), {first, last}});
    first = last;
  }
  return turns;
}

}  // namespace

Flow::Flow(const Materials& materials) : tables_(materials) {
  for (const MaterialId id : materials.ids()) {
    if (id != air && !is_solid(id)) loose_.seek(id);
  }
}

void Flow::notice(const World& world, const Changes& changes) {
  loose_.notice(changes);
  const std::vector<MaterialId>& placed = loose_.placed();
  if (placed.empty() || (placed.size() == 1 && world.materials().is_liquid(placed.front()))) return;
  for (const ChunkChange& change : changes.chunks) {
    const auto [x, y, z] = change.chunk;
    const auto wake = [](Steps& steps, ChunkPos tile, LayerMask layers, RowMask rows) {
      if (layers == 0) return;
      steps.layers.add_with_below(tile, layers);
      steps.rows[tile.column()] |= rows;
    };
    const RowMask shifted{change.rows.bits >> 1}, last{bit(chunk_last)};
    wake(awake_[0], change.chunk, change.layers_of_parts(), change.rows);
    wake(awake_[1], {x, y, z}, change.layers_by_part[inner_part], shifted);
    wake(awake_[1], {x - 1, y, z}, change.layers_by_part[west_part], shifted);
    wake(awake_[1], {x, y, z - 1}, change.layers_by_part[north_part], last);
    wake(awake_[1], {x - 1, y, z - 1}, change.layers_by_part[corner_part], last);
  }
}

void Flow::step(const Tick& tick) {
  const bool shifted = (tick.number & 1) != 0;
  Steps& steps = awake_[shifted ? 1 : 0];
  if (steps.layers.empty()) return;
  const std::vector<ChunkLayers> awake = tick.world.focus().sift(steps.layers.take());
  tables_.begin_tick(tick.world.materials(), tick.number);

  const auto sweep = [&](const Strip& strip, std::vector<Unsettled>& still_awake) {
    for (const TileWork& work : strip) {
      FlowTile tile(tick.world.bounds(), tick.kernels, work.place);
      Sweep(tile, tick, tables_).run(work.awake, still_awake);
    }
  };
  for (const std::vector<Strip>& turn : deal_turns(tick, awake, std::exchange(steps.rows, {}), shifted)) {
    for (const Unsettled& entry : tick.workers.gather<Unsettled>(turn, batch_for(turn.size()), sweep)) {
      steps.layers.add(entry.chunk, entry.layers);
      steps.rows[entry.chunk.column()] |= entry.rows;
    }
  }
}

}  // namespace cairn::sim
