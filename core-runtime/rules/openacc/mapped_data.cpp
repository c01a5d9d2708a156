// The life of mapped ranges, and the queues. What the clauses do is in data_actions.cpp.
#include "core-runtime/rules/openacc/mapped_data.h"

#include "core-runtime/data/device_addresses.h"
#include "core-runtime/include/openacc.h"
#include "core-runtime/process/read_only_memory.h"

#include <fmt/format.h>

#include <climits>
#include <pthread.h>

namespace dvm {
namespace {

// NOLINTNEXTLINE(misc-redundant-expression): two headers define these numbers
static_assert(acc_async_noval == DVMH_DEFAULT_QUEUE && acc_async_sync == noQueue);

/// The queue that is the default at first needs a number that is not negative, and that no program would choose.
constexpr Index initialQueue = INT_MAX;

Address endOfOwnStack() {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return 0;
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    return addressOf(lowest) + static_cast<Index>(size);
}

bool isOnOwnStack(Address address) {
    thread_local const Address end = endOfOwnStack();
    return addressOf(__builtin_frame_address(0)) < address && address < end;
}

std::string nameOf(const DataClause& clause) {
    return clause.operand->view.name.empty() ? "the data" : "'" + clause.operand->view.name + "'";
}

} // namespace

Operand operandOfCall(ByteRange bytes, dvmh::Direction direction, AddressSpace& space) {
    static constexpr dvmh::Type rawByte{dvmh::TypeKind::Bytes, 1, nullptr, {}, false};
    Operand operand;
    operand.view = {"", &rawByte, dvmh::Language::C, bytes.begin, {{0, DVMH_UNKNOWN, 1}}};
    operand.form = dvmh::Form::Pointer;
    operand.sections.push_back({direction, Box{{0, bytes.size() - 1}}});
    operand.locate(space);
    return operand;
}

void MappedData::useDevice(Device* device) {
    device_ = device;
    mapDeclared();
}

QueueNumber MappedData::resolve(Index argument) const {
    if (argument == acc_async_default || argument == initialQueue)
        return DVMH_DEFAULT_QUEUE;
    return argument == acc_async_noval ? defaultQueue_ : argument;
}

Index MappedData::defaultQueue() const {
    return defaultQueue_ == DVMH_DEFAULT_QUEUE ? initialQueue : defaultQueue_;
}

void MappedData::setDefaultQueue(Index argument) {
    defaultQueue_ = resolve(argument);
}

void MappedData::beginWork(QueueNumber queue) {
    if (device_ == nullptr)
        return;
    endFreed();
    queue_ = queue;
    if (queue != noQueue)
        transfers_.useQueue(queue);
}

void MappedData::await(std::span<const Index> arguments, QueueNumber waiting, Execution execution) const {
    for (const Index argument : arguments)
        if (const QueueNumber awaited = resolve(argument);
            device_ != nullptr && awaited != noQueue && awaited != waiting)
            transfers_.await(awaited, waiting, execution);
}

void MappedData::endWork() {
    if (std::exchange(queue_, noQueue) != noQueue)
        transfers_.useQueue(noQueue);
    else if (device_ != nullptr && DeviceAddresses::ofProgram().areOfGpu())
        device_->wait(); // A library may be about to use what was copied.
}

void MappedData::refuseTrackedData(ByteRange bytes, const DataClause& clause) const {
    if (space_.hasStorage() && !space_.storagesIn(bytes).empty())
        throw Fault(
            *clause.execution.place,
            fmt::format("{} has been used by a DVMH region; one array cannot be used under both DVMH and OpenACC",
                        nameOf(clause)));
}

MappedRange& MappedData::begin(ByteRange bytes, const DataClause& clause, Address suppliedMemory) {
    refuseTrackedData(bytes, clause);
    MappedRange& mapped = table_.add(bytes, clause.operand->view.base);
    mapped.operand = *clause.operand;
    mapped.direction = clause.direction;
    mapped.execution = clause.execution;
    mapped.readOnly = isReadOnlyMemory(bytes.begin);
    mapped.suppliedMemory = suppliedMemory;
    if (!space_.noteMapped(bytes.begin) && isOnOwnStack(bytes.begin))
        stackRanges_.push_back({bytes.begin, mapped.serial, std::this_thread::get_id()});
    try {
        transfers_.beginMapping(mapped);
    } catch (const OutOfDeviceMemory& shortage) {
        throw Fault(*clause.execution.place, fmt::format("{} does not fit: {}", nameOf(clause), shortage.what()));
    }
    return mapped;
}

void MappedData::end(MappedRange& mapped, MappingEnd end, const DataClause* clause) {
    transfers_.endMapping(mapped, end, clause);
    std::erase_if(stackRanges_, [&](const StackRange& known) { return known.serial == mapped.serial; });
    table_.remove(mapped);
}

/// Otherwise the next object at that address would seem to be present, with the old one's values.
void MappedData::endFreed() {
    std::vector<ByteRange> ended = space_.takeEndedMapped();
    const Address frame = addressOf(__builtin_frame_address(0));
    for (const StackRange& known : stackRanges_)
        if (known.begin < frame && known.thread == std::this_thread::get_id())
            ended.push_back({known.begin, known.begin + 1});
    for (const ByteRange object : ended)
        for (MappedRange* mapped : table_.rangesIn(object))
            end(*mapped, MappingEnd::Freed, nullptr);
}

void MappedData::declare(std::span<const ListedData> items) {
    for (const ListedData& item : items) {
        if (item.hull.empty())
            continue;
        unmappedDeclarations_.insert_or_assign(item.hull.begin, Declaration{*item.clause.operand, item.clause.direction,
                                                                            item.clause.execution, item.hull});
        if (device_ == nullptr && item.clause.direction == dvmh::Direction::MapTo)
            transfers_.deferCopy(item.hull, item.clause.execution);
    }
    mapDeclared();
}

void MappedData::mapDeclared() {
    if (device_ == nullptr || unmappedDeclarations_.empty())
        return;
    endFreed();
    for (const auto& [begin, declared] : std::exchange(unmappedDeclarations_, {})) {
        const std::optional<Block> block = space_.blockAt(begin);
        const bool freed = declared.operand.block && (!block || block->range != declared.operand.block->range);
        if (const MappedRange* mapped = table_.holding(declared.bytes);
            freed || (mapped != nullptr && mapped->declared))
            continue;
        // No directive can update a constant.
        const dvmh::Direction direction = isReadOnlyMemory(begin) ? dvmh::Direction::MapTo : declared.direction;
        ListedData item{.clause = {&declared.operand, direction, declared.execution},
                        .bytes = ByteSet(declared.bytes),
                        .hull = declared.bytes,
                        .section = &declared.operand.sections.front()};
        enter({&item, 1}, Reference::Structured);
        if (MappedRange* mapped = table_.find(item.heldRange, item.heldSerial))
            mapped->declared = true;
    }
}

MappedRange& MappedData::mapForGood(ByteRange bytes, Address suppliedMemory, Execution execution) {
    if (table_.firstIn(bytes) != nullptr)
        throw Fault(*execution.place, "the host's data is present already, or a part of it is");
    const Operand operand = operandOfCall(bytes, dvmh::Direction::MapOnly, space_);
    MappedRange& mapped = begin(bytes, {&operand, dvmh::Direction::MapOnly, execution}, suppliedMemory);
    mapped.structuredCount = 1;
    return mapped;
}

void MappedData::unmap(MappedRange& mapped, Execution execution) {
    const DataClause clause{&mapped.operand, dvmh::Direction::Unmap, execution};
    end(mapped, MappingEnd::Released, &clause);
}

bool MappedData::holdsData() const {
    return std::ranges::any_of(table_.ranges(), [](const auto& entry) { return !entry.second.declared; });
}

void MappedData::shutDown(Execution execution) {
    if (device_ == nullptr)
        return;
    transfers_.await(allQueues, noQueue, execution);
    endFreed();
    targetCache_.clear();
    while (!table_.empty()) {
        MappedRange& mapped = table_.ranges().begin()->second;
        if (mapped.declared)
            unmappedDeclarations_.insert_or_assign(
                mapped.range.begin, Declaration{mapped.operand, mapped.direction, mapped.execution, mapped.range});
        end(mapped, MappingEnd::Shutdown, nullptr);
    }
    device_ = nullptr;
}

} // namespace dvm
