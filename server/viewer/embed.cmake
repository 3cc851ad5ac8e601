# Writes OUTPUT, a source file that holds each file in FOLDER.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*")
list(LENGTH names count)
set(entries "")
foreach(name IN LISTS names)
  file(SIZE "${FOLDER}/${name}" size)
  file(READ "${FOLDER}/${name}" digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
  string(APPEND entries "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include <array>

#include \"server/viewer/files.hpp\"

std::span<const cairn::server::EmbeddedFile> cairn::server::viewer_files() {
  static const std::array<EmbeddedFile, ${count}> files{{
${entries}  }};
  return files;
}
")
