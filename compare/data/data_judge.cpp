#include "compare/data/data_judge.h"

#include "compare/findings/advice.h"
#include "core-runtime/distributed/pending_receives.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

namespace dvm {
namespace {

const Operand& nameOf(const Part& part) {
    return part.operand != nullptr ? *part.operand : Mirror::of(part.storage).lastName;
}

/// An exchange between processes knows its array by address, but its directive has the name.
bool isDirectiveOn(const dvmh::Place& place, const std::string& name) {
    std::vector<std::string> words;
    boost::split(words, std::string(place.text), [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return boost::icontains(place.text, "dvm") &&
           std::ranges::any_of(words, [&](const std::string& word) { return boost::iequals(word, name); });
}

} // namespace

bool DataJudge::canName(const Part& part) const {
    if (part.operand == nullptr)
        return isDirectiveOn(*part.occasion.place, nameOf(part).name());
    const RegionRun* run = copies_.running;
    return run == nullptr || part.occasion.place != &run->region().place || isNameable(*part.operand, *run);
}

DataJudge::Exposure& DataJudge::noteExposure(const Part& part) {
    const Operand& operand = nameOf(part);
    const dvmh::HostSection* ended = copies_.interlude().sectionOf(part.occasion.place);
    Exposure& exposure = exposures_[{ended != nullptr ? &ended->last : part.occasion.place, operand.name()}];
    for (const Writer& writer : Mirror::of(part.storage).hostCopy.writers()) {
        if (writer.bytes.empty() || !writer.hull.overlaps(operand.whole.value_or(part.storage.range)))
            continue;
        const auto [entry, isNew] = exposure.fetches.try_emplace({writer.occasion.place, writer.operand.name()});
        if (isNew)
            entry->second = fetchAfter(writer, copies_.interlude());
        if (isNew && exposure.advised && extend(exposure.advised->fix, entry->second))
            journal_.record(*exposure.advised);
    }
    return exposure;
}

/// Faces are enough if the device never changes them. Otherwise the whole array goes down, and up again.
void DataJudge::adviseActual(Finding& finding, const Part& part, const Operand& operand, Exposure& exposure) const {
    const auto faces = facesHolding(operand, finding.indices);
    const bool whole = !faces || Mirror::of(part.storage).deviceChanged(faces->bytes);
    Fix fix;
    bool complete = canName(part);
    for (const auto& [writer, fetch] : exposure.fetches) {
        complete &= !whole || !fetch.empty();
        extend(fix, whole ? fetch : Fix());
    }
    const std::vector<std::string> sections = whole ? std::vector{operand.name()} : faces->sections;
    const dvmh::HostSection* ended = copies_.interlude().sectionOf(part.occasion.place);
    const Fix declaration =
        ended != nullptr ? declareLastIn(*ended, sections) : declareBefore(*part.occasion.place, sections);
    complete &= !declaration.empty();
    extend(fix, declaration);
    if (!complete) {
        finding.advice = fmt::format("add  get_actual({0})  before the CPU changes {0}, and  actual({0})  after that",
                                     operand.name());
        return;
    }
    advise(finding, std::move(fix));
    if (whole || exposure.advised)
        exposure.advised = finding;
}

void DataJudge::judgeUnannounced(const Part& part, Taker taker) {
    Mirror& mirror = Mirror::of(part.storage);
    Exposure& exposure = noteExposure(part);
    ByteSet bytes = part.bytes & mirror.unannounced();
    if (bytes.empty())
        return;
    // An `actual` of these is due only when their message has arrived.
    bytes -= PendingReceives::ofProgram().within(bytes.hull());
    Differences differences(nameOf(part), noTolerance, threads_);
    bytes.forEachRun([&](ByteRange run) { differences.examine(run, mirror.heldOffset()); });
    if (!differences.empty()) {
        mirror.dropLosses(bytes);
        Finding finding = missingActual(differences, part.occasion, taker);
        adviseActual(finding, part, nameOf(part), exposure);
        journal_.record(std::move(finding));
    }
    mirror.dropUnannounced(bytes);
}

void DataJudge::judgeLosses(const Part& part, Loss::Cause cause, Taker taker) {
    Mirror& mirror = Mirror::of(part.storage);
    ByteSet judged;
    for (const Loss& loss : mirror.losses()) {
        const ByteSet bytes = loss.cause == cause ? loss.bytes & part.bytes : ByteSet();
        if (bytes.empty())
            continue;
        judged |= bytes;
        ElementSet elements(loss.operand, bytes);
        if (elements.empty())
            continue;
        const LaterUse use{*part.occasion.place, taker};
        journal_.record(cause == Loss::Cause::Local ? localUsedLater(elements, loss.occasion, use)
                                                    : leftUnwritten(elements, loss.occasion, use));
    }
    mirror.dropLosses(judged);
}

void DataJudge::judgeActual(const Part& part, bool certain) {
    HostCopy& copy = Mirror::of(part.storage).hostCopy;
    // Where the host is behind, a value that it has written again, as in clearing an array, looks like one that it
    // left.
    const ByteSet newer = (part.bytes & part.storage.actuality.staleOnHost()) - (certain ? ByteSet() : copy.behind());
    if (newer.empty() || copy.writers().empty())
        return;
    const Operand& operand = part.operand != nullptr ? *part.operand : copy.writers().back().operand;
    ElementSet elements(operand);
    std::string example;
    // The message that is on its way will overwrite them.
    (newer - PendingReceives::ofProgram().within(newer.hull())).forEachRun([&](ByteRange run) {
        copy.forEachStale(run, [&](ByteRange stale) {
            if (elements.empty())
                example = copy.describe(stale.begin);
            elements.add({operand.view.elementAt(stale.begin), operand.view.elementAt(stale.end - 1)});
        });
    });
    copy.dropCache();
    if (elements.empty())
        return;
    Finding finding = discardingActual(elements, part.occasion, operand.name(), certain);
    finding.details.insert(finding.details.begin(), "first: " + example);
    blameWriters(finding, copy, newer, copies_.interlude());
    journal_.record(std::move(finding));
}

void blameWriters(Finding& finding, const HostCopy& copy, const ByteSet& bytes, Interlude reader) {
    Fix fix;
    bool complete = true;
    for (const Writer& writer : copy.writers()) {
        if ((writer.bytes & bytes).empty())
            continue;
        const dvmh::Place& region = *writer.occasion.place;
        const std::string& name = writer.operand.name();
        finding.details.push_back(fmt::format("last written by the region at {}:{}{}", region.file, region.line,
                                              name == finding.variable ? "" : ", as " + name));
        const Fix fetch = fetchAfter(writer, reader);
        complete &= !fetch.empty();
        extend(fix, fetch);
    }
    if (complete)
        advise(finding, std::move(fix));
    else
        finding.advice = fmt::format("add  get_actual({})  between that region and this line", finding.variable);
}

} // namespace dvm
