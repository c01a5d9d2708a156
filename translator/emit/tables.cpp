#include "translator/emit/tables.h"

#include "compare/report/anchor.h"
#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm::emit {

using namespace model;

std::string printMemberUses(const analysis::MemberUses& uses) {
    const auto list = [](const std::set<std::string>& names) {
        return names.empty() ? "" : stringLiteral(fmt::to_string(fmt::join(names, " ")));
    };
    return initializer({{"used", list(uses.used)},
                        {"changed", list(uses.changed)},
                        {"overwrites", uses.overwrites},
                        {"untyped", uses.untyped}});
}

std::string printLimits(const analysis::Limits& limits) {
    const auto reason = [](const std::optional<analysis::Obstacle>& obstacle) {
        return obstacle ? stringLiteral(analysis::describe(*obstacle)) : "";
    };
    return initializer(
        {{"noGpu", reason(limits.noGpu)}, {"noDevice", reason(limits.noDevice)}, {"ordered", limits.ordered}});
}

std::string printCallee(const Function& function, const Unit& unit, bool dispatched, bool withLanes) {
    return initializer({{"name", stringLiteral(function.name)},
                        {"symbol", stringLiteral(symbolOf(function, unit))},
                        {"dispatched", dispatched},
                        {"withLanes", withLanes}});
}

std::string printCallees(const analysis::Effects& effects, const Unit& unit, Arrays& arrays) {
    return arrays.list("Callee", effects.callees, [&](const Function* callee) {
        return printCallee(*callee, unit, effects.dispatched.contains(callee),
                           effects.calleesWithLanes.contains(callee));
    });
}

std::string TablePrinter::place(const Place& place) {
    const auto [file, isNew] = files_.try_emplace(std::string(place.position.file));
    if (isNew) {
        const Anchor anchor = anchorIn(file->first, place.position.line, place.fixedColumns);
        file->second = {stringLiteral(anchor.path), stringLiteral(anchor.digest)};
    }
    const std::string procedure(procedures_.at(place.position));
    return initializer({{"file", stringLiteral(file->first)},
                        {"line", place.position.line},
                        {"text", stringLiteral(place.text)},
                        {"path", file->second.path},
                        {"digest", file->second.digest},
                        {"fixedColumns", place.fixedColumns},
                        {"endLine", place.endLine},
                        {"endColumn", place.endColumn},
                        {"dialect", dialect_ != dvmh::Dialect{} ? enumeratorName(dialect_) : ""},
                        {"language", language_ != dvmh::Language{} ? enumeratorName(language_) : ""},
                        {"procedure", procedure.empty() ? "" : stringLiteral(procedure)}});
}

std::string TablePrinter::remoteSection(const RemoteSection& section) {
    const auto literal = [](const std::string& subscript) { return stringLiteral(subscript); };
    return initializer(
        {{"array", stringLiteral(section.array)}, {"subscripts", arrays.list("Text", section.subscripts, literal)}});
}

std::string TablePrinter::variables(const std::vector<const Variable*>& variables) {
    return arrays.list("Variable", variables, [&](const Variable* variable) {
        return initializer({{"name", stringLiteral(variable->name)},
                            {"element", type(variable->type)},
                            {"rank", variable->rank},
                            {"form", variable->form},
                            {"fileScope", variable->fileScope},
                            {"constant", variable->constant},
                            {"strided", variable->strided},
                            {"allocatable", variable->allocatable},
                            {"copyable", variable->copyable},
                            {"member", variable->member},
                            {"distributionKind", variable->distributionKind},
                            {"wholeDimensions", variable->wholeDimensions}});
    });
}

std::string TablePrinter::operands(const Operands& operands) {
    const auto section = [&](const Section& own) {
        return initializer({{"variable", numberIn(operands.variables, own.variable)},
                            {"direction", own.direction},
                            {"subscripted", own.subscripted},
                            {"rank", own.rank},
                            {"stepped", own.stepped},
                            {"zeroed", own.zeroed},
                            {"implicit", own.implicit},
                            {"pointerBytes", own.pointerBytes}});
    };
    return initializer({{"variables", variables(operands.variables)},
                        {"sections", arrays.list("Section", operands.sections, section)}});
}

std::string TablePrinter::takeDefinitions() {
    if (types_.empty())
        return arrays.takeDefinitions();
    return fmt::format("extern const Type types[];\n{}const Type types[] = {{\n    {}}};\n", arrays.takeDefinitions(),
                       fmt::join(types_, ",\n    "));
}

std::string TablePrinter::type(const Type* type) {
    if (type == nullptr)
        return "";
    const auto [entry, isNew] = typeNumbers_.emplace(type, types_.size());
    const std::size_t number = entry->second;
    if (isNew) {
        const auto field = [&](const Field& own) {
            return initializer({{"name", stringLiteral(own.name)},
                                {"offset", own.offset},
                                {"type", this->type(own.type)},
                                {"mask", own.mask != 0 ? fmt::format("Word({:#x}UL)", own.mask) : ""}});
        };
        types_.emplace_back();
        std::string text = initializer({{"kind", type->kind},
                                        {"size", type->size},
                                        {"inner", this->type(type->inner)},
                                        {"fields", arrays.list("Field", type->fields, field)},
                                        {"holdsPointers", type->holdsPointers}});
        types_[number] = std::move(text);
    }
    return fmt::format("&types[{}]", number);
}

} // namespace dvm::emit
