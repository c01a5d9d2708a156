#include "compare/engine/data/writer_blame.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dvm {

WriterBlame::Statements WriterBlame::statementsOf(const Writers& writers) {
    Statements statements;
    for (const LastWriters::Number writer : writers) {
        const auto [entry, isNew] = statements_.try_emplace(writer);
        if (isNew)
            entry->second = &sites.of(lastWriters.stackOf(writer));
        if (entry->second->statement.line > 0)
            statements.insert(entry->second);
    }
    return statements;
}

void WriterBlame::traceWriters(Trace& trace, const Writers& writers) {
    for (const LastWriters::Number writer : writers) {
        const auto [entry, isNew] = accesses_.try_emplace(writer);
        if (isNew) {
            const CallStack stack = lastWriters.stackOf(writer);
            const auto separator = std::ranges::find(stack, LastWriters::stackSeparator);
            entry->second =
                sites.accessBy({separator != stack.end() ? separator + 1 : stack.begin(), stack.end()}, true);
        }
        trace.add(entry->second);
    }
}

void WriterBlame::nameWriters(Finding& finding, const Writers& writers) {
    traceWriters(finding.trace, writers);
    if (const Statements statements = statementsOf(writers); !statements.empty()) {
        finding.writtenAt = listSites(statements);
        finding.details.push_back("written by the CPU at " + finding.writtenAt);
    }
}

void WriterBlame::joinEarlier(Finding& finding, const Writers& writers, Address storage) {
    const Statements statements = statementsOf(writers);
    const auto isThis = [&](const Blamed& other) {
        return other.finding.line == finding.line && other.finding.file == finding.file &&
               other.finding.variable == finding.variable;
    };
    if (statements.empty())
        return;
    if (const auto same = std::ranges::find_if(blamed_, isThis); same != blamed_.end()) {
        same->statements.insert(statements.begin(), statements.end());
        return;
    }
    const auto earlier = std::ranges::find_if(blamed_, [&](const Blamed& other) {
        return (other.storage == storage || other.finding.variable == finding.variable) &&
               std::ranges::includes(other.statements, statements);
    });
    if (earlier == blamed_.end()) {
        blamed_.push_back({finding, storage, statements});
        return;
    }
    finding.variable = earlier->finding.variable;
    finding.file = earlier->finding.file;
    finding.line = earlier->finding.line;
    finding.indices = earlier->finding.indices;
}

std::string listSites(const std::set<const CallSite*>& sites) {
    constexpr std::size_t mostListed = 4;
    std::set<std::pair<std::string_view, int>> ordered;
    for (const CallSite* site : sites)
        ordered.emplace(site->file, site->statement.line);
    std::vector<std::string> places;
    for (const auto& [file, line] : ordered)
        if (places.size() <= mostListed)
            places.push_back(places.size() < mostListed ? fmt::format("{}:{}", file, line) : "...");
    return fmt::to_string(fmt::join(places, ", "));
}

} // namespace dvm
