#include "translator/fortran/constructs/allocating_assignments.h"

#include "translator/fortran/lowering/host_shapes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

using Kind = Statement::Kind;

constexpr const char* runOnHost = "call dvmh_step_on_host()";

/// When an allocatable is assigned the result of MATMUL or CSHIFT, gfortran frees it and adopts the library's block,
/// even if the shape stays. A comparison needs the result in the old block, as on the device. Wrapping the value in a
/// conversion forces that.
void keepAllocation(const Statement& s, UnitLowering& unit) {
    const DataType& type = s.operands[0]->type;
    bool returnsArray = false;
    forEachPart(s.operands[1], [&](const Expr& part) {
        returnsArray |= (part.kind == Expr::Kind::Intrinsic || part.kind == Expr::Kind::Call) && part.rank > 0 &&
                        !isElementwise(part);
    });
    if (!returnsArray)
        return;
    static const std::map<Category, std::string> conversions = {{Category::Integer, "dvmh_int"},
                                                                {Category::Real, "dvmh_real"},
                                                                {Category::Complex, "dvmh_cmplx"},
                                                                {Category::Logical, "dvmh_logical"}};
    const bool converts = conversions.contains(type.category);
    const std::size_t value = valueTextOf(s, unit.source).begin;
    unit.host.replace({value, value}, {(converts ? conversions.at(type.category) : "") + "("});
    unit.host.replace({s.source.end, s.source.end}, {converts ? fmt::format(", kind={})", type.kind) : ")"});
}

class CheckWriter {
public:
    CheckWriter(Statements step, const StepSurroundings& surroundings, UnitLowering& unit)
        : surroundings_(surroundings), unit_(unit) {
        forEachStatement(step, [&](const Statement& s) {
            if (s.kind == Kind::PointerAssign)
                repointed_.insert(rootOf(*s.operands[0]));
        });
        visit(step);
    }

    std::vector<const Statement*> assignments;
    emit::Statements checks;
    bool checkable = true;

private:
    /// A WHERE allocates nothing.
    void visit(Statements statements) {
        for (const Statement& s : statements) {
            if (s.kind == Kind::Assign && mayAllocate(*s.operands[0], *s.operands[1]))
                add(s);
            if (s.kind == Kind::Where)
                continue;
            enclosing_.push_back(&s);
            visit(s.body);
            visit(s.otherwise);
            enclosing_.pop_back();
        }
    }

    void add(const Statement& s) {
        assignments.push_back(&s);
        try {
            llvm::append_range(checks, check(s));
        } catch (const Unsupported&) {
            checkable = false;
        }
    }

    /// Throws Unsupported.
    [[nodiscard]] emit::Statements check(const Statement& s) const {
        const Expr& target = *s.operands[0];
        HostShapes shapes(unit_.source, surroundings_.scope);
        const std::vector<std::string> needed = shapes.extentsOf(*s.operands[1]);
        const auto [name, exists] = shapes.allocatable(target);
        std::vector<std::string> differences;
        for (const auto& [d, extent] : llvm::enumerate(needed))
            differences.push_back(fmt::format("dvmh_size({}, {}, 8) /= {}", name, d + 1, extent));

        // Where a condition fails, the assignment cannot be reached either.
        emit::Statements text;
        for (const std::string& condition : shapes.conditions)
            text.push_back(fmt::format("if ({}) then", condition));
        llvm::append_range(text, emit::Statements{fmt::format("if (.not. {}) then", exists), runOnHost});
        if (!differences.empty())
            llvm::append_range(
                text, emit::Statements{fmt::format("else if ({}) then", fmt::join(differences, " .or. ")), runOnHost});
        text.insert(text.end(), shapes.conditions.size() + 1, "end if");

        for (const Statement* outer : llvm::reverse(enclosing_))
            if (outer->kind == Kind::Do && shapes.scalars.erase(outer->symbols[0]) > 0)
                text = repeated(*outer, shapes, text);
        if (!llvm::all_of(shapes.scalars, [&](const Symbol* scalar) { return isInvariant(*scalar); }) ||
            !llvm::all_of(shapes.arrays, [&](const Symbol* array) { return keepsMemory(*array); }))
            throw Unsupported{};
        return text;
    }

    /// Repeats `body` for each value of the loop's index, which a new variable of the same name holds.
    emit::Statements repeated(const Statement& loop, HostShapes& shapes, const emit::Statements& body) const {
        const Symbol& index = *loop.symbols[0];
        const std::optional<std::string> name = nameIn(surroundings_.scope, index);
        if (!name || loop.scope != surroundings_.scope)
            throw Unsupported{};
        std::vector<std::string> bounds;
        for (const auto& [bound, written] : llvm::zip(loop.operands, loop.operandSources)) {
            shapes.noteReads(bound);
            bounds.push_back(unit_.source.spell(written));
        }
        emit::Statements text = {"block", fmt::format("{} :: {}", spellType(index.type), *name),
                                 fmt::format("do {} = {}", *name, fmt::join(bounds, ", "))};
        llvm::append_range(text, body);
        llvm::append_range(text, emit::Statements{"end do", "end block"});
        return text;
    }

    /// Whether the host has the value that the step will see.
    [[nodiscard]] bool isInvariant(const Symbol& scalar) const {
        return !surroundings_.changed.contains(&scalar) && !scalar.target && !scalar.pointer && !scalar.equivalenced &&
               !scalar.optional && scalar.kind != Symbol::Kind::Association &&
               (!isGlobal(scalar) || !surroundings_.calls);
    }

    [[nodiscard]] bool keepsMemory(const Symbol& array) const {
        return !repointed_.contains(&array) && unit_.distributed.of(&array) == nullptr &&
               (!surroundings_.privates.contains(&array) || constantShape(array));
    }

    const StepSurroundings& surroundings_;
    UnitLowering& unit_;
    SymbolSet repointed_;
    std::vector<const Statement*> enclosing_;
};

} // namespace

emit::Statements checkShapesBefore(Statements step, const StepSurroundings& surroundings, UnitLowering& unit) {
    const CheckWriter writer(step, surroundings, unit);
    // On the host a step has one thread, which suits only sequential statements.
    if (!writer.checkable && surroundings.isLoop)
        return {};
    for (const Statement* s : writer.assignments) {
        unit.checkedTargets.insert(s->operands[0]);
        if (writer.checkable)
            keepAllocation(*s, unit);
    }
    return writer.checkable ? writer.checks : emit::Statements{runOnHost};
}

} // namespace dvm::fortran
