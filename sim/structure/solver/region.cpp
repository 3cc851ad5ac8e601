#include "sim/structure/solver/region.hpp"

#include <stdexcept>

#include "sim/structure/graph/impacts.hpp"

namespace cairn::sim {

Box Region::box() const {
  Box around{strands.front().bottom, strands.front().bottom};
  for (const Strand& strand : strands) around = around.joined({strand.bottom, strand.top()});
  return around;
}

const Region::Strand* Region::strand_at(CellPos pos) const {
  const auto found = std::ranges::lower_bound(strands, pos, UprightOrder{}, &Strand::top);
  return found != strands.end() && !UprightOrder{}(pos, found->bottom) ? &*found : nullptr;
}

std::optional<Grade> Region::grade_at(CellPos pos) const {
  const Strand* strand = strand_at(pos);
  return strand != nullptr ? std::optional(grades[strand->first + (pos.y - strand->bottom.y)]) : std::nullopt;
}

std::uint64_t Region::hash() const {
  std::uint64_t sum = 0;
  for (const Strand& strand : strands)
    sum = combine(combine(sum, strand.bottom),
                  CellPos{strand.length, strand.unjudged, (strand.condemned ? 1 : 0) + (strand.on_powder ? 2 : 0)});
  std::uint64_t of_grades = 0;
  for (const Grade grade : grades) of_grades = 31 * of_grades + grade;
  for (const Hold& hold : holds) sum = combine(sum, std::uint64_t{hold.block} << 16 | hold.holder << 3 | hold.face);
  for (const Load& load : loads) {
    for (const Fixed part : {Fixed{load.block}, load.x, load.y, load.z, load.about_x, load.about_z})
      sum = combine(sum, part);
  }
  return combine(sum, of_grades);
}

void Region::validate(const Box& bounds, const Materials& materials) const {
  const auto is_solid_grade = [&](Grade grade) {
    return grade < grade_count && is_solid(id_of_grade(grade)) && materials.has(id_of_grade(grade));
  };
  bool fits = std::ranges::any_of(strands, [](const Strand& strand) { return strand.unjudged < strand.length; }) &&
              size() <= 2 * most_blocks && std::ranges::all_of(grades, is_solid_grade);
  std::size_t blocks = 0;
  for (const Strand* last = nullptr; const Strand& strand : strands) {
    fits = fits && strand.first == blocks && bounds.contains(strand.bottom) && strand.length > 0 &&
           strand.unjudged >= 0 && strand.unjudged <= strand.length &&
           strand.length <= bounds.high.y - strand.bottom.y + 1 &&
           (last == nullptr || UprightOrder{}(last->top() + up, strand.bottom));
    blocks += strand.length;
    last = &strand;
  }
  for (const Hold& hold : holds) {
    fits = fits && hold.block < size() && hold.face < faces.size() &&
           (hold.holder == air || hold.holder == outside || is_solid_grade(hold.holder));
  }
  for (const Load& load : loads) fits = fits && load.block < size();
  for (const CellPos pos : struck) fits = fits && bounds.contains(pos);
  if (!fits || blocks != size()) throw std::invalid_argument("a solve's region is outside the world or out of range");
}

}  // namespace cairn::sim
