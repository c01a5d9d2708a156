// Flang's tree is traversed explicitly, since parser::Walk would take minutes longer to compile.
#include "translator/fortran/flang/converter.h"

#include <flang/Parser/parse-tree.h>
#include <flang/Semantics/tools.h>

namespace dvm::fortran::flang {
namespace {

using Fortran::common::Indirection;
using Kind = Statement::Kind;

template <class T, class... Others>
constexpr bool isOneOf = (std::is_same_v<T, Others> || ...);

/// Why a GPU cannot run a statement of this type. The text completes "a GPU cannot run it:".
template <class T>
const char* describe() {
    using namespace parser;
    if (isOneOf<T, PrintStmt, WriteStmt, ReadStmt, OpenStmt, CloseStmt, InquireStmt, FlushStmt, RewindStmt,
                BackspaceStmt, EndfileStmt, WaitStmt>)
        return "it does input or output";
    if (isOneOf<T, AllocateStmt, DeallocateStmt>)
        return "it has an ALLOCATE or DEALLOCATE statement";
    if (isOneOf<T, StopStmt, PauseStmt>)
        return "it has a STOP or PAUSE statement";
    if (isOneOf<T, AssignStmt, AssignedGotoStmt>)
        return "it uses an assigned label";
    if (isOneOf<T, NullifyStmt>)
        return "it has a NULLIFY statement";
    return "it has an image control statement";
}

std::string nameOf(const std::optional<parser::Name>& name) {
    return name ? name->ToString() : "";
}

template <class T>
int labelOf(const parser::Statement<T>& statement) {
    return static_cast<int>(statement.label.value_or(0));
}

/// Each overload of `fill` converts one kind of Flang's nodes into the given statement.
class StatementConverter {
public:
    explicit StatementConverter(Converter& converter) : converter_(converter) {}

    template <class List>
    std::vector<Statement> block(const List& nodes) {
        std::vector<Statement> statements;
        for (const auto& node : nodes) {
            fill(statements.emplace_back(), node);
            if (statements.back().scope == nullptr)
                statements.pop_back();
        }
        return statements;
    }

    bool sawEntry = false;

private:
    template <class T>
    const Expr* typed(const T& node) {
        return converter_.expression(semantics::GetExpr(nullptr, node));
    }

    template <class T>
    const Expr* typed(const std::optional<T>& node) {
        return node ? typed(*node) : nullptr;
    }

    template <class T>
    void addSpelled(Statement& s, const T& node) {
        s.operands.push_back(typed(node));
        s.operandSources.push_back(converter_.span(parser::Unwrap<parser::Expr>(node)->source));
    }

    /// Flang turns the END DO of a labelled loop into a CONTINUE without text. It is the statement after the last one.
    [[nodiscard]] parser::CharBlock nextStatement() const {
        const char* begin = lastEnd_ + std::strspn(lastEnd_, "\n; ");
        return {begin, std::strcspn(begin, "\n;")};
    }

    void noteText(parser::CharBlock source) {
        if (!source.empty() && (lastEnd_ == nullptr || source.end() > lastEnd_))
            lastEnd_ = source.end();
    }

    void place(Statement& s, parser::CharBlock source) {
        if (source.empty() && lastEnd_ != nullptr)
            source = nextStatement();
        noteText(source);
        s.source = converter_.span(source);
        s.end = s.source.end;
        s.scope = converter_.scopeAt(source);
    }

    template <class T>
    const T& open(Statement& s, Kind kind, const parser::Statement<T>& first) {
        place(s, first.source);
        s.kind = kind;
        s.label = labelOf(first);
        return first.statement;
    }

    /// Records where the construct ends. The END DO that Flang synthesizes for a labelled loop has no source text.
    template <class... Parts>
    void close(Statement& s, const std::tuple<Parts...>& construct) {
        const auto& last = std::get<sizeof...(Parts) - 1>(construct);
        s.endLabel = labelOf(last);
        noteText(last.source);
        if (!last.source.empty())
            s.end = converter_.span(last.source).end;
        else if (!s.body.empty())
            s.end = s.body.back().end;
    }

    template <class T>
    void fill(Statement& s, const T& node) {
        if constexpr (isOneOf<T, parser::ExecutionPartConstruct, parser::ExecutableConstruct, parser::ActionStmt,
                              parser::WhereBodyConstruct, parser::ForallBodyConstruct, parser::ForallAssignmentStmt>) {
            Fortran::common::visit([&](const auto& inner) { fill(s, inner); }, node.u);
        } else if constexpr (std::is_same_v<T, parser::EntryStmt>) {
            sawEntry = true;
        } else if constexpr (!isOneOf<T, parser::ContinueStmt, parser::FormatStmt, parser::DataStmt,
                                      parser::NamelistStmt>) {
            s.kind = Kind::Other;
            s.name = describe<T>();
        }
    }

    template <class T>
    void fill(Statement& s, const Indirection<T>& node) {
        fill(s, node.value());
    }

    template <class T>
    void fill(Statement& s, const parser::Statement<T>& node) {
        fill(s, open(s, Kind::Nothing, node));
    }

    template <class T>
    void fill(Statement& s, const parser::UnlabeledStatement<T>& node) {
        place(s, node.source);
        fill(s, node.statement);
    }

    void assignment(Statement& s, Kind kind, const evaluate::GenericAssignmentWrapper* wrapper) {
        s.kind = Kind::Call;
        if (wrapper == nullptr || !wrapper->v) {
            s.operands = {converter_.call(nullptr)};
        } else if (const auto* defined = std::get_if<evaluate::ProcedureRef>(&wrapper->v->u)) {
            s.operands = {converter_.call(defined)};
        } else {
            s.kind = kind;
            s.operands = {converter_.expression(&wrapper->v->lhs), converter_.expression(&wrapper->v->rhs)};
        }
    }

    void fill(Statement& s, const parser::AssignmentStmt& node) {
        assignment(s, Kind::Assign, node.typedAssignment.get());
    }

    void fill(Statement& s, const parser::PointerAssignmentStmt& node) {
        assignment(s, Kind::PointerAssign, node.typedAssignment.get());
        if (Fortran::common::visit([](const auto& bounds) { return !bounds.empty(); }, std::get<1>(node.t).u)) {
            s.kind = Kind::Other;
            s.name = "it gives a pointer new bounds";
        }
    }

    void fill(Statement& s, const parser::CallStmt& node) {
        const auto* name = std::get_if<parser::Name>(&std::get<parser::ProcedureDesignator>(node.call.t).u);
        const std::string callee = name != nullptr ? name->ToString() : "";
        const bool isMarker = callee.rfind(markerPrefix, 0) == 0;
        s.kind = isMarker ? Kind::Marker : Kind::Call;
        if (isMarker)
            s.targets = {std::stoi(callee.substr(std::strlen(markerPrefix)))};
        else
            s.operands = {converter_.call(node.typedCall.get())};
        for (const parser::ActualArgSpec& argument : std::get<1>(node.call.t)) {
            const auto& actual = std::get<parser::ActualArg>(argument.t).u;
            if (const auto* exit = std::get_if<parser::AltReturnSpec>(&actual))
                s.targets.push_back(static_cast<int>(exit->v));
            else if (const auto* phrase = std::get_if<Indirection<parser::Expr>>(&actual); phrase && isMarker)
                addSpelled(s, phrase->value());
        }
    }

    /// A statement that a device may be able to record is of the kind Other too. Its one operand is then an Intrinsic:
    /// `stop` or `error stop` with the code, or `write` with the unit, the format, ADVANCE= and the items. What is left
    /// out, or is `*`, is null.
    template <class T>
    void fillRecorded(Statement& s, const char* action, std::optional<std::vector<const Expr*>> parts) {
        s.kind = Kind::Other;
        s.name = describe<T>();
        if (parts)
            s.operands = {converter_.keep({.kind = Expr::Kind::Intrinsic, .operands = *parts, .name = action})};
    }

    void fill(Statement& s, const parser::StopStmt& node) {
        const auto& [kind, code, quiet] = node.t;
        const std::vector<const Expr*> parts{code ? typed(code->v) : nullptr};
        fillRecorded<parser::StopStmt>(s, kind == parser::StopStmt::Kind::Stop ? "stop" : "error stop",
                                       quiet ? std::nullopt : std::optional(parts));
    }

    void fill(Statement& s, const parser::PrintStmt& node) {
        std::vector<const Expr*> parts{nullptr, format(std::get<0>(node.t)), nullptr};
        addItems(std::get<1>(node.t), parts);
        fillRecorded<parser::PrintStmt>(s, "write", parts);
    }

    void fill(Statement& s, const parser::WriteStmt& node) {
        fillRecorded<parser::WriteStmt>(s, "write", partsOf(node));
    }

    std::optional<std::vector<const Expr*>> partsOf(const parser::WriteStmt& node) {
        const parser::IoUnit* unit = node.iounit ? &*node.iounit : nullptr;
        const parser::Format* layout = node.format ? &*node.format : nullptr;
        const Expr* advance = nullptr;
        for (const parser::IoControlSpec& control : node.controls) {
            using Text = parser::IoControlSpec::CharExpr;
            const auto* text = std::get_if<Text>(&control.u);
            if (std::holds_alternative<parser::IoUnit>(control.u))
                unit = &std::get<parser::IoUnit>(control.u);
            else if (std::holds_alternative<parser::Format>(control.u))
                layout = &std::get<parser::Format>(control.u);
            else if (text != nullptr && std::get<Text::Kind>(text->t) == Text::Kind::Advance)
                advance = typed(std::get<1>(text->t));
            else
                return std::nullopt;
        }
        if (unit == nullptr || layout == nullptr || std::holds_alternative<parser::Variable>(unit->u))
            return std::nullopt;
        const auto* number = std::get_if<parser::FileUnitNumber>(&unit->u);
        std::vector<const Expr*> parts{number != nullptr ? typed(number->v) : nullptr, format(*layout), advance};
        addItems(node.items, parts);
        return parts;
    }

    /// The label of a FORMAT statement is the number of an Intrinsic `format`.
    const Expr* format(const parser::Format& node) {
        if (const auto* label = std::get_if<parser::Label>(&node.u))
            return converter_.keep({.kind = Expr::Kind::Intrinsic, .name = "format", .numbers = {{*label}}});
        const auto* text = std::get_if<parser::Expr>(&node.u);
        return text != nullptr ? typed(*text) : nullptr;
    }

    /// An implied DO becomes an ImpliedLoop whose index is `symbol`.
    void addItems(const std::list<parser::OutputItem>& items, std::vector<const Expr*>& parts) {
        for (const parser::OutputItem& item : items) {
            if (const auto* value = std::get_if<parser::Expr>(&item.u)) {
                parts.push_back(typed(*value));
                continue;
            }
            const auto& [inner, control] = std::get<Indirection<parser::OutputImpliedDo>>(item.u).value().t;
            const semantics::Symbol* index = control.name.thing.thing.symbol;
            Expr loop{.kind = index != nullptr ? Expr::Kind::ImpliedLoop : Expr::Kind::Unknown,
                      .operands = {typed(control.lower), typed(control.upper), typed(control.step)},
                      .symbol = index != nullptr ? converter_.symbol(index) : nullptr};
            addItems(inner, loop.operands);
            parts.push_back(converter_.keep(std::move(loop)));
        }
    }

    static void fill(Statement& s, const parser::GotoStmt& node) {
        s.kind = Kind::Goto;
        s.targets = {static_cast<int>(node.v)};
    }

    void fill(Statement& s, const parser::ComputedGotoStmt& node) {
        s.kind = Kind::ComputedGoto;
        s.targets.assign(std::get<0>(node.t).begin(), std::get<0>(node.t).end());
        s.operands = {typed(std::get<1>(node.t))};
    }

    void fill(Statement& s, const parser::ArithmeticIfStmt& node) {
        const auto& [number, negative, zero, positive] = node.t;
        s.kind = Kind::ArithmeticIf;
        s.operands = {typed(number)};
        s.targets = {static_cast<int>(negative), static_cast<int>(zero), static_cast<int>(positive)};
    }

    static void fill(Statement& s, const parser::CycleStmt& node) {
        s.kind = Kind::Cycle;
        s.name = nameOf(node.v);
    }

    static void fill(Statement& s, const parser::ExitStmt& node) {
        s.kind = Kind::Exit;
        s.name = nameOf(node.v);
    }

    void fill(Statement& s, const parser::ReturnStmt& node) {
        s.kind = Kind::Return;
        if (node.v)
            s.operands = {typed(node.v)};
    }

    void fill(Statement& s, const parser::IfStmt& node) {
        s.kind = Kind::If;
        addSpelled(s, std::get<0>(node.t));
        fill(s.body.emplace_back(), std::get<1>(node.t));
    }

    void fill(Statement& s, const parser::IfConstruct& node) {
        const auto& [first, then, others, last, end] = node.t;
        const auto& [name, condition] = open(s, Kind::If, first).t;
        s.name = nameOf(name);
        s.operands = {typed(condition)};
        s.body = block(then);
        close(s, node.t);
        Statement* latest = &s;
        for (const parser::IfConstruct::ElseIfBlock& other : others) {
            latest = &latest->otherwise.emplace_back();
            latest->operands = {typed(std::get<0>(open(*latest, Kind::If, std::get<0>(other.t)).t))};
            latest->body = block(std::get<1>(other.t));
            latest->end = s.end;
        }
        if (last)
            latest->otherwise = block(std::get<1>(last->t));
    }

    void concurrentHeader(Statement& s, const parser::ConcurrentHeader& header) {
        s.operands = {typed(std::get<2>(header.t))};
        for (const parser::ConcurrentControl& control : std::get<1>(header.t)) {
            const auto& [index, first, last, step] = control.t;
            s.symbols.push_back(converter_.symbol(index.symbol));
            s.operands.insert(s.operands.end(), {typed(first), typed(last), typed(step)});
        }
    }

    void fill(Statement& s, const parser::DoConstruct& node) {
        s.name = nameOf(std::get<0>(open(s, Kind::DoWhile, std::get<0>(node.t)).t));
        s.body = block(std::get<1>(node.t));
        close(s, node.t);
        const std::optional<parser::LoopControl>& control = node.GetLoopControl();
        if (!control)
            return;
        if (const auto* bounds = std::get_if<parser::LoopControl::Bounds>(&control->u)) {
            s.kind = Kind::Do;
            s.symbols = {converter_.symbol(bounds->name.thing.symbol)};
            addSpelled(s, bounds->lower);
            addSpelled(s, bounds->upper);
            if (bounds->step)
                addSpelled(s, *bounds->step);
            s.operands.resize(3);
        } else if (const auto* concurrent = std::get_if<parser::LoopControl::Concurrent>(&control->u)) {
            s.kind = Kind::Concurrent;
            concurrentHeader(s, std::get<0>(concurrent->t));
        } else {
            s.operands = {typed(std::get<parser::ScalarLogicalExpr>(control->u))};
        }
    }

    void addCaseRange(Statement& s, const parser::CaseValueRange& values) {
        if (const auto* range = std::get_if<parser::CaseValueRange::Range>(&values.u))
            s.operands.insert(s.operands.end(), {typed(range->lower), typed(range->upper)});
        else
            s.operands.insert(s.operands.end(), 2, typed(std::get<parser::CaseValue>(values.u)));
    }

    void fill(Statement& s, const parser::CaseConstruct::Case& node) {
        const parser::CaseSelector& selector = std::get<0>(open(s, Kind::Case, std::get<0>(node.t)).t);
        if (const auto* ranges = std::get_if<std::list<parser::CaseValueRange>>(&selector.u))
            for (const parser::CaseValueRange& range : *ranges)
                addCaseRange(s, range);
        s.body = block(std::get<1>(node.t));
    }

    void fill(Statement& s, const parser::CaseConstruct& node) {
        const auto& [name, selector] = open(s, Kind::Select, std::get<0>(node.t)).t;
        s.name = nameOf(name);
        s.operands = {typed(selector)};
        s.body = block(std::get<1>(node.t));
        close(s, node.t);
    }

    void fill(Statement& s, const parser::BlockConstruct& node) {
        s.name = nameOf(open(s, Kind::Block, std::get<0>(node.t)).v);
        s.body = block(std::get<2>(node.t));
        close(s, node.t);
    }

    void fill(Statement& s, const parser::AssociateConstruct& node) {
        const auto& [name, associations] = open(s, Kind::Associate, std::get<0>(node.t)).t;
        s.name = nameOf(name);
        for (const parser::Association& association : associations)
            s.symbols.push_back(converter_.symbol(std::get<parser::Name>(association.t).symbol));
        s.body = block(std::get<1>(node.t));
        close(s, node.t);
    }

    /// A SELECT TYPE or SELECT RANK construct.
    template <class... Parts>
    void guardedBlocks(Statement& s, const std::tuple<Parts...>& construct, const char* description) {
        open(s, Kind::Other, std::get<0>(construct));
        s.name = description;
        for (const auto& branch : std::get<1>(construct)) {
            Statement& guarded = s.body.emplace_back();
            open(guarded, Kind::Block, std::get<0>(branch.t));
            guarded.body = block(std::get<1>(branch.t));
        }
        close(s, construct);
    }

    void fill(Statement& s, const parser::SelectTypeConstruct& node) {
        guardedBlocks(s, node.t, "it has a SELECT TYPE construct");
    }

    void fill(Statement& s, const parser::SelectRankConstruct& node) {
        guardedBlocks(s, node.t, "it has a SELECT RANK construct");
    }

    /// A CRITICAL or CHANGE TEAM construct.
    template <class First, class Last>
    void imageControl(Statement& s, const std::tuple<First, parser::Block, Last>& construct) {
        open(s, Kind::Other, std::get<0>(construct));
        s.name = describe<First>();
        s.body = block(std::get<1>(construct));
        close(s, construct);
    }

    void fill(Statement& s, const parser::CriticalConstruct& node) { imageControl(s, node.t); }
    void fill(Statement& s, const parser::ChangeTeamConstruct& node) { imageControl(s, node.t); }

    void fill(Statement& s, const parser::WhereStmt& node) {
        s.kind = Kind::Where;
        s.operands = {typed(std::get<0>(node.t))};
        s.body = {Statement{Kind::Assign, s.source, s.end, s.scope}};
        fill(s.body[0], std::get<1>(node.t));
    }

    void fill(Statement& s, const parser::WhereConstruct& node) {
        const auto& [first, where, others, last, end] = node.t;
        s.operands = {typed(std::get<1>(open(s, Kind::Where, first).t))};
        s.body = block(where);
        close(s, node.t);
        Statement* latest = &s;
        for (const parser::WhereConstruct::MaskedElsewhere& other : others) {
            latest = &latest->otherwise.emplace_back();
            latest->operands = {typed(std::get<0>(open(*latest, Kind::Where, std::get<0>(other.t)).t))};
            latest->body = block(std::get<1>(other.t));
        }
        if (last)
            latest->otherwise = block(std::get<1>(last->t));
    }

    void fill(Statement& s, const parser::ForallStmt& node) {
        s.kind = Kind::Forall;
        concurrentHeader(s, std::get<0>(node.t).value());
        fill(s.body.emplace_back(), std::get<1>(node.t));
    }

    void fill(Statement& s, const parser::ForallConstruct& node) {
        concurrentHeader(s, std::get<1>(open(s, Kind::Forall, std::get<0>(node.t)).t).value());
        s.body = block(std::get<1>(node.t));
        close(s, node.t);
    }

    Converter& converter_;
    const char* lastEnd_ = nullptr; ///< The end of the last statement so far, in the cooked text.
};

bool declaresEntry(const parser::SpecificationPart& part) {
    const auto isEntry = [](const auto& node) {
        return std::holds_alternative<parser::Statement<Indirection<parser::EntryStmt>>>(node.u);
    };
    const auto& implicit = std::get<parser::ImplicitPart>(part.t).v;
    const auto& declarations = std::get<std::list<parser::DeclarationConstruct>>(part.t);
    return std::any_of(implicit.begin(), implicit.end(), isEntry) ||
           std::any_of(declarations.begin(), declarations.end(), isEntry);
}

template <class List>
std::vector<ProgramUnit> unitsOf(const List& nodes, Converter& converter);

template <class T>
ProgramUnit unitOf(const T& node, Converter& converter) {
    constexpr std::size_t parts = std::tuple_size_v<decltype(node.t)>;
    const auto& end = std::get<parts - 1>(node.t);
    ProgramUnit unit{converter.scopeAt(end.source), converter.ownerOfScopeAt(end.source)};
    unit.submodule = std::is_same_v<T, parser::Submodule>;
    unit.endStatement = converter.span(end.source);
    unit.endLabel = labelOf(end);
    if constexpr (!std::is_same_v<T, parser::MainProgram>)
        unit.header = converter.span(std::get<0>(node.t).source);
    else if (std::get<0>(node.t))
        unit.header = converter.span(std::get<0>(node.t)->source);
    if constexpr (!isOneOf<T, parser::Module, parser::Submodule>) {
        StatementConverter statements(converter);
        unit.body = statements.block(std::get<parser::ExecutionPart>(node.t).v);
        unit.hasEntry = statements.sawEntry || declaresEntry(std::get<parser::SpecificationPart>(node.t));
    }
    if (const auto& procedures = std::get<parts - 2>(node.t)) {
        unit.contains = converter.span(std::get<0>(procedures->t).source);
        unit.children = unitsOf(std::get<1>(procedures->t), converter);
    }
    return unit;
}

template <class List>
std::vector<ProgramUnit> unitsOf(const List& nodes, Converter& converter) {
    std::vector<ProgramUnit> units;
    const auto add = [&](const auto& indirection) {
        using T = std::decay_t<decltype(indirection.value())>;
        if constexpr (!isOneOf<T, parser::BlockData, parser::CompilerDirective, parser::OpenACCRoutineConstruct>)
            units.push_back(unitOf(indirection.value(), converter));
    };
    for (const auto& node : nodes)
        Fortran::common::visit(add, node.u);
    return units;
}

} // namespace

std::vector<ProgramUnit> convertUnits(const parser::Program& tree, Converter& converter) {
    return unitsOf(tree.v, converter);
}

} // namespace dvm::fortran::flang
