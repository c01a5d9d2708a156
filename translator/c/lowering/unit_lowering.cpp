#include "translator/c/lowering/unit_lowering.h"

#include "translator/c/lowering/body_lowering.h"
#include "translator/constructs/planning/inner_loops.h"
#include "translator/emit/spelling.h"

namespace dvm::c {

using namespace clang;

const model::Function& UnitLowering::definedFunction(const FunctionDecl& definition) {
    const model::Function*& known = defined_[&definition];
    if (known != nullptr)
        return *known;
    // An inline function may be defined in any number of files.
    const bool exported = definition.isExternallyVisible() &&
                          (!definition.isInlined() || definition.isInlineDefinitionExternallyVisible());
    model::Function& function = unit.functions.emplace_back(
        model::Function{definition.getNameAsString(), !exported, types.lower(definition.getReturnType())});
    known = &function;
    // The linker may choose another file's definition, so this one counts only as a declaration.
    if (definition.isWeak()) {
        for (const ParmVarDecl* parameter : definition.parameters())
            function.parameters.push_back({&build.newVariable({"argument", types.lower(parameter->getType())}),
                                           isReadOnly(parameter->getType())});
        return function;
    }

    const model::Position caller = build.position;
    BodyLowering lowering(*this, globals, function.body, function.result);
    constructs::LoweringNotes notes;
    const bool hasLoopDirectives =
        unit.dialect == dvmh::Dialect::OpenAcc && Marker::within(definition.getBody(), pragmas);
    if (hasLoopDirectives)
        lowering.takeNotes(notes);
    function.levels = routines.levelsOf(definition);
    for (const ParmVarDecl* parameter : definition.parameters())
        function.parameters.push_back({lowering.declare(*parameter), isReadOnly(parameter->getType())});
    function.body.locals.clear();

    std::vector<const model::Statement*> code;
    for (const ParmVarDecl* parameter : definition.parameters())
        for (const model::Expression* size : lowering.bindSizes(parameter->getType()))
            code.push_back(build.evaluate(size));
    if (const Stmt& body = *definition.getBody(); !openMp.constructs().empty() && !isFromSystem(definition))
        if (const auto* limit = analysis::limitByOpenMp(openMp.constructs(), stretchOf(body, editor), build))
            code.push_back(build.evaluate(limit));
    code.push_back(lowering.statement(*definition.getBody()));
    function.body.code = build.block(std::move(code));
    if (hasLoopDirectives)
        reporter.attempt([&] {
            constructs::spreadInnerLoops(function, {notes, build, std::bind_front(&UnitLowering::placeOf, this)});
        });
    build.position = caller;
    return function;
}

const model::Function& UnitLowering::externalFunction(const CallExpr& call, const std::string& name) {
    model::Function function{name, false, types.lower(call.getType())};
    function.levels = routines.levelsOf(*call.getDirectCallee());
    for (const Expr* argument : call.arguments())
        function.parameters.push_back(
            {&build.newVariable({"argument", types.lower(argument->getType())}), isReadOnly(argument->getType())});
    const model::Function*& known = external_[emit::symbolOf(function, unit)];
    if (known == nullptr)
        known = &unit.functions.emplace_back(std::move(function));
    return *known;
}

std::size_t UnitLowering::addDirective(SourceLocation location, dvmh::Action action, const OuterVariables& outer) {
    unit.directives.push_back({reporter.place(location), action, {outer.variables()}});
    return unit.directives.size() - 1;
}

bool UnitLowering::isReadOnly(QualType parameter) const {
    return parameter->isPointerType() && ast.getBaseElementType(parameter->getPointeeType()).isConstQualified();
}

} // namespace dvm::c
