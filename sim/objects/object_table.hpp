#pragma once

#include <optional>
#include <string>

#include "core/objects.hpp"
#include "sim/world/census.hpp"
#include "sim/world/saved_state.hpp"

namespace cairn::sim {

/// A plain struct for which the table can do all that is common to objects. One that has matter outside the cells also
/// has `count_matter(Holdings&)`, and one that keeps more than it saves has `rebuild(const World&)`.
template <class Kind>
concept ObjectKind = requires(const Kind& object, StateWriter& writer, const World& world, std::uint64_t hash) {
  std::string_view{Kind::name};  // As it is saved.
  std::size_t{Kind::most};       // In one world.
  Kind::fields(object, writer);
  { object.fits(world) } -> std::same_as<bool>;  // Asked of what is loaded.
  { object.hash(hash) } -> std::same_as<std::uint64_t>;
  { object.report(ObjectId{}) } -> std::convertible_to<ObjectReport>;
};

template <ObjectKind Kind>
struct ObjectRow {
  Kind object;
  std::optional<Box> asleep_in{};  ///< A change there wakes it. Sleep is only a saving, so it is not saved or hashed.
};

template <ObjectKind Kind>
using ObjectRows = std::map<ObjectId, ObjectRow<Kind>>;

struct SavedObject {
  std::string kind;
  ObjectId id = 0;
  SavedState state;
};

struct SavedObjects {
  std::vector<SavedObject> objects{};
  ObjectId last_id = 0;
};

/// Everything in a world that has an id. It is saved, hashed and reported here, kind by kind and then by id.
class ObjectTable {
 public:
  /// The system that moves a kind of object declares it, before anything is restored.
  template <ObjectKind Kind>
  ObjectRows<Kind>& declare() {
    CAIRN_ASSERT(!kinds_.contains(Kind::name), "each kind of object has a name of its own");
    kinds_[Kind::name] = std::make_unique<RowsOf<Kind>>();
    return rows<Kind>();
  }
  template <ObjectKind Kind>
  ObjectRows<Kind>& rows() {
    return static_cast<RowsOf<Kind>&>(*kinds_.at(Kind::name)).rows;
  }
  /// How many more of a kind the world may have.
  template <ObjectKind Kind>
  std::size_t room_for() {
    return std::min<std::size_t>(Kind::most - rows<Kind>().size(), UINT32_MAX - last_id_);
  }
  /// Returns its id, or 0 if there is no room for it.
  template <ObjectKind Kind>
  ObjectId add(Kind object) {
    if (room_for<Kind>() == 0) return 0;
    rows<Kind>()[++last_id_] = {std::move(object)};
    return last_id_;
  }
  [[nodiscard]] ObjectId last_id() const { return last_id_; }

  [[nodiscard]] SavedObjects save() const;
  /// Throws std::invalid_argument if they do not fit the world.
  void restore(const SavedObjects& saved, const World& world);
  /// It leaves the hash of a world that has never had an object as it is.
  [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const;
  [[nodiscard]] std::vector<ObjectReport> report() const;
  void count_matter(Holdings& held) const;

 private:
  struct Rows {
    virtual ~Rows() = default;
    virtual void save(std::vector<SavedObject>& saved) const = 0;
    /// Returns false if it does not fit.
    virtual bool restore(const SavedObject& saved, const World& world) = 0;
    [[nodiscard]] virtual std::uint64_t hash(std::uint64_t so_far) const = 0;
    virtual void report(std::vector<ObjectReport>& reports) const = 0;
    virtual void count_matter(Holdings& held) const = 0;
  };

  template <ObjectKind Kind>
  struct RowsOf final : Rows {
    void save(std::vector<SavedObject>& saved) const override {
      for (const auto& [id, row] : rows) {
        StateWriter writer;
        writer(row.object);
        saved.push_back({std::string(Kind::name), id, writer.take()});
      }
    }
    bool restore(const SavedObject& saved, const World& world) override {
      StateReader reader(saved.state);
      Kind& object = rows[saved.id].object;
      reader(object);
      reader.finish();
      if constexpr (requires { object.rebuild(world); }) object.rebuild(world);
      return rows.size() <= Kind::most && object.fits(world);
    }
    [[nodiscard]] std::uint64_t hash(std::uint64_t so_far) const override {
      for (const auto& [id, row] : rows) so_far = row.object.hash(combine(so_far, id));
      return so_far;
    }
    void report(std::vector<ObjectReport>& reports) const override {
      for (const auto& [id, row] : rows) reports.emplace_back(row.object.report(id));
    }
    void count_matter([[maybe_unused]] Holdings& held) const override {
      if constexpr (requires(const Kind& object) { object.count_matter(held); }) {
        for (const auto& [id, row] : rows) row.object.count_matter(held);
      }
    }

    ObjectRows<Kind> rows;
  };

  std::map<std::string_view, std::unique_ptr<Rows>> kinds_;
  ObjectId last_id_ = 0;
};

}  // namespace cairn::sim
