#pragma once

#include "core-runtime/rules/openacc/listed_data.h"
#include "core-runtime/rules/target_cache.h"

#include <thread>

namespace dvm {

/// OpenACC's data actions and queues. Data is copied only when its first reference begins or its last ends, and by
/// `update`. All of them need a device: with shared memory there is nothing to do.
class MappedData {
public:
    MappedData(AddressSpace& space, MapTransfers& transfers, bool observed, int threads)
        : space_(space), transfers_(transfers), observed_(observed), targetCache_(threads) {}

    /// Null while memory is shared with the host.
    [[nodiscard]] Device* device() const { return device_; }
    /// Also maps what `declare` has listed so far.
    void useDevice(Device* device);

    [[nodiscard]] PresentTable& table() const { return table_; }
    [[nodiscard]] MapTransfers& transfers() const { return transfers_; }
    [[nodiscard]] AddressSpace& space() const { return space_; }
    /// Null if the executor must be shown every block of every execution.
    [[nodiscard]] TargetCache* targetCache() { return observed_ ? nullptr : &targetCache_; }
    [[nodiscard]] DataList newList(Execution execution) const { return {space_, transfers_, execution}; }

    /// The queue that a program means by the argument of `async` or `wait`.
    [[nodiscard]] QueueNumber resolve(Index argument) const;
    /// The argument that names the default queue, as it is now.
    [[nodiscard]] Index defaultQueue() const;
    void setDefaultQueue(Index argument);
    /// Has the work that follows go to the queue, and first ends the ranges whose host memory has ended.
    void beginWork(QueueNumber queue);
    /// `waiting` waits for the queues with these arguments.
    void await(std::span<const Index> arguments, QueueNumber waiting, Execution execution) const;
    void endWork();

    /// Takes a reference to each item, mapping those that are absent, and attaches their pointers.
    void enter(std::span<ListedData> items, Reference kind);
    /// Undoes a structured `enter` of the same items.
    void leave(std::span<ListedData> items);
    /// Drops a dynamic reference to each item, or with `finalize` all.
    void exit(std::span<ListedData> items, bool finalize);
    void update(std::span<const ListedData> items, bool ifPresent);
    /// Maps the items for as long as their variables last. That waits until there is a device.
    void declare(std::span<const ListedData> items);

    /// Maps bytes that only `unmap` ends. `suppliedMemory` is as in MappedRange. Throws Fault if any is present.
    MappedRange& mapForGood(ByteRange bytes, Address suppliedMemory, Execution execution);
    void unmap(MappedRange& mapped, Execution execution);
    /// Waits for all queues and ends all ranges. Declared data is mapped again by the next `useDevice`.
    void shutDown(Execution execution);
    /// Whether shutting down would lose data that the program has mapped.
    [[nodiscard]] bool holdsData() const;

    /// Throws Fault if a DVMH region has used any of the bytes.
    void refuseTrackedData(ByteRange bytes, const DataClause& clause) const;

private:
    struct Declaration {
        Operand operand;
        dvmh::Direction direction;
        Execution execution;
        ByteRange bytes;
    };

    /// A range on a thread's stack whose variable's end is not announced.
    struct StackRange {
        Address begin;
        long serial;
        std::thread::id thread;
    };

    using Released = std::vector<std::pair<const ListedData*, MappedRange*>>;

    MappedRange& begin(ByteRange bytes, const DataClause& clause, Address suppliedMemory = 0);
    void end(MappedRange& mapped, MappingEnd end, const DataClause* clause);
    void endFreed();
    void beginAbsent(std::span<const ListedData> items, Reference kind);
    void fillNewRanges(std::span<const ListedData> items, long latestOld);
    void endUnreferenced(const Released& released);
    void attach(std::span<ListedData> items);
    void detach(std::span<const ListedData> items, bool onlyAttached, bool finalize);
    void sendPointers(std::vector<ByteRange> pointers, Execution execution);
    void mapDeclared();
    void reportAbsent(const ListedData& item);

    AddressSpace& space_;
    MapTransfers& transfers_;
    bool observed_;
    TargetCache targetCache_;
    PresentTable& table_ = PresentTable::ofProgram();
    Device* device_ = nullptr;
    QueueNumber defaultQueue_ = DVMH_DEFAULT_QUEUE;
    QueueNumber queue_ = noQueue;
    std::map<Address, Declaration> unmappedDeclarations_;
    std::vector<StackRange> stackRanges_;
};

/// The operand of a call of the library, which knows only bytes.
Operand operandOfCall(ByteRange bytes, dvmh::Direction direction, AddressSpace& space);

} // namespace dvm
