#include "core-runtime/devices/cuda/gpu_outbox.h"

#include "core-runtime/devices/kernel_output.h"
#include "core-runtime/process/fault.h"

#include <fmt/format.h>

namespace dvm::cuda {
namespace {

constexpr Index headerBytes = sizeof(dvmh::Outbox);
constexpr Index mostPoolBytes = Index{4} << 30;
/// The outbox and the pool each take at most this fraction of the free memory.
constexpr Index partsOfFreeMemory = 8;

ByteRange rangeOf(const void* bytes, Index size) {
    return {addressOf(bytes), addressOf(bytes) + size};
}

} // namespace

Address GpuOutbox::prepare(bool records, bool usesPool) {
    const auto room = [&](Index most) { return std::min(most, device_.freeBytes() / partsOfFreeMemory); };
    if (!outbox_ || (records && outbox_.size() == headerBytes))
        outbox_ = DeviceBuffer(device_, headerBytes + (records ? room(mostOutputBytes) : 0));
    if (usesPool && !pool_)
        pool_ = DeviceBuffer(device_, room(mostPoolBytes));
    const dvmh::Outbox header{.capacity = outbox_.size() - headerBytes,
                              .firstStop = dvmh::noStop,
                              .pool = pool_.address(),
                              .poolBytes = pool_.size()};
    device_.upload(rangeOf(&header, headerBytes), outbox_.address() - addressOf(&header));
    return outbox_.address();
}

void GpuOutbox::deliver(const dvmh::Place& step) {
    dvmh::Outbox header{};
    device_.download(rangeOf(&header, headerBytes), outbox_.address() - addressOf(&header));
    if (header.lackingBytes > 0)
        throw Fault(step,
                    fmt::format("out of memory on {}: an iteration needs {} for a local array, and the {} that "
                                "are set aside for such arrays do not suffice",
                                device_.description(), spellBytes(header.lackingBytes), spellBytes(pool_.size())));
    if (header.used == 0)
        return;
    std::vector<std::byte> records(std::min(header.used, header.capacity));
    device_.download(rangeOf(records.data(), std::ssize(records)),
                     outbox_.address() + headerBytes - addressOf(records.data()));
    carryOut(header, records, step);
}

} // namespace dvm::cuda
