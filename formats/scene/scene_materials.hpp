#pragma once

#include "formats/text/field.hpp"
#include "sim/materials/materials.hpp"

namespace cairn::formats {

/// The built-in materials, as a scene's `materials` table changes and adds to them.
sim::Materials read_materials(const Field& table, const sim::Climate& climate);

/// The material that a field names, in any letter case.
sim::MaterialId named_material(const Field& field, const sim::Materials& materials);
/// For a name that is not the field's value, such as its key.
sim::MaterialId material_called(std::string_view name, const Field& field, const sim::Materials& materials);

}  // namespace cairn::formats
