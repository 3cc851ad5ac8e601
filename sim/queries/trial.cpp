// A trial's terrain is the real world, and its analysis starts as the real one. Both copy a column when they first come
// to it, so a question costs what it affects, and the columns that are in trouble already.
#include "sim/queries/trial.hpp"

namespace cairn::sim {

class Trial::Copier final : public Generator {
 public:
  explicit Copier(const World& world) : world_(&world), highest_(world.bounds().high.y) {}

  [[nodiscard]] std::vector<ChunkCopy> generate(ColumnPos pos) const override {
    std::vector<ChunkCopy> chunks;
    const Column* column = world_ != nullptr ? world_->find_column(pos) : nullptr;
    if (column == nullptr) return chunks;
    for (int y = column->lowest_chunk(); y <= column->highest_chunk(); ++y) {
      if (!column->chunk(y).is_blank()) chunks.push_back(ChunkCopy::of({pos.x, y, pos.z}, column->chunk(y)));
    }
    return chunks;
  }
  [[nodiscard]] int highest() const override { return highest_; }
  void detach() { world_ = nullptr; }

 private:
  const World* world_;
  int highest_;
};

Trial::Trial(const Original& original)
    : copier_(std::make_shared<Copier>(original.world)),
      world_(original.world.bounds(), original.world.materials(), {}, copier_),
      structure_(original.structure, world_),
      equilibrium_(original.equilibrium, world_, structure_),
      kernels_(original.kernels) {
  world_.set_currents(original.world.currents());
}

bool Trial::put(CellPos pos, Cell cell) {
  if (world_.at(pos) == cell) return false;
  world_.set(pos, cell);
  return true;
}

bool Trial::solve(Solve::Work most) {
  const Changes changes = world_.collect_changes(alone_);
  structure_.notice(changes);
  equilibrium_.notice(changes);
  structure_.examine({}, alone_);
  return equilibrium_.finish(alone_, kernels_, most);
}

std::vector<Finding> Trial::findings() {
  structure_.examine({}, alone_);
  return describe_failures(structure_.find_failures(equilibrium_.failures(), alone_));
}

std::size_t Trial::detach() {
  for (const ColumnPos column : equilibrium_.reach(alone_, kernels_)) {
    for_each_column_around(column, 1, [&](ColumnPos near) {
      std::ignore = structure_.find_field(near);
      std::ignore = world_.find_column(near);
    });
  }
  structure_.detach();
  copier_->detach();
  world_.set_currents(nullptr);
  return world_.store().bytes() + structure_.bytes();
}

}  // namespace cairn::sim
