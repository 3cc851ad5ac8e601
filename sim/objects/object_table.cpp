#include "sim/objects/object_table.hpp"

namespace cairn::sim {

SavedObjects ObjectTable::save() const {
  SavedObjects saved{.last_id = last_id_};
  for (const auto& [name, rows] : kinds_) rows->save(saved.objects);
  return saved;
}

void ObjectTable::restore(const SavedObjects& saved, const World& world) {
  last_id_ = saved.last_id;
  std::set<ObjectId> ids;
  for (const SavedObject& object : saved.objects) {
    const auto kind = kinds_.find(object.kind);
    if (kind == kinds_.end()) throw std::invalid_argument("an object is of an unknown kind");
    if (object.id == 0 || object.id > last_id_ || !ids.insert(object.id).second ||
        !kind->second->restore(object, world))
      throw std::invalid_argument("an object of the kind '" + object.kind + "' is outside the world or out of range");
  }
}

std::uint64_t ObjectTable::hash(std::uint64_t so_far) const {
  if (last_id_ == 0) return so_far;
  std::uint64_t own = last_id_;
  for (const auto& [name, rows] : kinds_) own = rows->hash(own);
  return combine(so_far, own);
}

std::vector<ObjectReport> ObjectTable::report() const {
  std::vector<ObjectReport> reports;
  for (const auto& [name, rows] : kinds_) rows->report(reports);
  return reports;
}

void ObjectTable::count_matter(Holdings& held) const {
  for (const auto& [name, rows] : kinds_) rows->count_matter(held);
}

}  // namespace cairn::sim
