// A binary arithmetic coder. Both halves have one interface, so that a model is written once: `code` is given the bit
// if it is known, and returns it.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

namespace cairn::proto {

/// The chance of a 1, learnt from the bits that it has coded.
class Odds {
 public:
  static constexpr std::uint32_t even = 2048;

  /// In 4,096ths.
  [[nodiscard]] std::uint32_t chance() const { return chance_ >> 4 | 1; }
  void learn(bool bit) {
    chance_ += (0xffff * static_cast<int>(bit) - chance_) >> shifts[seen_];
    seen_ += seen_ < most_seen ? 1 : 0;
  }

 private:
  static constexpr int most_seen = 32;
  /// It learns fast at first, since a delta has only a few hundred cells.
  static constexpr auto shifts = [] {
    std::array<std::uint8_t, most_seen + 1> widths{};
    for (unsigned seen = 0; seen < widths.size(); ++seen) widths[seen] = std::bit_width(seen);
    return widths;
  }();

  std::uint16_t chance_ = 0x8000, seen_ = 1;
};

/// How many numbers the bits so far allow. The lower ones stand for a 1.
struct Range {
  std::uint32_t size = UINT32_MAX;

  [[nodiscard]] std::uint32_t ones(std::uint32_t chance) const { return (size >> 12) * chance; }
  /// Returns how many of the lower ones it drops.
  std::uint32_t narrow(bool bit, std::uint32_t ones) {
    // A branch here would be guessed wrongly as often as the bit is.
    const std::uint32_t dropped = ones & (static_cast<std::uint32_t>(bit) - 1);
    size = bit ? ones : size - ones;
    return dropped;
  }
  [[nodiscard]] bool needs_a_byte() const { return size >> 24 == 0; }
};

class RangeEncoder {
 public:
  /// Appends to the bytes.
  explicit RangeEncoder(std::string& bytes) : bytes_(&bytes) {}

  bool code(std::uint32_t chance, bool bit) {
    low_ += range_.narrow(bit, range_.ones(chance));
    for (; range_.needs_a_byte(); range_.size <<= 8) write_byte();
    return bit;
  }
  /// With the zeros that a decoder reads past the end, one more byte is within the range.
  void finish() {
    low_ += (1 << 24) - 1;
    write_byte();
  }

 private:
  void write_byte() {
    // The whole number stays below 1, so a carry ends among this coder's own bytes.
    bool carries = low_ >> 32 != 0;
    for (auto byte = bytes_->rbegin(); carries; ++byte) carries = (*byte = static_cast<char>(*byte + 1)) == 0;
    bytes_->push_back(static_cast<char>(low_ >> 24));
    low_ = (low_ & 0xffffff) << 8;
  }

  Range range_;
  std::uint64_t low_ = 0;
  std::string* bytes_;
};

class RangeDecoder {
 public:
  explicit RangeDecoder(std::string_view bytes) : bytes_(bytes) {
    for (std::size_t i = 0; i < sizeof number_; ++i) read_byte();
  }

  bool code(std::uint32_t chance, bool /*unknown*/) {
    const std::uint32_t ones = range_.ones(chance);
    const bool bit = number_ < ones;
    number_ -= range_.narrow(bit, ones);
    for (; range_.needs_a_byte(); range_.size <<= 8) read_byte();
    return bit;
  }

 private:
  void read_byte() {
    number_ <<= 8;
    if (bytes_.empty()) return;
    number_ |= static_cast<std::uint8_t>(bytes_.front());
    bytes_.remove_prefix(1);
  }

  Range range_;
  std::uint32_t number_ = 0;
  std::string_view bytes_;
};

}  // namespace cairn::proto
