#include "translator/fortran/lowering/output_lowering.h"

#include "translator/fortran/lowering/bindings.h"
#include "translator/fortran/lowering/designator_lowering.h"
#include "translator/fortran/lowering/expression_lowering.h"
#include "translator/model/host_output.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace dvm::fortran {
namespace {

using dvmh::OutputItem;

constexpr long errorUnit = 0;
constexpr long outputUnit = 6;

OutputItem itemOf(const DataType& type) {
    switch (type.category) {
    case Category::Integer: return OutputItem::Integer;
    case Category::Real: return OutputItem::Real;
    case Category::Complex: return OutputItem::Complex;
    case Category::Logical: return OutputItem::Logical;
    case Category::Character: return OutputItem::Text;
    case Category::Derived:
    case Category::Unknown: break;
    }
    throw Unsupported{"it prints a value that is of no intrinsic type", true};
}

/// The innermost program unit that holds the offset.
const ProgramUnit* unitAt(std::size_t offset, const std::vector<ProgramUnit>& units) {
    const auto unit = llvm::find_if(units, [&](const ProgramUnit& own) { return offset < own.endStatement.end; });
    if (unit == units.end())
        return nullptr;
    return unit->contains && offset > unit->contains->begin ? unitAt(offset, unit->children) : &*unit;
}

} // namespace

void OutputLowering::statement(const Statement& s) {
    if (s.operands.empty())
        throw Unsupported{s.name, true};
    const Expr& action = *s.operands[0];
    try {
        record(OutputItem::Begin);
        if (action.name == "write") {
            write(s, action.operands);
            return;
        }
        if (action.operands[0] != nullptr)
            item(*action.operands[0]);
        record(action.name == "stop" ? OutputItem::Stop : OutputItem::ErrorStop);
    } catch (const Unsupported& failure) {
        throw Unsupported{failure.reason.empty() ? s.name : failure.reason, true};
    }
}

void OutputLowering::write(const Statement& s, std::span<const Expr* const> parts) {
    const auto [unit, format, advance] = std::tuple(parts[0], parts[1], parts[2]);
    const std::optional<long> number = unit != nullptr ? constantOf(unit) : outputUnit;
    if (number != outputUnit && number != errorUnit)
        throw Unsupported{};
    record(OutputItem::Integer, {build_.index(*number)});
    if (format != nullptr) {
        if (format->kind == Expr::Kind::Intrinsic && format->name == "format")
            out_.evaluate(model::recordText(formatAt(static_cast<long>(format->numbers[0].integer), s), body_, build_));
        else if (format->type.category == Category::Character && format->rank == 0)
            item(*format);
        else
            throw Unsupported{};
        if (advance != nullptr)
            item(*advance);
        else
            out_.evaluate(model::recordText("yes", body_, build_));
    }
    for (const Expr* part : parts.subspan(3))
        item(*part);
    record(format != nullptr ? OutputItem::WriteFormatted : OutputItem::WriteList);
}

void OutputLowering::item(const Expr& e) {
    if (e.kind == Expr::Kind::ImpliedLoop) {
        impliedLoop(e);
        return;
    }
    const OutputItem kind = itemOf(e.type);
    // A device has no variable that could hold an empty string.
    if (kind == OutputItem::Text && e.type.length == 0) {
        if (e.rank > 0)
            throw Unsupported{};
        out_.evaluate(model::recordText("", body_, build_));
        return;
    }
    const Entity entity = expressions_.expression(e);
    out_.forEach(entity.extents(), [&](const Expressions& at) { record(kind, {out_.nth(entity, at)}); });
}

/// The index is an ordinary variable, which the loop changes.
void OutputLowering::impliedLoop(const Expr& loop) {
    if (!names_.isOwn(*loop.symbol))
        throw Unsupported{
            fmt::format("it prints with an implied DO, whose index '{}' is not private", loop.symbol->name)};
    const auto bound = [&](const Expr* e) {
        return e != nullptr ? out_.stable(build_.convert(expressions_.scalar(*e), build_.indexType()))
                            : build_.index(1);
    };
    const Expression* first = bound(loop.operands[0]);
    const Expression* last = bound(loop.operands[1]);
    const Expression* step = bound(loop.operands[2]);
    const Expression* count = out_.stable(out_.tripCount(first, last, step));
    const Expression* index = designators_.designator(unit_.pathOf({loop.symbol})).value();
    out_.assign(index, first);
    out_.forEach({count}, [&](const Expressions& at) {
        for (const Expr* part : llvm::drop_begin(loop.operands, 3))
            item(*part);
        out_.assign(index, out_.plus(first, out_.times(out_.plus(at[0], build_.index(1)), step)));
    });
}

void OutputLowering::record(OutputItem item, Expressions operands) {
    out_.evaluate(model::recordOutput(item, std::move(operands), build_));
}

std::string_view OutputLowering::formatAt(long label, const Statement& user) const {
    const ProgramUnit* unit = unitAt(user.source.begin, source_.program().units);
    if (unit == nullptr)
        throw Unsupported{};
    const Span own{unit_.spanOf(*unit).begin, unit->contains.value_or(unit->endStatement).begin};
    for (llvm::StringRef line : llvm::split(llvm::StringRef(source_.cooked(own)), '\n')) {
        long number = 0;
        line = line.ltrim();
        if (line.consumeInteger(10, number) || number != label)
            continue;
        line = line.trim();
        if (line.consume_front("format") && line.ends_with(")"))
            return line.ltrim();
    }
    throw Unsupported{};
}

} // namespace dvm::fortran
