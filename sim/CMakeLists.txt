find_package(TBB CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(cairn_sim STATIC
  automata/automaton.cpp
  automata/judge.cpp
  automata/rule_table.cpp
  automata/spread.cpp
  automata/surroundings.cpp
  automata/timers.cpp
  collapse/collapse.cpp
  collapse/failures.cpp
  collapse/falling_piece.cpp
  collapse/floating_pieces.cpp
  collapse/leaning_pieces.cpp
  collapse/problems.cpp
  collapse/splash.cpp
  collapse/tipping_piece.cpp
  collapse/what_if.cpp
  edits/displacement.cpp
  edits/edit.cpp
  edits/explosion.cpp
  ledger.cpp
  oozes/crawl.cpp
  oozes/flood.cpp
  oozes/oozes.cpp
  paging.cpp
  phases.cpp
  rules/body.cpp
  rules/conduction.cpp
  rules/currents.cpp
  rules/fire.cpp
  rules/flow.cpp
  rules/heat.cpp
  rules/kernel_tables.cpp
  rules/kernels.cpp
  rules/levelling.cpp
  rules/lottery.cpp
  rules/material_watch.cpp
  rules/pace.cpp
  rules/pools.cpp
  rules/pressure.cpp
  rules/reactions.cpp
  rules/rolling.cpp
  rules/seams.cpp
  rules/springs.cpp
  rules/tile.cpp
  rules/transitions.cpp
  saved.cpp
  scene.cpp
  simulation.cpp
  structure/figures.cpp
  structure/footing.cpp
  structure/labels.cpp
  structure/loads.cpp
  structure/on_demand.cpp
  structure/power_fields.cpp
  structure/stack_field.cpp
  structure/strength.cpp
  structure/structure.cpp
  structure/toppling.cpp
  structure/window.cpp
  terrain/caves.cpp
  terrain/introductions.cpp
  terrain/landscape.cpp
  terrain/terrain.cpp
  tiles/blocks.cpp
  tiles/builtin_tiles.cpp
  tiles/ground_plan.cpp
  tiles/looks.cpp
  tiles/macro_step.cpp
  tiles/micro_step.cpp
  tiles/prefabs.cpp
  tiles/room_map.cpp
  tiles/tile_index.cpp
  tiles/tile_set.cpp
  tiles/walking.cpp
  workers.cpp
  world/builtin_materials.cpp
  world/census.cpp
  world/chunk.cpp
  world/column.cpp
  world/column_cache.cpp
  world/edges.cpp
  world/focus.cpp
  world/loan.cpp
  world/material_spec.cpp
  world/materials.cpp
  world/wake_list.cpp
  world/world.cpp)
target_include_directories(cairn_sim PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>")
target_compile_features(cairn_sim PUBLIC cxx_std_20)
# Fused multiply-adds would make the few floating-point results depend on the processor.
target_compile_options(cairn_sim PRIVATE -ffp-contract=off)
target_link_libraries(cairn_sim PRIVATE TBB::tbb hwy::hwy PkgConfig::xxhash Threads::Threads)
cairn_kit_library(sim)
# Highway has this file include itself once for each instruction set.
set_source_files_properties(rules/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CAIRN_SANITIZE MATCHES "thread")
  set_source_files_properties(workers.cpp PROPERTIES COMPILE_DEFINITIONS CAIRN_PLAIN_THREADS)
endif()
