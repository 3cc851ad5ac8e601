#include "proto/framing.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <array>
#include <utility>

namespace cairn::proto {

std::string frame(const google::protobuf::MessageLite& message) {
  using google::protobuf::io::CodedOutputStream;
  const std::size_t size = message.ByteSizeLong();
  std::string bytes(CodedOutputStream::VarintSize64(size) + size, 0);
  message.SerializeWithCachedSizesToArray(
      CodedOutputStream::WriteVarint64ToArray(size, reinterpret_cast<std::uint8_t*>(bytes.data())));
  return bytes;
}

std::string frame_field(int field, const google::protobuf::MessageLite& part,
                        std::initializer_list<std::string_view> more) {
  using google::protobuf::io::CodedOutputStream;
  constexpr std::uint32_t length_delimited = 2;
  const std::uint32_t tag = field << 3 | length_delimited;
  std::size_t size = part.ByteSizeLong();
  for (const std::string_view piece : more) size += piece.size();
  std::array<std::uint8_t, 32> head{};
  std::uint8_t* end = head.data();
  for (const std::uint64_t number :
       {CodedOutputStream::VarintSize32(tag) + CodedOutputStream::VarintSize64(size) + size, std::size_t{tag}, size})
    end = CodedOutputStream::WriteVarint64ToArray(number, end);
  std::string bytes;
  bytes.reserve(head.size() + size);
  part.AppendToString(&bytes.append(head.data(), end));
  for (const std::string_view piece : more) bytes += piece;
  return bytes;
}

void FrameReader::append(std::string_view bytes) { buffer_.erase(0, std::exchange(consumed_, 0)).append(bytes); }

void parse(std::string_view bytes, google::protobuf::MessageLite& message) {
  if (!message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
    throw Malformed("a message is not a valid " + message.GetTypeName());
  }
}

bool FrameReader::next(google::protobuf::MessageLite& message, std::size_t longest) {
  const std::optional<std::string_view> bytes = next_bytes(longest);
  if (bytes) parse(*bytes, message);
  return bytes.has_value();
}

std::optional<std::string_view> FrameReader::next_bytes(std::size_t longest) {
  constexpr std::size_t longest_varint = 10;
  const std::string_view unread = std::string_view(buffer_).substr(consumed_);
  google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(unread.data()),
                                                static_cast<int>(unread.size()));
  std::uint64_t length = 0;
  if (!stream.ReadVarint64(&length)) {
    if (unread.size() >= longest_varint) throw Malformed("a message's length is not a varint");
    return std::nullopt;
  }
  if (length > longest) throw TooLong("a message is longer than " + std::to_string(longest) + " bytes");
  const std::size_t start = stream.CurrentPosition();
  if (unread.size() < start + length) return std::nullopt;
  consumed_ += start + length;
  return unread.substr(start, length);
}

}  // namespace cairn::proto
