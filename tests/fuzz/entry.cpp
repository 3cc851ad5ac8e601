// What libFuzzer calls. FUZZ_TARGET names one of tests/fuzz/targets.hpp.
#include <google/protobuf/stubs/logging.h>

#include <cstdint>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const google::protobuf::LogSilencer quiet;
  cairn::fuzz::FUZZ_TARGET({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
