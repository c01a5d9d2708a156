#include "core-runtime/distributed/window.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace dvm::mpi {
namespace {

template <class T>
void put(std::string& bytes, const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class Sequence>
void putAll(std::string& bytes, const Sequence& values) {
    put(bytes, values.size());
    for (const auto& value : values)
        put(bytes, value);
}

template <class T>
void take(std::string_view& bytes, T& value) {
    value = valueIn<T>(addressOf(bytes.data()));
    bytes.remove_prefix(sizeof value);
}

template <class Sequence>
void takeAll(std::string_view& bytes, Sequence& values) {
    std::size_t count = 0;
    take(bytes, count);
    values.resize(count);
    for (auto& value : values)
        take(bytes, value);
}

/// The members that are copied as they are.
template <class Notice>
auto plainMembersOf(Notice& notice) {
    auto& access = notice.access;
    return std::tie(notice.epoch.kind, notice.epoch.number, notice.ticket, notice.finished, access.reads, access.writes,
                    access.buffer.base, access.buffer.count, access.buffer.extent, access.call.line);
}

bool isAmong(int target, int wanted) {
    return wanted == Window::allTargets || target == wanted;
}

} // namespace

void Window::encode(const Notice& notice, std::string& bytes) {
    std::apply([&](const auto&... members) { (put(bytes, members), ...); }, plainMembersOf(notice));
    putAll(bytes, notice.access.call.function);
    putAll(bytes, notice.access.call.path);
    putAll(bytes, *notice.access.buffer.runs);
}

Window::Notice Window::decode(std::string_view& bytes) {
    Notice notice;
    std::apply([&](auto&... members) { (take(bytes, members), ...); }, plainMembersOf(notice));
    takeAll(bytes, notice.access.call.function);
    takeAll(bytes, notice.access.call.path);
    std::vector<ByteRange> runs;
    takeAll(bytes, runs);
    notice.access.buffer.runs = std::make_shared<const std::vector<ByteRange>>(std::move(runs));
    return notice;
}

std::vector<FinishedAccess> Window::close() {
    report([](const Notice&) { return true; });
    DVMH_MPI(Barrier)(mailbox_.group());
    receiveNotices();
    mailbox_.close();
    std::vector<FinishedAccess> last;
    std::ranges::transform(arrived_, std::back_inserter(last), &Arrived::finished);
    return last;
}

std::vector<int> Window::ranksOf(MPI_Group group) const {
    int size = 0;
    DVMH_MPI(Group_size)(group, &size);
    std::vector<int> inGroup(size);
    std::vector<int> inWindow(size);
    std::iota(inGroup.begin(), inGroup.end(), 0);
    MPI_Group all{};
    DVMH_MPI(Comm_group)(mailbox_.group(), &all);
    DVMH_MPI(Group_translate_ranks)(group, size, inGroup.data(), all, inWindow.data());
    DVMH_MPI(Group_free)(&all);
    return inWindow;
}

void Window::start(MPI_Group targets) {
    started_ = true;
    for (const int target : ranksOf(targets))
        ++starts_[target];
}

void Window::wait() {
    for (const int origin : std::exchange(posted_, {}))
        ++waits_[origin];
}

Window::Epoch Window::epochOn(int target) {
    if (locked_.contains(target) || locked_.contains(allTargets))
        return {};
    return started_ ? Epoch{Synchronization::Start, starts_[target]} : Epoch{Synchronization::Fence, fences_ + 1};
}

bool Window::hasClosed(const Arrived& arrived) {
    return arrived.epoch.number <= (arrived.epoch.kind == Synchronization::Start ? waits_[arrived.origin] : fences_);
}

Window::Ticket Window::begin(WindowAccess access, std::vector<MessageBuffer> results) {
    const int target = access.target;
    // MPI itself complains of a rank that does not exist.
    if (target < 0 || target >= mailbox_.size())
        return 0;
    const Ticket ticket = PendingReceives::ofProgram().post(std::move(results));
    results_.emplace(target, ticket);
    const Notice& notice = unreported_.emplace_back(Notice{std::move(access), epochOn(target), ticket});
    // The target may be in a region, and must know before it sees its memory change.
    if (notice.access.writes) {
        std::string bytes;
        encode(notice, bytes);
        mailbox_.send(target, std::move(bytes));
    }
    return ticket;
}

void Window::report(const std::function<bool(const Notice&)>& isOver) {
    constexpr std::size_t longestMessage = std::size_t{1} << 24;
    std::map<int, std::string> byTarget;
    std::erase_if(unreported_, [&](Notice& notice) {
        notice.finished = isOver(notice);
        if (!notice.finished)
            return false;
        std::string& bytes = byTarget[notice.access.target];
        if (bytes.size() > longestMessage) {
            mailbox_.send(notice.access.target, bytes);
            bytes.clear();
        }
        encode(notice, bytes);
        return true;
    });
    for (auto& [target, bytes] : byTarget)
        mailbox_.send(target, std::move(bytes));
}

void Window::reportAccesses(int target) {
    report([&](const Notice& notice) { return isAmong(notice.access.target, target); });
}

bool Window::hasAccessesTo(int target) const {
    return std::ranges::any_of(unreported_,
                               [&](const Notice& notice) { return isAmong(notice.access.target, target); });
}

std::vector<Window::Ticket> Window::completeLocally(int target) {
    report([&](const Notice& notice) { return !notice.access.writes && isAmong(notice.access.target, target); });
    const auto [first, last] =
        target == allTargets ? std::pair(results_.begin(), results_.end()) : results_.equal_range(target);
    std::vector<Ticket> tickets;
    std::transform(first, last, std::back_inserter(tickets), [](const auto& entry) { return entry.second; });
    results_.erase(first, last);
    return tickets;
}

void Window::completeCall(Ticket call) {
    report([&](const Notice& notice) { return !notice.access.writes && notice.ticket == call; });
}

void Window::receiveNotices() {
    for (const Mailbox::Message& message : mailbox_.receiveAll()) {
        for (std::string_view bytes = message.bytes; !bytes.empty();) {
            Notice notice = decode(bytes);
            MessageBuffer& buffer = notice.access.buffer;
            buffer.base = base_ + (buffer.base * unit_);
            const std::pair key(message.sender, notice.ticket);
            if (!notice.finished) {
                writing_[key] = PendingReceives::ofProgram().post({buffer});
                continue;
            }
            const auto written = writing_.extract(key);
            arrived_.push_back(
                {message.sender, notice.epoch, {std::move(notice.access), written ? written.mapped() : 0}});
        }
    }
}

std::vector<FinishedAccess> Window::takeFinished() {
    std::vector<FinishedAccess> finished;
    std::erase_if(arrived_, [&](const Arrived& arrived) {
        const bool closed = hasClosed(arrived);
        if (closed)
            finished.push_back(arrived.finished);
        return closed;
    });
    return finished;
}

} // namespace dvm::mpi
