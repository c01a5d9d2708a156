#include "translator/fortran/constructs/attachment_calls.h"

#include "translator/fortran/constructs/mapped_sections.h"
#include "translator/fortran/source/references.h"

#include <fmt/format.h>

namespace dvm::fortran {
namespace {

using dvmh::DirectiveClause;

/// The text of a call's last argument, without its keyword.
std::string lastArgumentOf(const Statement& call, const ParsedSource& source) {
    const std::string_view text = source.cooked(call.source);
    const std::size_t end = text.rfind(')');
    std::size_t begin = end;
    for (int depth = 0; depth > 0 || (text[begin - 1] != ',' && text[begin - 1] != '='); --begin)
        depth += static_cast<int>(text[begin - 1] == ')') - static_cast<int>(text[begin - 1] == '(');
    return source.spell({call.source.begin + begin, call.source.begin + end});
}

/// `routine` is the name that openacc_lib.h gives it.
emit::Statements directiveFor(const Statement& call, llvm::StringRef routine, UnitLowering& unit) {
    const bool attaches = routine.contains("attach");
    OuterVariables outer = unit.newOuterVariables();
    MappedSections mapped;
    mapped.addWhole({outer.getListed(*call.operands[0]->operands[0], call.scope),
                     attaches ? dvmh::Direction::Attach : dvmh::Direction::Detach},
                    outer);
    const auto tag = [](DirectiveClause clause) { return std::to_string(static_cast<int>(clause)); };
    std::vector<std::string> words;
    if (routine.contains("last"))
        words = {tag(DirectiveClause::Finalize), "0"};
    if (routine.ends_with("async"))
        words.insert(words.end(), {tag(DirectiveClause::Queue), lastArgumentOf(call, unit.source)});
    words.push_back(tag(DirectiveClause::End));
    mapped.words.push_back({.form = emit::HostVariable::Form::Spelled, .words = std::move(words)});
    return addMappingDirective(unit.source.position(call.source.begin),
                               attaches ? dvmh::Action::EnterData : dvmh::Action::ExitData, outer, mapped, unit)
        .before;
}

} // namespace

bool replaceAttachmentCall(const Statement& statement, UnitLowering& unit) {
    const Statement& call = isLogicalIf(statement) ? statement.body[0] : statement;
    const Symbol* procedure = call.kind == Statement::Kind::Call ? call.operands[0]->symbol : nullptr;
    if (procedure == nullptr ||
        (!procedure->name.starts_with("dvmh_acc_attach") && !procedure->name.starts_with("dvmh_acc_detach")))
        return false;
    emit::Statements text = {call.label != 0 ? fmt::format("{} continue", call.label) : ""};
    try {
        if (const Expr& pointer = *call.operands[0]->operands[0]; pointer.symbol == nullptr || !isDesignator(pointer))
            throw Unsupported{"its argument is not a whole variable or component"};
        llvm::append_range(text, directiveFor(call, procedure->name, unit));
    } catch (const Unsupported& failure) {
        throw model::Refusal{unit.source.position(call.source.begin),
                             "this call is not supported, as " + failure.reason};
    }
    if (isLogicalIf(statement)) {
        text[0] = " then";
        text.emplace_back("end if");
    }
    unit.host.replace(call.source, text);
    return true;
}

} // namespace dvm::fortran
