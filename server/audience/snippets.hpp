#pragma once

#include <cstring>
#include <string>
#include <vector>

namespace cairn::server {

/// Short pieces of a message, each encoded once. Every client's message is spliced from its own choice of them.
class Snippets {
 public:
  void add(std::string_view bytes) {
    bytes_.replace(starts_.back(), stride, bytes).append(stride, 0);
    starts_.push_back(starts_.back() + static_cast<std::uint32_t>(bytes.size()));
  }

 private:
  friend class Splice;

  /// They are copied by so many bytes at a time, since a copy of any length would be a call and a branch.
  static constexpr std::size_t stride = 48;

  std::string bytes_ = std::string(stride, 0);
  std::vector<std::uint32_t> starts_{0};
};

/// Joins some snippets, each at most once.
class Splice {
 public:
  /// They are written to `scratch`, which is good for the next splice too.
  Splice(const Snippets& from, std::string& scratch) : bytes_(from.bytes_.data()), starts_(from.starts_.data()) {
    scratch.resize(std::max(scratch.size(), from.bytes_.size()));
    first_ = end_ = scratch.data();
  }

  /// It does not branch on `is_wanted`, which can seldom be predicted.
  void add(std::size_t index, bool is_wanted = true) {
    const std::size_t start = starts_[index], size = starts_[index + 1] - start;
    std::memcpy(end_, bytes_ + start, Snippets::stride);
    if (size > Snippets::stride) std::memcpy(end_, bytes_ + start, size);
    end_ += size & -static_cast<std::size_t>(is_wanted);
  }
  [[nodiscard]] std::string_view joined() const { return {first_, end_}; }

 private:
  const char* bytes_;
  const std::uint32_t* starts_;
  char *first_, *end_;
};

}  // namespace cairn::server
