#pragma once

#include "server/nats/bus.hpp"
#include "server/nats/seal.hpp"
#include "server/nats/subjects.hpp"

/// A bulletin is published once, for whichever gateways listen to its subject. It may have any size, and may be lost.
namespace cairn::server {

class BulletinWriter {
 public:
  BulletinWriter(Bus& bus, std::string_view key) : bus_(bus), seal_(key, "bulletins") {}

  void change_key(std::string_view key) { seal_ = Seal(key, "bulletins"); }
  void publish(const std::string& subject, std::string_view bytes) {
    wire::Piece piece;
    for (std::size_t start = 0; !piece.is_last(); start += Bus::payload_bytes) {
      const std::string_view part = bytes.substr(start, Bus::payload_bytes);
      piece.set_number(++number_);
      piece.set_is_first(start == 0);
      piece.set_is_last(start + part.size() == bytes.size());
      piece.set_bytes(part.data(), part.size());
      bus_.publish(subject, seal_.close(subject, piece));
    }
  }

 private:
  Bus& bus_;
  Seal seal_;
  std::uint64_t number_ = 0;
};

class BulletinReader {
 public:
  explicit BulletinReader(std::string_view key) : seal_(key, "bulletins") {}

  /// Returns the bulletin that this piece ends, if none of it was lost. One that is forged or old is passed over.
  std::optional<std::string> hear(std::string_view subject, std::string_view sealed) {
    wire::Piece piece;
    if (!seal_.open(subject, sealed, piece) || piece.number() <= number_) return std::nullopt;
    const bool follows = std::exchange(number_, piece.number()) + 1 == piece.number();
    if (piece.is_first()) {
      begun_ = std::move(*piece.mutable_bytes());
    } else if (begun_ && follows) {
      *begun_ += piece.bytes();
    } else {
      begun_.reset();
    }
    return piece.is_last() ? std::exchange(begun_, std::nullopt) : std::nullopt;
  }

 private:
  Seal seal_;
  std::uint64_t number_ = 0;
  std::optional<std::string> begun_;
};

}  // namespace cairn::server
