#include "translator/constructs/tree.h"

#include "translator/model/invariant.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace dvm::constructs {
namespace {

using directives::Context;
using directives::Directive;
using directives::Subject;
using model::Refusal;
using StatementKind = StatementView::Kind;

/// The first directive that the statement is or holds, or null.
const Directive* firstDirectiveIn(const StatementView& statement) {
    for (const std::vector<StatementView>& list : statement.lists)
        for (const StatementView& inner : list)
            if (const Directive* found = firstDirectiveIn(inner))
                return found;
    return statement.directive;
}

bool standsAlone(const StatementView& statement) {
    return statement.directive != nullptr && statement.directive->subject == Subject::None;
}

bool precedesItsSubject(const StatementView& statement) {
    return statement.directive != nullptr && statement.directive->precedesItsSubject();
}

/// The index of the directive that closes the first one, if the list holds it.
std::optional<std::size_t> findEnd(StatementViews list) {
    const directives::Kind kind = list[0].directive->kind;
    int depth = 0;
    const auto closesIt = [&](const StatementView& statement) {
        if (statement.directive != nullptr && statement.directive->kind == kind &&
            statement.directive->subject == Subject::UpToEnd)
            depth += statement.directive->closes ? -1 : 1;
        return depth == 0;
    };
    const auto end = std::ranges::find_if(list, closesIt);
    return end != list.end() ? std::optional<std::size_t>(end - list.begin()) : std::nullopt;
}

/// Whether the directives that begin the list lead to a statement of this kind.
bool leadsTo(StatementViews list, StatementKind kind) {
    const auto subject = std::ranges::find_if_not(list, precedesItsSubject);
    return subject != list.end() && subject->kind == kind;
}

/// How many statements the construct at the start of the list covers. A directive that lacks its subject covers only
/// itself.
std::size_t extentOf(StatementViews list) {
    if (list.empty())
        return 0;
    const Directive* directive = list[0].directive;
    if (directive == nullptr || directive->closes)
        return 1;
    switch (directive->subject) {
    case Subject::None: return 1;
    case Subject::Loop: return 1 + (leadsTo(list, StatementKind::CountedLoop) ? extentOf(list.subspan(1)) : 0);
    case Subject::Block: return 1 + (leadsTo(list, StatementKind::Block) ? extentOf(list.subspan(1)) : 0);
    case Subject::UpToEnd: return findEnd(list).value_or(0) + 1;
    case Subject::Statement: {
        const std::size_t next = std::find_if_not(list.begin() + 1, list.end(), standsAlone) - list.begin();
        return next + extentOf(list.subspan(next));
    }
    }
    model::brokenInvariant("{} has the unknown subject {}", directive->title, static_cast<int>(directive->subject));
}

/// The context that a directive gives to its subject.
Context contextInside(const Directive& directive, Context outside) {
    if (directive.kind == directives::Kind::Region)
        return directive.isMappingRegion() ? Context::MappingRegion : Context::Region;
    if (directive.kind == directives::Kind::ParallelLoop)
        return Context::ParallelLoop;
    return directive.kind == directives::Kind::HostSection ? Context::HostSection : outside;
}

/// Whether the statement is an end that the construct before it may have, but does not need.
bool isOptionalEnd(const StatementView& statement, const Construct& construct) {
    const Directive* end = statement.directive;
    const Directive* opening = construct.first().directive;
    return end != nullptr && end->closes && opening != nullptr && opening->kind == end->kind &&
           opening->precedesItsSubject();
}

/// Whether the statement is a region for which the host evaluates no expression before the region begins.
bool beginsWithoutHostCode(const StatementView& statement) {
    const Directive* directive = statement.directive;
    if (directive == nullptr || !directive->combined || directive->closes)
        return false;
    const auto isName = [](directives::Phrase phrase) { return phrase.end == phrase.begin + 1; };
    const auto isWhole = [&](const directives::Section& section) {
        return section.subscripts.empty() && isName(section.variable);
    };
    return !directive->has<directives::RunTimeValue>() &&
           std::ranges::all_of(directive->all<directives::Section>(), isWhole) &&
           std::ranges::all_of(directive->phrases(), isName);
}

/// The word that tells apart the directives of one kind, such as `parallel` of `END PARALLEL LOOP`.
llvm::StringRef firstWordOf(const Directive& directive) {
    return directive.tokens.at(directive.closes ? 1 : 0).text;
}

/// What messages call the subject, if no jump may leave or enter it.
const char* closedSubjectOf(const Directive& directive) {
    switch (directive.kind) {
    case directives::Kind::Region: return directive.isMappingRegion() ? "a compute construct" : "a region";
    case directives::Kind::HostSection: return "a host section";
    case directives::Kind::DataRegion:
    case directives::Kind::HostData: return "a data construct";
    default: return nullptr;
    }
}

/// A directive whose subject holds an error is left out too, so that no later link reports a consequence.
class TreeBuilder {
public:
    TreeBuilder(const ProcedureView& procedure, model::Diagnostics& diagnostics)
        : procedure_(procedure), diagnostics_(diagnostics) {}

    int errors = 0;

    Constructs build(StatementViews list, Context context, const StatementView* previous = nullptr) {
        Constructs constructs;
        while (!list.empty()) {
            Construct construct = delimit(list, context);
            construct.previous = previous;
            previous = &construct.statements.back();
            list = list.subspan(construct.statements.size());
            if (!list.empty() && isOptionalEnd(list[0], construct)) {
                previous = list.data();
                list = list.subspan(1);
            }
            construct.followedAtOnce = !list.empty() && beginsWithoutHostCode(list[0]);
            try {
                if (previous->directive != nullptr && previous->directive->closes && previous != &construct.first())
                    requireMatchingEnd(construct, *previous->directive);
                if (fill(construct))
                    constructs.push_back(std::move(construct));
            } catch (const Refusal& refusal) {
                report(refusal);
            }
        }
        return constructs;
    }

private:
    void report(const Refusal& refusal) {
        diagnostics_.error(refusal.position, refusal.message);
        ++errors;
    }

    /// Finds the kind and the extent of the construct that begins the list.
    [[nodiscard]] Construct delimit(StatementViews list, Context context) const {
        if (list[0].directive != nullptr)
            return {Construct::Kind::Directive, context, list.first(extentOf(list))};
        if (context != Context::Region)
            return {Construct::Kind::HostStatement, context, list.first(1)};
        const auto endsRun = [](const StatementView& statement) {
            return statement.kind == StatementKind::Branch || firstDirectiveIn(statement) != nullptr;
        };
        const StatementViews run(list.begin(), std::ranges::find_if(list, endsRun));
        if (const std::size_t closed = run.empty() ? 0 : procedure_.closedPrefix(run); closed > 0)
            return {Construct::Kind::SerialStep, context, list.first(closed)};
        return {Construct::Kind::Control, context, list.first(1)};
    }

    /// Checks the construct and builds its children. Returns whether it belongs in the tree. Throws model::Refusal.
    bool fill(Construct& construct) {
        switch (construct.kind) {
        case Construct::Kind::HostStatement: fillStatement(construct); return true;
        case Construct::Kind::SerialStep:
            refuseDeclarations(construct.statements);
            construct.children.push_back(build(construct.statements, Context::HostCode, construct.previous));
            return true;
        case Construct::Kind::Control:
            refuseDeclarations(construct.statements);
            refuseOpaque(construct.first());
            fillStatement(construct);
            return true;
        case Construct::Kind::Directive: return fillDirective(construct);
        case Construct::Kind::ParallelStep:
        case Construct::Kind::HostStep: break;
        }
        model::brokenInvariant("the construct at line {} has an unknown kind", construct.first().position.line);
    }

    void fillStatement(Construct& construct) {
        for (const std::vector<StatementView>& list : construct.first().lists)
            construct.children.push_back(build(list, construct.context));
    }

    void refuseDeclarations(StatementViews statements) {
        for (const StatementView& statement : statements)
            if (statement.kind == StatementKind::Declaration)
                report({statement.position,
                        "a declaration cannot stand among the steps of a region; move it before the region"});
    }

    static void refuseOpaque(const StatementView& statement) {
        if (statement.kind != StatementKind::Opaque)
            return;
        if (const Directive* inner = firstDirectiveIn(statement))
            inner->refuse(fmt::format("cannot be inside {} in a region", statement.description));
        throw Refusal{statement.position,
                      fmt::format("in a region, a jump to another step cannot leave {}", statement.description)};
    }

    bool fillDirective(Construct& construct) {
        const Directive& directive = construct.directive();
        checkPlace(construct);
        if (directive.subject == Subject::None)
            return true;

        StatementViews subject = construct.subject();
        const bool nests =
            directive.kind == directives::Kind::DataRegion || directive.kind == directives::Kind::HostData;
        if (directive.subject == Subject::UpToEnd && !nests)
            refuseSecondOpening(directive, subject);
        if (const char* what = closedSubjectOf(directive))
            procedure_.requireClosed(subject, what);
        const StatementView* previous = &construct.first();
        if (directive.subject == Subject::Block && subject[0].kind == StatementKind::Block) {
            subject = subject[0].lists[0];
            previous = nullptr;
        }
        const int earlierErrors = errors;
        construct.children.push_back(build(subject, contextInside(directive, construct.context), previous));
        return errors == earlierErrors;
    }

    static void requireMatchingEnd(const Construct& construct, const Directive& end) {
        const Directive* opening = construct.first().directive;
        if (opening != nullptr && opening->isMappingRegion() && opening->kind == end.kind &&
            !firstWordOf(*opening).equals_insensitive(firstWordOf(end)))
            end.refuse(fmt::format("cannot end the {} at line {}", opening->title, opening->position.line));
    }

    /// The likely cause is a forgotten or misplaced closing directive.
    static void refuseSecondOpening(const Directive& opening, StatementViews subject) {
        for (const StatementView& statement : subject)
            if (statement.directive != nullptr && statement.directive->kind == opening.kind)
                statement.directive->refuse(fmt::format(
                    "cannot be nested in another, which begins at line {} and has not ended", opening.position.line));
    }

    static void checkPlace(const Construct& construct) {
        const Directive& directive = construct.directive();
        if (directive.closes && directive.kind != directives::Kind::Interval)
            directive.refuse("closes nothing that begins in this block");
        if (const std::string_view why = directive.dialect->whyMisplaced(directive.kind, construct.context);
            !why.empty())
            directive.refuse(why);
        // A compiler that ignores the directive would take the next statement for the body.
        if (directive.subject == Subject::None && construct.first().isBareBody)
            directive.refuse("cannot stand alone as the body of a statement; put braces around that body");
        if (directive.subject != Subject::None && directive.kind != directives::Kind::RemoteCopy &&
            construct.statements.size() == 1)
            directive.refuse(requiredSubject(directive));
    }

    const ProcedureView& procedure_;
    model::Diagnostics& diagnostics_;
};

} // namespace

std::string requiredSubject(const Directive& directive) {
    switch (directive.subject) {
    case Subject::Statement: return "must be followed by a statement";
    case Subject::Block: return "must be followed by a block in braces";
    case Subject::UpToEnd:
        return directive.title.starts_with('\'')
                   ? fmt::format("has no 'end {} in the same block", directive.title.substr(1))
                   : fmt::format("has no END {} in the same block", directive.title);
    case Subject::Loop:
        return directive.dialect->language() == dvmh::Language::Fortran ? "must be followed by a DO loop with an index"
                                                                        : "must be followed by a for loop";
    case Subject::None: break;
    }
    model::brokenInvariant("{} at line {} needs no subject", directive.title, directive.position.line);
}

Tree buildTree(const ProcedureView& procedure, model::Diagnostics& diagnostics) {
    TreeBuilder builder(procedure, diagnostics);
    Constructs constructs = builder.build(procedure.body, Context::HostCode);
    Tree tree{&procedure, std::move(constructs), builder.errors == 0};
    return tree;
}

} // namespace dvm::constructs
