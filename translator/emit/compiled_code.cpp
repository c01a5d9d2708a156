#include "translator/emit/compiled_code.h"

#include "translator/emit/initializer.h"
#include "translator/emit/spelling.h"

#include <fmt/format.h>

namespace dvm::emit {
namespace {

/// For a file with nothing to compile but tables, which spares it the kernel prelude.
constexpr const char* tablesPattern = R"(#include "dvmh_unit.h"
using namespace dvmh;
namespace {{
{imports}{arrays}}}
)";

constexpr const char* codePattern = R"(#include "dvmh_checked.h"
using namespace dvmh;
extern "C" __attribute__((visibility("hidden"))) int {globalBase};
namespace {{
{imports}
#undef DVMH_CALLEE
#define DVMH_CALLEE(function, at) ((decltype(&function))import_##function.emulated)
#define site(number) number
namespace {emulated} {{
using Context = DeviceContext;
{declarations}{emulatedCode}}}

#undef DVMH_CALLEE
#define DVMH_CALLEE(function, at) context.callee((decltype(&function))import_##function.checked, at)
#undef site
#define site(number) (sites + firstSite + number)
namespace {checked} {{
using Context = CheckingContext;
Site sites[] = {{
{sites}    {{}}}};
{declarations}{checkedCode}}}
#undef site

{arrays}}}
)";

/// Both forms of the code, and the one table of sites that the checked form refers to.
class Forms {
public:
    void add(const Code& code) {
        if (code.text.empty())
            return;
        if (!code.checkerOnly)
            emulated += code.text;
        checked += fmt::format("#define firstSite {}\n{}#undef firstSite\n", siteCount_, code.text);
        for (const std::string& site : code.sites)
            sites.append("    ").append(site).append(",\n");
        siteCount_ += code.sites.size();
    }

    std::string emulated, checked, sites;

private:
    std::size_t siteCount_ = 0;
};

std::string printFunctionEntry(const UnitIndex::Function& entry, const UnitText::Function& function) {
    const bool exported = !entry.hostName.empty() && !function.code.text.empty();
    const auto address = [&](const char* form, bool exists) {
        return exists ? fmt::format("(const void*)&{}::{}", form, entry.symbol) : "";
    };
    return initializer(
        {{"identity", function.identity},
         {"globals", function.globals},
         {"callees", function.callees},
         {"limits", function.limits},
         {"needs", function.needs},
         {"members", function.members},
         {"declaration", stringLiteral(function.signature + ";\n")},
         {"text", stringLiteral(function.code.checkerOnly ? "" : function.code.text)},
         {"code", initializer({{"emulated", address(emulatedNamespace, exported && !function.code.checkerOnly)},
                               {"checked", address(checkedNamespace, exported)}})}});
}

} // namespace

std::set<std::size_t> reachedFrom(const std::vector<std::size_t>& roots, const UnitIndex& index) {
    std::set<std::size_t> reached;
    for (std::vector<std::size_t> pending = roots; !pending.empty();) {
        const std::size_t number = pending.back();
        pending.pop_back();
        const std::vector<std::size_t>& callees = index.functions.at(number).calls.functions;
        if (reached.insert(number).second)
            pending.insert(pending.end(), callees.begin(), callees.end());
    }
    return reached;
}

CompiledCode printCompiledCode(const UnitIndex& index, const UnitText& text, const std::set<std::size_t>& functions,
                               const std::vector<Code>& kernels, std::set<std::string> kernelImports) {
    std::set<std::string> imported = std::move(kernelImports);
    Forms forms;
    std::string declarations;
    std::string arraysOfFunctions;
    std::vector<std::string> entries;
    for (const std::size_t number : functions) {
        const UnitText::Function& function = text.functions.at(number);
        const std::vector<std::string>& imports = index.functions.at(number).calls.imports;
        imported.insert(imports.begin(), imports.end());
        declarations += function.signature + ";\n";
        forms.add(function.code);
        arraysOfFunctions += function.arrays;
        entries.push_back(printFunctionEntry(index.functions[number], function));
    }
    for (const Code& kernel : kernels)
        forms.add(kernel);

    std::string imports;
    Arrays arrays("compiled");
    const auto printImport = [&](const std::string& symbol) {
        declarations += text.importSignatures.at(symbol) + ";\n";
        imports += fmt::format("FunctionCode import_{};\n", symbol);
        return initializer({{"symbol", stringLiteral(symbol)}, {"code", "&import_" + symbol}});
    };
    std::string table = initializer(
        {{"functions", arrays.list("Function", entries)}, {"imports", arrays.list("Import", imported, printImport)}});
    using fmt::arg;
    return {fmt::format(fmt::runtime(forms.checked.empty() ? tablesPattern : codePattern),
                        arg("globalBase", globalBaseSymbol(index.tag)), arg("imports", imports),
                        arg("emulated", emulatedNamespace), arg("checked", checkedNamespace),
                        arg("declarations", declarations), arg("emulatedCode", forms.emulated),
                        arg("checkedCode", forms.checked), arg("sites", forms.sites),
                        arg("arrays", arraysOfFunctions + arrays.takeDefinitions())),
            std::move(table)};
}

} // namespace dvm::emit
