#include "cli/fix/tuning.h"

#include "compare/report/notation.h"
#include "compare/report/text.h"
#include "core-runtime/devices/device.h"

#include <fmt/format.h>

#include <set>

namespace dvm {
namespace {

class Tuning {
public:
    Tuning(Project& project, EditedSources& sources, Trial passing)
        : project_(project), sources_(sources), best_(std::move(passing)) {}

    Trial run(int mostRounds) {
        const std::optional<CopyTotals> first = project_.measure(best_.report.device);
        if (!first) {
            printStatus("nothing is tuned, as a normal run fails, or leaves no statistics:\n" + project_.lastOutput());
            return std::move(best_);
        }
        try {
            startFrom(*first);
        } catch (const std::runtime_error& error) {
            printStatus(error.what());
            return std::move(best_);
        }
        for (int round = 1; !untried_.empty() && round <= mostRounds;)
            round += tryNext(round) ? 1 : 0;
        if (!untried_.empty())
            printStatus("--rounds allows no more tuning");
        printStatus(bytes_ == first->bytes
                        ? fmt::format("the copies move {}, and no edit saves any", spellBytes(bytes_))
                        : fmt::format("the copies moved {} before tuning, and move {} now", spellBytes(first->bytes),
                                      spellBytes(bytes_)));
        return std::move(best_);
    }

private:
    /// Its line may move.
    static std::string nameOf(const Saving& saving) {
        return fmt::format("{}\n{}\n{}", saving.file, saving.message, saving.bytes);
    }

    /// The program must be the one that was built from the best sources.
    void startFrom(const CopyTotals& copies) {
        bytes_ = copies.bytes;
        untried_ = findSavings(best_.report.objects, copies);
        std::erase_if(untried_, [&](const Saving& saving) { return rejected_.contains(nameOf(saving)); });
        atOnce_ = untried_.size();
    }

    /// Returns whether it has edited the sources.
    bool tryNext(int round) {
        const std::span<const Saving> savings = std::span(untried_).first(std::min(atOnce_, untried_.size()));
        const SavingsPlan plan(savings);
        if (plan.changes().empty()) {
            plan.print();
            untried_.erase(untried_.begin(), untried_.begin() + std::ssize(savings));
            return false;
        }
        sources_.switchTo(sources_.with(plan.changes()));
        Trial trial = project_.tryCurrentSources();
        const std::optional<CopyTotals> copies = trial.passes() ? project_.measure(trial.report.device) : std::nullopt;
        const std::string edits = fmt::format("tuning round {}: {}", round, counted(std::ssize(savings), "edit"));
        if (copies && copies->bytes < bytes_) {
            printStatus(fmt::format("{}, from {} to {}", edits, spellBytes(bytes_), spellBytes(copies->bytes)));
            plan.print();
            best_ = std::move(trial);
            startFrom(*copies);
            return true;
        }
        printStatus(fmt::format("{}, undone, as {}", edits, whyNotKept(trial, copies)));
        sources_.switchTo(best_.sources);
        // Halving finds the edit that is at fault.
        atOnce_ = savings.size() > 1 ? savings.size() / 2 : untried_.size();
        if (savings.size() == 1) {
            rejected_.insert(nameOf(untried_.front()));
            untried_.erase(untried_.begin());
        }
        return true;
    }

    static std::string whyNotKept(const Trial& trial, const std::optional<CopyTotals>& copies) {
        if (!trial.built)
            return "the build fails:\n" + trial.log;
        if (!trial.passes())
            return "the comparison gives " + printable(describeOutcome(trial.report));
        return copies ? fmt::format("the copies then move {}", spellBytes(copies->bytes)) : "a normal run fails";
    }

    Project& project_;
    EditedSources& sources_;
    Trial best_;
    std::int64_t bytes_ = 0;      ///< What the best sources move.
    std::vector<Saving> untried_; ///< For the best sources.
    std::size_t atOnce_ = 0;      ///< How many of these the next round tries.
    std::set<std::string> rejected_;
};

} // namespace

Trial tuneSources(Project& project, EditedSources& sources, Trial passing, int mostRounds) {
    return Tuning(project, sources, std::move(passing)).run(mostRounds);
}

} // namespace dvm
