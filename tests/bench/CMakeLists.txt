find_package(benchmark CONFIG REQUIRED)

add_library(bench_workloads STATIC workloads.cpp)
target_link_libraries(bench_workloads PUBLIC cairn_sim)

foreach(name kernel life scene terrain)
  add_executable(${name}_bench ${name}_bench.cpp)
  target_link_libraries(${name}_bench PRIVATE bench_workloads)
endforeach()
target_link_libraries(kernel_bench PRIVATE benchmark::benchmark)

if(TARGET cairn)
  foreach(name checkpoint server)
    add_executable(${name}_bench ${name}_bench.cpp)
    target_link_libraries(${name}_bench PRIVATE bench_workloads cairn_client cairn_server)
  endforeach()
endif()
