find_package(tomlplusplus CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

set(demo_file "${PROJECT_SOURCE_DIR}/examples/demo.toml")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${demo_file}")
file(READ "${demo_file}" demo_text)
configure_file(demo_text.cpp.in demo_text.cpp @ONLY)

add_library(cairn_formats STATIC
  "${CMAKE_CURRENT_BINARY_DIR}/demo_text.cpp"
  budget.cpp
  config_file.cpp
  field.cpp
  map_text.cpp
  model_library.cpp
  scene_edits.cpp
  scene_file.cpp
  scene_materials.cpp
  scene_reactions.cpp
  scene_rules.cpp
  scene_terrain.cpp
  scene_tile_set.cpp
  scene_tiles.cpp
  scene_world.cpp
  text.cpp
  tile_table.cpp
  vox_chunks.cpp
  vox_compression.cpp
  vox_file.cpp
  vox_writer.cpp)
target_link_libraries(cairn_formats PUBLIC cairn_sim PRIVATE tomlplusplus::tomlplusplus ZLIB::ZLIB)
target_compile_definitions(cairn_formats PRIVATE ZLIB_CONST)
