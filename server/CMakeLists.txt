find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

add_subdirectory(formats)
add_subdirectory(picture)
add_subdirectory(store)
add_subdirectory(tape)
add_subdirectory(viewer)

add_library(cairn_server STATIC
  access/tokens.cpp
  host/host.cpp
  host/playback.cpp
  host/routes.cpp
  net/connection.cpp
  net/http_call.cpp
  net/http_exchange.cpp
  net/inbox.cpp
  net/lobby.cpp
  net/port.cpp
  net/websocket_link.cpp
  observe/census.cpp
  observe/logging.cpp
  observe/metrics.cpp
  observe/tick_meter.cpp
  paging/background.cpp
  paging/loader.cpp
  platform/agones.cpp
  platform/cgroups.cpp
  platform/signpost.cpp
  service/admission.cpp
  service/controls.cpp
  service/focus_planner.cpp
  service/herd.cpp
  service/messages.cpp
  service/permissions.cpp
  service/prices.cpp
  service/queries.cpp
  service/requests.cpp
  service/service.cpp
  service/shares.cpp
  stream/feed.cpp
  stream/streamer.cpp
  stream/view.cpp)
target_link_libraries(cairn_server
  PUBLIC cairn_tape PkgConfig::prometheus
  PRIVATE cairn_viewer Boost::headers OpenSSL::Crypto nlohmann_json::nlohmann_json)

add_executable(cairn
  cli/command_line.cpp
  cli/settings.cpp
  cli/variables.cpp
  commands/access.cpp
  commands/accounts.cpp
  commands/admin.cpp
  commands/backup.cpp
  commands/biome_report.cpp
  commands/check.cpp
  commands/export.cpp
  commands/generate.cpp
  commands/health.cpp
  commands/info.cpp
  commands/load.cpp
  commands/load_page.cpp
  commands/load_report.cpp
  commands/replay.cpp
  commands/run.cpp
  commands/serve.cpp
  commands/starting_world.cpp
  commands/tile_report.cpp
  main.cpp)
target_link_libraries(cairn PRIVATE cairn_server cairn_load cairn_picture CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(cairn PRIVATE CAIRN_VERSION="${PROJECT_VERSION}")
set_target_properties(cairn PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS cairn)
