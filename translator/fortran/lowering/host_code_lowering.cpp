#include "translator/fortran/lowering/host_code_lowering.h"

#include "translator/fortran/lowering/bindings.h"
#include "translator/fortran/lowering/globals.h"
#include "translator/fortran/source/array_references.h"
#include "translator/model/host_output.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace dvm::fortran {
namespace {

/// The scalar that the statement sets, if it sets one by name.
const Symbol* assignedScalar(const Statement& s) {
    const Symbol* target = s.kind == Statement::Kind::Do ? s.symbols[0] : nullptr;
    if (s.kind == Statement::Kind::Assign && s.operands[0]->kind == Expr::Kind::Name)
        target = s.operands[0]->symbol;
    return target != nullptr && target->rank == 0 ? target : nullptr;
}

bool mayNeedOrder(Statements statements) {
    bool needs = false;
    forEachStatement(statements, [&](const Statement& s) {
        needs |= s.kind == Statement::Kind::Other;
        for (const Expr* operand : s.operands)
            forEachPart(operand, [&](const Expr& part) {
                needs |=
                    part.kind == Expr::Kind::Unknown ||
                    (part.kind == Expr::Kind::Intrinsic && s.kind == Statement::Kind::Call && &part == s.operands[0]);
            });
    });
    return needs;
}

/// Whether it is a PRINT, or a WRITE to a file with no specifier that sets a variable or jumps.
bool isPlainOutput(const Statement& s, llvm::StringRef text) {
    text = text.ltrim("0123456789 ");
    if (s.kind != Statement::Kind::Other || !s.body.empty())
        return false;
    if (!text.consume_front("write"))
        return text.starts_with("print");
    const llvm::StringRef unit = text.take_until([](char c) { return c == ',' || c == ')'; });
    const auto isText = [](const auto& chain) { return chain.back()->type.category == Category::Character; };
    const auto sets = [&](const char* specifier) { return text.contains(specifier); };
    return llvm::none_of(namesIn(unit, s.scope), isText) && llvm::none_of(std::array{"iostat", "iomsg", "err="}, sets);
}

/// The items of an output list are not lowered, so the checker cannot see whether they read another process's element.
/// That is ruled out for subscripts that are the iteration's own variables.
bool mayReadOtherElements(const Statement& s, const SymbolSet& own, const UnitLowering& unit) {
    const auto isOwn = [&](Span subscript) {
        const std::string_view text = llvm::StringRef(unit.source.cooked(subscript)).trim();
        const auto names = namesIn(text, s.scope);
        return text == ":" || (names.size() == 1 && names[0][0]->name == text && own.contains(names[0][0]));
    };
    return llvm::any_of(referencesIn(s.source, s.scope, unit.source, unit.distributed),
                        [&](const ArrayReference& reference) { return !llvm::all_of(reference.subscripts, isOwn); });
}

} // namespace

void HostCodeLowering::guarded(Statements affected, const Work& work) {
    const model::Position position = build_.position;
    try {
        out_.emit({model::Statement::Kind::Block, nullptr, {out_.collect(work)}});
    } catch (const Unsupported& failure) {
        build_.position = position;
        std::string reason = failure.reason;
        if (reason.empty()) {
            const auto objection = affected.empty() ? std::nullopt : source_.errorWithin(affected[0].source);
            reason = "dvm cannot type one of its statements" + (objection ? ": " + *objection : "");
        }
        Expressions operands;
        mention(affected, operands);
        const bool ordered = failure.ordered || mayNeedOrder(affected);
        const bool onlyPrints = affected.size() == 1 &&
                                isPlainOutput(affected[0], source_.cooked(affected[0].source)) &&
                                !mayReadOtherElements(affected[0], names_.privates(), unit_) &&
                                llvm::none_of(operands, [](const Expression* e) { return e->kind == Kind::Call; });
        const Expression* hostCode =
            build_.named(ordered ? Kind::HostInOrder : Kind::HostOnly, reason, nullptr, std::move(operands));
        out_.evaluate(onlyPrints ? model::asOutput(*hostCode, build_) : hostCode);
    }
}

/// An inquiry such as SIZE reads no element, and must not bring an array back from the device.
Expressions HostCodeLowering::readsOf(const Expr& expression) {
    Expressions reads;
    const bool inquires = expression.kind == Expr::Kind::Intrinsic && isInquiry(expression.name);
    if (expression.kind == Expr::Kind::Name && names_.standsForSelector(*expression.symbol))
        return readsOf(*expression.symbol->value);
    if (names_.hostFollows(expression, false)) {
        try {
            return {build_.use(outer_.get(expression, scope_))};
        } catch (const Unsupported&) {
            return {};
        }
    }
    for (const Expr* operand : llvm::drop_begin(expression.operands, inquires ? 1 : 0))
        if (operand != nullptr)
            llvm::append_range(reads, readsOf(*operand));
    return reads;
}

bool HostCodeLowering::readsOnlyByName(const Expr* expression) const {
    bool byName = true;
    forEachPart(expression, [&](const Expr& part) {
        byName &= part.kind != Expr::Kind::Call && part.kind != Expr::Kind::Unknown &&
                  (part.kind != Expr::Kind::Component || !isIndirect(*part.symbol) || names_.hostFollows(part, false));
    });
    return byName;
}

void HostCodeLowering::mention(Statements affected, Expressions& operands) {
    forEachStatement(affected, [&](const Statement& s) {
        // The analysis must still see a scalar that the iterations share.
        const Symbol* target = assignedScalar(s);
        llvm::StringRef text = source_.cooked(s.source);
        for (const std::vector<const Symbol*>& chain :
             namesIn(target != nullptr ? text.split('=').second : text, s.scope))
            mention(chain, operands);
        if (const std::size_t known = operands.size(); target != nullptr && !names_.isOwn(*target)) {
            mention({target}, operands);
            if (operands.size() > known && operands.back()->kind == Kind::Variable)
                operands.back() = build_.assign(operands.back(), build_.make(Kind::Zero, operands.back()->type));
        }
        for (const Expr* operand : s.operands)
            forEachPart(operand, [&](const Expr& part) {
                if (part.kind == Expr::Kind::Call && part.symbol != nullptr)
                    mentionCall(*part.symbol, part.type, part.operands.size(), operands);
            });
    });
}

void HostCodeLowering::mention(const std::vector<const Symbol*>& chain, Expressions& operands) {
    const Symbol& root = *chain[0];
    if (root.kind == Symbol::Kind::Procedure && root.hasInterface)
        mentionCall(root, {}, 0, operands);
    if (root.kind == Symbol::Kind::StatementFunction || (root.kind == Symbol::Kind::Association && names_.isOwn(root)))
        forEachPart(root.value, [&](const Expr& part) {
            if (part.kind == Expr::Kind::Name && part.symbol->owner->name != root.name)
                mention({part.symbol}, operands);
        });
    names_.noteUse(root);
    try {
        const Expr& path = unit_.pathOf(chain);
        const Expression* place = nullptr;
        if (names_.isBound(root) && names_.entityOf(root).stored)
            place = out_.memory(out_.firstAddress(names_.entityOf(root)), names_.entityOf(root).type);
        else if (names_.hostFollows(path, false) && !root.name.starts_with("mpi_") &&
                 (changed_ != nullptr || isBindable(root, unit_)))
            place = build_.use(outer_.get(path, scope_));
        // The address of a plain scalar would count as a change to it.
        if (place != nullptr)
            operands.push_back(path.rank > 0 || root.rank > 0 || place->type->holdsPointers ? build_.addressOf(place)
                                                                                            : place);
    } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): such a variable has no copy on a device
    }
}

void HostCodeLowering::mentionCall(const Symbol& procedure, const DataType& result, std::size_t arguments,
                                   Expressions& operands) {
    if (const ProgramUnit* internal = unit_.internalProcedure(procedure)) {
        if (names_.isWithin(*internal))
            return;
        const auto within = names_.enter(*internal);
        mention(internal->body, operands);
        return;
    }
    if (procedure.kind != Symbol::Kind::Procedure || procedure.dummy || procedure.pointer ||
        isLibraryProcedure(procedure))
        return;
    try {
        const model::Function& function = unit_.functionFor(procedure, result, arguments);
        Expression* call = build_.make(Kind::Call, function.result);
        call->function = &function;
        operands.push_back(call);
    } catch (const Unsupported&) { // NOLINT(bugprone-empty-catch): it has no device function, and so no list of globals
    }
}

} // namespace dvm::fortran
