find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

add_subdirectory(formats)
add_subdirectory(store)
add_subdirectory(tape)

add_library(cairn_server STATIC
  commands/census.cpp
  host.cpp
  messages.cpp
  net/game_port.cpp
  net/http_port.cpp
  net/inbox.cpp
  playback.cpp
  requests.cpp
  service.cpp
  stream/feed.cpp
  stream/streamer.cpp
  stream/view.cpp)
target_link_libraries(cairn_server PUBLIC cairn_tape PRIVATE Boost::headers)

add_executable(cairn
  command_line.cpp
  commands/accounts.cpp
  commands/admin.cpp
  commands/backup.cpp
  commands/check.cpp
  commands/export.cpp
  commands/info.cpp
  commands/load.cpp
  commands/load_page.cpp
  commands/load_report.cpp
  commands/replay.cpp
  commands/run.cpp
  commands/serve.cpp
  commands/starting_world.cpp
  main.cpp)
target_link_libraries(cairn PRIVATE cairn_server cairn_load CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS CAIRN_VERSION="${PROJECT_VERSION}")
set_target_properties(cairn PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS cairn)
