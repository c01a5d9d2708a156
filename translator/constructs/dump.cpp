#include "translator/constructs/dump.h"

#include "translator/model/invariant.h"

namespace dvm::constructs {
namespace {

std::string describe(const Construct& construct) {
    const std::size_t count = construct.statements.size();
    switch (construct.kind) {
    case Construct::Kind::HostStatement: return "host statement";
    case Construct::Kind::SerialStep: return fmt::format("serial step of {} statement{}", count, count == 1 ? "" : "s");
    case Construct::Kind::ParallelStep: return "parallel step";
    case Construct::Kind::HostStep: return "host step";
    case Construct::Kind::Control: return "control";
    case Construct::Kind::Directive:
        return fmt::format("{}{}", construct.directive().closes ? "end of " : "", construct.directive().traits().name);
    }
    model::brokenInvariant("the construct at line {} has an unknown kind", construct.first().position.line);
}

std::string print(const Constructs& constructs, std::size_t depth, bool isSubject) {
    std::string text;
    for (const Construct& construct : constructs) {
        std::string inner;
        for (const Constructs& list : construct.children)
            inner += print(list, depth + 1, construct.kind == Construct::Kind::Directive);
        if (construct.kind != Construct::Kind::HostStatement || isSubject || !inner.empty())
            text += fmt::format("{:{}}{}: {}\n{}", "", 4 * depth, construct.first().position.line, describe(construct),
                                inner);
    }
    return text;
}

} // namespace

std::string dump(std::span<const Tree> trees) {
    std::string text;
    for (const Tree& tree : trees)
        if (const std::string constructs = print(tree.constructs, 1, false); !constructs.empty())
            text += fmt::format("{}\n{}", tree.procedure->name, constructs);
    return text;
}

} // namespace dvm::constructs
