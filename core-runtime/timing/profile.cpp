#include "core-runtime/timing/profile.h"

#include <algorithm>
#include <ranges>

namespace dvm {
namespace {

/// Further labels of one `interval` share an entry that has none.
constexpr std::size_t mostLabels = 256;

/// The other activities only say where the thread is, and get no events on the timeline.
bool isOperation(Activity activity) {
    return activity > Activity::Directive;
}

} // namespace

Profile::Profile(std::size_t mostEvents) : mostEvents_(mostEvents) {
    statistics_.startTime = std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
    statistics_.intervals.push_back({.count = 1});
    open_.push_back({nullptr, 0, addEvent({})});
    activities_.push_back({Activity::Serial, Activity::Serial, noEvent});
}

void Profile::charge() {
    const double moment = now();
    OpenActivity& doing = activities_.back();
    tallyIn(statistics_.intervals[interval()].tallies, doing.activity, doing.cause).seconds += moment - charged_;
    doing.seconds += moment - charged_;
    charged_ = moment;
}

int Profile::childOf(int parent, IntervalKind kind, const dvmh::Place& place, std::optional<long> label) {
    std::map<std::optional<long>, int>& labelled = children_[{parent, &place}];
    if (labelled.size() >= mostLabels && !labelled.contains(label))
        label.reset();
    const auto [entry, isNew] = labelled.try_emplace(label, statistics_.intervals.size());
    if (isNew)
        statistics_.intervals.push_back({parent, kind, SourceLine::of(place), label});
    return entry->second;
}

void Profile::enter(IntervalKind kind, const dvmh::Place& place, std::optional<long> label) {
    charge();
    const auto outer = std::ranges::find(open_, &place, &OpenInterval::place);
    const bool recurs = outer != open_.end();
    const int entered = recurs ? outer->interval : childOf(interval(), kind, place, label);
    ++statistics_.intervals[entered].count;
    open_.push_back({&place, entered, addEvent({entered, std::nullopt, charged_})});
}

void Profile::leave(const dvmh::Place& place) {
    const auto innermost = std::ranges::find(open_.rbegin(), open_.rend(), &place, &OpenInterval::place);
    if (innermost == open_.rend())
        return;
    charge();
    for (auto count = innermost - open_.rbegin() + 1; count > 0; --count) {
        endEvent(open_.back().event, 0);
        open_.pop_back();
    }
}

void Profile::begin(Activity activity) {
    charge();
    activities_.push_back({activity, isCopy(activity) ? this->activity() : activity,
                           isOperation(activity) ? addEvent({interval(), activity, charged_}) : noEvent});
}

void Profile::end(bool counts) {
    charge();
    const OpenActivity done = activities_.back();
    activities_.pop_back();
    const double amount = isCopy(done.activity) ? static_cast<double>(done.bytes) : done.seconds;
    tallyIn(statistics_.intervals[interval()].tallies, done.activity, done.cause)
        .add({.count = counts ? 1 : 0, .bytes = done.bytes, .least = amount, .most = amount});
    endEvent(done.event, done.bytes);
}

void Profile::note(Activity activity, int interval, std::optional<double> start, double seconds) {
    tallyIn(statistics_.intervals[interval].tallies, activity, activity)
        .add({.count = 1, .seconds = seconds, .least = seconds, .most = seconds});
    if (start)
        addEvent({interval, activity, *start, seconds});
}

int Profile::addEvent(const TimelineEvent& event) {
    std::vector<TimelineEvent>& timeline = statistics_.timeline;
    statistics_.timelineCut = timeline.size() == mostEvents_;
    if (statistics_.timelineCut)
        return noEvent;
    timeline.push_back(event);
    return static_cast<int>(timeline.size()) - 1;
}

void Profile::endEvent(int event, long bytes) {
    if (event == noEvent)
        return;
    TimelineEvent& ended = statistics_.timeline[event];
    ended.seconds = charged_ - ended.start;
    ended.bytes = bytes;
}

ProcessStatistics Profile::finish() {
    charge();
    for (const OpenInterval& interval : open_)
        endEvent(interval.event, 0);
    for (const OpenActivity& activity : activities_)
        endEvent(activity.event, activity.bytes);
    return statistics_;
}

} // namespace dvm
