#include "translator/model/code_dump.h"

#include "translator/model/host_output.h"
#include "translator/model/unit.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <utility>

namespace dvm::model {
namespace {

constexpr std::array outputItemNames = {"begin", "integer",    "real",  "complex",    "logical",
                                        "text",  "printf",     "flush", "write_list", "write_formatted",
                                        "stop",  "error_stop", "exit",  "abort"};

using Kind = Expression::Kind;

std::string indent(int depth) {
    return fmt::format("{:{}}", "", 2 * depth);
}

template <class Enum, std::size_t Count>
const char* pick(const std::array<const char*, Count>& names, Enum value) {
    return names.at(static_cast<std::size_t>(value));
}

bool needsParentheses(const Expression& e) {
    return e.kind == Kind::Binary || e.kind == Kind::Choice || e.kind == Kind::Assign || e.kind == Kind::Sequence;
}

} // namespace

std::string dump(const Type* type) {
    if (type == nullptr)
        return "void";
    const long bits = 8 * type->size;
    switch (type->kind) {
    case TypeKind::Bytes: return fmt::format("bytes{}", type->size);
    case TypeKind::Bool: return fmt::format("bool{}", bits);
    case TypeKind::Signed: return fmt::format("i{}", bits);
    case TypeKind::Unsigned: return fmt::format("u{}", bits);
    case TypeKind::Real: return fmt::format("f{}", bits);
    case TypeKind::Complex: return fmt::format("complex{}", bits);
    case TypeKind::Pointer: return dump(type->inner) + "*";
    case TypeKind::Array: return fmt::format("{}[{}]", dump(type->inner), type->size / std::max(type->inner->size, 1L));
    case TypeKind::Record: break;
    }
    return fmt::format("record{}", type->size);
}

std::string CodeDump::name(const Variable& variable) {
    const auto [entry, isNew] = names_.try_emplace(&variable, variable.name);
    if (const int count = isNew ? ++namesakes_[variable.name] : 0; count > 1)
        entry->second += fmt::format("#{}", count);
    return entry->second;
}

std::string CodeDump::declaration(const Variable& variable) {
    std::string text = fmt::format("{}: {}", name(variable), dump(variable.type));
    if (variable.form != dvmh::Form::Scalar)
        text += fmt::format(" {} of rank {}", variable.form == dvmh::Form::Array ? "array" : "pointer", variable.rank);
    constexpr std::array distributions = {"", " distributed", " template", " remote copy"};
    return fmt::format("{}{}{}{}", text, pick(distributions, variable.distributionKind),
                       variable.sizedLate ? " array of run-time size" : "", variable.contents.empty() ? "" : " table");
}

std::string CodeDump::operand(const Expression& e) {
    return needsParentheses(e) ? "(" + expression(e) + ")" : expression(e);
}

std::string CodeDump::list(const std::vector<const Expression*>& expressions, std::string_view separator) {
    std::vector<std::string> texts;
    texts.reserve(expressions.size());
    for (const Expression* e : expressions)
        texts.push_back(expression(*e));
    return fmt::to_string(fmt::join(texts, separator));
}

std::string CodeDump::call(std::string_view function, const Expression& e) {
    return fmt::format("{}({})", function, list(e.operands));
}

std::string CodeDump::expression(const Expression& e) {
    // Names are numbered as they are met, so the operands are printed in order.
    const auto pattern = [&](const std::string& format) {
        std::array<std::string, 3> parts;
        for (std::size_t number = 0; number < e.operands.size(); ++number)
            parts.at(number) = operand(*e.operands[number]);
        return fmt::format(fmt::runtime(format), parts[0], parts[1], parts[2], fmt::arg("op", symbolOf(e.operation)));
    };
    constexpr std::array atomics = {"atomic_load", "atomic_store", "atomic_add", "atomic_compare_exchange"};
    switch (e.kind) {
    case Kind::Variable: return name(*e.variable);
    case Kind::Memory:
        return call(dump(e.type) + "@", e) +
               (e.bits.width != 0 ? fmt::format(".bits({}, {})", e.bits.shift, e.bits.width) : "");
    case Kind::Integer: return e.integer == DVMH_UNKNOWN ? "unknown" : fmt::to_string(e.integer);
    case Kind::Real: return fmt::format("{:#}", static_cast<double>(e.real));
    case Kind::Zero: return fmt::format("{}{{}}", dump(e.type));
    case Kind::AddressOf: return "&" + name(*e.variable);
    case Kind::Extent: return fmt::format("shape({})[{}]", name(*e.variable), e.integer);
    case Kind::Offset: return pattern("{0} + {1} * {2}");
    case Kind::Subscript: return call(fmt::format("subscript{}", e.integer), e);
    case Kind::Unary: return pattern("{op}{0}");
    case Kind::Binary: return pattern("{0} {op} {1}");
    case Kind::Convert: return call(dump(e.type), e);
    case Kind::Choice: return pattern("{0} ? {1} : {2}");
    case Kind::Assign: return list(e.operands, " = ");
    case Kind::Sequence: return list(e.operands);
    case Kind::Block: {
        const std::string statements = statement(*e.statement, depth_ + 1);
        return fmt::format("{{\n{}{}{}}}", statements, indent(depth_), list(e.operands));
    }
    case Kind::Call: return call(e.function->name, e);
    case Kind::Library:
    case Kind::Intrinsic: return call(e.name, e);
    case Kind::Output: return fmt::format("output({})", name(*e.variable));
    case Kind::Atomic: return call(pick(atomics, e.atomic), e);
    case Kind::CopyBytes: return call("copy_bytes", e);
    case Kind::FillBytes: return call("fill_bytes", e);
    case Kind::HostOnly: return call(fmt::format("host_only<{}>", e.name), e);
    case Kind::HostInOrder:
        if (const std::optional<dvmh::OutputItem> item = recordedItem(e))
            return call(fmt::format("record<{}>", outputItemNames.at(static_cast<std::size_t>(*item))), e);
        return call(fmt::format("host_{}<{}>", isOutput(e) ? "output" : "in_order", e.name), e);
    case Kind::Reserve: return call(fmt::format("reserve<{}>", name(*e.variable)), e);
    case Kind::NotOnGpu: break;
    }
    return call(fmt::format("not_on_gpu<{}>", e.name), e);
}

std::string CodeDump::axis(const Axis& axis) {
    constexpr std::array comparisons = {"<", "<=", ">", ">=", "<=>"};
    const auto bound = [&](const Expression* e) { return e != nullptr ? expression(*e) : "_"; };
    const std::array parts = {name(*axis.index), bound(axis.first), bound(axis.limit), bound(axis.step)};
    return fmt::format("({0} = {1}; {0} {4} {2}; {0} += {3})", parts[0], parts[1], parts[2], parts[3],
                       pick(comparisons, axis.comparison));
}

std::string CodeDump::header(const For& loop) {
    constexpr std::array operations = {"sum", "product", "max", "min", "and", "or", "xor", "last", "all", "any"};
    constexpr std::array levels = {"for", "parallel for", "lanes for"};
    std::string text = pick(levels, loop.level);
    if (const auto [gang, worker, vector] = loop.levels; loop.levels.any())
        text += fmt::format("{}{}{}", gang ? " gangs" : "", worker ? " workers" : "", vector ? " vector" : "");
    for (const Axis& own : loop.axes)
        text += " " + axis(own);
    for (const Variable* variable : loop.privates)
        text += fmt::format(" private({})", name(*variable));
    for (const auto& [copy, original] : loop.firstPrivates)
        text += fmt::format(" first({})", name(*copy));
    for (const Reduction& reduction : loop.reductions)
        text += fmt::format(" {}({}{})", pick(operations, reduction.operation), name(*reduction.copy),
                            reduction.location != nullptr ? " at " + reduction.location->name : "");
    for (const Axis& own : loop.axes)
        if (own.original != nullptr)
            text += fmt::format(" last({})", own.original->name);
    for (const LastValue& last : loop.lastValues)
        text += fmt::format(" last({}{})", last.variable->name, last.whole ? "" : ", partly");
    return text;
}

std::string CodeDump::statement(const Statement& s, int depth) {
    const int outer = std::exchange(depth_, depth);
    std::string text;
    const auto line = [&](const std::string& content) { text += indent(depth) + content + "\n"; };
    const auto child = [&](std::size_t number) { text += statement(*s.children[number], depth + 1); };
    const auto value = [&](const char* otherwise) { return s.value != nullptr ? expression(*s.value) : otherwise; };
    const auto construct = [&](const std::string& head) {
        line(head);
        child(0);
    };
    switch (s.kind) {
    case Statement::Kind::Block:
        for (const Statement* inner : s.children)
            text += statement(*inner, depth);
        break;
    case Statement::Kind::Evaluate: line(value("")); break;
    case Statement::Kind::If:
        construct("if " + value(""));
        if (s.children.size() > 1) {
            line("else");
            child(1);
        }
        break;
    case Statement::Kind::For: construct(header(*s.loop)); break;
    case Statement::Kind::While: {
        const std::string test = value("true");
        construct(fmt::format("while {}{}", test, s.step != nullptr ? "; then " + expression(*s.step) : ""));
        break;
    }
    case Statement::Kind::DoWhile:
        construct("repeat");
        line("while " + value(""));
        break;
    case Statement::Kind::Switch: construct("switch " + value("")); break;
    case Statement::Kind::Case: line("case " + value("default") + ":"); break;
    case Statement::Kind::Label: line(fmt::format("label{}:", s.label)); break;
    case Statement::Kind::Goto: line(fmt::format("goto label{}", s.label)); break;
    case Statement::Kind::Break: line("break"); break;
    case Statement::Kind::Continue: line("continue"); break;
    case Statement::Kind::Return: line("return " + value("nothing")); break;
    }
    depth_ = outer;
    return text;
}

} // namespace dvm::model
