#include "translator/fortran/constructs/array_statements.h"

#include "translator/fortran/intrinsics/intrinsics.h"
#include "translator/fortran/lowering/overlap.h"
#include "translator/fortran/lowering/side_effects.h"
#include "translator/fortran/source/tokens.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace dvm::fortran {
namespace {

using Kind = Expr::Kind;
using StepKind = ArrayStep::Kind;

void require(bool holds) {
    if (!holds)
        throw Unsupported{};
}

bool isReduction(const Expr& e) {
    return e.kind == Kind::Intrinsic && reductionBy(e.name).has_value();
}

bool isNumericOrLogical(const DataType& type) {
    return llvm::is_contained({Category::Integer, Category::Real, Category::Complex, Category::Logical}, type.category);
}

/// The text of each call of a reducing function in the statement, in the order in which they begin.
std::vector<Span> reductionsIn(const Statement& s, const ParsedSource& source) {
    const std::vector<Span> tokens = tokensOf(source.cooked(s.source), s.source.begin);
    const auto isFunction = [&](const std::string& name) {
        const Symbol* symbol = lookUp(s.scope, name);
        return reductionBy(name) && (symbol == nullptr || symbol->rank == 0);
    };
    std::vector<Span> calls;
    std::vector<std::optional<std::size_t>> open; // For each open parenthesis, the call that it belongs to.
    for (const auto& [at, token] : llvm::enumerate(tokens)) {
        if (source.cooked(token) == ")" && !open.empty()) {
            if (open.back())
                calls[*open.back()].end = token.end;
            open.pop_back();
        } else if (source.cooked(token) == "(") {
            const bool reduces = at > 1 && isFunction(std::string(source.cooked(tokens[at - 1]))) &&
                                 source.cooked(tokens[at - 2]) != "%";
            open.push_back(reduces ? std::optional(calls.size()) : std::nullopt);
            if (reduces)
                calls.push_back(tokens[at - 1]);
        }
    }
    return calls;
}

/// What the reducing function gives for an empty array.
std::string startOf(const Expr& call) {
    const bool ofOtherTypes = call.name == "count" || call.name == "dot_product";
    return ofOtherTypes ? "0" : fmt::format("{}([{} ::])", call.name, spellType(call.type));
}

/// Whether the value uses an element of an array or a component of a structure.
bool readsParts(const Expr& value) {
    bool reads = false;
    forEachPart(&value, [&](const Expr& part) { reads |= part.kind == Kind::Element || part.kind == Kind::Component; });
    return reads;
}

/// Whether computing each element on its own costs no more than computing them all, and has no side effects.
bool splitsIntoElements(const Expr* e) {
    if (e == nullptr || e->kind == Kind::Constant || (e->kind == Kind::Intrinsic && isInquiry(e->name)))
        return true;
    if (e->kind == Kind::Unknown || e->kind == Kind::Array ||
        (e->kind == Kind::Call && (e->symbol == nullptr || !e->symbol->pure) &&
         (e->symbol == nullptr || e->symbol->kind != Symbol::Kind::StatementFunction)))
        return false;
    const bool takesArray = llvm::any_of(e->operands, [](const Expr* part) { return part && part->rank > 0; });
    if (e->kind == Kind::Call && !e->symbol->elemental && (takesArray || e->rank > 0))
        return false;
    const bool locates = llvm::is_contained({"maxloc", "minloc", "findloc"}, e->name);
    if (e->kind == Kind::Intrinsic && takesArray && (e->rank == 0 || locates))
        return false;
    return llvm::all_of(e->operands, splitsIntoElements);
}

} // namespace

/// Its functions throw Unsupported for a statement that cannot be divided.
class ArrayStatements::Divider {
public:
    explicit Divider(ArrayStatements& region) : region_(region) {}

    ArrayStatement divide(const Statement& s) {
        require(s.kind == Statement::Kind::Assign || s.kind == Statement::Kind::Where);
        Statement last = withoutReductions(s);
        const std::vector<const Expr*> targets = targetsIn(last);
        require(!targets.empty());
        if (targets[0]->rank == 0) {
            require(!result_.steps.empty());
            addStep(StepKind::Scalars, std::move(last), *targets[0], "");
            return std::move(result_);
        }
        const bool allocates = s.kind == Statement::Kind::Assign && mayAllocate(*targets[0], *last.operands[1]);
        if (s.kind == Statement::Kind::Assign && readsOtherElements(*targets[0], *last.operands[1]))
            setValueAside(last);
        if (targets.size() > 1)
            requireNoReductionOf(targets);
        forEachStatement({&last, 1}, [&](const Statement& inner) { requireIndependent(inner, targets); });
        const Expr& shaped = allocates ? *last.operands[1] : *targets[0];
        addStep(StepKind::Elements, std::move(last), shaped, "");
        return std::move(result_);
    }

private:
    Statement withoutReductions(Statement s) {
        // The assignment of a WHERE statement has the text of the whole statement.
        if (s.source.begin != scanned_) {
            require(calls_.empty());
            llvm::append_range(calls_, reductionsIn(s, source_));
            scanned_ = s.source.begin;
        }
        const bool sharesText = !s.body.empty() && s.body[0].source.begin == s.source.begin;
        for (const Expr*& operand : s.operands)
            operand = withoutReductions(operand, s);
        require(sharesText || calls_.empty());
        for (std::vector<Statement>* list : {&s.body, &s.otherwise})
            for (Statement& inner : *list)
                inner = withoutReductions(inner);
        return s;
    }

    /// Typed expressions have no places in the text, so the calls are matched by their order and their names.
    const Expr* withoutReductions(const Expr* e, const Statement& s) {
        if (e == nullptr)
            return e;
        Span text;
        if (isReduction(*e)) {
            require(!calls_.empty() && isWrittenAs(*e, calls_.front(), s.scope));
            text = calls_.front();
            calls_.pop_front();
        }
        Expr changed = *e;
        for (const Expr*& operand : changed.operands)
            operand = withoutReductions(operand, s);
        if (changed.operands != e->operands)
            e = &region_.expressions_.emplace_back(std::move(changed));
        if (!isReduction(*e) || e->rank > 0)
            return e;

        require(isNumericOrLogical(e->type) && llvm::all_of(e->operands, splitsIntoElements));
        require(e->name != "dot_product" || e->type.category != Category::Logical);
        reduced_.push_back(e);
        const Expr& total = newTemporary(*e, source_.spell(text));
        // Of a statement that the host runs, the model needs only what it assigns.
        const Expr& someValue =
            region_.expressions_.emplace_back(Expr{.kind = Kind::Constant, .type = e->type, .numbers = {{}}});
        setOnHost(assignment(total, someValue, text, s), startOf(*e));
        addStep(StepKind::Reduction, assignment(total, *e, text, s), *e->operands[0], replace(text, total));
        return &total;
    }

    [[nodiscard]] bool isWrittenAs(const Expr& call, Span text, const Scope* scope) const {
        const std::vector<std::vector<const Symbol*>> names = namesIn(source_.cooked(text), scope);
        bool matches = source_.cooked(text).starts_with(call.name);
        forEachPart(&call, [&](const Expr& part) {
            matches &= part.kind != Kind::Name || part.rank == 0 ||
                       llvm::any_of(names, [&](const auto& chain) { return chain[0] == part.symbol; });
        });
        return matches;
    }

    /// Whether storing one element of the target could change what another element is computed from.
    [[nodiscard]] bool readsOtherElements(const Expr& target, const Expr& value) const {
        if (&value == &target)
            return readsMemoryOf(target, &value, [&](const Expr& part) { return &part != &target; });
        return mayOverlap(target, value) || callsReaderOf(target, value, region_.unit_) ||
               readsMemoryOf(target, &value, [](const Expr& part) { return part.rank == 0; });
    }

    /// A temporary array is allocated before the region, so its shape must be known there.
    void setValueAside(Statement& s) {
        const Expr& target = *s.operands[0];
        const Expr& value = *s.operands[1];
        require(isNumericOrLogical(value.type) && splitsIntoElements(&value) && !mayAllocate(target, value));
        const Span text = valueTextOf(s, source_);
        const Expr& aside = newTemporary(value, source_.spell(text));
        addStep(value.rank > 0 ? StepKind::Elements : StepKind::Scalars, assignment(aside, value, text, s),
                value.rank > 0 ? target : value, replace(text, aside));
        s.operands[1] = &aside;
        if (value.rank == 0)
            return;

        HostShapes shapes = shapesIn(region_.scope_.parent);
        const std::string extents = fmt::to_string(fmt::join(shapes.extentsOf(target), ", "));
        require(llvm::none_of(shapes.scalars, [&](const Symbol* read) { return region_.changed_.contains(read); }));
        for (const std::string& condition : shapes.conditions)
            result_.allocations.push_back(fmt::format("if ({}) then", condition));
        result_.allocations.push_back(fmt::format("allocate({}({}))", aside.symbol->name, extents));
        result_.allocations.insert(result_.allocations.end(), shapes.conditions.size(), "end if");
    }

    /// All reductions are done before the first assignment of a WHERE construct.
    void requireNoReductionOf(const std::vector<const Expr*>& targets) const {
        for (const Expr* call : reduced_)
            for (const Expr* target : targets)
                require(!readsMemoryOf(*target, call, [](const Expr&) { return true; }));
    }

    void requireIndependent(const Statement& s, const std::vector<const Expr*>& targets) const {
        require(s.kind == Statement::Kind::Assign || s.kind == Statement::Kind::Where);
        for (const Expr* operand : s.operands)
            require(splitsIntoElements(operand) &&
                    llvm::none_of(targets, [&](const Expr* target) { return readsOtherElements(*target, *operand); }));
    }

    /// A variable with the type and rank of the value, which is written as `text`.
    const Expr& newTemporary(const Expr& value, const std::string& text) {
        Symbol& temporary = region_.temporaries_.emplace_back();
        temporary.kind = Symbol::Kind::Variable;
        temporary.name = fmt::format("dvmh_temporary{}", region_.temporaries_.size());
        temporary.owner = &region_.scope_;
        temporary.type = value.type;
        temporary.rank = value.rank;
        temporary.allocatable = value.rank > 0;
        temporary.shape = value.rank > 0 ? Symbol::Shape::Deferred : Symbol::Shape::Explicit;
        region_.scope_.names[temporary.name] = &temporary;
        result_.temporaries.emplace_back(&temporary, llvm::StringRef(text).trim());
        const Expr& name = region_.unit_.pathOf({&temporary});
        region_.unit_.checkedTargets.insert(&name);
        return name;
    }

    /// A new statement, at `text` within `user`.
    static Statement assignment(const Expr& target, const Expr& value, Span text, const Statement& user) {
        return {.kind = Statement::Kind::Assign,
                .source = text,
                .end = text.end,
                .scope = user.scope,
                .operands = {&target, &value}};
    }

    /// Puts the temporary in place of the user's text. Returns host code that assigns that text to it.
    std::string replace(Span text, const Expr& temporary) {
        const auto isWithin = [&](const auto& replacement) { return contains(text, replacement.first); };
        std::string code = temporary.symbol->name;
        if (temporary.rank > 0)
            code += fmt::format("({})", fmt::join(std::vector<std::string>(temporary.rank, ":"), ","));
        code += " = ";
        std::size_t from = text.begin;
        for (const auto& [part, name] : llvm::make_filter_range(result_.replacements, isWithin)) {
            code += source_.spell({from, part.begin}) + name;
            from = part.end;
        }
        std::erase_if(result_.replacements, isWithin);
        result_.replacements.emplace_back(text, temporary.symbol->name);
        return code + source_.spell({from, text.end});
    }

    void setOnHost(Statement s, const std::string& value) {
        std::string text = fmt::format("{} = {}", s.operands[0]->symbol->name, value);
        result_.steps.push_back({StepKind::OnHost, std::move(s), std::move(text)});
    }

    /// The step runs over the elements of `shaped`.
    void addStep(StepKind kind, Statement s, const Expr& shaped, std::string text) {
        HostShapes shapes = shapesIn(s.scope);
        std::vector<std::string> extents = shapes.extentsOf(shaped);
        evaluateBoundsOnHost(s);
        result_.steps.push_back({kind, std::move(s), std::move(text), std::move(extents), shapes.integers});
    }

    /// The bounds of sections are like those of a parallel loop: an array that they read need not be on the device.
    void evaluateBoundsOnHost(Statement& s) {
        for (const Expr*& operand : s.operands)
            operand = withHostBounds(operand, false, s);
        for (std::vector<Statement>* list : {&s.body, &s.otherwise})
            for (Statement& inner : *list)
                evaluateBoundsOnHost(inner);
    }

    const Expr* withHostBounds(const Expr* e, bool isBound, const Statement& s) {
        if (e == nullptr)
            return e;
        if (isBound && e->kind != Kind::Triplet && e->rank == 0 && e->type.category == Category::Integer)
            return readsParts(*e) ? boundOnHost(*e, s) : e;
        Expr changed = *e;
        for (const auto& [number, operand] : llvm::enumerate(changed.operands))
            operand = withHostBounds(
                operand, e->kind == Kind::Triplet || (e->kind == Kind::Element && e->rank > 0 && number > 0), s);
        return changed.operands != e->operands ? &region_.expressions_.emplace_back(std::move(changed)) : e;
    }

    /// Equal bounds get the same temporary, so that equal sections still look equal.
    const Expr* boundOnHost(const Expr& bound, const Statement& s) {
        for (const ArrayStep& step : result_.steps)
            if (step.kind == StepKind::OnHost && isSame(step.statement.operands[1], &bound))
                return step.statement.operands[0];
        const std::string value = shapesIn(s.scope).integer(bound);
        const Expr& temporary = newTemporary(bound, value);
        setOnHost(assignment(temporary, bound, s.source, s), value);
        return &temporary;
    }

    [[nodiscard]] HostShapes shapesIn(const Scope* scope) const {
        HostShapes shapes(source_, scope);
        shapes.mayReadElements = true;
        return shapes;
    }

    ArrayStatements& region_;
    const ParsedSource& source_ = region_.unit_.source;
    ArrayStatement result_;
    std::size_t scanned_ = SIZE_MAX;   ///< Where the statement begins that `calls_` come from.
    std::deque<Span> calls_;           ///< The reductions in its text that have no expression yet.
    std::vector<const Expr*> reduced_; ///< The calls that have got steps.
};

const ArrayStatement* ArrayStatements::find(const Statement& s) {
    const auto [entry, isNew] = known_.try_emplace(&s);
    try {
        if (isNew)
            entry->second = Divider(*this).divide(s);
    } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): it stays in a serial step
    }
    return entry->second ? &*entry->second : nullptr;
}

} // namespace dvm::fortran
