#include "compare/tools/placement/positions.h"

#include "compare/tools/flow/jumps.h"
#include "compare/tools/placement/mapped_bounds.h"

namespace dvm::placement {
namespace {

using flow::Expression;
using sections::Hoisting;

/// A loop over the directions or the neighbours of a grid has at most this many passes.
constexpr long fewPasses = 27;

/// Whether the statement may be left for another of its routine.
bool goesOnElsewhere(const Statement& statement) {
    bool jumps = false;
    flow::forEachStatement(statement,
                           [&](const Statement& inner) { jumps |= inner.depth > 0 || !inner.targets.empty(); });
    return jumps && flow::canBeLeft(statement);
}

/// Whether the member's record also has a pointer, or an allocatable, that the program uses.
bool liesBesidePointer(const Expression& member, const flow::WholeProgram& program) {
    const std::string& key = program.variable(member.value).key;
    const std::string record = key.substr(0, key.rfind('.') + 1);
    for (int number = 0; number < program.variableCount(); ++number)
        if (const outline::Variable& other = program.variable(number);
            other.kind == outline::Variable::Kind::Member && other.key.starts_with(record) &&
            (other.type == outline::Type::Pointer || other.isPointer || other.isAllocatable))
            return true;
    return false;
}

/// In OpenACC, an update of whole records would give one side the other's pointers. So the footprint is narrowed to the
/// member of one record. Returns false if that is needed but not possible.
bool sparePointers(Footprint& footprint, const flow::Use& use, const Statement& place,
                   const flow::WholeProgram& program) {
    const Expression* member = use.expression;
    while (member->kind == Expression::Kind::Element || member->kind == Expression::Kind::Address)
        member = member->operands.data();
    const outline::Variable& array = program.variable(footprint.array.value);
    if (member->kind != Expression::Kind::Member || array.bounds.empty() ||
        array.elementType != outline::Type::Record ||
        program.identity(member->value) == program.identity(footprint.array.value) ||
        !liesBesidePointer(*member, program))
        return true;
    if (&place != use.statement || !footprint.isOneElement() || !sections::isSpellable(*member))
        return false;
    footprint = {
        .array = *member, .isExact = member == use.expression && use.call == nullptr, .isCertain = footprint.isCertain};
    return true;
}

/// Takes one access up through the statements around it.
class Climb {
public:
    Climb(const Node& node, Flows& flows, const FetchesWithin* fetches)
        : use_(*node.use), instance_(node.instance), flows_(flows), context_(flows.context()), fetches_(fetches),
          hoisting_(Hoisting::from(use_, context_)) {}

    /// The outermost place that is worth reaching.
    std::optional<Transfer> findPlace();
    /// For a receive that goes on after its call: the place before it, and the one after the wait for it.
    std::optional<std::pair<Transfer, Transfer>> findCompletion(const flow::Data& request);

private:
    [[nodiscard]] bool sends() const { return fetches_ != nullptr; }
    bool ascend();
    std::optional<Transfer> improve(std::optional<Transfer> best);
    const Statement* findWait(const Statement& posting, const flow::Data& data, const flow::Data& request);
    std::optional<Transfer> transferAt(const Statement& statement, Hoisting hoisting, bool isAfter);
    bool isObstacle(const Statement& statement, const flow::Data& data);
    bool staysInside(const Transfer& best, const Footprint& inner);
    [[nodiscard]] bool hasFixedCondition(const Statement& branch) const;
    [[nodiscard]] bool waitsForOther(const flow::Use& wait) const;
    [[nodiscard]] bool completes(const Statement& statement, const flow::Data& request) const;

    const flow::Use& use_;
    const flow::Instance* instance_;
    Flows& flows_;
    sections::Context& context_;
    const FetchesWithin* fetches_; ///< Null for a read.
    std::optional<Hoisting> hoisting_;
};

bool Climb::ascend() {
    const Statement* parent = context_.program.siteOf(hoisting_->statement()).parent;
    if (parent != nullptr)
        return parent->kind != Statement::Kind::HostSection && hoisting_->toParent();
    const flow::Instance& callee = *std::exchange(instance_, instance_->caller);
    return hoisting_->toCaller(callee);
}

std::optional<Transfer> Climb::transferAt(const Statement& statement, Hoisting hoisting, bool isAfter) {
    const flow::Spot spot{&statement, instance_};
    if (hoisting.needsCaller() || !(isAfter ? statement.canBeFollowed : statement.canBePreceded) ||
        !canHoldDirective(spot, flows_) || (sends() && !hoisting.outlast(statement)))
        return std::nullopt;
    Footprint listed = hoisting.footprint();
    if (flows_.premises().dialect != dvmh::Dialect::Dvmh && !sparePointers(listed, use_, statement, context_.program))
        return std::nullopt;
    Transfer transfer{sends() ? flow::Touch::Send : flow::Touch::Fetch,
                      &statement,
                      isAfter,
                      listed,
                      flows_.dataOf(listed, use_),
                      {&use_}};
    Footprint& footprint = transfer.footprint;
    const outline::Variable& array = context_.program.variable(footprint.array.value);
    // A parallel loop also reads shadows, which no section names.
    if (array.isDistributed && !sends() && !footprint.isOneElement())
        footprint.forgetAll();
    tidy(footprint, statement, context_);
    const bool isElementOfCaller = array.kind == outline::Variable::Kind::Parameter &&
                                   !flow::isAddress(footprint.array) &&
                                   std::ranges::any_of(transfer.data, [&](flow::Datum datum) {
                                       return datum.object >= context_.program.variableCount() ||
                                              context_.program.variable(datum.object).type == outline::Type::Array;
                                   });
    const bool lacksExtent = !array.bounds.empty() && array.bounds.back().last.kind == Expression::Kind::Other &&
                             instance_->routine->isFortran() &&
                             (footprint.extents.empty() || flow::isAbsent(footprint.extents.back().last));
    if (isElementOfCaller || lacksExtent || !addMappedBounds(footprint, transfer.data, spot, flows_))
        return std::nullopt;
    return transfer;
}

bool Climb::isObstacle(const Statement& statement, const flow::Data& data) {
    const DatumFlow::Activity activity = flows_.activityIn(statement, data);
    if (activity.deviceWrites || activity.isRemapped || flow::canBeEntered(statement, context_.program))
        return true;
    const bool isExchanged =
        context_.effects.runsExchange(statement) && std::ranges::any_of(data, [&](flow::Datum datum) {
            return datum.object < context_.program.variableCount() &&
                   context_.program.variable(datum.object).isDistributed;
        });
    return sends() && (activity.deviceReads || isExchanged || activity.isFetched ||
                       std::ranges::any_of(data, [&](flow::Datum datum) {
                           return fetches_->contains(datum) && fetches_->at(datum).contains(&statement);
                       }));
}

/// Whether the branch goes the same way in all passes of the loop around it.
bool Climb::hasFixedCondition(const Statement& branch) const {
    for (const flow::Spot around : flow::spotsAround({&branch, instance_}, context_.program))
        if (flow::isLoop(*around.statement))
            return std::ranges::none_of(branch.expressions, [&](const Expression& condition) {
                return flow::overlap(context_.effects.changedBy(*around.statement),
                                     context_.effects.inputsOf(condition));
            });
    return true;
}

/// Whether a few directives that move a part each are better than one outside the statement that has been reached.
bool Climb::staysInside(const Transfer& best, const Footprint& inner) {
    const Statement& statement = hoisting_->statement();
    if (statement.kind == Statement::Kind::Branch)
        return !best.footprint.isOneElement() && hasFixedCondition(statement);
    if (!flow::isLoop(statement) || (best.footprint.isOneElement() && use_.call == nullptr))
        return false;
    const Footprint& outer = hoisting_->footprint();
    const bool isCounted = statement.kind == Statement::Kind::CountedLoop;
    const std::optional<long> passes =
        isCounted
            ? context_.algebra.valueOf(sections::operator/(
                  sections::operator-(statement.expressions[2], statement.expressions[1]), statement.expressions[3]))
            : std::nullopt;
    const bool isWider =
        outer.knownBounds() < best.footprint.knownBounds() && outer.knownBounds() < inner.knownBounds();
    const bool isMessage = use_.buffer != nullptr && use_.buffer->datatype;
    return (isWider || (inner.isExact && !outer.isExact)) && (isMessage || passes.value_or(fewPasses) < fewPasses);
}

std::optional<Transfer> Climb::findPlace() {
    if (!hoisting_)
        return std::nullopt;
    const Statement& own = *use_.statement;
    const bool isBlocked = isObstacle(own, flows_.dataOf(hoisting_->footprint(), use_));
    std::optional<Transfer> best;
    if (!sends() || (own.kind != Statement::Kind::Return && !goesOnElsewhere(own)))
        best = transferAt(own, *hoisting_, sends());
    if (isBlocked && own.kind != Statement::Kind::Return) {
        const DatumFlow::Activity activity = flows_.activityIn(own, use_.data);
        const bool isTooLate = activity.deviceReads || activity.deviceWrites || activity.isFetched;
        return sends() && !own.lists.empty() && isTooLate ? std::nullopt : best;
    }
    return improve(std::move(best));
}

/// Goes up for as long as that gives a place, or one outside a loop.
std::optional<Transfer> Climb::improve(std::optional<Transfer> best) {
    for (bool hasLeftLoop = false;;) {
        // A routine that handles more than one element is worth a directive of its own.
        const bool isAtTop = context_.program.siteOf(hoisting_->statement()).parent == nullptr;
        if (isAtTop && best && !hasLeftLoop && (!best->footprint.isOneElement() || use_.call != nullptr))
            return best;
        const Footprint inner = hoisting_->footprint();
        if (!ascend() || (best && staysInside(*best, inner)))
            return best;
        const Statement& statement = hoisting_->statement();
        if (isObstacle(statement, flows_.dataOf(hoisting_->footprint(), use_)))
            return best;
        hasLeftLoop |= flow::isLoop(statement);
        // A jump or a return would pass by a send that follows this statement.
        if (sends() && flow::canBeLeft(statement)) {
            if (best && !best->footprint.isOneElement())
                return best;
            continue;
        }
        if (std::optional<Transfer> here =
                !best || hasLeftLoop ? transferAt(statement, *hoisting_, sends()) : std::nullopt) {
            best = std::move(here);
            hasLeftLoop = false;
        }
    }
}

/// Whether the call completes one request, which is another element of the array than this receive's.
bool Climb::waitsForOther(const flow::Use& wait) const {
    const auto indexOf = [&](const Expression& request) {
        const std::optional<sections::Start> start = sections::startOf(request, context_.program);
        return start && start->isKnown && start->subscripts.size() == 1 &&
                       context_.program.variable(start->array.value).kind != outline::Variable::Kind::Parameter &&
                       start->array.type == outline::Type::Array
                   ? start->subscripts[0]
                   : Expression();
    };
    const Expression& own = use_.call->operands[*flow::libraryCall(*use_.call).request];
    return wait.buffer->position == 0 &&
           context_.algebra.valueOf(sections::operator-(indexOf(own), indexOf(*wait.expression))).value_or(0) != 0;
}

bool Climb::completes(const Statement& statement, const flow::Data& request) const {
    return std::ranges::any_of(context_.effects.usesUnder(statement), [&](const flow::Use* use) {
        return use->touch == flow::Touch::Complete && flow::overlap(use->data, request) && !waitsForOther(*use);
    });
}

/// Of several later statements that wait, only the last before the device uses the data is sure to have completed the
/// request.
const Statement* Climb::findWait(const Statement& posting, const flow::Data& data, const flow::Data& request) {
    const flow::Site& site = context_.program.siteOf(posting);
    const Statement* wait = nullptr;
    for (const Statement& later : std::span(*site.list).subspan(site.index + 1)) {
        const DatumFlow::Activity activity = flows_.activityIn(later, data);
        const bool isUsed = activity.deviceReads || activity.deviceWrites;
        if (wait == nullptr || !isUsed)
            wait = completes(later, request) ? &later : wait;
        if (isUsed && wait != nullptr)
            break;
    }
    return wait;
}

std::optional<std::pair<Transfer, Transfer>> Climb::findCompletion(const flow::Data& request) {
    for (bool isNamed = hoisting_.has_value(); isNamed; isNamed = ascend()) {
        const Statement& posting = hoisting_->statement();
        const flow::Data data = flows_.dataOf(hoisting_->footprint(), use_);
        // A loop may wait in its next pass, and let the device read before it ends.
        const DatumFlow::Activity within = flows_.activityIn(posting, data);
        if (within.deviceWrites || (within.deviceReads && completes(posting, request)))
            return std::nullopt;
        const Statement* wait = findWait(posting, data, request);
        if (wait == nullptr)
            continue;
        if (const DatumFlow::Activity activity = flows_.activityIn(*wait, data);
            activity.deviceReads || activity.deviceWrites)
            return std::nullopt;
        Hoisting until = *hoisting_;
        bool isOverwritten = false;
        for (const Statement& between : std::span(&posting, wait + 1)) {
            isOverwritten |= flows_.activityIn(between, data).deviceWrites;
            if (!until.outlast(between))
                return std::nullopt;
        }
        std::optional<Transfer> before = transferAt(posting, until, false);
        std::optional<Transfer> after = transferAt(*wait, until, true);
        if (before && after && (after->footprint.isExact || !isOverwritten))
            return std::pair(std::move(*before), std::move(*after));
    }
    return std::nullopt;
}

/// The condition of a loop is read again after each pass.
bool addFetchesForLaterPasses(Transfers& fetches, const Statement& loop, const flow::WholeProgram& program) {
    Transfer fetch = fetches.front();
    bool isPossible = true;
    flow::forEachStatement(loop, [&](const Statement& inner) {
        int depth = 0;
        for (const Statement* at = &inner; inner.kind == Statement::Kind::Continue && at != &loop;) {
            at = program.siteOf(*at).parent;
            depth += flow::isLoop(*at) ? 1 : 0;
        }
        fetch.isAfter = &inner == &loop.lists[0].back() && inner.kind != Statement::Kind::Continue;
        if (fetch.isAfter || (depth > 0 && depth == inner.depth)) {
            fetch.statement = &inner;
            fetches.push_back(fetch);
            isPossible &= fetch.isAfter ? inner.canBeFollowed : inner.canBePreceded;
        }
    });
    return isPossible;
}

} // namespace

bool canHoldDirective(flow::Spot spot, const Flows& flows) {
    const flow::Effects& effects = flows.context().effects;
    const flow::Routine& routine = *spot.instance->routine;
    if (routine.procedure->isPure || effects.isKernelCode(routine) || routine.unit->dialect != flows.premises().dialect)
        return false;
    for (const flow::Spot around : flow::spotsAround(spot, effects.program())) {
        const Statement& outer = *around.statement;
        if (outer.kind == Statement::Kind::HostSection)
            return true;
        if (outer.isParallel || outer.isMasked || (outer.isThreaded && !effects.runsRegion(outer)))
            return false;
    }
    return true;
}

Transfers placeFetch(const Node& read, Flows& flows) {
    const std::optional<Transfer> fetch = Climb(read, flows, nullptr).findPlace();
    if (!fetch)
        return {};
    Transfers fetches = {*fetch};
    const Statement& own = *read.statement;
    if (own.kind == Statement::Kind::Loop && !own.lists[0].empty() && flows.activityIn(own, fetch->data).deviceWrites &&
        !addFetchesForLaterPasses(fetches, own, flows.context().program))
        return {};
    return fetches;
}

Transfers placeSend(const Node& write, const FetchesWithin& fetches, Flows& flows) {
    const flow::Use& use = *write.use;
    std::optional<Transfer> send;
    Transfer fetch;
    if (const flow::LibraryCall* call = use.buffer != nullptr ? &flow::libraryCall(*use.call) : nullptr;
        call != nullptr && call->request) {
        const flow::Data requests = flows.context().effects.storage().passedBy(use.call->operands[*call->request],
                                                                               write.instance->routine->isFortran());
        if (auto both = Climb(write, flows, &fetches).findCompletion(requests))
            std::tie(fetch, send) = std::move(*both);
    } else {
        send = Climb(write, flows, &fetches).findPlace();
        fetch = send.value_or(Transfer());
    }
    if (!send)
        return {};
    fetch.direction = flow::Touch::Fetch;
    fetch.isAfter = false;
    const bool writesAll = send->footprint.isExact && send->footprint.isCertain;
    if (writesAll || !flows.holdsAt(*fetch.statement, Node::Kind::Enter, fetch.data, &DatumFlow::mayBeStale))
        return {*send};
    const bool canFetch =
        fetch.statement->canBePreceded && !flows.activityIn(*fetch.statement, fetch.data).deviceWrites;
    return canFetch ? Transfers{fetch, *send} : Transfers();
}

} // namespace dvm::placement
