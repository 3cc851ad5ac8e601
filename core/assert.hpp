#pragma once

namespace cairn {

/// A flag and not a build type, so that the tests check the very code that is shipped. It starts on in a build without
/// NDEBUG. Change it only before any world is made.
extern bool assertions_on;

[[noreturn]] void fail_assertion(const char* invariant, const char* file, int line);

}  // namespace cairn

/// For what only a fault in Cairn can break. Bad input gets an exception instead.
#define CAIRN_ASSERT(condition, invariant) \
  (!::cairn::assertions_on || (condition) ? void() : ::cairn::fail_assertion(invariant, __FILE__, __LINE__))
