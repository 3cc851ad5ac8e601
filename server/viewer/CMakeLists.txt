set(built "${CMAKE_CURRENT_BINARY_DIR}/built")
set(source "${CMAKE_CURRENT_BINARY_DIR}/files.cpp")
set(embed "${CMAKE_COMMAND}" "-DFOLDER=${built}" "-DOUTPUT=${source}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake")
set(clear "${CMAKE_COMMAND}" -E rm -rf "${built}")

if(CAIRN_VIEWER)
  find_program(NPM npm REQUIRED)
  set(web "${PROJECT_SOURCE_DIR}/client/web")
  file(GLOB_RECURSE inputs CONFIGURE_DEPENDS "${web}/client/src/*.ts" "${web}/viewer/src/*" "${web}/scripts/*")
  list(FILTER inputs EXCLUDE REGEX "/generated/")
  list(APPEND inputs "${web}/viewer/index.html" "${web}/viewer/viewer.css" "${web}/viewer/icon.svg")
  add_custom_command(OUTPUT "${web}/node_modules/.package-lock.json"
    COMMAND "${NPM}" ci --no-audit --no-fund --loglevel=error
    DEPENDS "${web}/package-lock.json"
    WORKING_DIRECTORY "${web}" COMMENT "Installing the viewer's libraries" VERBATIM)
  add_custom_command(OUTPUT "${source}"
    COMMAND ${clear}
    COMMAND "${NPM}" run --silent build -- "${built}"
    COMMAND ${embed}
    DEPENDS ${inputs} embed.cmake "${web}/node_modules/.package-lock.json" "${PROJECT_SOURCE_DIR}/proto/cairn/v1/cairn.proto"
    WORKING_DIRECTORY "${web}" COMMENT "Building the viewer" VERBATIM)
else()
  add_custom_command(OUTPUT "${source}" COMMAND ${clear} COMMAND ${embed} DEPENDS embed.cmake VERBATIM)
endif()

add_library(cairn_viewer STATIC "${source}")
target_include_directories(cairn_viewer PUBLIC "${PROJECT_SOURCE_DIR}")
target_compile_options(cairn_viewer PRIVATE -Wno-overlength-strings)
