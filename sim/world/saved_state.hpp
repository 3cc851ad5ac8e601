// What a system or an object saves is a list of whole numbers, so that the file formats need to know nothing of it. A
// struct says once what it holds, for both directions:
//
//   static void fields(auto& self, auto& archive) { archive(self.pivot, self.offsets); }
//
// Users' worlds hold these lists. To change one takes a new version of the formats, and a migration.
#pragma once

#include <bit>
#include <concepts>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/coordinates.hpp"

namespace cairn::sim {

using SavedState = std::vector<std::int64_t>;

class StateWriter {
 public:
  void operator()(const auto&... values) { (put(values), ...); }
  SavedState take() { return std::move(numbers_); }

 private:
  template <class Value>
  void put(const Value& value) {
    if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
      numbers_.push_back(static_cast<std::int64_t>(value));
    } else if constexpr (std::ranges::sized_range<Value>) {
      put(value.size());
      for (const auto& item : value) put(item);
    } else {
      Value::fields(value, *this);
    }
  }
  void put(double value) { put(std::bit_cast<std::int64_t>(value)); }
  /// Whether it is signed differs between processors.
  void put(char byte) { put(static_cast<unsigned char>(byte)); }
  void put(CellPos pos) { (*this)(pos.x, pos.y, pos.z); }
  template <class Key, class Value>
  void put(const std::pair<Key, Value>& entry) {
    (*this)(entry.first, entry.second);
  }

  SavedState numbers_;
};

/// Throws std::invalid_argument if the numbers do not fit what is read.
class StateReader {
 public:
  explicit StateReader(std::span<const std::int64_t> numbers) : numbers_(numbers) {}

  void operator()(auto&... values) { (get(values), ...); }
  void finish() const { require(numbers_.empty()); }

 private:
  static void require(bool met) {
    if (!met) throw std::invalid_argument("the state of a system or an object has the wrong form");
  }

  template <class Value>
  void get(Value& value) {
    if constexpr (std::integral<Value> || std::is_enum_v<Value>) {
      require(!numbers_.empty());
      value = static_cast<Value>(numbers_.front());
      require(static_cast<std::int64_t>(value) == numbers_.front());
      numbers_ = numbers_.subspan(1);
    } else {
      Value::fields(value, *this);
    }
  }
  void get(double& value) {
    std::int64_t bits = 0;
    get(bits);
    value = std::bit_cast<double>(bits);
  }
  void get(std::string& text) {
    for (std::size_t left = count(); left > 0; --left) {
      unsigned char byte = 0;
      get(byte);
      text += static_cast<char>(byte);
    }
  }
  void get(CellPos& pos) { (*this)(pos.x, pos.y, pos.z); }
  /// Items are added as they are read, so a false count costs no memory.
  template <class Item>
  void get(std::vector<Item>& items) {
    for (std::size_t left = count(); left > 0; --left) get(items.emplace_back());
  }
  template <class Key, class Value, class Order>
  void get(std::map<Key, Value, Order>& entries) {
    for (std::size_t left = count(); left > 0; --left) {
      Key key{};
      get(key);
      get(entries[key]);
    }
  }
  std::size_t count() {
    std::size_t number = 0;
    get(number);
    return number;
  }

  std::span<const std::int64_t> numbers_;
};

}  // namespace cairn::sim
