// Linked into each test program. The servers that a test starts inherit the variable.
#include <cstdlib>

#include "core/assert.hpp"

namespace {

[[maybe_unused]] const bool are_on = cairn::assertions_on = setenv("CAIRN_ASSERTIONS", "true", 1) == 0;

}  // namespace
