#include "translator/emit/code_printer.h"

#include "translator/analysis/checker/host_code.h"
#include "translator/analysis/checker/watched_variables.h"
#include "translator/emit/initializer.h"
#include "translator/emit/spelling.h"
#include "translator/model/host_output.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

namespace dvm::emit {
namespace {

using namespace model;
using Kind = Expression::Kind;

bool isProduct(const Expression& e) {
    return e.kind == Kind::Binary && e.operation == Operator::Multiply;
}

bool addsConstantToSigned(const Expression& e) {
    return e.kind == Kind::Binary && (e.operation == Operator::Add || e.operation == Operator::Subtract) &&
           e.type->kind == TypeKind::Signed && e.operands[1]->kind == Kind::Integer;
}

/// Whether the result may differ from one library to another, as IEEE 754 does not fix it.
bool isInexact(const Expression& e) {
    constexpr std::array exact = {"ceil",   "copysign",  "fabs",      "fdim",   "floor", "fma",   "fmax",     "fmin",
                                  "fmod",   "frexp",     "ldexp",     "logb",   "modf",  "rint",  "round",    "scalbln",
                                  "scalbn", "nearbyint", "nextafter", "remquo", "sqrt",  "trunc", "remainder"};
    if (e.type == nullptr || !e.type->isFloating())
        return false;
    const auto names = [&](const std::string& stem) {
        return e.name == stem || e.name == stem + "f" || e.name == stem + "l";
    };
    if (e.kind == Kind::Library)
        return std::ranges::none_of(exact, names);
    if (e.operands.empty() || e.operands.back()->type->kind != TypeKind::Complex)
        return false;
    if (e.kind == Kind::Binary)
        return e.operation == Operator::Divide;
    return e.name.starts_with("complex") || e.name == "absolute" || e.name == "argument";
}

/// Whether the prelude's `divideByConstant` takes this divisor. Compilers divide by a power of two quickly themselves.
bool isConstantDivisor(const Expression& divisor) {
    if (divisor.type->kind != TypeKind::Real || divisor.type->size != sizeof(double))
        return false;
    const Expression& literal = divisor.kind == Kind::Convert ? *divisor.operands[0] : divisor;
    if (literal.kind != Kind::Real && literal.kind != Kind::Integer)
        return false;
    int exponent = 0;
    const double fraction = std::frexp(literal.kind == Kind::Real ? static_cast<double>(literal.real)
                                                                  : static_cast<double>(literal.integer),
                                       &exponent);
    return fraction > 0.5 && fraction < 1 && std::abs(exponent) < 100;
}

std::string rounded(const Expression& e, const std::string& text) {
    return isInexact(e) ? fmt::format("context.inexact({})", text) : text;
}

/// A `#line` mark for a GPU's profiler. The GPU's assembler accepts only plain ASCII in file names.
std::string lineMark(const Expression* expression) {
    if (expression == nullptr || expression->position.line <= 0)
        return "";
    std::string file(expression->position.file);
    std::ranges::replace_if(file, [](char c) { return c < ' ' || c > '~' || c == '"' || c == '\\' || c == '?'; }, '_');
    return fmt::format("\n#line {} \"{}\"\n", expression->position.line, file);
}

} // namespace

bool CodePrinter::isLong(const analysis::Effects& effects) {
    constexpr std::size_t mostAccessesOfShortBody = 128;
    return effects.pointsTo.size() > mostAccessesOfShortBody;
}

std::string CodePrinter::declare(const std::vector<const Variable*>& locals, int depth) {
    std::string text;
    for (const Variable* local : locals)
        if (local->sizedLate)
            text += fmt::format("{}LateArray {};\n", indent(depth), nameOf(*local));
        else if (local->contents.empty())
            text += fmt::format("{}{} {};\n", indent(depth), typeName(local->type), nameOf(*local));
        else
            text += fmt::format("{}static const {} {} = {{{{{}}}}};\n", indent(depth), typeName(local->type),
                                nameOf(*local), fmt::join(local->contents, ","));
    return text;
}

std::string CodePrinter::declare(const Scopes& scopes, const Scope& scope, int depth) {
    std::string text = scope.hasScratch ? indent(depth) + "const ScratchScope scratch(context);\n" : "";
    for (const Variable* local : scope.variables)
        if (scopes.isScratch(*local))
            text += fmt::format("{}DVMH_SCRATCH({}, {});\n", indent(depth), nameOf(*local), typeName(local->type));
        else
            text += declare({local}, depth);
    return text;
}

std::string CodePrinter::print(const Step& step, const analysis::DataGuards& guards, int depth) {
    updates_ = analysis::findUpdates(step.body);
    watched_ = analysis::findWatchedVariables(step, byValue_);
    for (const Axis& axis : step.axes)
        starts_[axis.index] = dvmh::startsSet;
    for (const Reduction& reduction : step.reductions) {
        if (reduction.locationCopy != nullptr)
            starts_[reduction.locationCopy] = dvmh::startsSet;
        const bool isArray = reduction.variable->rank > 0;
        starts_[reduction.copy] = isArray ? dvmh::startsSet : static_cast<int>(&reduction - step.reductions.data());
    }
    if (!step.axes.empty())
        watchCopies(step, *step.body.code);
    const std::string body = print(step.body, depth);
    std::string text = indent(depth) + "context.begin(number);\n";
    if (guards.unbounded)
        text += fmt::format("{}if (context.takesAllBranches()) context.giveUp({});\n", indent(depth),
                            sites_.add({step.place.position, "the data decides its accesses"}));
    if (guards.accesses.empty())
        return text + body;
    // The writes come last, so that they hide no read of an input.
    text += guardedAccesses(guards, false, depth);
    return fmt::format("{0}{1}do {{\n{2}{1}}} while (false);\n{3}", text, indent(depth), body,
                       guardedAccesses(guards, true, depth));
}

std::string CodePrinter::guardedAccesses(const analysis::DataGuards& guards, bool written, int depth) {
    std::string text;
    for (const analysis::DataGuards::Access& access : guards.accesses) {
        if (access.written != written)
            continue;
        const Expression& e = *access.place;
        const std::string at = site(e, updateOf(e), e.operands[0], written);
        text += fmt::format("{}context.{}Bytes({}, {}, {});\n", indent(depth + 1), written ? "write" : "read",
                            address(*e.operands[0], at), e.type->size, at);
    }
    return text.empty() ? "" : fmt::format("{0}if (context.takesAllBranches()) {{\n{1}{0}}}\n", indent(depth), text);
}

std::string CodePrinter::print(const Function& function, int depth) {
    updates_ = analysis::findUpdates(function.body);
    watched_ = analysis::findWatchedVariables(function);
    for (const Function::Parameter& parameter : function.parameters)
        starts_[parameter.variable] = dvmh::startsSet;
    return print(function.body, depth);
}

std::string CodePrinter::print(const Body& body, int depth) {
    forEachStatement(*body.code, [&](const Statement& s) {
        if (s.kind != Statement::Kind::For || s.loop->level != Level::Lanes)
            return;
        watchCopies(*s.loop, s);
        starts_[s.loop->axes[0].index] = dvmh::startsSet;
        for (const Reduction& reduction : s.loop->reductions)
            starts_[reduction.copy] = dvmh::startsSet;
    });

    std::string text = watch(nullptr, depth);
    for (const auto& [variable, filling] : firstContents)
        if (!variable->sizedLate)
            text += fmt::format("{}{};\n", indent(depth), filling);
    return text + print(*body.code, depth);
}

std::string CodePrinter::watch(const For* loop, int depth) {
    std::string text;
    for (const Variable* variable : watched_) {
        if (scopes_.loopOf(*variable) != loop)
            continue;
        const int otherwise = variable->outer ? dvmh::startsSet : dvmh::startsUnset;
        const std::string name = nameOf(*variable);
        text += fmt::format("{}const auto {}_life = context.declare({}, {}, {});\n", indent(depth), name,
                            variable->sizedLate ? "nullptr, 0" : fmt::format("Address(&{0}), sizeof {0}", name),
                            starts_.contains(variable) ? starts_.at(variable) : otherwise, declarationSite(*variable));
    }
    return text;
}

std::string CodePrinter::print(const Statement& statement, int depth) {
    if (statement.kind == Statement::Kind::For && statement.loop->level == Level::Lanes)
        return lineMark(statement.value) + laneLoop(statement, depth);
    const auto line = [&](const std::string& text) { return lineMark(statement.value) + indent(depth) + text + "\n"; };
    const auto body = [&](std::size_t child = 0) { return braced(*statement.children[child], depth); };
    const std::string operand = statement.value != nullptr ? valueOrGiveUp(*statement.value) : "";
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
    case Statement::Kind::For:
    case Statement::Kind::While:
        text = fmt::format("for (; {}; {}) ", operand, statement.step ? valueOrGiveUp(*statement.step) : "");
        return line(statement.children[0]->promise != nullptr ? promisedLoop(statement, text, depth) : text + body());
    case Statement::Kind::DoWhile: return line(fmt::format("do {} while ({});", body(), operand));
    case Statement::Kind::Switch: return line(fmt::format("switch ({}) {}", operand, body()));
    case Statement::Kind::Case: return line(operand.empty() ? "default:;" : fmt::format("case {}:;", operand));
    case Statement::Kind::Label: return line(fmt::format("label{}:;", statement.label));
    case Statement::Kind::Goto: return line(fmt::format("goto label{};", statement.label));
    case Statement::Kind::Break: return line("break;");
    case Statement::Kind::Continue: return line("continue;");
    case Statement::Kind::Return:
        if (statement.value != nullptr && analysis::findHostCode(*statement.value) != nullptr)
            return line(operand + ";");
        return line(fmt::format("return {};", operand));
    }
    return text;
}

/// Only the checker gets a body with host code.
std::string CodePrinter::valueOrGiveUp(const Expression& e) {
    const Expression* hostCode = analysis::findHostCode(e);
    return hostCode == nullptr ? value(e)
                               : fmt::format("context.giveUp({})", sites_.add({hostCode->position, hostCode->name}));
}

/// In place of an output statement, the checker only reads its operands.
std::string CodePrinter::output(const Expression& e) {
    std::string reads;
    for (const Expression* operand : e.operands)
        if (operand->type != nullptr && !operand->type->isAggregate())
            reads += fmt::format("static_cast<void>({}), ", value(*operand));
    return fmt::format("({}{}())", reads, typeName(e.type));
}

std::string CodePrinter::record(const Expression& e, dvmh::OutputItem item) {
    if (dvmh::endsProgram(item))
        return fmt::format("stop(context, {}, {})", enumeratorName(item), sites_.add({e.position, e.name}));
    if (e.operands.size() == 2) {
        const std::string arguments = values(e.operands);
        return fmt::format("recordString(context, {}, {})", arguments, site(e, {}, e.operands[0]));
    }
    return fmt::format("record(context, {}{}{})", enumeratorName(item), e.operands.empty() ? "" : ", ",
                       values(e.operands));
}

std::string CodePrinter::call(const Expression& e) {
    const Function& function = *e.function;
    const std::string symbol = symbolOf(function, unit_);
    std::string callee = symbol;
    if (!function.defined()) {
        const std::string reason = fmt::format("it calls '{}', which the checker cannot run", function.name);
        callee = fmt::format("DVMH_CALLEE({}, {})", callee, sites_.add({e.position, reason}));
    }
    if (!effects_.calleesWithLanes.contains(&function))
        callee = byLeader(callee);
    else if (!function.defined())
        callee = fmt::format("DVMH_WITH_LANES({}, {})", symbol, callee);
    return fmt::format("{}(context{}{})", callee, e.operands.empty() ? "" : ", ", values(e.operands));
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
        if (const auto member = loadedAhead.find(&e); member != loadedAhead.end())
            return printsLookAhead ? "ahead." + member->second
                                   : fmt::format("(Loaded ? ahead->{} : {})", member->second, load(e));
        return load(e);
    case Kind::Integer: return integerLiteral(e.integer, *e.type);
    case Kind::Real: return realLiteral(e.real, *e.type);
    case Kind::Zero: return type + "()";
    case Kind::AddressOf: return addressOf(*e.variable);
    case Kind::Extent: return fmt::format("{}_extents[{}]", nameOf(*e.variable), static_cast<int>(e.integer));
    case Kind::Offset: return fmt::format("({} + {} * {})", operand(0), operand(1), operand(2));
    case Kind::Subscript: return fmt::format("({} - {})", subscript(*e.operands[0]), operand(1));
    case Kind::Unary: return fmt::format("{}({}{})", type, symbolOf(e.operation), operand(0));
    case Kind::Binary: return rounded(e, binary(e));
    case Kind::Convert: return fmt::format("static_cast<{}>({})", type, operand(0));
    case Kind::Choice:
        return fmt::format("({1} ? static_cast<{0}>({2}) : static_cast<{0}>({3}))", type, operand(0), operand(1),
                           operand(2));
    case Kind::Assign: return assignment(e);
    case Kind::Sequence: return fmt::format("static_cast<{}>(({}))", type, values(e.operands));
    case Kind::Block: return block(e);
    case Kind::Call: return call(e);
    case Kind::Library:
        return rounded(e, fmt::format("static_cast<{}>(DVMH_MATH({})({}))", type, e.name, values(e.operands)));
    case Kind::Intrinsic:
        return rounded(e, fmt::format("static_cast<{}>(dvmh::{}({}))", type, e.name, values(e.operands)));
    case Kind::Output: return "&" + place(e, "write");
    case Kind::CopyBytes:
    case Kind::FillBytes: return moveBytes(e);
    case Kind::Atomic: return atomic(e);
    case Kind::Reserve: return reserve(e);
    case Kind::NotOnGpu: return operand(0);
    case Kind::HostOnly:
    case Kind::HostInOrder: break;
    }
    if (const std::optional<dvmh::OutputItem> item = recordedItem(e))
        return record(e, *item);
    if (isOutput(e))
        return output(e);
    throw std::logic_error("a kernel was printed, though " + e.name);
}

/// A pointer in a local variable is already the device's; one in memory may be the host's.
std::string CodePrinter::load(const Expression& e) {
    return e.type->kind == TypeKind::Pointer && e.kind == Kind::Memory
               ? fmt::format("follow(context.launch, {})", place(e, "read"))
               : cellOrPlace(e, "read");
}

std::string CodePrinter::values(const std::vector<const Expression*>& expressions) {
    std::string text;
    for (const Expression* expression : expressions)
        text += (text.empty() ? "" : ", ") + value(*expression);
    return text;
}

std::string CodePrinter::place(const Expression& e, std::string_view access) {
    if (const auto substitute = substitutes.find(&e); substitute != substitutes.end())
        return substitute->second;
    if (const auto bins = binned.find(&e); bins != binned.end())
        return fmt::format("{}.{}({}, {})", bins->second.first, access == "read" ? "current" : "at",
                           bins->second.second, memory(e, access));
    if (e.kind == Kind::Memory)
        return memory(e, access);
    std::string name = nameOf(*e.variable);
    if (!watched_.contains(e.variable) && (!inMemory(*e.variable) || e.variable->form == dvmh::Form::Pointer))
        return name;
    return fmt::format("context.{}{}<{}>({}, {})", access, suffix_,
                       typeName(e.kind == Kind::Output ? e.variable->type : e.type), addressOf(*e.variable),
                       site(e, updateOf(e), nullptr));
}

/// A linear access has a trusted and a checked form. A template argument chooses between them, so that the compiler's
/// optimiser never sees the other one.
std::string CodePrinter::memory(const Expression& e, std::string_view access) {
    const Expression& where = *e.operands[0];
    const std::string type = typeName(e.type);
    const std::string at = site(e, updateOf(e), &where, access == "write");
    const std::string checked = address(where, at);
    const analysis::PointsTo& pointsTo = effects_.pointsTo.at(&where);
    if (!pointsTo.linear)
        return fmt::format("context.{}{}<{}>({}, {})", access, suffix_, type, checked, at);

    probeSubscripts(where);
    const std::string plain = value(where);
    // Accesses to what the loop may write are always recorded.
    if ((effects_.access.at(pointsTo.variable) & dvmh::Written) != 0)
        return fmt::format("context.{}{}<{}>(Trusted ? {} : {}, {})", access, suffix_, type, plain, checked, at);
    probes_.push_back(fmt::format("prober.read({}, {}, {})", plain, e.type->size, at));
    return fmt::format("(Trusted ? context.trustedRead<{0}>({1}) : context.read{4}<{0}>({2}, {3}))", type, plain,
                       checked, at, suffix_);
}

void CodePrinter::probeSubscripts(const Expression& address) {
    if (address.kind == Kind::Offset) {
        probeSubscripts(*address.operands[0]);
        probeSubscripts(*address.operands[1]);
    } else if (address.kind == Kind::Subscript) {
        std::string probe = fmt::format("prober.subscript({}, {})", subscript(*address.operands[0]),
                                        values({address.operands[1], address.operands[2]}));
        if (probedSubscripts_.insert(probe).second)
            probes_.push_back(std::move(probe));
    }
}

/// Subscripts are checked against their bounds only here, in an access: an unused address may be out of bounds.
std::string CodePrinter::address(const Expression& e, const std::string& site) {
    if (e.kind == Kind::Subscript) {
        const std::string index = subscript(*e.operands[0]);
        return fmt::format("context.subscript{}({}, {}, {}, {})", suffix_, index,
                           values({e.operands[1], e.operands[2]}), static_cast<int>(e.integer), site);
    }
    if (e.kind != Kind::Offset)
        return value(e);
    std::string start = address(*e.operands[0], site);
    if (e.operands[0]->kind == Kind::Memory && e.operands[0]->type->kind == TypeKind::Pointer)
        start = fmt::format("context.row({}, {})", start, site);
    const std::string count = address(*e.operands[1], site);
    return fmt::format("({} + {} * {})", start, count, value(*e.operands[2]));
}

/// A constant is added after widening: only then does NVRTC see that neighbouring elements share most of an address.
std::string CodePrinter::subscript(const Expression& e) {
    if (e.kind != Kind::Convert || !addsConstantToSigned(*e.operands[0]))
        return value(e);
    const Expression& sum = *e.operands[0];
    return fmt::format("(static_cast<{}>({}) {} {})", typeName(e.type), value(*sum.operands[0]),
                       symbolOf(sum.operation), value(*sum.operands[1]));
}

std::string CodePrinter::assignment(const Expression& e) {
    const Expression& place = *e.operands[0];
    std::string source = value(*e.operands[1]);
    // The index of a loop for lanes exists only in its iterations.
    const For* loop = place.kind == Kind::Variable ? scopes_.loopOf(*place.variable) : nullptr;
    if (loop != nullptr && loop->axes[0].index == place.variable)
        return source;
    return fmt::format("({} = {})", target(place), source);
}

std::string CodePrinter::cellOrPlace(const Expression& e, std::string_view access) {
    const auto cell = cells.find(&e);
    if (cell == cells.end())
        return place(e, access);
    return fmt::format("(Staged ? cells->{}<{}>({}) : {})", access, typeName(e.type), cell->second, place(e, access));
}

/// A product that is added or subtracted is fused here, not by the compilers, so that all devices round alike.
std::string CodePrinter::binary(const Expression& e) {
    const Expression& left = *e.operands[0];
    const Expression& right = *e.operands[1];
    const bool adds = e.operation == Operator::Add || e.operation == Operator::Subtract;
    if (!adds || e.type->kind != TypeKind::Real || e.type->isExtended() || (!isProduct(left) && !isProduct(right))) {
        const std::string first = value(left);
        if (e.operation == Operator::Divide && isConstantDivisor(right))
            return fmt::format("divideByConstant({}, {})", first, value(right));
        return fmt::format("({} {} {})", first, symbolOf(e.operation), value(right));
    }
    const std::string_view sign = e.operation == Operator::Subtract ? "-" : "";
    const bool productFirst = isProduct(left);
    const std::string factors = values((productFirst ? left : right).operands);
    const std::string term = value(productFirst ? right : left);
    return fmt::format("context.mulAdd{}<{}>({}{}, {}{})", suffix_, typeName(e.type), productFirst ? "" : sign, factors,
                       productFirst ? sign : "", term);
}

std::string CodePrinter::atomic(const Expression& e) {
    constexpr std::array names = {"load", "store", "add", "compareExchange"};
    const bool loads = e.atomic == AtomicOperation::Load;
    const std::string type = typeName(loads ? e.type : e.operands[1]->type);
    const std::string at = site(e, {e.atomicRole}, e.operands[0], !loads);
    const std::string where = address(*e.operands[0], at);
    std::string element = fmt::format("context.{}<{}>({}, {})", loads ? "read" : "write", type, where, at);
    // The checker must see that a sum reads the element too.
    if (e.atomic == AtomicOperation::Add)
        element = fmt::format("(context.read<{}>({}, {}), {})", type, value(*e.operands[0]), at, element);
    if (const auto bins = binned.find(&e); bins != binned.end())
        return fmt::format("addInBins({}, {}, {})", bins->second.second, element, value(*e.operands[1]));
    const std::string function = fmt::format("atomics::{}", names.at(static_cast<std::size_t>(e.atomic)));
    return fmt::format("{}({}{}{})", byLeader(function), element, loads ? "" : ", ",
                       values({e.operands.begin() + 1, e.operands.end()}));
}

std::string CodePrinter::reserve(const Expression& e) {
    const std::string bytes = value(*e.operands[0]);
    const std::string request = fmt::format("context.reserve({0}, {0}_life, {1}, {2})", nameOf(*e.variable), bytes,
                                            declarationSite(*e.variable));
    const auto filling = firstContents.find(e.variable);
    return filling != firstContents.end() ? fmt::format("({}, {})", request, filling->second) : request;
}

std::string CodePrinter::moveBytes(const Expression& e) {
    const auto siteOf = [&](std::size_t operand) { return site(e, {dvmh::Role::Copies}, e.operands[operand]); };
    const std::string arguments = values(e.operands);
    const std::string target = siteOf(0);
    if (e.kind == Kind::FillBytes)
        return fmt::format("{}(context, {}, {})", byLeader("fillBytes"), arguments, target);
    return fmt::format("copyBytes{}(context, {}, {}, {})", scope_->byTeam ? "InTeam" : "", arguments, target,
                       siteOf(1));
}

std::string CodePrinter::block(const Expression& e) {
    const std::string statements = print(*e.statement, 4);
    return fmt::format("([&]() -> {} {{\n{}{}return {};\n{}}}())", typeName(e.type), statements, indent(4),
                       values(e.operands), indent(3));
}

std::string CodePrinter::addressOf(const Variable& variable) const {
    if (variable.sizedLate)
        return nameOf(variable) + ".address()";
    return inMemory(variable) ? nameOf(variable) : fmt::format("Address(&{})", nameOf(variable));
}

std::string CodePrinter::declarationSite(const Variable& variable) {
    return sites_.add({{}, variable.name, &variable, true});
}

bool CodePrinter::inMemory(const Variable& variable) const {
    return variable.outer && !byValue_.contains(&variable);
}

analysis::Update CodePrinter::updateOf(const Expression& place) const {
    if (const auto found = updates_.find(&place); found != updates_.end())
        return found->second.suitsClause() ? found->second : analysis::Update();
    return {place.type != nullptr && place.type->isAggregate() ? dvmh::Role::Copies : dvmh::Role::Plain};
}

/// With no `address`, the access is to the variable that `where` names.
std::string CodePrinter::site(const Expression& where, analysis::Update update, const Expression* address,
                              bool writes) {
    const analysis::PointsTo pointsTo = address != nullptr ? effects_.pointsTo.at(address) : analysis::PointsTo{};
    const Variable* variable = pointsTo.variable != nullptr ? pointsTo.variable : pointsTo.local;
    if (address == nullptr)
        variable = where.variable;
    const Variable* named = variable != nullptr ? variable : analysis::rootOf(*address);
    return sites_.add({where.position, named != nullptr ? named->name : "", variable,
                       variable != nullptr && watched_.contains(variable), update, pointsTo.indirect, writes});
}

} // namespace dvm::emit
