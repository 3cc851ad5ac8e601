#pragma once

#include <stdexcept>

namespace cairn::formats {

/// A fault in what the user gave. The message is complete: it names the file, and the line and key if there are any.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace cairn::formats
