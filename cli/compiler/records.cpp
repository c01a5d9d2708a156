#include "cli/compiler/records.h"

#include <fmt/format.h>
#include <zstd.h>

#include <memory>
#include <utility>

namespace dvm::records {

std::string_view Reader::takeBytes(std::size_t count) {
    if (count > bytes_.size())
        throw std::runtime_error(complaint_);
    return std::exchange(bytes_, bytes_.substr(count)).substr(0, count);
}

std::string compress(const std::string& bytes) {
    const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    std::string compressed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size =
        ZSTD_compress2(context.get(), compressed.data(), compressed.size(), bytes.data(), bytes.size());
    if (ZSTD_isError(size) != 0)
        throw std::runtime_error(fmt::format("cannot compress what the object carries: {}", ZSTD_getErrorName(size)));
    compressed.resize(size);
    return compressed;
}

std::string decompress(const std::string& compressed, const std::string& complaint) {
    const auto size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
    if (size > std::numeric_limits<std::uint32_t>::max())
        throw std::runtime_error(complaint);
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), compressed.data(), compressed.size()) != size)
        throw std::runtime_error(complaint);
    return bytes;
}

} // namespace dvm::records
