#include "translator/emit/code_printer.h"

#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace dvm::emit {
namespace {

using namespace model;
using Kind = Expression::Kind;

std::string indent(int depth) {
    return std::string(std::size_t{4} * depth, ' '); // NOLINT(modernize-return-braced-init-list): that would list two
}

std::string_view spell(Operator operation) {
    constexpr std::array symbols = {"-", "!", "~", "+",  "-", "*",  "/",  "%",  "<<", ">>", "&",
                                    "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"};
    return symbols.at(static_cast<std::size_t>(operation));
}

bool isProduct(const Expression& e) {
    return e.kind == Kind::Binary && e.operation == Operator::Multiply;
}

} // namespace

std::string CodePrinter::declare(const std::vector<const Variable*>& locals, int depth) {
    std::string text;
    for (const Variable* local : locals)
        if (local->contents.empty())
            text += fmt::format("{}{} {};\n", indent(depth), typeName(local->type), nameOf(*local));
        else
            text += fmt::format("{}static const {} {} = {{{{{}}}}};\n", indent(depth), typeName(local->type),
                                nameOf(*local), fmt::join(local->contents, ","));
    return text;
}

std::string CodePrinter::print(const Statement& statement, int depth) {
    const auto line = [&](const std::string& text) { return indent(depth) + text + "\n"; };
    const auto body = [&](std::size_t child = 0) { return braced(*statement.children[child], depth); };
    const std::string operand = statement.value != nullptr ? value(*statement.value) : "";
    std::string text;
    switch (statement.kind) {
    case Statement::Kind::Block:
        for (const Statement* child : statement.children)
            text += print(*child, depth);
        return text;
    case Statement::Kind::Evaluate: return line(operand + ";");
    case Statement::Kind::If:
        text = fmt::format("if ({}) {}", operand, body());
        return line(statement.children.size() > 1 ? text + " else " + body(1) : text);
    case Statement::Kind::While:
        text = body();
        return line(fmt::format("for (; {}; {}) {}", operand, statement.step ? value(*statement.step) : "", text));
    case Statement::Kind::DoWhile: return line(fmt::format("do {} while ({});", body(), operand));
    case Statement::Kind::Switch: return line(fmt::format("switch ({}) {}", operand, body()));
    case Statement::Kind::Case: return line(operand.empty() ? "default:;" : fmt::format("case {}:;", operand));
    case Statement::Kind::Label: return line(fmt::format("label{}:;", statement.label));
    case Statement::Kind::Goto: return line(fmt::format("goto label{};", statement.label));
    case Statement::Kind::Break: return line("break;");
    case Statement::Kind::Continue: return line("continue;");
    case Statement::Kind::Return: return line(fmt::format("return {};", operand));
    }
    return text;
}

std::string CodePrinter::braced(const Statement& statement, int depth) {
    return "{\n" + print(statement, depth + 1) + indent(depth) + "}";
}

std::string CodePrinter::value(const Expression& e) {
    const auto operand = [&](std::size_t number) { return value(*e.operands[number]); };
    const std::string type = typeName(e.type);
    switch (e.kind) {
    case Kind::Variable:
    case Kind::Memory:
        if (e.bits.width > 0)
            return fmt::format("getBits({}, {}, {})", place(e, "read"), e.bits.shift, e.bits.width);
        // A pointer in a local variable is already the device's; one in memory may be the host's.
        if (e.type->kind == TypeKind::Pointer && e.kind == Kind::Memory)
            return fmt::format("context.follow({})", place(e, "read"));
        return place(e, "read");
    case Kind::Integer: return integerLiteral(e.integer, *e.type);
    case Kind::Real: return realLiteral(e.real, *e.type);
    case Kind::Zero: return type + "()";
    case Kind::AddressOf:
        return inMemory(*e.variable) ? nameOf(*e.variable) : fmt::format("Address(&{})", nameOf(*e.variable));
    case Kind::Extent: return fmt::format("{}_extents[{}]", nameOf(*e.variable), static_cast<int>(e.integer));
    case Kind::Offset: return fmt::format("({} + {} * {})", operand(0), operand(1), operand(2));
    case Kind::Subscript: return fmt::format("({} - {})", operand(0), operand(1));
    case Kind::Unary: return fmt::format("{}({}{})", type, spell(e.operation), operand(0));
    case Kind::Binary: return binary(e);
    case Kind::Convert: return fmt::format("static_cast<{}>({})", type, operand(0));
    case Kind::Choice:
        return fmt::format("({1} ? static_cast<{0}>({2}) : static_cast<{0}>({3}))", type, operand(0), operand(1),
                           operand(2));
    case Kind::Assign: return assignment(e);
    case Kind::Sequence: return fmt::format("static_cast<{}>(({}))", type, values(e.operands));
    case Kind::Block: return block(e);
    case Kind::Call:
        return fmt::format("{}(context{}{})", symbolOf(*e.function, unit_), e.operands.empty() ? "" : ", ",
                           values(e.operands));
    case Kind::Library: return fmt::format("static_cast<{}>(DVMH_MATH({})({}))", type, e.name, values(e.operands));
    case Kind::Intrinsic: return fmt::format("static_cast<{}>(dvmh::{}({}))", type, e.name, values(e.operands));
    case Kind::Output: return "&" + nameOf(*e.variable);
    case Kind::CopyBytes:
    case Kind::FillBytes: return moveBytes(e);
    case Kind::NotOnGpu: return operand(0);
    case Kind::HostOnly:
    case Kind::HostInOrder: break;
    }
    throw std::logic_error("a kernel was printed, though " + e.name);
}

std::string CodePrinter::values(const std::vector<const Expression*>& expressions) {
    std::string text;
    for (const Expression* expression : expressions)
        text += (text.empty() ? "" : ", ") + value(*expression);
    return text;
}

std::string CodePrinter::place(const Expression& e, std::string_view access) {
    const std::string type = typeName(e.type);
    if (e.kind == Kind::Variable) {
        if (!inMemory(*e.variable) || e.variable->form == dvmh::Form::Pointer)
            return nameOf(*e.variable);
        return fmt::format("context.{}<{}>({}, {})", access, type, nameOf(*e.variable), site(e, e.variable));
    }
    const std::string address = value(*e.operands[0]);
    const analysis::Reach& reach = effects_.reach.at(e.operands[0]);
    if (!reach.shared || (reach.variable != nullptr && !inMemory(*reach.variable)))
        return fmt::format("own<{}>({})", type, address);
    return fmt::format("context.{}<{}>({}, {})", access, type, address, site(e, reach.variable));
}

std::string CodePrinter::assignment(const Expression& e) {
    const Expression& target = *e.operands[0];
    const std::string source = value(*e.operands[1]);
    const std::string destination = place(target, "write");
    if (target.bits.width > 0)
        return fmt::format("(bitsOf({}, {}, {}) = {})", destination, target.bits.shift, target.bits.width, source);
    return fmt::format("({} = {})", destination, source);
}

/// A product that is added or subtracted is fused here, not by the compilers, so that all devices round alike.
std::string CodePrinter::binary(const Expression& e) {
    const Expression& left = *e.operands[0];
    const Expression& right = *e.operands[1];
    const bool adds = e.operation == Operator::Add || e.operation == Operator::Subtract;
    if (!adds || e.type->kind != TypeKind::Real || e.type->isExtended() || (!isProduct(left) && !isProduct(right))) {
        const std::string first = value(left);
        return fmt::format("({} {} {})", first, spell(e.operation), value(right));
    }
    const std::string_view sign = e.operation == Operator::Subtract ? "-" : "";
    const bool productFirst = isProduct(left);
    const std::string factors = values((productFirst ? left : right).operands);
    const std::string term = value(productFirst ? right : left);
    return fmt::format("context.mulAdd<{}>({}{}, {}{})", typeName(e.type), productFirst ? "" : sign, factors,
                       productFirst ? sign : "", term);
}

std::string CodePrinter::moveBytes(const Expression& e) {
    const auto siteOf = [&](std::size_t operand) { return site(e, effects_.reach.at(e.operands[operand]).variable); };
    const std::string arguments = values(e.operands);
    const long target = siteOf(0);
    if (e.kind == Kind::FillBytes)
        return fmt::format("fillBytes(context, {}, {})", arguments, target);
    return fmt::format("copyBytes(context, {}, {}, {})", arguments, target, siteOf(1));
}

std::string CodePrinter::block(const Expression& e) {
    const std::string statements = print(*e.statement, 4);
    return fmt::format("([&]() -> {} {{\n{}{}return {};\n{}}}())", typeName(e.type), statements, indent(4),
                       values(e.operands), indent(3));
}

bool CodePrinter::inMemory(const Variable& variable) const {
    return variable.outer && !byValue_.contains(&variable);
}

long CodePrinter::site(const Expression& where, const Variable* variable) {
    if (sites_ == nullptr)
        return -1;
    const Site site{where.position.line, variable != nullptr && inMemory(*variable) ? variable : nullptr};
    const long number = std::ranges::find(*sites_, site) - sites_->begin();
    if (number == std::ssize(*sites_))
        sites_->push_back(site);
    return number;
}

} // namespace dvm::emit
