#include "translator/emit/formula_table.h"

#include "translator/analysis/checker/access_formulas.h"
#include "translator/emit/spelling.h"

namespace dvm::emit {

std::string printFormulas(const KernelSource& source, Arrays& arrays) {
    const auto print = [&](const analysis::AccessFormula& f) {
        const bool isLoop = f.kind == dvmh::Formula::Kind::Loop;
        return initializer({{"kind", f.kind},
                            {"digits", int{f.digits}},
                            {"isSigned", f.isSigned},
                            {"a", f.a},
                            {"b", f.b},
                            {"c", f.c},
                            f.value == DVMH_UNKNOWN ? Member("value", "DVMH_UNKNOWN") : Member("value", f.value),
                            {"variable", f.subject != nullptr ? numberIn(source.regionVariables, f.subject) : 0},
                            {"loop", f.loop},
                            {"conditional", f.conditional},
                            {"promised", f.promised},
                            {"comparison", isLoop ? enumeratorName(f.comparison) : ""}});
    };
    return arrays.list("Formula", analysis::findAccessFormulas(source.step, source.facts.effects, source.facts.uses),
                       print);
}

} // namespace dvm::emit
