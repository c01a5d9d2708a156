#include "translator/emit/jammed_kernel.h"

#include "translator/emit/code_printer.h"
#include "translator/emit/spelling.h"
#include "translator/model/variable_uses.h"

#include <fmt/format.h>

#include <utility>

namespace dvm::emit {
namespace {

using namespace model;
using analysis::CountedLoop;
using analysis::JamPart;

constexpr const char* jamPattern = R"(    struct Jam {{
        static constexpr int stagedLoops = {stagedLoops};
        static constexpr bool narrows = {narrows};
        struct Point {{
            Partial partial;
{members}        }};
        template <class Tile>
        static DVMH_INLINE void run(Context& context, const Word* words, Partial& total, Tile& tile) {{
        constexpr bool Trusted = true;
{arguments}{body}        }}
    }};
)";

class JamPrinter {
public:
    JamPrinter(const KernelSource& source, const IterationFrame& frame, const Unit& unit)
        : step_(source.step), jam_(*source.facts.jam), frame_(frame), sites_(source.regionVariables),
          printer_(unit, source.facts.effects, frame.scopes, frame.byValue, sites_) {
        for (const Variable* local : step_.body.locals)
            (local->contents.empty() ? ofPoint_ : tables_).push_back(local);
    }

    std::string print() {
        const std::string partial = "        Partial& partial = point.partial;\n";
        const VariableSet all(ofPoint_.begin(), ofPoint_.end());
        std::string body =
            forPoints("all", all, partial + "        partial.start(words, noWorker);\n" + frame_.open) + ";\n";
        if (jam_.test != nullptr) {
            const Statement before{Statement::Kind::Block, nullptr, jam_.beforeTest};
            const std::string start = printer_.print(before, 2);
            const std::string test =
                fmt::format("        return {}static_cast<bool>({});\n", jam_.testSkips ? "!" : "", value(*jam_.test));
            body += fmt::format("        if (\n{})\n", forPoints("narrow", all, start + test));
        }
        body += fmt::format("        {{\n{}        }}\n", print(jam_.parts));
        if (!frame_.close.empty())
            body += forPoints("all", all,
                              fmt::format("{}        const Word number = positions.number(words);\n{}"
                                          "        total.merge(partial);\n",
                                          partial, frame_.close)) +
                    ";\n";
        using fmt::arg;
        return fmt::format(fmt::runtime(jamPattern), arg("stagedLoops", jam_.traits.stagedLoops),
                           arg("narrows", jam_.test != nullptr),
                           arg("members", CodePrinter::declare(ofPoint_, 3) + promotedMembers_),
                           arg("arguments", CodePrinter::declare(tables_, 2) + frame_.arguments), arg("body", body));
    }

private:
    std::string value(const Expression& e) { return printer_.value(e); }

    /// A call of the tile's function, with code in which the variables are those of a point.
    [[nodiscard]] std::string forPoints(std::string_view function, const VariableSet& used,
                                        const std::string& code) const {
        std::string names;
        for (const Variable* variable : ofPoint_)
            if (used.contains(variable) && !fusedIndices_.contains(variable))
                names += fmt::format(" auto& {} = point.{};", nameOf(*variable), nameOf(*holderOf(variable)));
        return fmt::format("        tile.{}([&](Point& point, const auto& positions) {{{}\n{}        }})", function,
                           names, code);
    }

    /// In order, a loop for lanes reduces in the variable itself.
    [[nodiscard]] const Variable* holderOf(const Variable* variable) const {
        const auto reduced = reducedIn_.find(variable);
        return reduced != reducedIn_.end() ? holderOf(reduced->second) : variable;
    }

    std::string print(const std::vector<JamPart>& parts) {
        std::string text;
        for (const JamPart& part : parts) {
            const Statement code{Statement::Kind::Block, nullptr, part.statements};
            if (!part.statements.empty())
                text +=
                    forPoints(part.harmless ? "eachUnchecked" : "each", namedIn(code),
                              fmt::format("        do {{\n{}        }} while (false);\n", printer_.print(code, 3))) +
                    ";\n";
            if (part.loop)
                text += printNest(part);
        }
        return text;
    }

    /// The loop, between the loads and the stores of its promoted elements.
    std::string printNest(const JamPart& part) {
        std::string loads;
        std::string stores;
        for (const analysis::PromotedElement& element : part.promoted) {
            const Expression& first = *element.places[0];
            const std::string name = fmt::format("promoted{}", promoted_++);
            promotedMembers_ += fmt::format("            {} {};\n", typeName(first.type), name);
            std::string used = "true";
            for (const CountedLoop& loop : element.loops)
                used += fmt::format(" && {}.count > 0", rangeOf(loop));
            const std::string memory =
                fmt::format("own<{}>({}(positions))", typeName(first.type), addressFunction(first, nullptr));
            const auto copy = [&](const std::string& to, const std::string& from) {
                return fmt::format("        if ({})\n{};\n", used,
                                   forPoints("each", {}, fmt::format("        {} = {};\n", to, from)));
            };
            loads += copy("point." + name, memory);
            stores += copy(memory, "point." + name);
            for (const Expression* place : element.places)
                printer_.substitutes[place] = "point." + name;
        }
        const std::string loop = printLoop(part);
        for (const analysis::PromotedElement& element : part.promoted)
            forget(element.places);
        return loads + loop + stores;
    }

    void forget(const analysis::ElementPlaces& places) {
        for (const Expression* place : places)
            printer_.substitutes.erase(place);
    }

    std::string printLoop(const JamPart& part) {
        const CountedLoop& loop = *part.loop;
        const std::string index = nameOf(*loop.index);
        const std::string range = rangeOf(loop);
        fusedIndices_.insert(loop.index);
        if (loop.statement->loop != nullptr && loop.statement->loop->level == Level::Lanes)
            for (const Reduction& reduction : loop.statement->loop->reductions)
                reducedIn_[reduction.copy] = reduction.variable;
        std::string parameters = fmt::format("const {} {}", typeName(loop.index->type), index);
        std::string loads;
        for (int number = 0; const analysis::StagedElement& element : part.staged) {
            const Expression& first = *element.places[0];
            const char* sharers = element.variesWithColumn ? "Column" : "Tile";
            parameters += fmt::format(", const auto staged{}", number);
            loads += fmt::format(",\n        stagedLoad<{}, {}, SharedBy::{}, {}>({})", number, typeName(first.type),
                                 element.variesWithRow ? "Row" : sharers, element.alongPasses,
                                 addressFunction(first, loop.index));
            for (const Expression* place : element.places)
                printer_.substitutes[place] = fmt::format("staged{}[positions]", number);
            ++number;
        }
        const std::string body = print(part.body);
        for (const analysis::StagedElement& element : part.staged)
            forget(element.places);
        fusedIndices_.erase(loop.index);
        const std::string end = fmt::format("        {0} = {0}_range.at({0}_range.count);\n", index);
        return fmt::format("        {{\n        const auto {0}_range = {1};\n"
                           "        tile.{2}({0}_range, [&]({3}) {{\n{4}        }}{5});\n{6};\n        }}\n",
                           index, range, loopFunction(part), parameters, body, loads,
                           forPoints("eachUnchecked", {loop.index}, end));
    }

    /// Unrolling by zero leaves the choice to the runtime's plan.
    static std::string loopFunction(const JamPart& part) {
        if (!part.staged.empty())
            return "stagedLoop";
        const long otherwise = part.body.size() > 1 ? 1 : 0;
        return fmt::format("template loop<{}>", part.unrolled ? part.loop->count().value_or(1) : otherwise);
    }

    std::string rangeOf(const CountedLoop& loop) {
        const auto substitutes = std::exchange(printer_.substitutes, {});
        VariableSet defined;
        std::string text = definitionsFor(*loop.first, defined);
        text += definitionsFor(*loop.limit, defined);
        const std::string first = value(*loop.first);
        text = fmt::format("[&](const auto& positions) {{{} return indexRange<{}>({}, {}, {}, {}); }}(tile.corner())",
                           text, typeName(loop.index->type), first, value(*loop.limit), *loop.constantStep,
                           loop.includesLimit());
        printer_.substitutes = substitutes;
        return text;
    }

    /// A function that finds the element for any place in the tile, and for any value of `index` unless that is null.
    std::string addressFunction(const Expression& place, const Variable* index) {
        const auto substitutes = std::exchange(printer_.substitutes, {});
        VariableSet defined;
        const std::string definitions = definitionsFor(*place.operands[0], defined);
        const std::string parameter =
            index != nullptr ? fmt::format(", const {} {}", typeName(index->type), nameOf(*index)) : "";
        std::string text = fmt::format("[&](const auto& positions{}) {{{} return {}; }}", parameter, definitions,
                                       value(*place.operands[0]));
        printer_.substitutes = substitutes;
        return text;
    }

    /// Declares the local variables that the value needs, without the help of a point.
    std::string definitionsFor(const Expression& e, VariableSet& defined) {
        std::string text;
        for (const Variable* variable : namedIn(e)) {
            if (variable->outer || fusedIndices_.contains(variable) || !defined.insert(variable).second)
                continue;
            const std::string type = typeName(variable->type);
            const auto axis = std::ranges::find(step_.axes, variable, &Axis::index) - step_.axes.begin();
            std::string initial = fmt::format("indexValue<{0}>(words, {1}, positions[{1}])", type, axis);
            if (axis == std::ssize(step_.axes)) {
                text += definitionsFor(*jam_.definitions.at(variable), defined);
                initial = value(*jam_.definitions.at(variable));
            }
            text += fmt::format(" const {} {} = {};", type, nameOf(*variable), initial);
        }
        return text;
    }

    const Step& step_;
    const analysis::Jam& jam_;
    const IterationFrame& frame_;
    SiteTable sites_; ///< Unused, since the checker never runs this form.
    CodePrinter printer_;
    std::vector<const Variable*> ofPoint_, tables_;
    VariableSet fusedIndices_; ///< Those of the loops around the code that is being printed.
    VariableMap<const Variable*> reducedIn_;
    std::string promotedMembers_;
    int promoted_ = 0;
};

} // namespace

std::string printJam(const KernelSource& source, const IterationFrame& frame, const Unit& unit) {
    return JamPrinter(source, frame, unit).print();
}

} // namespace dvm::emit
