add_library(bench_workloads STATIC workloads.cpp)
target_link_libraries(bench_workloads PUBLIC cairn_sim)

foreach(name life scene terrain)
  add_executable(${name}_bench ${name}_bench.cpp)
  target_link_libraries(${name}_bench PRIVATE bench_workloads)
endforeach()

if(TARGET cairn)
  add_executable(checkpoint_bench checkpoint_bench.cpp)
  target_link_libraries(checkpoint_bench PRIVATE cairn_store)
endif()
