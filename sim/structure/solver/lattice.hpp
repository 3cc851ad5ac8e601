#pragma once

#include <span>

#include "sim/structure/solver/large_array.hpp"
#include "sim/structure/solver/region.hpp"
#include "sim/structure/solver/spring.hpp"

namespace cairn::sim {

/// What is beyond one face of a block: another block, a hold, or nothing.
class Contact {
 public:
  Contact() = default;
  static Contact with_block(std::uint32_t block) { return Contact(block); }
  static Contact with_hold(Grade holder) { return Contact(first_hold + holder); }
  /// Powder that the block would lift off.
  static Contact released() { return Contact(first_hold + grade_count); }

  bool operator==(const Contact&) const = default;
  [[nodiscard]] bool exists() const { return value_ != none; }
  [[nodiscard]] bool is_block() const { return value_ < first_hold; }
  [[nodiscard]] bool is_powder() const { return *this == with_hold(air) || *this == released(); }
  [[nodiscard]] bool is_bonded() const { return exists() && !is_powder(); }
  [[nodiscard]] std::uint32_t block() const { return value_; }
  [[nodiscard]] Grade holder() const { return static_cast<Grade>(value_ - first_hold); }

 private:
  static constexpr std::uint32_t first_hold = 1U << 31, none = UINT32_MAX;

  explicit Contact(std::uint32_t value) : value_(value) {}

  std::uint32_t value_ = none;
};

/// A region as rigid blocks that are joined by springs at their faces.
class Lattice {
 public:
  static constexpr Face in_core = faces.size();

  struct Block {
    std::array<Contact, faces.size()> contacts;
    CellPos cell;  ///< From the low corner of the region, so that a building behaves the same anywhere.
    std::uint32_t strand;
    Grade grade;
    /// A block with one load path hands its load on through this face. Only the rest, the core, needs solving.
    Face stem = in_core;
  };

  Lattice(const Region& region, const Materials& materials);

  /// Takes out the blocks with one load path, from their free ends inward.
  void prune();
  void unload(std::uint32_t block) { loads_[block] = {}; }
  void release(std::uint32_t block) { blocks_[block].contacts[lower_face] = Contact::released(); }

  [[nodiscard]] std::span<const Block> blocks() const { return blocks_; }
  [[nodiscard]] CellPos cell_of(std::uint32_t block) const { return origin_ + blocks_[block].cell; }
  /// Once it is pruned, this includes all that is handed on to the block.
  [[nodiscard]] const Six& load(std::uint32_t block) const { return loads_[block]; }

  /// What a grade is like, in the solver's numbers.
  struct Strength {
    double weight = 0, bond = 0, bearing = 0, stiffness = 0;
    bool is_foliage = false;
  };
  [[nodiscard]] const Strength& strength(Grade grade) const { return strengths_[grade]; }
  [[nodiscard]] double stiffness(const Block& block, Face face) const;
  [[nodiscard]] bool has_foliage() const { return std::ranges::any_of(strengths_, &Strength::is_foliage); }
  /// Of the block or the holder.
  [[nodiscard]] Grade grade_beyond(Contact contact) const {
    return contact.is_block() ? blocks_[contact.block()].grade : contact.holder();
  }
  /// Of the weaker side of a bonded face.
  [[nodiscard]] double bond(const Block& block, Face face) const {
    return std::min(strengths_[block.grade].bond, strengths_[grade_beyond(block.contacts[face])].bond);
  }

 private:
  void find_strengths(const Region& region, const Materials& materials);
  void join_strands(const Region& region, Face face);

  CellPos origin_;
  LargeArray<Block> blocks_;
  LargeArray<Six> loads_;
  std::array<Strength, grade_count> strengths_{};
};

}  // namespace cairn::sim
