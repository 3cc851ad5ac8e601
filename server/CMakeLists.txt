find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

add_subdirectory(formats)

add_library(cairn_server STATIC
  commands/census.cpp
  messages.cpp
  net/game_port.cpp
  net/http_port.cpp
  net/inbox.cpp
  requests.cpp
  service.cpp
  stream/feed.cpp
  stream/streamer.cpp
  stream/view.cpp)
target_link_libraries(cairn_server PUBLIC cairn_client spdlog::spdlog PRIVATE Boost::headers)

add_executable(cairn
  commands/accounts.cpp
  commands/admin.cpp
  commands/check.cpp
  commands/load.cpp
  commands/run.cpp
  commands/serve.cpp
  main.cpp)
target_link_libraries(cairn PRIVATE cairn_server cairn_formats CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS CAIRN_VERSION="${PROJECT_VERSION}")
set_target_properties(cairn PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS cairn)
