#include "compare/engine/mapped/listed_sections.h"
#include "compare/engine/mapped/queued_work.h"

#include <gtest/gtest.h>

namespace dvm {
namespace {

TEST(QueueOrder, WorkPrecedesOnlyItsOwnQueueUntilItIsAwaited) {
    QueueOrder order;
    const QueueOrder::Stamp work = order.enqueue(1);
    EXPECT_TRUE(order.precedes(work, 1));
    EXPECT_FALSE(order.precedes(work, 2));
    EXPECT_FALSE(order.precedes(work, noQueue));

    order.await(1, 2);
    EXPECT_TRUE(order.precedes(work, 2));
    EXPECT_FALSE(order.precedes(work, noQueue));
    EXPECT_FALSE(order.precedes(order.enqueue(1), 2));
}

TEST(QueueOrder, WaitsAreTransitive) {
    QueueOrder order;
    const QueueOrder::Stamp work = order.enqueue(1);
    order.await(1, 2);
    order.await(2, 3);
    order.await(3, noQueue);
    EXPECT_TRUE(order.precedes(work, noQueue));
    EXPECT_TRUE(order.precedes(work, 4));
}

TEST(QueueOrder, WorkEndsAtTheSecondPoll) {
    QueueOrder order;
    EXPECT_TRUE(order.poll(1));
    const QueueOrder::Stamp work = order.enqueue(1);
    EXPECT_FALSE(order.poll(allQueues));
    EXPECT_FALSE(order.precedes(work, noQueue));
    EXPECT_TRUE(order.poll(1));
    EXPECT_TRUE(order.precedes(work, noQueue));
}

TEST(QueuedAccesses, ConflictNeedsAWriteAndACommonByte) {
    QueueOrder order;
    QueuedAccesses accesses;
    accesses.add({order.enqueue(1), false, ByteSet({0, 8}), nullptr});
    accesses.add({order.enqueue(1), true, ByteSet({8, 16}), nullptr});
    EXPECT_TRUE(accesses.conflictsWith(ByteSet({0, 8}), false, 2, order).empty());
    EXPECT_EQ(accesses.conflictsWith(ByteSet({0, 8}), true, 2, order).size(), 1U);
    EXPECT_EQ(accesses.conflictsWith(ByteSet({7, 9}), true, noQueue, order).size(), 2U);
    EXPECT_TRUE(accesses.conflictsWith(ByteSet({16, 24}), true, 2, order).empty());
    EXPECT_TRUE(accesses.conflictsWith(ByteSet({0, 16}), true, 1, order).empty());
}

TEST(QueuedAccesses, RepeatedWorkDoesNotPileUp) {
    QueueOrder order;
    QueuedAccesses accesses;
    for (int step = 0; step < 100; ++step) {
        accesses.add({order.enqueue(1), true, ByteSet({0, 8}), nullptr});
        order.await(1, 2);
    }
    EXPECT_EQ(accesses.all().size(), 1U);
}

TEST(ListedSection, IsFoundOnlyAsAWholeItem) {
    using enum dvmh::Language;
    EXPECT_EQ(listedSection("#pragma acc data copy(uu[0:m], u[0 : n * m][:k]) if(u[1] > 0)", "u", C), "u[0:n*m][:k]");
    EXPECT_EQ(listedSection("data copyin(readonly: s.p[:n[0]])", "s.p", C), "s.p[:n[0]]");
    EXPECT_EQ(listedSection("data copy(s.p[:n], u)", "p", C), "");
    EXPECT_EQ(listedSection("data copy(u[0:1], u[5:1])", "u", C), "");
    EXPECT_EQ(listedSection("DATA COPY(A(1:N, :), B(SIZE(A)))", "a", Fortran), "A(1:N,:)");
}

} // namespace
} // namespace dvm
