#include "compare/host/naming.h"

#include <boost/algorithm/string/predicate.hpp>

#include <set>

namespace dvm {
namespace {

using Names = std::set<std::string>;

/// Arrays whose pointers the program may have swapped with this one's.
Names namesOfLikeArrays(const Operand& operand, const HostCopies& copies) {
    Names names;
    for (const auto& [begin, copy] : copies.byBegin)
        for (const Writer& writer : copy->writers())
            if (writer.operand.whole.value_or(ByteRange{}).size() == operand.whole.value_or(ByteRange{}).size() &&
                writer.operand.view.element->size == operand.view.element->size)
                names.insert(writer.operand.name());
    return names;
}

} // namespace

std::string nameIn(const Statement& statement, std::optional<int> argument, const Operand& operand,
                   const HostCopies& copies) {
    const auto same = [&](std::string_view a, std::string_view b) {
        return statement.fortran ? boost::iequals(a, b) : a == b;
    };
    const std::vector<Mention> mentions = mentionsIn(statement, argument);
    const Names alike = namesOfLikeArrays(operand, copies);
    Names known;
    Names subscripted;
    for (const Mention& mention : mentions) {
        if (same(mention.name, operand.name()))
            return operand.name();
        for (const std::string& name : alike)
            if (same(mention.name, name))
                known.insert(name);
        if (mention.subscripted)
            subscripted.insert(mention.name);
    }
    if (mentions.size() == 1 || (argument && !mentions.empty()))
        return mentions.front().name;
    if (known.size() == 1)
        return *known.begin();
    return subscripted.size() == 1 ? *subscripted.begin() : operand.name();
}

} // namespace dvm
