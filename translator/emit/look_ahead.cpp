#include "translator/emit/look_ahead.h"

#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm::emit {
namespace {

using namespace model;
using analysis::RowValues;

constexpr const char* lookAheadPattern = R"(    struct Row {{{rowMembers} }};
    struct Values {{{members} }};
    struct Ahead : Row, Values {{}};
{loadRow}    template <bool HasRow = false>
    static DVMH_INLINE void lookAhead(Context& context, const Word* words, const Word* positions, Ahead& ahead) {{
{prologue}{loads}    }}
)";

/// The row is that of the first position, so the emulated device shows a value that should not have been shared.
constexpr const char* loadRowPattern =
    R"(    static DVMH_INLINE void loadRow(Context& context, const Word* words, const Word* within, Row& ahead) {{
        const Word positions[] = {{{positions}}};
{prologue}{loads}    }}
)";

bool isDefinition(const RowValues::Item& item) {
    return item.expression->kind == Expression::Kind::Assign;
}

std::string printDefinition(const RowValues::Item& item, CodePrinter& printer) {
    return fmt::format("        {};\n", printer.value(*item.expression));
}

/// Prints the row values round by round, so that the loads of one round are in flight together.
class RowPrinter {
public:
    RowPrinter(const RowValues& row, CodePrinter& printer) : row_(row), printer_(printer) {
        for (int round = 0; std::ranges::count(row.items, round, &RowValues::Item::round) > 0 || round == 0; ++round)
            addRound(round);
    }

    std::string members, loads;

private:
    void addRound(int round) {
        std::vector<std::string> pointers;
        for (const RowValues::Item& item : row_.items)
            if (item.round == round && !isDefinition(item))
                addLoad(*item.expression, pointers);
        if (!pointers.empty())
            loads += fmt::format("        followAll(context.launch, {});\n", fmt::join(pointers, ", "));
        for (const RowValues::Item& item : row_.items)
            if (item.round == round && isDefinition(item) && !item.varies)
                loads += printDefinition(item, printer_);
    }

    void addLoad(const Expression& place, std::vector<std::string>& pointers) {
        const std::string load = fmt::format("own<{}>({})", typeName(place.type), printer_.value(*place.operands[0]));
        const auto [entry, isNew] = memberOfLoad_.try_emplace(load, fmt::format("row{}", memberOfLoad_.size()));
        const std::string& member = printer_.loadedAhead[&place] = entry->second;
        if (!isNew)
            return;
        members += fmt::format(" {} {};", typeName(place.type), member);
        loads += fmt::format("        ahead.{} = {};\n", member, load);
        if (place.type->kind == TypeKind::Pointer)
            pointers.push_back("ahead." + member);
    }

    const RowValues& row_;
    CodePrinter& printer_;
    std::map<std::string, std::string> memberOfLoad_;
};

std::string printLoadRow(const RowPrinter& row, const std::vector<int>& order, const std::string& prologue) {
    if (row.members.empty())
        return "";
    std::vector<std::string> positions;
    for (int axis = 0; axis < std::ssize(order); ++axis)
        positions.push_back(axis == order.back() ? "0" : fmt::format("within[{}]", axis));
    return fmt::format(fmt::runtime(loadRowPattern), fmt::arg("positions", fmt::to_string(fmt::join(positions, ", "))),
                       fmt::arg("prologue", prologue), fmt::arg("loads", row.loads));
}

} // namespace

std::string printLookAhead(const analysis::StepFacts& facts, const std::string& prologue, CodePrinter& printer) {
    const analysis::LookAhead& ahead = facts.ahead;
    printer.printsLookAhead = true;
    const RowPrinter row(ahead.row, printer);
    std::string members;
    std::string loads = row.members.empty() ? "" : "        if (!HasRow) loadRow(context, words, positions, ahead);\n";
    for (const RowValues::Item& item : ahead.row.items)
        if (isDefinition(item))
            loads += printDefinition(item, printer);
    int values = 0;
    for (const Expression* place : ahead.reads) {
        const std::string member = fmt::format("value{}", values++);
        members += fmt::format(" {} {};", typeName(place->type), member);
        loads +=
            fmt::format("        ahead.{} = {}<{}>({});\n", member, facts.iterationsPerThread == 1 ? "readOnce" : "own",
                        typeName(place->type), printer.value(*place->operands[0]));
        printer.loadedAhead[place] = member;
    }
    for (const Expression* address : ahead.prefetches)
        loads += fmt::format("        prefetch({});\n", printer.value(*address));
    printer.printsLookAhead = false;
    return fmt::format(fmt::runtime(lookAheadPattern), fmt::arg("rowMembers", row.members),
                       fmt::arg("members", members),
                       fmt::arg("loadRow", printLoadRow(row, facts.patterns.order, prologue)),
                       fmt::arg("prologue", loads.empty() ? "" : prologue), fmt::arg("loads", loads));
}

} // namespace dvm::emit
