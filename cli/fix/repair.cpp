#include "cli/fix/repair.h"

#include "compare/report/notation.h"
#include "compare/report/text.h"
#include "compare/report/verdict.h"

#include <fmt/format.h>

#include <set>

namespace dvm {
namespace {

/// One fix may only uncover a second cause of the same finding.
constexpr int mostAttempts = 2;

/// Equal for a finding that an edit has only moved to another line.
std::string symptomOf(const Finding& finding) {
    return fmt::format("{}\n{}\n{}\n{} {} {} {}", titleOf(finding), finding.file, finding.source,
                       spellRanks(finding.ranks), finding.execution, finding.occurrences,
                       finding.indices ? finding.indices->count : 0);
}

std::multiset<std::string> symptomsOf(const Trial& trial) {
    std::multiset<std::string> symptoms;
    for (const Finding& finding : trial.report.findings)
        symptoms.insert(symptomOf(finding));
    return symptoms;
}

/// An edited file of which the program still has an older text; empty if the findings show none.
std::string notCompiledAgain(const Trial& trial) {
    for (const Finding& finding : trial.report.findings)
        for (const Remedy& remedy : finding.remedies) {
            std::error_code missing;
            const auto edited = trial.sources.find(std::filesystem::canonical(remedy.anchor.path, missing));
            if (edited != trial.sources.end() && digestOf(edited->second) != remedy.anchor.digest)
                return remedy.anchor.file;
        }
    return "";
}

std::string outcomeOf(const Trial& trial) {
    if (trial.built)
        return printable(describeOutcome(trial.report));
    const long errors = countFindings(trial.report, Severity::Error);
    return errors > 0 ? "the compiler finds " + counted(errors, "error") : "the build fails";
}

class Repair {
public:
    Repair(Project& project, EditedSources& sources) : project_(project), sources_(sources) {}

    Trial run(int mostRounds) {
        do
            trials_.push_back(project_.tryCurrentSources());
        while (fixLatest(std::ssize(trials_) <= mostRounds));
        undoUselessRounds();
        return std::move(trials_.back());
    }

private:
    /// Equal lines of a file may have equal symptoms, so a symptom is given up only if it has not become rarer.
    [[nodiscard]] Report findingsWorthFixing() const {
        Report report{.findings = trials_.back().report.findings};
        if (std::ssize(trials_) <= mostAttempts)
            return report;
        const std::multiset<std::string> now = symptomsOf(trials_.back());
        const std::multiset<std::string> earlier = symptomsOf(trials_[trials_.size() - 1 - mostAttempts]);
        std::erase_if(report.findings, [&](const Finding& finding) {
            return now.count(symptomOf(finding)) == earlier.count(symptomOf(finding));
        });
        return report;
    }

    /// Returns whether it has edited the sources.
    bool fixLatest(bool mayEdit) {
        const Report wanted = findingsWorthFixing();
        const Changes changes = notCompiledAgain(trials_.back()).empty() ? planFixes(wanted).changes : Changes();
        const EditedSources::Version next = sources_.with(changes);
        const bool wasTried = std::ranges::count(trials_, next, &Trial::sources) > 0;
        std::string action;
        if (!changes.empty() && wasTried)
            action = "; their fixes lead back to an earlier round";
        else if (!changes.empty())
            action = mayEdit ? "; editing " + counted(std::ssize(changes), "file") : "; --rounds allows no more edits";
        printStatus(fmt::format("round {}: {}{}", trials_.size(), outcomeOf(trials_.back()), action));
        if (wasTried || !mayEdit)
            return false;
        sources_.switchTo(next);
        return true;
    }

    void undoUselessRounds() {
        const Trial& last = trials_.back();
        std::size_t kept = trials_.size();
        if (kept == 1)
            return;
        const Trial& previous = trials_[kept - 2];
        const bool wasBuilt = std::ranges::any_of(trials_, &Trial::built);
        if (!last.built && wasBuilt) {
            while (!trials_[kept - 1].built)
                --kept;
            goBackTo(kept, "the build fails with them:\n" + last.log);
        } else if (!last.built && last.report.findings.empty()) {
            goBackTo(kept - 1, "the build fails with them:\n" + last.log);
        } else if (const std::string file = notCompiledAgain(last); !file.empty()) {
            goBackTo(kept - 1, fmt::format("the build has not compiled '{}' again", printable(file)));
        } else if (last.programFailed() && previous.built && !previous.programFailed()) {
            goBackTo(kept - 1, "the program fails with them:\n" + last.log);
        } else {
            while (kept > 1 && symptomsOf(trials_[kept - 2]) == symptomsOf(last))
                --kept;
            goBackTo(kept, "they changed nothing in the findings");
        }
    }

    void goBackTo(std::size_t round, const std::string& reason) {
        if (round == trials_.size())
            return;
        const std::size_t lastEdited = trials_.size() - 1;
        const std::string rounds =
            round == lastEdited ? fmt::format("round {}", round) : fmt::format("rounds {} to {}", round, lastEdited);
        printStatus(fmt::format("undoing the edits of {}, as {}", rounds, reason));
        trials_.resize(round);
        sources_.switchTo(trials_.back().sources);
    }

    Project& project_;
    EditedSources& sources_;
    std::vector<Trial> trials_; ///< One for each round.
};

} // namespace

Trial repair(Project& project, EditedSources& sources, int mostRounds) {
    return Repair(project, sources).run(mostRounds);
}

} // namespace dvm
