#include "translator/fortran/constructs/parallel_loop.h"

#include "translator/analysis/data_sharing/last_values.h"
#include "translator/constructs/loop_clauses.h"
#include "translator/fortran/constructs/implicit_calls.h"
#include "translator/fortran/lowering/body_lowering.h"
#include "translator/fortran/source/array_references.h"
#include "translator/fortran/source/library_calls.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using constructs::Role;
using constructs::ValueKind;
using directives::Phrase;
using model::Refusal;

ValueKind valueKindOf(Category category) {
    switch (category) {
    case Category::Integer: return ValueKind::Integer;
    case Category::Real: return ValueKind::Real;
    case Category::Complex: return ValueKind::Complex;
    case Category::Logical: return ValueKind::Logical;
    case Category::Unknown:
    case Category::Character:
    case Category::Derived: break;
    }
    return ValueKind::Other;
}

/// What keeps a clause from giving the variable this role, if anything.
const char* obstacleTo(Role role, const Symbol& variable) {
    if (role == Role::Private && variable.intentIn)
        return "it is INTENT(IN)";
    if (role == Role::Location && variable.type.category != Category::Integer &&
        variable.type.category != Category::Real)
        return "it is neither integer nor real";
    return isOpenEnded(variable) ? "its size is not known" : nullptr;
}

/// What keeps OpenMP from giving each thread a copy of the variable, if anything.
const char* obstacleToCopy(const Symbol& symbol) {
    if (symbol.inNamelist)
        return "is in a NAMELIST";
    if (symbol.kind == Symbol::Kind::Association)
        return "is an ASSOCIATE name";
    return symbol.equivalenced || symbol.crayPointee ? "shares memory with another variable" : nullptr;
}

/// Why a private variable cannot get its serial value after the loop, if its declaration shows that.
const char* obstacleToLastValue(const Symbol& symbol, Types& types) {
    if (symbol.pointer)
        return "it is a pointer";
    if (types.layoutOf(symbol.type) == nullptr || symbol.type.polymorphic)
        return "the size of its type is not known";
    return hasDefaultValues(symbol.type) ? "its type has default values, or components that are allocatable or pointers"
                                         : "";
}

/// The only statement of the loop's body, apart from any CONTINUE. Null if there are none or several.
const Statement* innerLoop(const Statement& outer) {
    const auto isEmpty = [](const Statement& s) { return s.kind == Statement::Kind::Nothing; };
    const auto first = llvm::find_if_not(outer.body, isEmpty);
    return first != outer.body.end() && std::all_of(std::next(first), outer.body.end(), isEmpty) ? &*first : nullptr;
}

/// The lowest start of a red-black loop: `DO i = c + MOD(..., 2), n, 2`, in which only the call of MOD depends on the
/// outer indices. Nothing for any other loop.
std::optional<std::string> earliestStartOf(const std::vector<const Statement*>& nest, const ParsedSource& source) {
    const Statement& loop = *nest.back();
    const auto usesIndex = [&](const std::string& text) {
        return llvm::any_of(namesIn(text, loop.scope), [&](const std::vector<const Symbol*>& chain) {
            return llvm::any_of(nest, [&](const Statement* outer) { return outer->symbols[0] == chain[0]; });
        });
    };
    std::string start(source.cooked(loop.operandSources[0]));
    std::erase(start, ' ');
    const std::size_t begin = start.find("mod(");
    if (nest.size() < 2 || constantOf(loop.operands[2]) != 2 || begin == std::string::npos || !usesIndex(start))
        return std::nullopt;
    std::size_t end = start.find('(', begin) + 1;
    for (int depth = 1; depth > 0; ++end)
        depth += static_cast<int>(start[end] == '(') - static_cast<int>(start[end] == ')');
    const auto with = [&](const char* value) { return start.substr(0, begin) + value + start.substr(end); };
    if (!start.substr(0, end).ends_with(",2)") || usesIndex(with("(1)")))
        return std::nullopt;
    return fmt::format("dvmh_min({}, {})", with("(1)"), with("(-1)"));
}

} // namespace

std::vector<const Statement*> readNest(const Marker& marker, const Statement& outermost, const ParsedSource& source) {
    const std::vector<directives::Token> indices = marker.directive.indexNames();
    if (indices.size() > DVMH_MAX_DEPTH)
        marker.directive.refuse(fmt::format("can take at most {} loops", DVMH_MAX_DEPTH));
    std::vector<const Statement*> nest;
    const Statement* next = &outermost;
    for (const auto& [phrase] : marker.directive.all<directives::LoopIndex>()) {
        const directives::Token& index = indices[nest.size()];
        const Symbol* named = marker.variable(phrase).symbol;
        if (next == nullptr || next->kind != Statement::Kind::Do)
            throw Refusal{index.position, fmt::format("the loop over '{}' must be the whole body of the loop over '{}'",
                                                      index.text, indices[nest.size() - 1].text)};
        if (next->symbols[0] != named)
            throw Refusal{index.position,
                          fmt::format("{} names '{}' here, but the loop at line {} is over '{}'; list the indices "
                                      "outermost first",
                                      marker.directive.title, index.text, source.position(next->source.begin).line,
                                      declaredName(*next->symbols[0], source))};
        if (named->type.category != Category::Integer || named->type.kind > 8)
            throw Refusal{index.position,
                          fmt::format("the index '{}' must be an integer of at most 8 bytes", index.text)};
        nest.push_back(next);
        next = innerLoop(*next);
    }
    return nest;
}

/// Resolves the names in the clauses, and declares each iteration's own variables.
class ParallelLoop::ClauseScope final : public constructs::LoopScope {
public:
    ClauseScope(ParallelLoop& loop, OuterVariables& outer, BodyLowering& lowering, const Scope* scope)
        : loop_(loop), marker_(loop.marker_), directive_(marker_.directive), source_(loop.unit_.source), outer_(outer),
          lowering_(lowering), scope_(scope) {}

    void declareIndex(const Statement& loop, const directives::Token& name) {
        const Symbol& index = *loop.symbols[0];
        const std::optional<long> step =
            loop.operands[2] != nullptr && !isRedBlack(loop) ? constantOf(loop.operands[2]) : 1;
        if (step == 0)
            throw Refusal{source_.position(loop.source.begin), "the step of a loop cannot be zero"};
        copyOnHost(index, name.text, Role::Index);
        loop_.step_.axes.push_back({lowering_.declareIndex(index), model::comparisonOfDo(step)});
        loop_.spelling_.indices.push_back({index.type.kind, step});
        loop_.spelling_.privates.push_back(name.text);
    }

    std::optional<constructs::ListedVariable> describe(Phrase name, Role role) override {
        const Expr& variable = marker_.variable(name);
        return constructs::ListedVariable{.id = variable.symbol,
                                          .distributed = loop_.unit_.distributed.of(variable.symbol) != nullptr,
                                          .obstacle = obstacleTo(role, *variable.symbol),
                                          .values = valueKindOf(variable.type.category),
                                          .typeName = spellAnyType(variable.type),
                                          .isArray = variable.rank > 0};
    }

    void declarePrivate(Phrase phrase) override {
        const Symbol& variable = *marker_.variable(phrase).symbol;
        const directives::Token& name = directive_.firstToken(phrase);
        copyOnHost(variable, name.text, Role::Private);
        lowering_.declarePrivate(variable);
        loop_.privates_.push_back({&variable, name.text});
        // gfortran gives a thread's copy no default values, so it starts as the shared one.
        const bool initialized = !variable.pointer && !variable.isResult && hasDefaultValues(variable.type);
        (initialized ? loop_.spelling_.copiedIn : loop_.spelling_.privates).push_back(name.text);
    }

    model::Reduction declareReduction(const directives::Reduction& clause) override {
        const Expr& variable = marker_.variable(clause.variable);
        const directives::Token& name = directive_.firstToken(clause.variable);
        const bool isArray = variable.rank > 0;
        if (isArray)
            copied_.push_back(variable.symbol);
        else
            copyOnHost(*variable.symbol, name.text, Role::Reduction);
        try {
            model::Reduction reduction{.variable = outer_.get(variable, scope_)};
            loop_.unit_.types.lower(variable.type);
            reduction.copy =
                isArray ? lowering_.declareReducedArray(variable) : lowering_.declareCopy(*variable.symbol);
            loop_.spelling_.reductions.emplace_back(
                emit::FortranLoop::Reduced{name.text, spellType(variable.type), variable.rank}, std::nullopt);
            if (clause.location)
                declareLocation(*clause.location, reduction);
            return reduction;
        } catch (const Unsupported& failure) {
            throw Refusal{name.position,
                          fmt::format("the reduction of '{}' is not supported: {}", name.text, failure.reason)};
        }
    }

    /// The host evaluates all bounds once, so they cannot use what `clauses` has given to each iteration by now.
    void addBounds(const Statement& loop, const constructs::LoopClauses& clauses) {
        for (const auto& [operand, span] : llvm::zip(loop.operands, loop.operandSources)) {
            const model::Position position = source_.position(span.begin);
            for (const std::vector<const Symbol*>& chain : namesIn(source_.cooked(span), loop.scope))
                if (clauses.roleOf(chain[0]) != nullptr && (!isRedBlack(loop) || operand != loop.operands[0]))
                    throw Refusal{position,
                                  fmt::format("the bounds of a parallel loop cannot depend on '{}', which is {}",
                                              chain[0]->name, clauses.roleOf(chain[0]))};
            llvm::append_range(loop_.step_.header, lowering_.readsOf(*operand));
            loop_.spelling_.header.push_back(withLibraryCalls(source_.spell(span)));
        }
        if (std::vector<std::string>& header = loop_.spelling_.header; isRedBlack(loop)) {
            loop_.spelling_.skip = fmt::format("if ({0} < {1} .or. dvmh_mod({0} - ({1}), 2) /= 0) cycle",
                                               loop.symbols[0]->name, header.end()[-3]);
            header.end()[-3] = loop_.earliestStart_.value_or("");
            header.back() = "1";
            lowering_.declareRedBlack();
        }
        if (loop.operands[2] == nullptr)
            loop_.spelling_.header.emplace_back("1");
    }

    /// A procedure that the loop calls would still see the shared variable.
    void noteGlobals() {
        bool calls = false;
        model::forEachExpression(*loop_.step_.body.code,
                                 [&](const Expression& e) { calls |= e.kind == Expression::Kind::Call; });
        for (const Symbol* symbol : copied_)
            if (calls && isGlobal(*symbol) && loop_.unit_.types.layoutOf(symbol->type) != nullptr)
                loop_.step_.privateGlobals.push_back(outer_.get(loop_.unit_.pathOf({symbol}), scope_));
        if (const Symbol* shared = lowering_.sharedWithInternal())
            runInPlace(declaredName(*shared, source_), "is used by an internal procedure; pass it as an argument");
    }

    [[nodiscard]] Array describeArray(Phrase array) const override {
        const Expr& path = marker_.expression(array);
        return {rootOf(path), isDesignator(path) && path.symbol != nullptr ? static_cast<std::size_t>(path.rank) : 0};
    }

    const model::Variable* sharedArray(Phrase array) override {
        try {
            return outer_.get(marker_.expression(array), scope_);
        } catch (const Unsupported& failure) {
            throw Refusal{directive_.positionOf(array), "the clause is not supported: " + failure.reason};
        }
    }

    [[nodiscard]] std::optional<long> constant(Phrase phrase) const override {
        return constantOf(&marker_.expression(phrase));
    }

    [[nodiscard]] std::string integer(Phrase phrase) const override { return marker_.integer(phrase); }

private:
    [[nodiscard]] bool isRedBlack(const Statement& loop) const {
        return loop_.earliestStart_ && &loop == loop_.nest_.back();
    }

    /// Gives each of the host's threads a copy of the variable, or else runs the loop with one thread.
    void copyOnHost(const Symbol& variable, const std::string& name, Role role) {
        copied_.push_back(&variable);
        if (const char* obstacle = obstacleToCopy(variable))
            runInPlace(name, obstacle);
        else if (loop_.unit_.openMp.isThreadPrivate(variable))
            runInPlace(name, "is threadprivate");
        else if (role != Role::Private && (variable.pointer || variable.allocatable))
            runInPlace(name, "is allocatable or a pointer");
        else if (variable.isResult && variable.rank == 0)
            redeclare(variable, name);
    }

    void redeclare(const Symbol& result, const std::string& name) {
        bool captured = false;
        for (const Symbol& function : source_.program().symbols)
            if (function.kind == Symbol::Kind::StatementFunction)
                forEachPart(function.value, [&](const Expr& part) { captured |= part.symbol == &result; });
        if (captured)
            runInPlace(name, "is the function's result and a statement function uses it");
        else if (!result.pointer && !result.allocatable && result.type.category != Category::Character)
            loop_.spelling_.results.push_back({name, spellAnyType(result.type), 0});
    }

    void runInPlace(const std::string& name, std::string_view why) {
        if (!std::exchange(loop_.spelling_.inPlace, true))
            loop_.unit_.diagnostics.warning(directive_.position,
                                            fmt::format("on the CPU this loop has one thread, as '{}' {}", name, why));
    }

    void declareLocation(Phrase phrase, model::Reduction& reduction) {
        const Expr& location = marker_.variable(phrase);
        const directives::Token& name = directive_.firstToken(phrase);
        copyOnHost(*location.symbol, name.text, Role::Location);
        reduction.location = outer_.get(location, scope_);
        reduction.locationCopy = lowering_.declareCopy(*location.symbol);
        loop_.spelling_.reductions.back().second = {name.text, spellType(location.type), location.rank};
    }

    ParallelLoop& loop_;
    const Marker& marker_;
    const SourceDirective& directive_;
    const ParsedSource& source_;
    OuterVariables& outer_;
    BodyLowering& lowering_;
    const Scope* scope_;
    std::vector<const Symbol*> copied_;
};

ParallelLoop::ParallelLoop(const Marker& marker, std::vector<const Statement*> nest, UnitLowering& unit,
                           OuterVariables& outer, const Scope* scope, const SymbolSet& changed, bool inPlace)
    : marker_(marker), nest_(std::move(nest)), unit_(unit),
      step_{unit.source.listing().place(marker.directive.position)},
      earliestStart_(earliestStartOf(nest_, unit.source)) {
    step_.level = model::Level::Parallel;
    spelling_.inPlace = inPlace;
    const SourceDirective& directive = marker.directive;
    unit.build.position = directive.position;
    BodyLowering lowering(unit, outer, scope, step_.body, &changed);
    ClauseScope names(*this, outer, lowering, scope);
    constructs::LoopClauses clauses(directive, names, step_);
    names.addBounds(*nest_[0], clauses);
    const std::vector<directives::Token> indices = directive.indexNames();
    for (const auto& [loop, name] : llvm::zip_equal(nest_, indices)) {
        clauses.addIndex(loop->symbols[0], name);
        names.declareIndex(*loop, name);
    }
    clauses.addCopies();
    for (const Statement* loop : llvm::drop_begin(nest_))
        names.addBounds(*loop, clauses);
    llvm::append_range(spelling_.header, clauses.headerWords());
    mapLoop(outer, lowering, scope);

    lowering.defineStep(nest_.back()->body, nest_.back());
    names.noteGlobals();
    for (Private& variable : privates_) {
        variable.copy = lowering.copyOf(*variable.symbol);
        if (variable.copy != nullptr)
            step_.privates.push_back(variable.copy);
    }
    clauses.addDependences();

    for (const auto& [variable, root, where, description, last, storedPointer] : outer.entries())
        if (variable->rank == 0 && !variable->member && description.guards.empty() && !isGlobal(*root) &&
            !root->isResult && obstacleToCopy(*root) == nullptr)
            copyable_[variable] = description.designator;
    // A directive of the user's to gfortran must stay right before its loop.
    const Listing& listing = unit.source.listing();
    for (std::size_t line = directive.line; line < unit.source.lineOf(nest_.back()->source.begin); ++line)
        spelling_.mayVectorize &= !listing.form().afterSentinel(listing.lines()[line].text, "gcc$");
}

void ParallelLoop::keepSerialValues(const VariableFlow& flow, OuterVariables& outer, const Scope* scope,
                                    bool oneThread) {
    const auto original = [&](const Symbol* symbol) {
        try {
            return outer.get(unit_.pathOf({symbol}), scope);
        } catch (const Unsupported& failure) {
            marker_.directive.refuse(
                fmt::format("cannot give '{}' its serial value after the loop: {}", symbol->name, failure.reason));
        }
    };
    for (const auto& [loop, axis] : llvm::zip_equal(nest_, step_.axes)) {
        const analysis::Liveness live = flow.after(*nest_[0], *loop->symbols[0]);
        if (live != analysis::Liveness::Dead && earliestStart_ && loop == nest_.back())
            analysis::reportLostValue(
                {.name = axis.index->name, .liveness = live, .obstacle = "its loop is a red-black sweep"}, step_,
                unit_.diagnostics);
        else if (live != analysis::Liveness::Dead)
            axis.original = original(loop->symbols[0]);
    }

    for (const model::Variable* shared : oneThread ? analysis::findUnlistedPrivates(step_) : model::VariableSet())
        if (const OuterVariables::Entry& entry = outer.entryOf(shared); entry.description.use.empty())
            privates_.push_back({entry.root, entry.description.designator, shared});
    for (const auto& [symbol, name, copy] : privates_) {
        const analysis::Liveness live = flow.after(*nest_[0], *symbol);
        if (live == analysis::Liveness::Dead)
            continue;
        analysis::keepLastValue(
            {name, live, copy, std::bind_front(original, symbol), obstacleToLastValue(*symbol, unit_.types)}, step_,
            unit_.diagnostics);
        spelling_.lastValues.resize(step_.lastValues.size(), name);
    }
}

LoopRewrite ParallelLoop::rewrite(StepNumber number) const {
    return {number, &marker_.directive, nest_, spelling_, introduceProcedures(*nest_[0], unit_.source), copyable_};
}

} // namespace dvm::fortran
