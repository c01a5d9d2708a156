// One-sided calls under comparison. The target process makes no call, yet only it knows which of its values are stale.
// So the origin sends it a notice of each access, timed such that the target cannot have changed those bytes since.
#pragma once

#include "core-runtime/distributed/mailbox.h"
#include "core-runtime/distributed/pending_receives.h"

#include <limits>
#include <set>

namespace dvm::mpi {

/// What a one-sided call does to its target's memory.
struct WindowAccess {
    int target = 0;
    MessageBuffer buffer; ///< Its base is the call's displacement.
    bool reads = false;
    bool writes = false;
    RemoteCall call;
};

/// An access of another process to this one's memory, which is over.
struct FinishedAccess {
    WindowAccess access;
    PendingReceives::Ticket written = 0;
};

/// One of the program's windows. Its functions are named after the calls of MPI that they go with.
class Window {
public:
    using Ticket = PendingReceives::Ticket;
    /// In the place of a target.
    static constexpr int allTargets = std::numeric_limits<int>::min();

    /// Both are collective. `close` returns the last accesses.
    Window(MPI_Comm group, ByteRange memory, Index unit) : mailbox_(group), memory_(memory), unit_(unit) {}
    std::vector<FinishedAccess> close();

    /// Before the call. `results` are the buffers that it fills on this process.
    Ticket begin(WindowAccess access, std::vector<MessageBuffer> results);
    /// Tells the targets of their accesses; before a call that ends an epoch, or after one that flushes.
    void reportAccesses(int target);
    /// The calls are complete on this process, so those that only read are over. Returns the tickets of their results.
    std::vector<Ticket> completeLocally(int target);
    /// Tells the target of those of the calls that only read.
    void reportReads(int target, const std::vector<Ticket>& calls);
    [[nodiscard]] bool hasAccessesTo(int target) const;

    void lock(int target) { locked_.insert(target); }
    void unlock(int target) { locked_.erase(target); }
    void fence(bool opensEpoch);
    void start(MPI_Group targets);
    void complete() { started_ = false; }
    void post(MPI_Group origins);
    void wait();

    [[nodiscard]] bool exposes(ByteRange bytes) const { return openEpoch_ && memory_.overlaps(bytes); }
    static Index epochsOpened() { return epochs; }

    [[nodiscard]] bool hasNotices() const { return mailbox_.hasMessages(); }
    /// Makes what other processes have begun to write pending.
    void receiveNotices();
    std::vector<FinishedAccess> takeFinished();

private:
    enum class Synchronization : char { Lock, Fence, Start };

    /// An origin may be ahead of its target, which must not judge an access before it has closed the same epoch.
    struct Epoch {
        Synchronization kind = Synchronization::Lock;
        long number = 0;
    };

    struct Notice {
        WindowAccess access;
        Epoch epoch;
        Ticket ticket = 0; ///< The origin's.
        bool finished = false;
    };

    struct Arrived {
        int origin;
        Epoch epoch;
        FinishedAccess finished;
    };

    static void encode(const Notice& notice, std::string& bytes);
    static Notice decode(std::string_view& bytes);

    [[nodiscard]] std::vector<int> ranksOf(MPI_Group group) const;
    [[nodiscard]] Epoch epochOn(int target);
    [[nodiscard]] bool hasClosed(const Arrived& arrived);
    void send(int target, const std::vector<Notice>& notices);

    static inline std::atomic<Index> epochs = 0;

    Mailbox mailbox_;
    ByteRange memory_;
    Index unit_;

    // As an origin, by target.
    std::map<int, std::map<Ticket, Notice>> unreported_;
    std::map<int, std::vector<Ticket>> results_;
    std::set<int> locked_;
    bool started_ = false;
    std::map<int, long> starts_;
    long fences_ = 0;

    // As a target.
    std::optional<Index> openEpoch_;
    std::optional<Index> closedEpoch_; ///< The latest.
    std::vector<int> posted_;
    std::map<int, long> waits_;                        ///< By origin.
    std::map<std::pair<int, Ticket>, Ticket> writing_; ///< By origin and its ticket.
    std::vector<Arrived> arrived_;
};

} // namespace dvm::mpi
