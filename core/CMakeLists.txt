pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

cairn_sources(sources)
add_library(cairn_core STATIC ${sources})
target_include_directories(cairn_core PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_compile_features(cairn_core PUBLIC cxx_std_20)
target_link_libraries(cairn_core PRIVATE PkgConfig::xxhash)
cairn_kit_library(core
  assert.hpp bodies.hpp cell.hpp chance.hpp chunk.hpp coordinates.hpp edges.hpp edits.hpp events.hpp masks.hpp
  objects.hpp stress_map.hpp wind.hpp)
