// The present table, against a model that keeps a record for every byte.
#include "core-runtime/data/present_table.h"
#include "regression/unit/support.h"

#include <random>

namespace dvm::test {
namespace {

constexpr Address memoryBytes = 48;

/// The same operations with no search: each question is answered by looking at every byte.
class Model {
public:
    struct Pointer {
        long count;
        std::uint64_t digest;
        long target;
        bool overwritten = false;
    };

    /// The serial numbers of the ranges that hold any of the bytes, in the order of their addresses.
    [[nodiscard]] std::vector<long> rangesIn(ByteRange bytes) const {
        std::vector<long> found;
        for (Address at = bytes.begin; at < bytes.end; ++at)
            if (owners[at] != 0 && (found.empty() || found.back() != owners[at]))
                found.push_back(owners[at]);
        return found;
    }

    [[nodiscard]] long holding(ByteRange bytes) const {
        for (Address at = bytes.begin; at < bytes.end; ++at)
            if (owners[at] != owners[bytes.begin])
                return 0;
        return owners[bytes.begin];
    }

    [[nodiscard]] std::vector<long> reachedFrom(Address pointer) const {
        std::vector<long> found;
        for (const auto& [serial, origin] : origins)
            if (origin == pointer)
                found.push_back(serial);
        return found.empty() && owners[pointer] != 0 ? std::vector{owners[pointer]} : found;
    }

    [[nodiscard]] ByteRange gapAround(Address address) const {
        ByteRange gap{address, address};
        while (gap.begin > 0 && owners[gap.begin - 1] == 0)
            --gap.begin;
        while (gap.end < memoryBytes && owners[gap.end] == 0)
            ++gap.end;
        return gap;
    }

    [[nodiscard]] long targetOf(Address place) const {
        const auto pointer = pointers.find(place);
        const bool leads =
            pointer != pointers.end() && !pointer->second.overwritten && origins.contains(pointer->second.target);
        return leads ? pointer->second.target : 0;
    }

    void remove(long serial) {
        std::erase_if(pointers, [&](const auto& entry) { return owners[entry.first] == serial; });
        std::ranges::replace(owners, serial, 0);
        origins.erase(serial);
    }

    bool attach(Address place, std::uint64_t digest, long target) {
        Pointer& pointer = pointers[place];
        const bool same = pointer.digest == digest && pointer.target == target;
        const bool mustSet = !same || pointer.overwritten;
        pointer = {same ? pointer.count + 1 : 1, digest, target};
        return mustSet;
    }

    bool detach(Address place, bool all) {
        return pointers.contains(place) && (all || --pointers[place].count == 0) && pointers.erase(place) == 1;
    }

    std::array<long, memoryBytes> owners{};
    std::map<long, Address> origins;
    std::map<Address, Pointer> pointers;
};

long serialOf(const MappedRange* mapped) {
    return mapped != nullptr ? mapped->serial : 0;
}

std::vector<long> serialsOf(const std::vector<MappedRange*>& ranges) {
    std::vector<long> serials;
    std::ranges::transform(ranges, std::back_inserter(serials), serialOf);
    return serials;
}

class PresentTableAndModel : public testing::Test {
protected:
    Address anyAddress() { return std::uniform_int_distribution<Address>(0, memoryBytes - 1)(random); }

    ByteRange anyBytes() {
        const Address begin = anyAddress();
        return {begin, std::min(begin + (anyAddress() % 9), memoryBytes)};
    }

    void add() {
        const ByteRange bytes = anyBytes();
        const Address origin = random() % 2 == 0 ? bytes.begin : anyAddress() / 8 * 8;
        if (bytes.empty() || !model.rangesIn(bytes).empty()) {
            EXPECT_THROW(table.add(bytes, origin), std::logic_error);
            return;
        }
        const long serial = table.add(bytes, origin).serial;
        std::fill_n(model.owners.begin() + bytes.begin, bytes.size(), serial);
        model.origins[serial] = origin;
    }

    void change() {
        const Address place = anyAddress() / 4 * 4;
        const Address other = anyAddress();
        MappedRange* target = table.holding({other, other});
        const auto choice = random() % 16;
        if (choice < 4) {
            add();
        } else if (choice == 4 && target != nullptr) {
            model.remove(target->serial);
            table.remove(*target);
        } else if (choice == 5) {
            const ByteRange bytes = anyBytes();
            table.overwritePointers(ByteSet(bytes));
            for (auto& [at, pointer] : model.pointers)
                pointer.overwritten |= bytes.contains(at);
        } else if (choice < 9) {
            EXPECT_EQ(table.detach(place, choice == 6).has_value(), model.detach(place, choice == 6));
        } else if (target != nullptr && model.owners[place] != 0) {
            for (auto times = random() % 3; times-- > 0;)
                EXPECT_EQ(table.attach(place, choice % 2, *target), model.attach(place, choice % 2, target->serial));
        }
    }

    void compareRanges() {
        const ByteRange bytes = anyBytes();
        const std::vector<long> overlapping = model.rangesIn(bytes);
        EXPECT_EQ(serialOf(table.holding(bytes)), model.holding(bytes));
        EXPECT_EQ(serialsOf(table.rangesIn(bytes)), overlapping);
        EXPECT_EQ(serialOf(table.firstIn(bytes)), overlapping.empty() ? 0 : overlapping.front());
        EXPECT_THAT(serialsOf(table.reachedFrom(bytes.begin)),
                    testing::UnorderedElementsAreArray(model.reachedFrom(bytes.begin)));
        if (model.owners[bytes.begin] == 0) {
            EXPECT_EQ(table.gapAround(bytes.begin, {0, memoryBytes}), model.gapAround(bytes.begin));
        }
    }

    void comparePointers() {
        std::map<long, long> attachedPointers;
        for (Address place = 0; place < memoryBytes; place += 4) {
            EXPECT_EQ(serialOf(table.targetOf(place)), model.targetOf(place));
            ++attachedPointers[model.targetOf(place)];
        }
        for (const auto& [begin, mapped] : table.ranges())
            EXPECT_EQ(mapped.attachedPointers, attachedPointers[mapped.serial]);
    }

    std::mt19937 random{1};
    PresentTable table;
    Model model;
};

TEST_F(PresentTableAndModel, AgreeAfterEveryChange) {
    for (int step = 0; step < 10'000 && !HasFailure(); ++step) {
        SCOPED_TRACE(step);
        change();
        compareRanges();
        comparePointers();
    }
    EXPECT_GT(table.latestSerial(), 200);
}

TEST(PresentTable, ARangeIsNotMistakenForAnEarlierOneAtItsAddress) {
    PresentTable table;
    const MappedRange& first = table.add({8, 16}, 8);
    const long serial = first.serial;
    EXPECT_EQ(table.find(8, serial), &first);
    table.remove(first);
    table.add({8, 16}, 8);
    EXPECT_EQ(table.find(8, serial), nullptr);
}

} // namespace
} // namespace dvm::test
