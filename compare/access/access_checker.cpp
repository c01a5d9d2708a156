#include "compare/access/access_checker.h"

#include "core-runtime/devices/host_kernel.h"

#include <algorithm>
#include <cstring>
#include <link.h>

namespace dvm {
namespace {

/// An access that misses all arrays by more than this is not blamed on the nearest.
constexpr Index farthestMiss = Index{1} << 30;

/// Where string literals and the kernels' constant tables lie.
const std::vector<ByteRange>& constantSegments() {
    static const auto* const segments = [] {
        auto* found = new std::vector<ByteRange>;
        const auto addSegments = [](dl_phdr_info* object, std::size_t, void* list) {
            for (const auto& header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
                const auto begin = static_cast<Address>(object->dlpi_addr + header.p_vaddr);
                if ((header.p_type == PT_LOAD && (header.p_flags & PF_W) == 0) || header.p_type == PT_GNU_RELRO)
                    static_cast<std::vector<ByteRange>*>(list)->push_back(
                        {begin, begin + static_cast<Index>(header.p_memsz)});
            }
            return 0;
        };
        dl_iterate_phdr(addSegments, found);
        return found;
    }();
    return *segments;
}

/// Folded by elements too, the accesses to some members of every structure are a few boxes.
Folding foldingFor(const ArrayView& view) {
    Folding folding = view.folding();
    if (view.element->kind == dvmh::TypeKind::Record && !view.dimensions.empty() && view.element->size > 1) {
        folding.origin = view.base;
        folding.pitches.insert(folding.pitches.end() - 1, view.element->size);
    }
    return folding;
}

Index gap(ByteRange range, Address address) {
    return address < range.begin ? range.begin - std::max(address, -nowhere) : address - range.end;
}

} // namespace

AccessChecker::AccessChecker(const StepRun& step, Device& scratch) : step_(step), scratch_(scratch) {
    for (const bool writable : {true, false})
        for (const StepRun::Use& use : step.uses)
            if (use.has(dvmh::InMemory) && use.operand->storage != nullptr && use.has(dvmh::Written) == writable)
                openWindow(*use.operand, writable);
    std::ranges::sort(windows_, {}, [](const Window& window) { return window.range.begin; });

    std::map<int, Window*> ofVariable;
    for (const dvmh::Use& use : step.step.uses) {
        const Storage* storage = step.region.operands[use.variable].storage;
        // What a stored pointer leads to lies in another block.
        if (storage != nullptr && (use.access & (dvmh::InMemory | dvmh::Followed)) == dvmh::InMemory)
            ofVariable[use.variable] = windowAt(storage->range.begin + shifts_.at(storage), 0);
    }
    for (const dvmh::Site& site : step.step.sites)
        windowOfSite_.push_back(ofVariable[site.variable]);
}

void AccessChecker::openWindow(const Operand& operand, bool writable) {
    const ByteRange range = operand.storage->range;
    const auto [entry, isNew] = shifts_.try_emplace(operand.storage, 0);
    if (!isNew)
        return;
    if (writable) {
        Storage& copy = copies_.emplace_back(range);
        copy.allocateOn(scratch_);
        copy.upload(ByteSet(range));
        entry->second = copy.shift;
    }
    const Index shift = entry->second;
    windows_.push_back({{range.begin + shift, range.end + shift}, shift, &operand, writable, ByteMarks(range.size())});
}

void AccessChecker::run() {
    const auto shiftOf = [this](const Storage& storage) {
        return shifts_.contains(&storage) ? shifts_.at(&storage) : 0;
    };
    launch_.emplace(step_, KernelLaunch::Target{scratch_, false, 1, shiftOf});
    stackTop_ = addressOf(__builtin_frame_address(0));
    runOnHost(step_.step.checked, launch_->call(), 1, 1, this);
}

template <bool Write>
Address AccessChecker::access(Address address, Index bytes, int site) {
    ++accesses_;
    Window* window = site >= 0 ? windowOfSite_[site] : nullptr;
    if (window == nullptr) {
        window = windowAt(address, bytes);
        if (window == nullptr)
            return isKernelsOwn(address, Write) ? address : escape(address, bytes, site, Write);
    }
    if (!window->holds(address, bytes) || (Write && !window->writable))
        return escape(address, bytes, site, Write);
    if (Write)
        window->marks.noteWrite(address - window->range.begin, bytes);
    else
        window->marks.noteRead(address - window->range.begin, bytes);
    return address;
}

AccessChecker::Window* AccessChecker::windowAt(Address address, Index bytes) {
    const auto next = std::ranges::upper_bound(windows_, address, {}, [](const Window& w) { return w.range.begin; });
    return next != windows_.begin() && std::prev(next)->holds(address, bytes) ? &*std::prev(next) : nullptr;
}

/// A called function cannot tell the private variables that it is handed from shared ones.
bool AccessChecker::isKernelsOwn(Address address, bool write) const {
    const auto holdsIt = [&](ByteRange range) { return range.contains(address); };
    return holdsIt({addressOf(__builtin_frame_address(0)), stackTop_}) || holdsIt(launch_->records().slices()) ||
           (!write && std::ranges::any_of(constantSegments(), holdsIt));
}

Address AccessChecker::escape(Address address, Index bytes, int site, bool write) {
    const Escape found = classify(address, site, write);
    auto known = std::ranges::find_if(escapes_, [&](const Escape& other) {
        return other.operand == found.operand && other.kind == found.kind && other.write == found.write;
    });
    ++(known == escapes_.end() ? escapes_.emplace_back(found) : *known).count;
    // Earlier decoys stay, as the kernel may still hold a reference to one.
    if (decoys_.empty() || decoys_.back().size() < bytes)
        decoys_.emplace_back(scratch_, bytes);
    return addressOf(std::memset(bytesAt(decoys_.back().address()), 0, bytes));
}

Escape AccessChecker::classify(Address address, int site, bool write) const {
    const int line = site >= 0 ? step_.step.sites[site].line : 0;
    const int variable = site >= 0 ? step_.step.sites[site].variable : -1;
    const Operand* named = variable >= 0 ? &step_.region.operands[variable] : nullptr;
    const Window* window = site >= 0 ? windowOfSite_[site] : nullptr;
    if (window == nullptr) {
        const auto nearest =
            std::ranges::min_element(windows_, {}, [&](const Window& w) { return gap(w.range, address); });
        window = nearest != windows_.end() && gap(nearest->range, address) < farthestMiss ? &*nearest : nullptr;
        named = window != nullptr ? window->operand : named;
    }
    using enum Escape::Kind;
    if (window != nullptr)
        return {named->knownObject() ? OutOfBounds : BeyondSections, named, write, line, address - window->shift};

    const auto root = std::ranges::find_if(step_.uses, [](const StepRun::Use& use) { return use.has(dvmh::Followed); });
    if (gap({nowhere, nowhere}, address) >= farthestMiss)
        return {OutOfBounds, named, write, line, 0};
    if (named != nullptr && !named->has(dvmh::Followed))
        return {BeyondSections, named, write, line, 0};
    return {StrayPointer, named == nullptr && root != step_.uses.end() ? root->operand : named, write, line, 0};
}

Footprint AccessChecker::footprint() const {
    Footprint footprint;
    for (const Window& window : windows_) {
        const Address begin = window.range.begin - window.shift;
        const Folding folding = foldingFor(window.operand->view);
        footprint.ofStorage[begin] = {window.marks.read(begin, folding),
                                      window.writable ? window.marks.written(begin, folding) : ByteSet()};
    }
    return footprint;
}

Index AccessChecker::cost() const {
    constexpr Index settingUp = 1000;
    constexpr Index copiedBytesPerAccess = 16;
    constexpr Index markedBytesPerAccess = 64;
    Index cost = accesses_ + step_.space.iterations + settingUp;
    for (const Window& window : windows_)
        cost += window.range.size() / (window.writable ? copiedBytesPerAccess : markedBytesPerAccess);
    return cost;
}

void AccessChecker::deliverResults() {
    const Footprint touched = footprint();
    for (const Storage& copy : copies_)
        copy.download(touched.ofStorage.at(copy.range.begin).written);
    launch_->records().collect();
    launch_->records().deliver();
}

} // namespace dvm

// The checked form of a kernel makes each access through these.
extern "C" char* dvmh_check_read(void* checker, char* address, dvmh::Word bytes, int site) {
    return reinterpret_cast<char*>(
        static_cast<dvm::AccessChecker*>(checker)->access<false>(dvm::addressOf(address), bytes, site));
}

extern "C" char* dvmh_check_write(void* checker, char* address, dvmh::Word bytes, int site) {
    return reinterpret_cast<char*>(
        static_cast<dvm::AccessChecker*>(checker)->access<true>(dvm::addressOf(address), bytes, site));
}
