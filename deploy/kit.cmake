# The libraries that game developers link, as `find_package(cairn)` finds them once installed.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(CAIRN_KIT_DIR "${CMAKE_INSTALL_LIBDIR}/cmake/cairn")
set(CAIRN_KIT_HEADERS "${CMAKE_INSTALL_INCLUDEDIR}/cairn")

# Makes cairn_NAME available as cairn::NAME, with the headers that follow. No others are installed.
function(cairn_kit_library name)
  add_library(cairn::${name} ALIAS cairn_${name})
  # Game engines load plug-ins as shared libraries.
  set_target_properties(cairn_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_compile_options(cairn_${name} PRIVATE -fno-semantic-interposition)
  install(TARGETS cairn_${name} EXPORT cairn-${name} COMPONENT kit INCLUDES DESTINATION "${CAIRN_KIT_HEADERS}")
  install(EXPORT cairn-${name} NAMESPACE cairn:: DESTINATION "${CAIRN_KIT_DIR}" COMPONENT kit)
  foreach(header IN LISTS ARGN)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}/${header}")
    cmake_path(GET path PARENT_PATH folder)
    install(FILES ${header} DESTINATION "${CAIRN_KIT_HEADERS}/${folder}" COMPONENT kit)
  endforeach()
endfunction()

write_basic_package_version_file("${PROJECT_BINARY_DIR}/cairn-config-version.cmake" COMPATIBILITY AnyNewerVersion)
install(FILES "${CMAKE_CURRENT_LIST_DIR}/cairn-config.cmake" "${PROJECT_BINARY_DIR}/cairn-config-version.cmake"
  DESTINATION "${CAIRN_KIT_DIR}" COMPONENT kit)
