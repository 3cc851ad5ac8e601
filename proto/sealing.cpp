#include "proto/sealing.hpp"

#include <zstd.h>

#include <memory>

namespace cairn::proto {

std::string seal(const google::protobuf::MessageLite& message) {
  thread_local const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer{ZSTD_createCCtx(), ZSTD_freeCCtx};
  if (message.ByteSizeLong() > largest_sealed_message) throw std::length_error("a record to be saved exceeds 1 GiB");
  const std::string plain = message.SerializeAsString();
  std::string sealed(ZSTD_compressBound(plain.size()), '\0');
  ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_checksumFlag, 1);
  const std::size_t size = ZSTD_compress2(packer.get(), sealed.data(), sealed.size(), plain.data(), plain.size());
  if (ZSTD_isError(size) != 0) throw std::runtime_error(ZSTD_getErrorName(size));
  sealed.resize(size);
  return sealed;
}

void unseal(std::string_view sealed, google::protobuf::MessageLite& message) {
  const auto size = ZSTD_getFrameContentSize(sealed.data(), sealed.size());
  if (size <= largest_sealed_message) {
    // Untouched until it is written, so a false size costs no memory.
    const auto plain = std::make_unique_for_overwrite<char[]>(size);
    if (ZSTD_decompress(plain.get(), size, sealed.data(), sealed.size()) == size &&
        message.ParseFromArray(plain.get(), static_cast<int>(size))) {
      return;
    }
  }
  throw Malformed("a record fails its checksum");
}

}  // namespace cairn::proto
