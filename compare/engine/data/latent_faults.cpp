#include "compare/engine/data/latent_faults.h"

#include <algorithm>

namespace dvm {
namespace {

/// Beyond this many faults, the executions of one mistake are merged.
constexpr std::size_t mostFaults = 16;

bool overlap(const ByteSet& a, const ByteSet& b) {
    return !a.empty() && a.hull().overlaps(b.hull()) && !(a & b).empty();
}

} // namespace

bool LatentFaults::anyOnDevice() const {
    return std::ranges::any_of(faults_, [](const LatentFault& fault) { return !fault.onDevice.empty(); });
}

ByteSet LatentFaults::onDevice() const {
    ByteSet bytes;
    for (const LatentFault& fault : faults_)
        bytes |= fault.onDevice;
    return bytes;
}

bool LatentFaults::anyOnHostIn(ByteRange range) const {
    return std::ranges::any_of(faults_, [&](const LatentFault& fault) { return fault.onHost.hull().overlaps(range); });
}

ByteSet LatentFaults::onHost() const {
    ByteSet bytes;
    for (const LatentFault& fault : faults_)
        bytes |= fault.onHost;
    return bytes;
}

void LatentFaults::add(LatentFault fault) {
    for (LatentFault& earlier : faults_) {
        earlier.onDevice -= fault.onDevice;
        earlier.onHost -= fault.onHost;
    }
    dropEmpty();
    host_.markWrong(fault.onHost);
    const auto same = std::ranges::find_if(faults_, [&](const LatentFault& other) {
        return other.finding.cause == fault.finding.cause && other.finding.line == fault.finding.line &&
               other.finding.file == fault.finding.file && other.finding.variable == fault.finding.variable;
    });
    if (faults_.size() < mostFaults || same == faults_.end()) {
        faults_.push_back(std::move(fault));
        return;
    }
    same->onDevice |= fault.onDevice;
    same->onHost |= fault.onHost;
    same->writers.merge(fault.writers);
}

void LatentFaults::takeOver(const LatentFaults& retired, ByteRange range) {
    for (LatentFault fault : retired.faults_) {
        fault.onHost = fault.onHost & ByteSet(range);
        fault.onDevice = {};
        faults_.push_back(std::move(fault));
    }
    dropEmpty();
}

void LatentFaults::sent(const ByteSet& bytes) {
    forgetHostWrites(bytes);
    for (LatentFault& fault : faults_)
        fault.onDevice = (fault.onDevice - bytes) | (fault.onHost & bytes);
    dropEmpty();
}

void LatentFaults::fetched(const ByteSet& bytes) {
    for (LatentFault& fault : faults_) {
        const ByteSet arriving = fault.onDevice & bytes;
        fault.onHost = (fault.onHost - bytes) | arriving;
        host_.markWrong(arriving);
    }
    dropEmpty();
}

void LatentFaults::overwritten(const ByteSet& bytes) {
    for (LatentFault& fault : faults_)
        fault.onHost -= bytes;
    dropFromDevice(bytes);
}

void LatentFaults::dropFromDevice(const ByteSet& bytes) {
    for (LatentFault& fault : faults_)
        fault.onDevice -= bytes;
    dropEmpty();
}

void LatentFaults::forgetHostWrites(const ByteSet& bytes) {
    for (LatentFault& fault : faults_)
        fault.onHost -= host_.currentAmong(fault.onHost & bytes);
    dropEmpty();
}

std::vector<LatentFault> LatentFaults::takeFromDevice(const ByteSet& bytes) {
    return take([&](const LatentFault& fault) { return overlap(fault.onDevice, bytes); });
}

std::vector<LatentFault> LatentFaults::takeFromHost(const ByteSet& bytes, bool withUnset) {
    forgetHostWrites(bytes);
    return take([&](const LatentFault& fault) { return (withUnset || !fault.unset) && overlap(fault.onHost, bytes); });
}

/// The program continues as if the faults that are taken had been fixed.
template <class Predicate>
std::vector<LatentFault> LatentFaults::take(const Predicate& isRead) {
    const auto read = std::ranges::stable_partition(faults_, std::not_fn(isRead));
    std::vector<LatentFault> taken(std::make_move_iterator(read.begin()), std::make_move_iterator(read.end()));
    faults_.erase(read.begin(), read.end());
    for (const LatentFault& fault : taken)
        host_.unmarkWrong(fault.onHost);
    return taken;
}

void LatentFaults::dropEmpty() {
    std::erase_if(faults_, [](const LatentFault& fault) { return fault.onDevice.empty() && fault.onHost.empty(); });
}

} // namespace dvm
