// The queues of the emulated device, which runs their work as late as it may.
#include "core-runtime/devices/emulated_device.h"

#include <gtest/gtest.h>

namespace dvm {
namespace {

class Queues : public testing::Test {
protected:
    Queues() { send(1); }

    static Move moveOf(const int& value, const DeviceBuffer& copy) {
        return {{addressOf(&value), sizeof value}, copy.address() - addressOf(&value)};
    }
    void send(int value) { device->upload(std::array{moveOf(value, buffer)}); }
    void fetchLater(int& value) { device->downloadLater(std::array{moveOf(value, buffer)}); }
    int onDevice() {
        int value = 0;
        buffer.copyTo(&value);
        return value;
    }

    std::unique_ptr<Device> device = makeEmulatedDevice(1, std::nullopt);
    DeviceBuffer buffer{*device, sizeof(int)};
    int host = 0;
};

TEST_F(Queues, WorkWithNoQueueWaitsForNone) {
    device->useQueue(1);
    send(2);
    device->useQueue(noQueue);
    EXPECT_EQ(onDevice(), 1);
    device->await(2, noQueue);
    EXPECT_EQ(onDevice(), 1);
    device->await(allQueues, noQueue);
    EXPECT_EQ(onDevice(), 2);
}

TEST_F(Queues, OneQueueWaitsOnlyForWhatAnotherHasSoFar) {
    device->useQueue(1);
    send(2);
    device->await(1, 2);
    send(3);
    device->useQueue(2);
    fetchLater(host);
    device->useQueue(noQueue);
    EXPECT_EQ(host, 0);
    device->await(2, noQueue);
    EXPECT_EQ(host, 2);
}

TEST_F(Queues, AnUploadTakesWhatAnEarlierDownloadBrings) {
    const DeviceBuffer other(*device, sizeof host);
    device->useQueue(1);
    fetchLater(host);
    device->upload(std::array{moveOf(host, other)});
    int copied = 0;
    other.copyTo(&copied);
    EXPECT_EQ(copied, 1);
}

TEST_F(Queues, ATestFailsOnceAndThenIsAWait) {
    EXPECT_TRUE(device->isIdle(allQueues));
    device->useQueue(1);
    fetchLater(host);
    device->useQueue(noQueue);
    EXPECT_FALSE(device->isIdle(1));
    EXPECT_EQ(host, 0);
    EXPECT_TRUE(device->isIdle(1));
    EXPECT_EQ(host, 1);
}

TEST_F(Queues, ReleasedMemoryServesOtherQueuesOnlyAfterAWait) {
    const auto next = [&] { return DeviceBuffer(*device, 1000).address(); };
    device->useQueue(1);
    const Address released = next();
    EXPECT_EQ(next(), released);
    device->useQueue(2);
    const DeviceBuffer held(*device, 1000);
    EXPECT_NE(held.address(), released);
    device->await(1, noQueue);
    EXPECT_EQ(next(), released);
}

TEST_F(Queues, TheEndOfTheProgramLeavesTheHostAlone) {
    device->useQueue(1);
    send(2);
    fetchLater(host);
    device->finish();
    EXPECT_EQ(host, 0);
    EXPECT_EQ(onDevice(), 2);
}

} // namespace
} // namespace dvm
