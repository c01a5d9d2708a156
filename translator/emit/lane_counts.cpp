#include "translator/emit/lane_counts.h"

#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dvm::emit {
namespace {

using namespace model;
using Kind = Expression::Kind;

/// Prints integers and addresses alike as Words.
class BoundPrinter {
public:
    BoundPrinter(const Step& step, const analysis::StepFacts& facts, const KernelLayout& layout)
        : step_(step), facts_(facts), layout_(layout) {}

    bool failed = false;

    std::string countOf(const Axis& axis) {
        failed |= axis.step->kind != Kind::Integer;
        const bool inclusive =
            axis.comparison != dvmh::Comparison::Less && axis.comparison != dvmh::Comparison::Greater;
        return fmt::format("indexRange<Word>({}, {}, {}, {}).count", print(*axis.first), print(*axis.limit),
                           print(*axis.step), inclusive);
    }

private:
    std::string print(const Expression& e) {
        constexpr int mostNodes = 400;
        if (++nodes_ > mostNodes || e.type == nullptr || e.type->isFloating() || e.type->isAggregate())
            return fail();
        const auto operand = [&](std::size_t number) { return print(*e.operands[number]); };
        switch (e.kind) {
        case Kind::Integer: return fmt::format("Word({}UL)", static_cast<unsigned long>(e.integer));
        case Kind::Variable: return variable(e);
        case Kind::AddressOf: return word(*e.variable, 0);
        case Kind::Extent: return word(*e.variable, 1 + static_cast<int>(e.integer));
        case Kind::Memory: return load(operand(0), e);
        case Kind::Offset: return fmt::format("({} + {} * {})", operand(0), operand(1), operand(2));
        case Kind::Subscript: return fmt::format("({} - {})", operand(0), operand(1));
        case Kind::Convert: return operand(0);
        case Kind::Unary: return fmt::format("Word({}{})", symbolOf(e.operation), operand(0));
        case Kind::Binary:
            if (e.operation == Operator::Divide || e.operation == Operator::Remainder)
                return fmt::format("({} {} maximum(Word(1), {}))", operand(0), symbolOf(e.operation), operand(1));
            return fmt::format("Word({} {} {})", operand(0), symbolOf(e.operation), operand(1));
        case Kind::Choice: return fmt::format("({} ? {} : {})", operand(0), operand(1), operand(2));
        case Kind::Intrinsic:
            return e.name == "maximum" || e.name == "minimum"
                       ? fmt::format("{}({}, {})", e.name, operand(0), operand(1))
                       : fail();
        default: return fail();
        }
    }

    std::string variable(const Expression& e) {
        const Variable& variable = *e.variable;
        if (const auto axis = std::ranges::find(step_.axes, &variable, &Axis::index); axis != step_.axes.end())
            return fmt::format("indexValue<Word>(words, {0}, positions[{0}])", axis - step_.axes.begin());
        if (const auto& definitions = facts_.patterns.accesses.definitions; definitions.contains(&variable))
            return print(*definitions.at(&variable)->operands[1]);
        std::string first = word(variable, 0);
        if (failed || variable.form == dvmh::Form::Pointer)
            return first;
        if ((facts_.uses.at(&variable) & dvmh::ByValue) == 0)
            return load(first, e);
        return e.type->isInteger() ? fmt::format("Word(fromBytes<{}>(&{}))", typeName(e.type), first) : fail();
    }

    std::string load(const std::string& address, const Expression& place) {
        return place.type->isInteger() && place.bits.width == 0 && place.type->size <= long{sizeof(long)}
                   ? fmt::format("Word({}(loader.load({}, {})))", typeName(place.type), address, place.type->size)
                   : fail();
    }

    std::string word(const Variable& variable, int offset) {
        const auto first = layout_.firstWords.find(&variable);
        return first != layout_.firstWords.end() ? fmt::format("words[{}]", first->second + offset) : fail();
    }

    std::string fail() {
        failed = true;
        return "";
    }

    const Step& step_;
    const analysis::StepFacts& facts_;
    const KernelLayout& layout_;
    int nodes_ = 0;
};

std::vector<const Axis*> innermostLaneAxes(const Statement& code) {
    std::vector<const Axis*> axes;
    for (const Statement* child : code.children)
        std::ranges::copy(innermostLaneAxes(*child), std::back_inserter(axes));
    if (axes.empty() && code.loop != nullptr && code.loop->level == Level::Lanes)
        axes.push_back(code.loop->axes.data());
    return axes;
}

} // namespace

std::string printLaneCount(const Step& step, const analysis::StepFacts& facts, const KernelLayout& layout) {
    if (step.axes.empty() || !facts.effects.hasLanes || !facts.effects.calleesWithLanes.empty())
        return "";
    std::string longest = "Word(0)";
    for (const Axis* axis : innermostLaneAxes(*step.body.code)) {
        BoundPrinter printer(step, facts, layout);
        longest = fmt::format("maximum({}, {})", longest, printer.countOf(*axis));
        if (printer.failed)
            return "";
    }
    return fmt::format("[](const Word* words, const Word* positions, IntegerLoader& loader) {{ return {}; }}", longest);
}

} // namespace dvm::emit
