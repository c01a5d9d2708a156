#include "compare/engine/host/naming.h"

#include "compare/engine/statements/fortran_calls.h"

#include <boost/algorithm/string/predicate.hpp>

#include <regex>
#include <set>

namespace dvm {
namespace {

using Names = std::set<std::string>;

/// The names of arrays of the same size, whose pointers the program may have swapped with this one's.
Names namesOfLikeArrays(const Operand& operand, const HostCopies& copies) {
    Names names;
    for (const auto& [begin, copy] : copies.byBegin)
        for (const Writer& writer : copy->writers())
            if (writer.operand.whole.value_or(ByteRange{}).size() == operand.whole.value_or(ByteRange{}).size() &&
                writer.operand.view.element->size == operand.view.element->size)
                names.insert(writer.operand.name());
    return names;
}

/// The mentions of variables in one statement.
class Mentions {
public:
    explicit Mentions(const Statement& statement)
        : all_(mentionsIn(statement, std::nullopt)), fortran_(statement.fortran) {}

    [[nodiscard]] bool has(const std::string& name) const { return find(name) != all_.end(); }
    /// Whether the statement uses the variable's own value, not what it points to.
    [[nodiscard]] bool hasValue(const std::string& name) const { return has(name) && !find(name)->subscripted; }
    [[nodiscard]] bool hasSubscripts() const { return std::ranges::any_of(all_, &Mention::subscripted); }

private:
    [[nodiscard]] std::vector<Mention>::const_iterator find(const std::string& name) const {
        return std::ranges::find_if(all_, [&](const Mention& mention) {
            return fortran_ ? boost::iequals(mention.name, name) : mention.name == name;
        });
    }

    std::vector<Mention> all_;
    bool fortran_;
};

bool beginsAs(const Statement& statement, const char* pattern) {
    constexpr std::size_t mostCharacters = 300; // Matching needs stack space for each character.
    return std::regex_search(statement.code.substr(0, mostCharacters),
                             std::regex(std::string(R"(^[\s\d]*()") + pattern + ")"));
}

} // namespace

std::string nameIn(const Statement& statement, std::optional<int> argument, const Operand& operand,
                   const HostCopies& copies) {
    const auto same = [&](std::string_view a, std::string_view b) {
        return statement.fortran ? boost::iequals(a, b) : a == b;
    };
    const std::vector<Mention> mentions = mentionsIn(statement, argument);
    if (std::ranges::any_of(mentions, [&](const Mention& mention) { return same(mention.name, operand.name()); }))
        return operand.name();
    // A table may lead to very many blocks, and all go by its name.
    const Names alike = operand.reachedFrom.empty() ? namesOfLikeArrays(operand, copies) : Names();
    Names known;
    Names subscripted;
    for (const Mention& mention : mentions) {
        for (const std::string& name : alike)
            if (same(mention.name, name))
                known.insert(name);
        if (mention.subscripted)
            subscripted.insert(mention.name);
    }
    if (mentions.size() == 1 || (argument && !mentions.empty()))
        return mentions.front().name;
    if (known.size() == 1)
        return *known.begin();
    return subscripted.size() == 1 ? *subscripted.begin() : operand.name();
}

std::string nameWrittenIn(const Statement& statement, const Operand& operand) {
    constexpr std::size_t mostCharacters = 300;
    const std::string code = statement.code.substr(0, mostCharacters);
    // An assignment to elements, perhaps after a condition or a loop's header.
    const std::regex assignment(
        R"((?:^|\))[\s{]*([A-Za-z_](?:[\w%.]|->)*)\s*(?:\([^()]*\)|(?:\[[^=]*\])+)\s*[-+*/]?=[^=])");
    if (std::smatch match; std::regex_search(code, match, assignment))
        return boost::iequals(match.str(1), operand.name()) ? operand.name() : match.str(1);
    const std::string argument = Mentions(statement).has(operand.name()) ? "" : argumentIn(statement, 0);
    return argument.empty() ? operand.name() : argument;
}

std::string argumentIn(const Statement& statement, int number) {
    const std::vector<Mention> mentions = mentionsIn(statement, number);
    return mentions.empty() ? "" : mentions.front().name;
}

const CallSite& statementThatLoads(const Operand& operand, const CallSite& site, CallSites& sites) {
    constexpr int mostLinesAway = 12;
    const int line = site.statement.line;
    const Mentions own(site.statement);
    if (site.statement.code.empty() || own.has(operand.name()))
        return sites.beside(site, line);
    // The array may have another name here, in which case its subscripts identify it.
    const auto loads = [&](const CallSite& other) {
        const Mentions mentions(other.statement);
        const bool takesAddress = beginsAs(other.statement, R"([^=]*(=>|=\s*&|\*\s*\w+\s*=))");
        return !takesAddress && mentions.hasSubscripts() && (mentions.has(operand.name()) || !own.hasSubscripts());
    };
    const bool endsFunction = beginsAs(site.statement, R"(end\b|endfunction|return\s*$|\}\s*$)");
    for (int earlier = line - 1; earlier >= std::max(line - mostLinesAway, 1); --earlier) {
        const CallSite& other = sites.beside(site, earlier);
        if (const std::string scalar = scalarAssignedBy(other.statement);
            !scalar.empty() && (endsFunction || own.hasValue(scalar)) && loads(other))
            return other;
    }
    // A condition and the assignment under it may become one conditional move.
    for (int earlier = line - 1; earlier >= std::max(line - 2, 1) && !own.hasSubscripts(); --earlier)
        if (const CallSite& other = sites.beside(site, earlier);
            beginsAs(other.statement, R"(if\b)") && Mentions(other.statement).has(operand.name()))
            return other;
    if (beginsAs(site.statement, R"((for|do|while)\b)") && !own.hasSubscripts())
        for (int later = line + 1; later <= line + mostLinesAway; ++later)
            if (const CallSite& other = sites.beside(site, later); Mentions(other.statement).has(operand.name()))
                return other;
    return sites.beside(site, line);
}

const CallSite& statementThatCalls(const std::string& function, const std::string& array, const CallSite& site,
                                   CallSites& sites) {
    const int line = site.statement.line;
    if (!site.statement.fortran || !function.starts_with("MPI_") || beginsAs(site.statement, R"(.*\bcall\b)"))
        return sites.beside(site, line);
    const std::vector<int> calls = linesThatCall(function, site.path, line);
    const auto likelihood = [&](int call) {
        return std::pair(Mentions(sites.beside(site, call).statement).has(array), call > line);
    };
    return calls.empty() ? site : sites.beside(site, std::ranges::max(calls, {}, likelihood));
}

} // namespace dvm
