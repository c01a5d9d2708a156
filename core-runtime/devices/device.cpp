#include "core-runtime/devices/device.h"

#include <fmt/format.h>

#include <cstring>
#include <functional>
#include <numeric>

namespace dvm {
namespace {

constexpr Index mostSpareBytes = Index{1} << 30;

Index rounded(Index bytes) {
    constexpr Index unit = 256;
    return roundUp(std::max<Index>(bytes, 1), unit);
}

} // namespace

Index KernelCall::iterations() const {
    return std::accumulate(counts.begin(), counts.end(), Index{1}, std::multiplies());
}

std::vector<dvmh::Word> KernelCall::packed(const dvmh::Launch& head) const {
    std::vector<dvmh::Word> all(sizeof head / sizeof(dvmh::Word));
    std::memcpy(all.data(), &head, sizeof head);
    all.insert(all.end(), words.begin(), words.end());
    all.push_back(0); // A kernel declares one word more, as an array cannot be empty.
    return all;
}

Address Device::take(Index bytes) {
    bytes = rounded(bytes);
    Address address = 0;
    if (!memoryLimit_ || bytesInUse_ + bytes <= *memoryLimit_) {
        if (const auto spare = spares_.find(bytes); spare != spares_.end()) {
            address = spares_.extract(spare).mapped();
            spareBytes_ -= bytes;
        } else if (address = allocate(bytes); address == 0) {
            releaseSpares();
            address = allocate(bytes);
        }
    }
    if (address == 0)
        throw OutOfDeviceMemory(
            fmt::format("out of memory on {}: {} more are needed, beside the {} that this process holds{}",
                        description(), spellBytes(bytes), spellBytes(bytesInUse_),
                        memoryLimit_ ? fmt::format(" (DVMH_DEVICE_MEMORY allows {})", spellBytes(*memoryLimit_)) : ""));
    bytesInUse_ += bytes;
    return address;
}

void Device::giveBack(Address address, Index bytes) {
    bytes = rounded(bytes);
    bytesInUse_ -= bytes;
    if (bytes > mostSpareBytes) {
        release(address, bytes);
        return;
    }
    if (spareBytes_ + bytes > mostSpareBytes)
        releaseSpares();
    spares_.emplace(bytes, address);
    spareBytes_ += bytes;
}

void Device::releaseSpares() {
    for (const auto& [bytes, address] : std::exchange(spares_, {}))
        release(address, bytes);
    spareBytes_ = 0;
}

DeviceBuffer DeviceBuffer::holding(Device& device, const void* bytes, Index size) {
    DeviceBuffer buffer(device, size);
    device.upload(ByteRange{addressOf(bytes), addressOf(bytes) + size}, buffer.address() - addressOf(bytes));
    return buffer;
}

void DeviceBuffer::copyTo(void* bytes) const {
    device_->download(ByteRange{addressOf(bytes), addressOf(bytes) + size_}, address_ - addressOf(bytes));
}

std::string spellBytes(Index bytes) {
    constexpr std::array units = {"KiB", "MiB", "GiB", "TiB"};
    std::string text = fmt::format("{} bytes", bytes);
    auto amount = static_cast<double>(bytes);
    for (const char* unit : units) {
        amount /= 1024;
        if (amount >= 1)
            text = fmt::format("{:.4g} {}", amount, unit);
    }
    return text;
}

} // namespace dvm
