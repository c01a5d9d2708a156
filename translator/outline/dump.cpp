#include "translator/outline/dump.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <span>

namespace dvm::outline {
namespace {

// Each table is in the order of its enumeration.
constexpr std::array typeWords = {"integer", "scalar", "record", "array", "pointer"};
constexpr std::array variableWords = {"local", "saved", "parameter", "global", "member"};
constexpr std::array statementWords = {
    "do",     "block",        "branch", "for",       "loop",   "break",      "continue",  "return", "stop",    "jump",
    "region", "host section", "data",   "host data", "update", "enter data", "exit data", "wait",   "exchange"};
constexpr std::array directionWords = {"in",       "out",          "inout",     "local",          "in and local",
                                       "resident", "plain",        "map",       "map to",         "map from",
                                       "map only", "mapped",       "if mapped", "unmap",          "attach",
                                       "detach",   "to device",    "to host",   "device address", "get device address",
                                       "private",  "first private"};

const char* wordFor(const auto& words, auto kind) {
    return words.at(static_cast<std::size_t>(kind));
}

std::string wordsThatHold(std::initializer_list<std::pair<bool, const char*>> flags) {
    std::string text;
    for (const auto& [holds, word] : flags)
        text += holds ? fmt::format(" [{}]", word) : "";
    return text;
}

class OutlinePrinter {
public:
    explicit OutlinePrinter(const Unit& unit) : unit_(unit) {}

    std::string print() {
        for (const File& file : unit_.files)
            text_ += fmt::format("file {}\n", file.name);
        for (const Variable& variable : unit_.variables)
            print(variable);
        for (const Listing& listing : unit_.declaredData)
            text_ += fmt::format("declared{}\n", spell(listing));
        for (const std::string& key : unit_.overridden)
            text_ += fmt::format("overridden {}\n", key);
        for (const Procedure& procedure : unit_.procedures)
            print(procedure);
        return std::move(text_);
    }

private:
    [[nodiscard]] std::string join(std::span<const Expression> expressions, const char* separator = ", ") const {
        std::string text;
        for (const Expression& expression : expressions)
            text += (&expression != expressions.data() ? separator : "") + spell(expression);
        return text;
    }

    [[nodiscard]] std::string spell(const Expression& e) const {
        using enum Expression::Kind;
        const auto infix = [&](const std::string& symbol) { return "(" + join(e.operands, symbol.c_str()) + ")"; };
        const auto prefix = [&](const std::string& name) { return name + infix(", "); };
        const auto withText = [&](const char* name) {
            return prefix(name) + (e.text.empty() ? "" : "{" + e.text + "}");
        };
        switch (e.kind) {
        case Absent: return "_";
        case Number: return std::to_string(e.value);
        case Constant: return e.text + "{" + std::to_string(e.value) + "}";
        case Variable: return unit_.variables[e.value].name;
        case Member: return spell(e.operands[0]) + "." + unit_.variables[e.value].name;
        case Element: return spell(e.operands[0]) + "[" + join(std::span(e.operands).subspan(1)) + "]";
        case Range: return join(std::span(e.operands).first(e.operands[2].kind == Absent ? 2 : 3), ":");
        case Address: return "&" + spell(e.operands[0]);
        case Add: return infix(" + ");
        case Subtract: return infix(" - ");
        case Multiply: return infix(" * ");
        case Divide: return infix(" / ");
        case Negate: return "-" + spell(e.operands[0]);
        case Reinterpret: return prefix("reinterpret");
        case Assign: return infix(" = ");
        case Modify: return prefix("modify " + e.text + " ");
        case Point: return infix(" => ");
        case Allocate: return prefix("allocate");
        case Deallocate: return prefix("deallocate");
        case Call: return prefix("call " + e.text);
        case CallUnknown: return prefix("call ?" + e.text);
        case Procedure: return "procedure " + e.text;
        case Inquiry: return withText("inquire");
        case Choice: return withText("choose");
        case Input: return prefix("input");
        case Other: break;
        }
        return withText("read");
    }

    [[nodiscard]] std::string spell(const Listing& listing) const {
        return fmt::format(" <{}: {} as '{}'>", wordFor(directionWords, listing.direction), spell(listing.data),
                           listing.text);
    }

    [[nodiscard]] std::string namesOf(const std::vector<int>& variables) const {
        std::vector<std::string> names;
        for (const int variable : variables)
            names.push_back(variable >= 0 ? unit_.variables[variable].name : "_");
        return fmt::to_string(fmt::join(names, ", "));
    }

    void print(const Variable& v) {
        text_ += fmt::format("{} {}: {}", wordFor(variableWords, v.kind), v.name, wordFor(typeWords, v.type));
        for (const Variable::Bounds& bounds : v.bounds)
            text_ += fmt::format("[{}:{}]", spell(bounds.first), spell(bounds.last));
        if (!v.bounds.empty())
            text_ += fmt::format(" of {} ({} bytes)", wordFor(typeWords, v.elementType), v.elementBytes);
        if (v.rowElementBytes > 0)
            text_ += fmt::format(" to {} bytes", v.rowElementBytes);
        if (v.initial.kind != Expression::Kind::Absent)
            text_ += " = " + spell(v.initial);
        if (!v.key.empty())
            text_ += ", key " + v.key;
        text_ += wordsThatHold({{v.isPointer, "pointer"},
                                {v.isAllocatable, "allocatable"},
                                {v.isOptional, "optional"},
                                {v.isByValue && unit_.language == dvmh::Language::Fortran, "by value"},
                                {v.isOverlaid, "overlaid"},
                                {v.isDistributed, "distributed"}}) +
                 "\n";
    }

    void print(const Procedure& p) {
        text_ += fmt::format("\nprocedure {}({}){}, key {}{}\n", p.name, namesOf(p.parameters),
                             p.result >= 0 ? " -> " + namesOf({p.result}) : "", p.key,
                             wordsThatHold({{p.isMain, "main"}, {p.isPure, "pure"}, {p.isIncomplete, "incomplete"}}));
        if (!p.visible.empty())
            text_ += fmt::format("  sees {}\n", namesOf(p.visible));
        if (!p.constants.empty()) {
            std::vector<Expression> constants;
            for (const int constant : p.constants)
                constants.push_back(unit_.constants[constant]);
            text_ += fmt::format("  sees {}\n", join(constants));
        }
        print(p.body, 1);
    }

    [[nodiscard]] std::string describe(const Statement& s) const {
        std::string text = s.label != 0 ? fmt::format("L{}: ", s.label) : "";
        text += wordFor(statementWords, s.kind);
        text += s.depth > 0 ? fmt::format(" {}", s.depth) : "";
        text += s.expressions.empty() ? "" : " " + join(s.expressions);
        text += s.targets.empty() ? "" : fmt::format(" to L{}", fmt::join(s.targets, ", L"));
        for (const Listing& listing : s.listings)
            text += spell(listing);
        text += s.declared.empty() ? "" : fmt::format(" [declares {}]", namesOf(s.declared));
        return text + wordsThatHold({{!s.canBePreceded, "nothing before"},
                                     {!s.canBeFollowed, "nothing after"},
                                     {s.isBareBody, "bare"},
                                     {s.isMasked, "masked"},
                                     {s.isParallel, "parallel"},
                                     {s.isThreaded, "threaded"},
                                     {s.isSwitch, "switch"},
                                     {s.isConditional, "conditional"},
                                     {s.isQueued, "queued"},
                                     {s.needsMapping, "needs mapping"}});
    }

    void print(const std::vector<Statement>& statements, std::size_t depth) {
        const std::string indent(2 * depth, ' ');
        for (const Statement& s : statements) {
            text_ += fmt::format("{}{}{}:{}-{}:{} {}\n", indent, s.file != 0 ? unit_.files[s.file].name + ":" : "",
                                 s.begin.line, s.begin.column, s.end.line, s.end.column, describe(s));
            for (const std::vector<Statement>& list : s.lists) {
                text_ += &list != s.lists.data() ? indent + "or\n" : "";
                print(list, depth + 1);
            }
        }
    }

    const Unit& unit_;
    std::string text_;
};

} // namespace

std::string dump(const Unit& unit) {
    return OutlinePrinter(unit).print();
}

} // namespace dvm::outline
