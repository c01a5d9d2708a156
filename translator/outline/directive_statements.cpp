#include "translator/outline/directive_statements.h"

#include "translator/model/invariant.h"

#include <algorithm>

namespace dvm::outline {
namespace {

using directives::Directive;
using directives::Phrase;

Statement::Kind statementKindOf(directives::Kind kind) {
    using enum directives::Kind;
    switch (kind) {
    case Region: return Statement::Kind::Region;
    case HostSection: return Statement::Kind::HostSection;
    case DataRegion: return Statement::Kind::DataRegion;
    case HostData: return Statement::Kind::HostData;
    case HostWrite:
    case HostRead:
    case Update: return Statement::Kind::Update;
    case EnterData:
    case DeclareData: return Statement::Kind::EnterData;
    case ExitData: return Statement::Kind::ExitData;
    case Wait: return Statement::Kind::Wait;
    case OnOwner: return Statement::Kind::Branch;
    case ParallelLoop:
    case Loop:
    case Atomic:
    case RemoteCopy:
    case AsynchronousCopies: return Statement::Kind::Block;
    case Remap:
    case DefineShadowGroup:
    case ExchangeShadowGroup:
    case Barrier:
    case MapTask:
    case CreateTemplate:
    case DeleteTemplate:
    case StartDevice:
    case StopDevice:
    case SelectDevice: return Statement::Kind::Exchange;
    case Interval:
    case Routine:
    case Declare:
    case DistributedParameters:
    case NoEffect: return Statement::Kind::Simple;
    }
    model::brokenInvariant("the kind {} of a directive has no statement", static_cast<int>(kind));
}

/// The variable of a clause, with the subscripts that follow it.
Phrase withSubscripts(const Directive& directive, Phrase variable) {
    for (int depth = 0; variable.end < directive.tokens.size(); ++variable.end) {
        const std::string& token = directive.tokens[variable.end].text;
        if (token == "(" || token == "[")
            ++depth;
        else if (depth == 0)
            break;
        else if (token == ")" || token == "]")
            --depth;
    }
    return variable;
}

/// Turns the variables in clauses into listings.
class Lister {
public:
    Lister(const Directive& directive, PhraseReader& reader, const Unit& unit)
        : directive_(directive), reader_(reader), unit_(unit) {}

    std::vector<Listing> listings() {
        std::vector<Listing> all;
        for (const directives::Section& section : directive_.all<directives::Section>()) {
            const dvmh::Direction direction = directionOf(section.direction);
            if (!section.commonBlock) {
                all.push_back(listing(direction, section.variable, section.subscripts));
                continue;
            }
            for (Expression& member : reader_.membersOfCommon(section))
                all.push_back({direction, std::move(member), "/" + reader_.written(section.variable) + "/"});
        }
        if (all.empty() && directionOf(dvmh::Direction::Plain) != dvmh::Direction::Plain)
            all.push_back({directionOf(dvmh::Direction::Plain)});
        for (const directives::Private& clause : directive_.all<directives::Private>())
            if (Listing own = listing(dvmh::Direction::Private, clause.variable, clause.subscripts);
                own.data.kind != Expression::Kind::Absent)
                all.push_back(std::move(own));
        return all;
    }

private:
    [[nodiscard]] dvmh::Direction directionOf(dvmh::Direction written) const {
        if (directive_.kind == directives::Kind::HostWrite)
            return dvmh::Direction::ToDevice;
        return directive_.kind == directives::Kind::HostRead ? dvmh::Direction::ToHost : written;
    }

    Expression valueOf(const std::optional<Phrase>& phrase) { return phrase ? reader_.value(*phrase) : Expression(); }

    Expression subscript(const directives::Subscript& written) {
        using enum Expression::Kind;
        Expression first = valueOf(written.first);
        if (written.single)
            return first;
        Expression last = valueOf(written.length ? written.length : written.last);
        if (written.length && (first.kind == Absent || first.kind == Number))
            last = plus(std::move(last), first.value - 1);
        else if (written.length)
            last = plus(node(Add, Type::Integer, first, std::move(last)), -1);
        return node(Range, Type::Array, std::move(first), std::move(last), valueOf(written.step));
    }

    Listing listing(dvmh::Direction direction, Phrase variable, const std::vector<directives::Subscript>& subscripts) {
        using enum Expression::Kind;
        Expression data = reader_.value(variable);
        if (data.kind == Absent)
            return {};
        const auto* named = data.kind == Variable || data.kind == Member ? &unit_.variables[data.value] : nullptr;
        const bool isElement = named != nullptr && named->bounds.size() == subscripts.size() &&
                               std::ranges::all_of(subscripts, &directives::Subscript::single);
        const Type type = isElement ? named->elementType : Type::Array;
        for (const directives::Subscript& written : subscripts) {
            if (unit_.language == dvmh::Language::C || &written == subscripts.data())
                data = node(Element, Type::Array, std::move(data));
            data.operands.push_back(subscript(written));
        }
        if (!subscripts.empty())
            data.type = type;
        return {direction, std::move(data), reader_.written(withSubscripts(directive_, variable))};
    }

    const Directive& directive_;
    PhraseReader& reader_;
    const Unit& unit_;
};

} // namespace

void describeDirective(const Directive& directive, PhraseReader& reader, const Unit& unit, Statement& statement) {
    statement.kind = statementKindOf(directive.kind);
    statement.directiveLine = directive.position.line;
    statement.listings = Lister(directive, reader, unit).listings();
    for (const directives::RunTimeValue& clause : directive.all<directives::RunTimeValue>()) {
        statement.isConditional |= clause.isCondition();
        statement.isQueued |= clause.tag == dvmh::DirectiveClause::Queue;
        if (clause.value)
            statement.expressions.push_back(reader.value(*clause.value));
    }
    statement.needsMapping =
        directive.get<directives::RegionDefaults>().unlisted == directives::RegionDefaults::Unlisted::Mapped;
}

Statement applyDirective(const Directive& directive, Statement own, Statements subject) {
    using enum directives::Kind;
    const bool takesLoop = directive.subject == directives::Subject::Loop && subject.size() == 1;
    if (takesLoop)
        subject[0].isParallel = true;
    if (takesLoop && directive.kind != Region)
        return inPlaceOf(std::move(own), std::move(subject[0]));
    if (takesLoop || directive.kind == Atomic || directive.kind == RemoteCopy)
        for (Statement& inner : subject) {
            pin(inner);
            inner.isBareBody = false;
        }
    if (directive.kind == RemoteCopy) {
        Statement copy = impliedAtEndOf(own, Statement::Kind::Exchange);
        copy.begin = copy.end = own.begin;
        subject.insert(subject.begin(), std::move(copy));
    }
    own.lists = listOf(std::move(subject));
    // The other processes skip the body.
    if (directive.kind == OnOwner)
        own.lists.emplace_back();
    return own;
}

} // namespace dvm::outline
