# The Debian package. The units and the config go to fixed paths, so they are a component that a plain
# `cmake --install` leaves out.
install(FILES "${CMAKE_CURRENT_LIST_DIR}/cairn.toml" DESTINATION /etc/cairn COMPONENT service EXCLUDE_FROM_ALL)
install(DIRECTORY "${CMAKE_CURRENT_LIST_DIR}/systemd/" DESTINATION /lib/systemd/system
  COMPONENT service EXCLUDE_FROM_ALL)

install(DIRECTORY "${PROJECT_SOURCE_DIR}/server/script/annotations" "${PROJECT_SOURCE_DIR}/examples/siege"
  DESTINATION share/cairn)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Cairn maintainers")
set(CPACK_PACKAGE_DESCRIPTION
  "Simulates water, fire and buildings that carry their own weight, keeps the\nworld on disk, and streams what changed to game clients.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL Unspecified service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "init-system-helpers, passwd")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND "${CMAKE_CURRENT_LIST_DIR}/debian/")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
