#include "translator/emit/c_host.h"

#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace dvm::emit {
namespace {

using namespace model;

std::string callWithWords(std::string_view function, const Unit& unit, std::size_t number, const HostWords& words) {
    return fmt::format("{{ {} {}(&{}, {}, dvmh_words); }}", declareWords("dvmh_words", words), function,
                       unitSymbol(unit), number);
}

std::string clause(std::string_view name, const std::vector<std::string>& variables) {
    return variables.empty() ? "" : fmt::format(" {}({})", name, fmt::join(variables, ", "));
}

/// The compiler keeps a thread's own copy in a register, whatever the loop stores through pointers.
std::vector<std::string> unchangingScalars(const analysis::StepFacts& facts) {
    std::vector<std::string> names;
    for (const auto& [variable, access] : facts.uses) {
        const bool copyable = variable->form == dvmh::Form::Pointer
                                  ? (access & dvmh::InMemory) != 0
                                  : (access & dvmh::ByValue) != 0 && !variable->type->isAggregate();
        if (copyable && !variable->member && !facts.effects.limits.noDevice &&
            (!variable->fileScope || facts.effects.callees.empty()))
            names.push_back(variable->name);
    }
    return names;
}

/// The name of a thread's copy of a reduction variable.
std::string copyNameOf(const Variable& variable) {
    return variable.member ? fmt::format("dvmh_member{}", variable.number) : variable.name;
}

dvmh::Form writtenFormOf(const Variable& variable, const LoopSpelling& spelling) {
    const auto part = spelling.reducedParts.find(&variable);
    return part != spelling.reducedParts.end() && part->second.ofPointer ? dvmh::Form::Pointer : variable.form;
}

/// The code that gives a thread its private variables.
struct Privates {
    explicit Privates(const std::vector<PrivateCopy>& copies) {
        for (const PrivateCopy& copy : copies)
            if (copy.length.empty())
                addVariable(copy);
            else
                addElements(copy);
    }

    std::string declarations;
    std::string reset; ///< Expressions that give the copies their first values, each followed by a comma.

private:
    void addVariable(const PrivateCopy& copy) {
        if (copy.copiedIn)
            addSource(copy.name, "&" + copy.name, copy.name);
        declarations += fmt::format("__typeof__({0}) {0} __attribute__((__unused__)); ", copy.name);
    }

    void addElements(const PrivateCopy& copy) {
        const std::string elements = "dvmh_elements_" + copy.name;
        if (copy.copiedIn)
            addSource(copy.name, fmt::format("({} + {})", copy.name, copy.first), elements);
        declarations += fmt::format("__typeof__({0}[0]) {1}[{2}]; __typeof__({0}) {0} = {1} - {3}; ", copy.name,
                                    elements, copy.length, copy.first);
    }

    void addSource(const std::string& name, const std::string& address, const std::string& target) {
        declarations += fmt::format("const dvmh_word dvmh_source_{} = (dvmh_word){}; ", name, address);
        reset +=
            fmt::format("__builtin_memcpy((void*)(dvmh_word)&{1}, (void*)dvmh_source_{0}, sizeof {1}), ", name, target);
    }
};

/// The code around a tile that connects the reduction variables with the runtime's partial results.
class TileReductions {
public:
    std::string beforeTeam, open, close, reset, offer, simdClauses;

    void add(const Reduction& reduction, const LoopSpelling& spelling) {
        const Variable& variable = *reduction.variable;
        const std::string& name = variable.name;
        const std::string copy = copyNameOf(variable);
        std::string partial = nextPartial();
        if (const auto part = spelling.reducedParts.find(&variable); part != spelling.reducedParts.end())
            partial =
                fmt::format("(void*)((dvmh_word){} - {} * (dvmh_word)sizeof {}[0])", partial, part->second.first, name);
        const dvmh::Form form = writtenFormOf(variable, spelling);
        if (form == dvmh::Form::Array) {
            open += fmt::format("__typeof__({})* const dvmh_reduced_{} = {}; ", name, copy, partial);
        } else if (form == dvmh::Form::Pointer) {
            open += fmt::format("__typeof__({}) {} = {}; ", name, copy, partial);
        } else if (reduction.location != nullptr) {
            addLocation(reduction, partial);
        } else {
            open += fmt::format("__typeof__({0}) {1} = *(__typeof__({0})*){2}; ", name, copy, partial);
            close += fmt::format("*(__typeof__({0})*){1} = {0}; ", copy, partial);
            // A loop with any later operation is not vectorized.
            constexpr std::array simdOperations = {"+", "*", "max", "min"};
            if (const auto operation = static_cast<std::size_t>(reduction.operation); operation < simdOperations.size())
                simdClauses += fmt::format(" reduction({}: {})", simdOperations.at(operation), copy);
        }
    }

    void add(const LastValue& last, std::size_t number) {
        open += fmt::format("dvmh_private_begin({}, (dvmh_word)&{}); ", number, last.variable->name);
        close += fmt::format("dvmh_private_end(&dvmh_t, {}, (dvmh_word)&{}); ", number, last.variable->name);
        simdClauses += fmt::format(" lastprivate({})", last.variable->name);
    }

private:
    std::string nextPartial() { return fmt::format("dvmh_t.partials[{}]", partials_++); }

    /// As on a device, each iteration starts from the values before the loop, so that the earliest extremum wins
    /// whether the body tests with `>` or `>=`.
    void addLocation(const Reduction& reduction, const std::string& prior) {
        const std::string priorLocation = nextPartial();
        const std::string best = nextPartial();
        const std::string bestLocation = nextPartial();
        const std::string hasBest = nextPartial();
        const auto fill = [&](std::string_view pattern) {
            using fmt::arg;
            return fmt::format(fmt::runtime(pattern), arg("v", reduction.variable->name),
                               arg("at", reduction.location->name), arg("prior", prior), arg("priorAt", priorLocation),
                               arg("best", best), arg("bestAt", bestLocation), arg("has", hasBest),
                               arg("beats", reduction.operation == dvmh::Operation::Max ? ">" : "<"));
        };
        open += fill("__typeof__({v}) {v}; __typeof__({at}) {at}; ");
        reset += fill("{v} = *(__typeof__({v})*){prior}, __builtin_memcpy(&{at}, {priorAt}, sizeof {at}), ");
        offer += fill("(*(int*){has} ? *(int*){has} == DVMH_RUNNING_BEST || {v} {beats} *(__typeof__({v})*){best} : "
                      "{v} != *(__typeof__({v})*){prior} || "
                      "__builtin_memcmp(&{at}, {priorAt}, sizeof {at})) ? (*(__typeof__({v})*){best} = {v}, "
                      "__builtin_memcpy({bestAt}, &{at}, sizeof {at}), *(int*){has} += !*(int*){has}) : 0, ");
    }

    int partials_ = 0;
};

std::string simdPragma(const Step& step, const LoopSpelling& spelling, const TileReductions& reductions) {
    std::vector<std::string> privates;
    for (const PrivateCopy& copy : spelling.privates)
        privates.push_back(copy.name);
    for (const Axis& axis : step.axes)
        std::erase(privates, axis.index->name);
    for (const LastValue& last : step.lastValues)
        std::erase(privates, last.variable->name);
    return fmt::format(R"(_Pragma("omp simd if(simd: dvmh_vectorize){}{}") )", clause("private", privates),
                       reductions.simdClauses);
}

/// A dvmh_global_binder. It is not static, because the code that starts the unit is compiled apart.
std::string binderInC(const Unit& unit, const std::vector<HostWords>& globals) {
    std::string cases;
    for (std::size_t global = 0; global < globals.size(); ++global) {
        cases += fmt::format("    case {}:", global);
        for (const std::string& word : globals[global])
            cases += fmt::format(" *dvmh_words++ = (dvmh_word)({});", word);
        cases += " break;\n";
    }
    return fmt::format("__attribute__((__visibility__(\"hidden\"))) dvmh_global_binder {0};\n"
                       "void {0}(int dvmh_global, dvmh_word* dvmh_words) {{\n"
                       "    switch (dvmh_global) {{\n{1}    default: break;\n    }}\n}}\n",
                       binderSymbol(unit), cases);
}

} // namespace

/// Generated code must pass whatever warnings the user's own is built with.
std::string quietly(const std::string& code) {
    std::string before = R"(_Pragma("GCC diagnostic push") )";
    for (const char* warning : {"shadow", "pedantic", "unused-variable", "unused-but-set-variable", "float-equal",
                                "vla", "bad-function-cast"})
        before += fmt::format(R"(_Pragma("GCC diagnostic ignored \"-W{}\"") )", warning);
    return before + code + R"( _Pragma("GCC diagnostic pop") )";
}

std::string declareWords(std::string_view name, const HostWords& words) {
    std::string text = fmt::format("const dvmh_word {}[] = {{", name);
    for (const std::string& word : words)
        text += fmt::format("(dvmh_word)({}), ", word);
    return quietly(text + "0};");
}

std::string dataDirectiveInC(const Unit& unit, std::size_t number, const HostWords& words) {
    return callWithWords("dvmh_data_directive", unit, number, words);
}

Wrapping regionInC(const Unit& unit, std::size_t number, const HostWords& words, const analysis::OpenMpPlan& openMp) {
    Wrapping text{fmt::format("{{ {} {}", callWithWords("dvmh_region_begin", unit, number, words),
                              openMp.refusesTeam ? "dvmh_refuse_team(); " : ""),
                  " dvmh_region_end(); }"};
    if (!openMp.onMasterThread)
        return text;
    return {R"({ _Pragma("omp barrier") _Pragma("omp master") )" + text.before,
            text.after + R"( _Pragma("omp barrier") })"};
}

Wrapping hostSectionInC(std::size_t number) {
    return {fmt::format("{{ dvmh_region_pause({}); ", number), " dvmh_region_resume(); }"};
}

std::string controlStepInC(std::size_t number, const std::string& rebinding) {
    return fmt::format(" {}dvmh_step_control({}), ", rebinding.empty() ? "" : "__extension__({" + rebinding + " }), ",
                       number);
}

Wrapping declarationsInC(const std::string& declarations) {
    return declarations.empty() ? Wrapping() : Wrapping{"{ " + quietly(declarations), " }"};
}

std::string rebindingInC(const HostWords& words) {
    return fmt::format(" {{ {} dvmh_region_rebind(dvmh_words); }}", declareWords("dvmh_words", words));
}

Wrapping sequentialStepInC(std::size_t number, const std::vector<PrivateCopy>& privates) {
    const Privates own(privates);
    return {fmt::format(" dvmh_step_prepare({}); if (dvmh_step_begin(0)) {{ {}{}", number,
                        privates.empty() ? "" : quietly(own.declarations),
                        own.reset.empty() ? "" : own.reset + "(void)0; "),
            " } dvmh_step_end();"};
}

HostLoop parallelLoopInC(std::size_t number, const Step& step, const analysis::StepFacts& facts,
                         const LoopSpelling& spelling) {
    TileReductions reductions;
    for (const Reduction& reduction : step.reductions)
        reductions.add(reduction, spelling);
    for (std::size_t number = 0; number < step.lastValues.size(); ++number)
        reductions.add(step.lastValues[number], number);

    HostLoop loop;
    std::string locals = "const int dvmh_vectorize __attribute__((__unused__)) = dvmh_t.vectorize; ";
    for (std::size_t axis = 0; axis < step.axes.size(); ++axis) {
        const std::string& index = step.axes[axis].index->name;
        const bool ascends = step.axes[axis].ascends();
        locals += fmt::format("const {1} dvmh_first{0} = ({1})dvmh_t.first[{0}], dvmh_end{0} = ({1})dvmh_t.end[{0}], "
                              "dvmh_step{0} __attribute__((__unused__)) = ({1})dvmh_t.step[{0}]; ",
                              axis, spelling.indexTypes[axis]);
        const std::optional<long> constant = spelling.constantSteps[axis];
        loop.headers.push_back({fmt::format("dvmh_first{}", axis),
                                fmt::format("{} {} dvmh_end{}", index, ascends ? '<' : '>', axis),
                                fmt::format("{} {}= {}", index, ascends ? '+' : '-',
                                            constant ? std::to_string(*constant) : fmt::format("dvmh_step{}", axis))});
    }
    const Privates privates(spelling.privates);
    locals += privates.declarations;
    reductions.reset += privates.reset;

    for (const auto& [variable, view] : spelling.views) {
        reductions.beforeTeam += fmt::format("dvmh_word dvmh_part{0}[{1}]; dvmh_local_part({0}, dvmh_part{0}); ",
                                             variable, 2 + (2 * view.rank));
        std::string rows;
        for (int d = 1; d < view.rank; ++d)
            rows += fmt::format("[dvmh_part{0}[{1}] - dvmh_part{0}[{2}] + 1]", variable, 3 + (2 * d), 2 + (2 * d));
        locals += fmt::format("__typeof__({}) (*const {}){} = (void*)dvmh_part{}[0]; ", view.element, viewInC(variable),
                              rows, variable);
    }

    loop.nest.before =
        fmt::format(R"({{ dvmh_step_prepare({}); {{ {} int dvmh_threads = dvmh_step_begin(dvmh_header); {}{} )"
                    R"({{ _Pragma("omp parallel num_threads(dvmh_threads){}") {{ dvmh_tile dvmh_t; dvmh_t.worker = 0; )"
                    R"(while (dvmh_next_tile(&dvmh_t)) {{ {})",
                    number, declareWords("dvmh_header", spelling.header), reductions.beforeTeam,
                    step.mapped ? "for (; dvmh_threads; dvmh_threads = dvmh_step_next())" : "if (dvmh_threads)",
                    clause("firstprivate", unchangingScalars(facts)), quietly(locals + reductions.open));
    // A new line would shift the user's; the braces keep -Wmisleading-indentation from seeing these as a loop's body.
    loop.nest.before += "{ ";
    loop.nest.after = fmt::format(" }} {}}} }} }} dvmh_step_end(); }} }}", reductions.close);
    if (facts.vectorizes && spelling.mayVectorize && privates.reset.empty())
        loop.beforeInnermost = simdPragma(step, spelling, reductions);
    if (!reductions.reset.empty()) {
        loop.nest.before += "int dvmh_once; ";
        loop.beforeBody =
            fmt::format(" for ({}dvmh_once = 1; dvmh_once; {}dvmh_once = 0) ", reductions.reset, reductions.offer);
    }
    return loop;
}

std::string reducedInC(const Variable& variable, const LoopSpelling& spelling) {
    if (writtenFormOf(variable, spelling) == dvmh::Form::Array)
        return fmt::format("(*dvmh_reduced_{})", copyNameOf(variable));
    return variable.member ? copyNameOf(variable) : "";
}

std::string viewInC(long variable) {
    return fmt::format("dvmh_local{}", variable);
}

std::string staticObjectInC(const HostObject& object) {
    return fmt::format(" dvmh_static_object((dvmh_word)&{0}, sizeof {0}, {1});", object.name, object.traits);
}

std::string automaticObjectInC(const std::string& name, int number) {
    return fmt::format(" const dvmh_word dvmh_object{1} __attribute__((__cleanup__(dvmh_automatic_end), __unused__)) = "
                       "dvmh_automatic_begin((dvmh_word)&{0}, sizeof {0});",
                       name, number);
}

Wrapping unitInC(const Unit& unit, const std::vector<HostWords>& globals, const std::vector<HostObject>& objects,
                 const Creations& creations) {
    Wrapping text{"#pragma GCC diagnostic ignored \"-Wunknown-pragmas\"\n", ""};
    std::string start = creations.names;
    for (const HostObject& object : objects)
        start += "   " + staticObjectInC(object) + "\n";
    if (!unit.empty())
        text.before += fmt::format("extern const struct dvmh_unit {};\n", unitSymbol(unit));
    if (!globals.empty())
        text.after += binderInC(unit, globals);
    // Ahead of the program's own constructors, which may run regions.
    if (!start.empty())
        text.after +=
            fmt::format("__attribute__((__constructor__(1000))) static void dvmh_start(void) {{\n{}}}\n", start);
    if (!creations.arrays.empty())
        text.after += fmt::format("__attribute__((__constructor__(1001))) static void dvmh_create(void) {{\n{}}}\n",
                                  creations.arrays);
    return text;
}

} // namespace dvm::emit
