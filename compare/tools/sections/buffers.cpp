#include "compare/tools/sections/buffers.h"

#include <fmt/format.h>

namespace dvm::sections {
namespace {

Expression inquiry(const char* function, const Expression& array, std::size_t dimension,
                   const flow::WholeProgram& program) {
    return {.kind = Expression::Kind::Inquiry,
            .type = outline::Type::Integer,
            .text = fmt::format("{}({},{})", function, spell(array, program, true), dimension + 1),
            .operands = {array}};
}

Expression asCount(const Expression& expression) {
    return isSpellable(expression) && expression.type == outline::Type::Integer ? expression : Expression();
}

} // namespace

std::vector<Buffers::Axis> Buffers::axesOf(const Start& start, const Statement& place) {
    const flow::WholeProgram& program = effects_.program();
    const bool isFortran = program.routineOf(place).isFortran();
    const std::vector<Extent> bounds = definitions_.boundsOf(start.array, place);
    // Only the last subscript of a table of rows walks through memory.
    if (start.subscripts.size() > bounds.size())
        return {{number(0), {}, start.subscripts.back()}};
    std::vector<Axis> axes;
    for (std::size_t d = 0; d < bounds.size(); ++d) {
        Axis axis{bounds[d].first, algebra_.simplify(bounds[d].last - bounds[d].first + number(1)), {}};
        if (isFortran && flow::isAbsent(axis.first))
            axis.first = inquiry("lbound", start.array, d, program);
        if (isFortran && flow::isAbsent(axis.size))
            axis.size = inquiry("size", start.array, d, program);
        axis.start = d < start.subscripts.size() ? start.subscripts[d] : axis.first;
        axes.insert(isFortran ? axes.begin() : axes.end(), std::move(axis));
    }
    return axes;
}

Expression Buffers::divide(const Expression& count, const Expression& size, const Statement& place) {
    Expression whole = algebra_.quotient(count, size);
    if (flow::isAbsent(whole))
        whole = algebra_.quotient(definitions_.expand(count, place), definitions_.expand(size, place));
    return whole;
}

/// Puts the extents of the axes before those that the footprint has.
void Buffers::addRun(Footprint& footprint, Axes axes, Expression count, const Statement& place) {
    for (std::size_t d = axes.size(); d-- > 0;) {
        const auto& [first, size, start] = axes[d];
        const Expression reach = start - first + count;
        Extent extent;
        if (d == 0 || algebra_.difference(count, number(1)) == 0 || algebra_.isNonNegative(size - reach, {}) ||
            algebra_.isNonNegative(definitions_.expand(size - reach, place), {})) {
            extent = {algebra_.simplify(start), algebra_.simplify(start + count - number(1))};
            footprint.isExact &= !flow::isAbsent(count);
            count = number(1);
        } else if (Expression rows = divide(count, size, place);
                   !flow::isAbsent(rows) && algebra_.difference(start, first) == 0) {
            count = std::move(rows);
        } else {
            // The run may go on in the next rows.
            count = (reach - number(1)) / size + number(1);
            footprint.isExact = false;
        }
        footprint.extents.insert(footprint.extents.begin(), std::move(extent));
    }
}

Footprint Buffers::cover(const Start& start, const Layout& layout, const Statement& place) {
    Footprint footprint{.array = start.array};
    const std::vector<Axis> axes = axesOf(start, place);
    if (!start.isKnown || axes.empty() || flow::isAbsent(layout.length))
        return {.array = start.array, .isExact = axes.empty() && start.isKnown};

    // If the stride is a whole row or plane, each block lies in its own.
    std::size_t slower = flow::isAbsent(layout.stride) ? 0 : axes.size() - 1;
    for (Expression pitch = layout.stride; slower > 0; --slower) {
        pitch = divide(pitch, axes[slower].size, place);
        if (algebra_.difference(pitch, number(1)) == 0)
            break;
    }
    if (slower > 0) {
        addRun(footprint, Axes(axes).subspan(slower), layout.length, place);
        addRun(footprint, Axes(axes).first(slower), layout.blocks, place);
    } else if (flow::isAbsent(layout.stride)) {
        addRun(footprint, axes, layout.length, place);
    } else {
        return {.array = start.array, .isExact = false};
    }
    if (effects_.program().routineOf(place).isFortran())
        std::ranges::reverse(footprint.extents);
    for (std::size_t d = std::max(start.subscripts.size(), axes.size()) - axes.size(); d-- > 0;)
        footprint.extents.insert(footprint.extents.begin(), {start.subscripts[d], start.subscripts[d]});
    return footprint;
}

Footprint Buffers::run(const Start& start, const Expression& offset, const Expression& count, const Statement& place) {
    const std::vector<Axis> axes = axesOf(start, place);
    if (axes.empty() || flow::isAbsent(offset))
        return {.array = start.array, .isExact = false};
    Start shifted = start;
    const bool isFortran = effects_.program().routineOf(place).isFortran();
    for (std::size_t d = shifted.subscripts.size(); d < axes.size(); ++d)
        shifted.subscripts.push_back(axes[isFortran ? axes.size() - 1 - d : d].first);
    // An offset may pass the end of a row, so only a vector's start can take it up.
    const bool isVector = axes.size() == 1;
    Expression& fastest = isFortran ? shifted.subscripts.front() : shifted.subscripts.back();
    if (isVector)
        fastest = fastest + offset;
    Footprint footprint = cover(shifted, {.length = isVector ? count : offset + count}, place);
    footprint.isExact &= isVector || algebra_.difference(offset, number(0)) == 0;
    return footprint;
}

std::optional<int> Buffers::sizeOfPredefined(const Expression& datatype, bool followsVariables) {
    if (datatype.kind == Expression::Kind::Constant || datatype.kind == Expression::Kind::Number)
        return flow::predefinedSize(datatype.value);
    if (!flow::isDesignator(datatype))
        return datatype.operands.size() == 1 ? sizeOfPredefined(datatype.operands[0], false) : std::nullopt;
    if (const auto size = flow::isNamed(datatype)
                              ? flow::predefinedSize(effects_.program().variable(datatype.value).name)
                              : std::nullopt)
        return size;
    const flow::Use* write = followsVariables ? definitions_.soleWrite(datatype) : nullptr;
    const Expression* value = write != nullptr ? assignedBy(*write) : nullptr;
    return value != nullptr ? sizeOfPredefined(*value, false) : std::nullopt;
}

Buffers::Layout Buffers::derivedLayout(const Expression& datatype, int elementBytes, const Statement& place) {
    const flow::Use* write = definitions_.soleWrite(datatype);
    const std::string constructor = write != nullptr && write->buffer != nullptr ? flow::libraryName(*write->call) : "";
    if (constructor != "mpi_type_vector" && constructor != "mpi_type_contiguous")
        return {};
    const std::vector<Expression>& arguments = write->call->operands;
    if (sizeOfPredefined(arguments[write->buffer->position - 1]) != elementBytes)
        return {};
    const auto argument = [&](std::size_t position) {
        return definitions_.carried(asCount(arguments[position]), *write->statement, place);
    };
    if (constructor == "mpi_type_contiguous")
        return {.length = argument(0)};
    return flow::isAbsent(argument(2)) ? Layout() : Layout{argument(0), argument(1), argument(2)};
}

/// Puts the product of an array's dimensions in place of its `sizeof`.
Expression Buffers::withSizes(Expression bytes, const Statement& place) {
    if (bytes.kind != Expression::Kind::Inquiry) {
        if (bytes.text.empty() && !flow::isDesignator(bytes))
            for (Expression& operand : bytes.operands)
                operand = withSizes(std::move(operand), place);
        return bytes;
    }
    const bool isOfArray = bytes.text.starts_with("sizeof") && bytes.operands.size() == 1 &&
                           bytes.operands[0].type == outline::Type::Array;
    const std::optional<Start> start = isOfArray ? startOf(bytes.operands[0], effects_.program()) : std::nullopt;
    const std::vector<Axis> axes = start ? axesOf(*start, place) : std::vector<Axis>();
    if (!start || start->subscripts.empty() || start->subscripts.size() > axes.size())
        return bytes;
    Expression size = number(effects_.program().variable(start->array.value).elementBytes);
    for (const Axis& axis : Axes(axes).subspan(start->subscripts.size() - 1))
        size = size * axis.size;
    return flow::isAbsent(size) ? bytes : size;
}

Buffers::Layout Buffers::layoutOf(const flow::Use& use, int elementBytes) {
    if (use.buffer == nullptr || !use.buffer->count || elementBytes == 0)
        return {};
    const std::vector<Expression>& arguments = use.call->operands;
    const Expression count = asCount(arguments[*use.buffer->count]);
    Expression itemBytes = use.buffer->itemBytes ? asCount(arguments[*use.buffer->itemBytes]) : number(1);
    if (use.buffer->datatype) {
        const Expression& datatype = arguments[*use.buffer->datatype];
        const std::optional<int> size = sizeOfPredefined(datatype);
        if (!size) {
            Layout layout = derivedLayout(datatype, elementBytes, *use.statement);
            if (flow::isAbsent(layout.stride))
                return {.length = count * layout.length};
            return count == number(1) ? layout : Layout();
        }
        if (*size == elementBytes)
            return {.length = count};
        itemBytes = number(*size);
    }
    const Statement& place = *use.statement;
    Expression length = divide(withSizes(count * itemBytes, place), number(elementBytes), place);
    if (flow::isAbsent(length))
        length = divide(withSizes(definitions_.expand(count * itemBytes, place), place), number(elementBytes), place);
    return {.length = length};
}

std::optional<Footprint> Buffers::footprintOf(const flow::Use& use) {
    const flow::WholeProgram& program = effects_.program();
    const Expression* argument = use.expression;
    while (argument->kind == Expression::Kind::Reinterpret)
        argument = argument->operands.data();
    const bool isFortran = program.routineOf(*use.statement).isFortran();
    std::optional<Footprint> footprint;
    // A procedure can reach no more than the section, or the member of an element, that it gets.
    if (isFortran && (argument->kind == Expression::Kind::Element) == (argument->type == outline::Type::Array))
        footprint = sections::footprintOf(*argument, program);
    if (footprint && !footprint->extents.empty()) {
        footprint->isExact = false;
    } else if (const std::optional<Start> start = startOf(*argument, program)) {
        const outline::Variable& variable = program.variable(start->array.value);
        const bool isRow = start->subscripts.size() > variable.bounds.size();
        Layout layout = layoutOf(use, isRow ? variable.rowElementBytes : variable.elementBytes);
        footprint = cover(*start, layout, *use.statement);
    }
    if (footprint)
        footprint->isCertain = use.buffer != nullptr && use.buffer->isFilled;
    return footprint;
}

} // namespace dvm::sections
