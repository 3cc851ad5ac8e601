find_package(TBB CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)

cairn_sources(sources)
add_library(cairn_sim STATIC ${sources})
# Fused multiply-adds would make the few floating-point results depend on the processor.
target_compile_options(cairn_sim PRIVATE -ffp-contract=off)
# Nothing here reads errno, and a square root is then one instruction.
target_compile_options(cairn_sim PRIVATE -fno-math-errno)
# GCC would otherwise tell each newcomer how its version 4.6 passed aligned arguments.
target_compile_options(cairn_sim PRIVATE -Wno-psabi)
target_link_libraries(cairn_sim PUBLIC cairn_core PRIVATE TBB::tbb hwy::hwy "$<BUILD_INTERFACE:glm::glm>" Threads::Threads)
cairn_kit_library(sim
  problem.hpp scene.hpp simulation.hpp materials/fixed.hpp materials/material_spec.hpp materials/materials.hpp
  scene/avatar_rules.hpp scene/reaction.hpp scene/rule_table.hpp scene/terrain_spec.hpp)
# Highway has this file include itself once for each instruction set.
set_source_files_properties(kernels/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(CAIRN_SANITIZE)
  # Otherwise its vectors stay in memory, and checking them is most of the tests' time.
  set_source_files_properties(kernels/kernels.cpp PROPERTIES COMPILE_OPTIONS -O2)
endif()
if(CAIRN_SANITIZE MATCHES "thread")
  set_source_files_properties(parallel/workers.cpp PROPERTIES COMPILE_DEFINITIONS CAIRN_PLAIN_THREADS)
endif()
