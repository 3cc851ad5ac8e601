#pragma once

#include <optional>
#include <vector>

#include "core/coordinates.hpp"
#include "sim/materials/materials.hpp"

namespace cairn::sim {

/// A material, and whether it is charred.
using Grade = std::uint16_t;
inline constexpr Grade charred_grade = 256;
inline constexpr std::size_t grade_count = 512;

constexpr MaterialId id_of_grade(Grade grade) { return static_cast<MaterialId>(grade); }
inline const Material& material_of_grade(const Materials& materials, Grade grade) {
  return grade >= charred_grade ? materials.charred(id_of_grade(grade)) : materials[id_of_grade(grade)];
}

/// Indexes `faces`.
using Face = std::uint8_t;
inline constexpr Face lower_face = 0, upper_face = 5, face_count = faces.size();
constexpr Face face_of_side(std::size_t side) { return static_cast<Face>(side + 1); }
constexpr Face opposite_face(Face face) { return std::array<Face, 6>{5, 3, 4, 1, 2, 0}[face]; }

/// A copy of all that a solve reads: some blocks, what holds them, and what loads them besides their own weight.
struct Region {
  static constexpr std::size_t most_blocks = 320'000;

  /// Blocks that lie above one another.
  struct Strand {
    CellPos bottom;
    int length = 0;
    std::uint32_t generation = 0;
    std::uint32_t first = 0;  ///< The number of its lowest block.
    bool condemned = false;   ///< By the screen.
    int unjudged = 0;  ///< So many of its lowest blocks are too near to where the region ends to have true figures.
    bool on_powder = false;  ///< It cannot drop, even if that bears none of its weight.

    [[nodiscard]] CellPos top() const { return {bottom.x, bottom.y + length - 1, bottom.z}; }
    [[nodiscard]] bool judges(int y) const { return y >= bottom.y + unjudged; }
    static void fields(auto& self, auto& archive) {
      archive(self.bottom, self.length, self.generation, self.first, self.condemned, self.unjudged, self.on_powder);
    }
  };
  /// A face on something that does not move.
  struct Hold {
    std::uint32_t block = 0;
    Face face = 0;
    Grade holder = air;  ///< Air for powder, and `outside` for the world's floor.

    static void fields(auto& self, auto& archive) { archive(self.block, self.face, self.holder); }
  };
  /// At a block's centre.
  struct Load {
    std::uint32_t block = 0;
    Fixed x = 0, y = 0, z = 0;
    Fixed about_x = 0, about_z = 0;

    static void fields(auto& self, auto& archive) {
      archive(self.block, self.x, self.y, self.z, self.about_x, self.about_z);
    }
  };

  std::vector<Strand> strands;  ///< By x, z and then y. Their blocks are numbered in that order, from the bottom.
  std::vector<Grade> grades;    ///< By block.
  std::vector<Hold> holds;
  std::vector<Load> loads;
  std::vector<CellPos> struck;  ///< Where its loads include an impact, which does not last.

  [[nodiscard]] std::size_t size() const { return grades.size(); }
  [[nodiscard]] Box box() const;
  /// Null if the cell is not one of its blocks.
  [[nodiscard]] const Strand* strand_at(CellPos pos) const;
  [[nodiscard]] bool judges(CellPos pos) const {
    const Strand* strand = strand_at(pos);
    return strand != nullptr && strand->judges(pos.y);
  }
  [[nodiscard]] std::optional<Grade> grade_at(CellPos pos) const;
  [[nodiscard]] std::uint64_t hash() const;
  /// For one that was saved. Throws std::invalid_argument unless a solve can safely run on it.
  void validate(const Box& bounds, const Materials& materials) const;

  static void fields(auto& self, auto& archive) {
    archive(self.strands, self.grades, self.holds, self.loads, self.struck);
  }
};

}  // namespace cairn::sim
