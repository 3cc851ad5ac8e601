pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

cairn_sources(sources)
add_library(cairn_core STATIC ${sources})
target_include_directories(cairn_core PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_compile_features(cairn_core PUBLIC cxx_std_20)
target_link_libraries(cairn_core PRIVATE PkgConfig::xxhash)
# Avatars ride bodies by these sums, so they are part of a world's state.
target_compile_options(cairn_core PRIVATE -ffp-contract=off)
cairn_kit_library(core
  assert.hpp bodies.hpp cell.hpp chance.hpp chunk.hpp coordinates.hpp edges.hpp edits.hpp events.hpp masks.hpp
  objects.hpp rays.hpp stress_map.hpp walking.hpp wind.hpp)
