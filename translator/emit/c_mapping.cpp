#include "translator/emit/c_mapping.h"

#include "core-runtime/include/openacc.h"
#include "translator/emit/spelling.h"

#include <fmt/format.h>

#include <array>

namespace dvm::emit {
namespace {

std::string wordsName(const MappingCall& call) {
    return fmt::format("dvmh_words{}", call.number);
}

std::string declarationsOf(const MappingCall& call) {
    return (call.declarations.empty() ? "" : quietly(call.declarations)) + declareWords(wordsName(call), call.words);
}

std::string argumentsOf(const model::Unit& unit, const MappingCall& call) {
    return fmt::format("&{}, {}, {}", unitSymbol(unit), call.number, wordsName(call));
}

} // namespace

std::string declareConditionInC(const std::string& expression) {
    return fmt::format("const int {} = !!({}); ", conditionInC, expression);
}

std::string mappingDirectiveInC(const model::Unit& unit, const MappingCall& call) {
    return fmt::format("{{ {} dvmh_data_directive({}); }}", declarationsOf(call), argumentsOf(unit, call));
}

std::string onceInC(const model::Unit& unit, const MappingCall& call) {
    return fmt::format("{{ static int dvmh_done; if (!dvmh_done) {} dvmh_done = 1; }}",
                       mappingDirectiveInC(unit, call));
}

/// The priority puts it after the start of every unit.
std::string atStartInC(const model::Unit& unit, const MappingCall& call) {
    return fmt::format("__attribute__((__constructor__(1001))) static void dvmh_directive{}(void) {}", call.number,
                       mappingDirectiveInC(unit, call));
}

std::string dataUntilBlockEndsInC(const model::Unit& unit, const MappingCall& call) {
    return fmt::format("{} const dvmh_word dvmh_data{} __attribute__((__cleanup__(dvmh_data_end), __unused__)) = "
                       "dvmh_data_begin({}); ",
                       declarationsOf(call), call.number, argumentsOf(unit, call));
}

std::string deviceAddressesInC(const model::Unit& unit, const MappingCall& call,
                               const std::vector<DeviceVariable>& variables, bool conditional) {
    const std::string addresses = fmt::format("dvmh_addresses{}", call.number);
    std::string onHost;
    std::string copies;
    std::string names;
    for (std::size_t section = 0; section < variables.size(); ++section) {
        const model::Variable& variable = *variables[section].variable;
        const bool isPointer = variable.form == dvmh::Form::Pointer;
        const std::string copy = deviceCopyInC(call, section, variable);
        onHost += fmt::format("(dvmh_word){}{}, ", isPointer ? "" : "&", variable.name);
        copies += fmt::format("__typeof__({}) {} __attribute__((__unused__)) = (void*){}[{}]; ", variable.name, copy,
                              addresses, section);
        if (variables[section].hasName && variable.rank > 0)
            names += fmt::format("__typeof__(&{0}[0]) {0} __attribute__((__unused__)) = {1}; ", variable.name, copy);
    }
    const std::string lookUp = fmt::format(
        "const int dvmh_found{} __attribute__((__unused__)) = {}(dvmh_device_addresses({}, {}), 1); ", call.number,
        conditional ? fmt::format("{} && ", conditionInC) : "", argumentsOf(unit, call), addresses);
    return declarationsOf(call) +
           quietly(fmt::format("dvmh_word {}[] = {{{}0}}; ", addresses, onHost) + lookUp + copies + names);
}

std::string deviceCopyInC(const MappingCall& call, std::size_t section, const model::Variable& variable) {
    return fmt::format("({}dvmh_device{}_{})", variable.form == dvmh::Form::Pointer ? "" : "*", call.number, section);
}

std::string atomicInC(directives::AtomicClause clause) {
    constexpr std::array words = {"update", "read", "write", "capture"};
    return fmt::format(R"(_Pragma("omp atomic {}") )", words.at(static_cast<std::size_t>(clause)));
}

Wrapping privatesInC(const std::vector<std::string>& names) {
    std::string declarations;
    for (const std::string& name : names)
        declarations += fmt::format("__typeof__({0}) {0} __attribute__((__unused__)); ", name);
    return declarationsInC(declarations);
}

/// The labels let the functions be declared here, whatever the program declares under their names.
std::string calleeInC(const std::string& function, const std::string& substitute, bool isDeclared) {
    const std::string other = isDeclared ? substitute : "dvmh_substitute_" + function;
    const std::string declaration =
        isDeclared ? "" : fmt::format(R"(extern __typeof__({}) {} __asm__("{}"); )", function, other, substitute);
    return fmt::format(R"((__extension__({{ extern int dvmh_on_device(int) __asm__("acc_on_device"); {})"
                       R"(dvmh_on_device({}) ? {} : {}; }})))",
                       declaration, static_cast<int>(acc_device_not_host), other, function);
}

} // namespace dvm::emit
