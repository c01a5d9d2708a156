#include "translator/fortran/constructs/parallel_loop.h"

#include "translator/analysis/data_sharing/last_values.h"
#include "translator/constructs/loop_clauses.h"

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
        next = onlyStatementIn(*next);
    }
    return nest;
}

/// Resolves the names in the clauses, and declares each iteration's own variables.
class ParallelLoop::ClauseScope final : public constructs::LoopScope {
public:
    explicit ClauseScope(ParallelLoop& loop) : loop_(loop) {}

    void declareIndex(const LoopControl& control, const directives::Token& name) {
        const std::optional<long> stride = isRedBlack(control) ? 1 : control.stride();
        if (stride == 0)
            throw Refusal{source_.position(control.loop->source.begin), "the step of a loop cannot be zero"};
        builder_.addIndex(control, name.text, stride);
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
        builder_.addPrivate(variable, name.text);
        loop_.privates_.emplace_back(&variable, name.text);
    }

    model::Reduction declareReduction(const directives::Reduction& clause) override {
        const directives::Token& name = directive_.firstToken(clause.variable);
        model::Reduction reduction = builder_.declareReduction(marker_.variable(clause.variable), name);
        try {
            if (clause.location)
                builder_.declareLocation(marker_.variable(*clause.location),
                                         directive_.firstToken(*clause.location).text, reduction);
        } catch (const Unsupported& failure) {
            throw Refusal{name.position,
                          fmt::format("the reduction of '{}' is not supported: {}", name.text, failure.reason)};
        }
        return reduction;
    }

    /// The host evaluates all bounds once, so they cannot use what `clauses` has given to each iteration by now.
    void addBounds(const LoopControl& control, const constructs::LoopClauses& clauses) {
        for (const Span span : llvm::drop_begin(control.sources, isRedBlack(control) ? 1 : 0))
            for (const std::vector<const Symbol*>& chain : namesIn(source_.cooked(span), control.loop->scope))
                if (clauses.roleOf(chain[0]) != nullptr)
                    throw Refusal{source_.position(span.begin),
                                  fmt::format("the bounds of a parallel loop cannot depend on '{}', which is {}",
                                              chain[0]->name, clauses.roleOf(chain[0]))};
        builder_.addBounds(control);
        if (std::vector<std::string>& header = builder_.spelling.header; isRedBlack(control)) {
            builder_.spelling.skip = fmt::format("if ({0} < {1} .or. dvmh_mod({0} - ({1}), 2) /= 0) cycle",
                                                 control.index->name, header.end()[-3]);
            header.end()[-3] = loop_.earliestStart_.value_or("");
            header.back() = "1";
            builder_.lowering.declareRedBlack();
        }
    }

    [[nodiscard]] Array describeArray(Phrase array) const override {
        const Expr& path = marker_.expression(array);
        return {rootOf(path), isDesignator(path) && path.symbol != nullptr ? static_cast<std::size_t>(path.rank) : 0};
    }

    const model::Variable* sharedArray(Phrase array) override {
        try {
            return loop_.region_.outer.get(marker_.expression(array), loop_.region_.scope);
        } catch (const Unsupported& failure) {
            throw Refusal{directive_.positionOf(array), "the clause is not supported: " + failure.reason};
        }
    }

    [[nodiscard]] std::optional<long> constant(Phrase phrase) const override {
        return constantOf(&marker_.expression(phrase));
    }

    [[nodiscard]] std::string integer(Phrase phrase) const override { return marker_.integer(phrase); }

private:
    [[nodiscard]] bool isRedBlack(const LoopControl& control) const {
        return loop_.earliestStart_ && control.loop == loop_.nest_.back();
    }

    ParallelLoop& loop_;
    StepBuilder& builder_ = loop_.builder_;
    const Marker& marker_ = loop_.marker_;
    const SourceDirective& directive_ = marker_.directive;
    const ParsedSource& source_ = loop_.unit_.source;
};

ParallelLoop::ParallelLoop(const Marker& marker, std::vector<const Statement*> nest, const RegionContext& region,
                           bool inPlace)
    : marker_(marker), nest_(std::move(nest)), region_(region),
      builder_(unit_.source.listing().place(marker.directive.position), region),
      earliestStart_(earliestStartOf(nest_, unit_.source)) {
    spelling_.inPlace = inPlace;
    const std::vector<LoopControl> controls = controlsOf(nest_, unit_.source);
    ClauseScope names(*this);
    constructs::LoopClauses clauses(marker.directive, names, step_);
    names.addBounds(controls[0], clauses);
    const std::vector<directives::Token> indices = marker.directive.indexNames();
    for (const auto& [control, name] : llvm::zip_equal(controls, indices)) {
        clauses.addIndex(control.index, name);
        names.declareIndex(control, name);
    }
    clauses.addCopies();
    for (const LoopControl& control : llvm::drop_begin(controls))
        names.addBounds(control, clauses);
    llvm::append_range(spelling_.header, clauses.headerWords());
    mapLoop(region.outer, builder_.lowering, region.scope);

    builder_.lowering.defineStep(nest_.back()->body, nest_.back());
    builder_.finishCopies();
    clauses.addDependences();
}

void ParallelLoop::keepSerialValues(const VariableFlow& flow, bool oneThread) {
    for (const auto& [axis, loop] : llvm::enumerate(nest_)) {
        const analysis::Liveness live = flow.after(*nest_[0], *loop->symbols[0]);
        if (live != analysis::Liveness::Dead && earliestStart_ && loop == nest_.back())
            analysis::reportLostValue(
                {.name = step_.axes[axis].index->name, .liveness = live, .obstacle = "its loop is a red-black sweep"},
                step_, unit_.diagnostics);
        else if (live != analysis::Liveness::Dead)
            builder_.keepIndex(axis, *loop->symbols[0]);
    }

    const model::VariableSet unlisted = oneThread ? analysis::findUnlistedPrivates(step_) : model::VariableSet();
    for (const auto& [symbol, name] : privates_)
        builder_.keepLastValue(*symbol, name, builder_.lowering.copyOf(*symbol), flow.after(*nest_[0], *symbol));
    for (const model::Variable* shared : unlisted)
        if (const OuterVariables::Entry entry = region_.outer.entryOf(shared); entry.description.use.empty())
            builder_.keepLastValue(*entry.root, entry.description.designator, shared,
                                   flow.after(*nest_[0], *entry.root));
}

} // namespace dvm::fortran
