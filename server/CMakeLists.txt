find_package(nlohmann_json CONFIG REQUIRED)
find_package(cpp-jwt CONFIG REQUIRED)
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

add_subdirectory(viewer)

cairn_sources(sources)
add_library(cairn_server STATIC ${sources})
target_link_libraries(cairn_server
  PUBLIC cairn_formats cairn_transport PkgConfig::prometheus
  PRIVATE cairn_viewer Boost::headers OpenSSL::Crypto cpp-jwt::cpp-jwt nlohmann_json::nlohmann_json)
