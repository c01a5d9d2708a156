#include "cli/compiler/carried_units.h"

#include "cli/compiler/records.h"
#include "core-runtime/include/dvmh_launch.h"

#include <fmt/format.h>

namespace dvm {

template <class T>
    requires records::OneOf<T, emit::Code, emit::Calls, emit::Announcements, emit::UnitIndex::Function, emit::UnitIndex,
                            emit::UnitText::Function, emit::UnitText>
struct records::Layout<T> {
    static auto membersOf(auto& item) {
        using namespace emit;
        if constexpr (std::same_as<T, Code>)
            return std::tie(item.text, item.sites, item.checkerOnly);
        else if constexpr (std::same_as<T, Calls>)
            return std::tie(item.functions, item.imports);
        else if constexpr (std::same_as<T, Announcements>)
            return std::tie(item.overrides, item.statements, item.declarations);
        else if constexpr (std::same_as<T, UnitIndex::Function>)
            return std::tie(item.symbol, item.hostName, item.calls, item.compiled);
        else if constexpr (std::same_as<T, UnitIndex>)
            return std::tie(item.source, item.tag, item.hasCompanion, item.functions, item.imports, item.announcements);
        else if constexpr (std::same_as<T, UnitText::Function>)
            return std::tie(item.signature, item.code, item.identity, item.globals, item.callees, item.limits,
                            item.needs, item.members, item.arrays);
        else
            return std::tie(item.functions, item.importSignatures, item.tables);
    }
};

namespace {

std::string codeIsDamaged(const std::string& origin) {
    return fmt::format("the device code of '{}' is damaged: compile it again", origin);
}

} // namespace

std::string encode(const emit::CarriedUnit& unit) {
    std::string text;
    records::put(unit.text, text);
    std::string record;
    records::put(dvmh::interfaceVersion, record);
    records::put(unit.index, record);
    records::put(records::compress(text), record);
    return record;
}

void CarriedUnits::add(std::string_view section, const Path& file) {
    for (records::Reader reader(section, codeIsDamaged(file)); !reader.atEnd();) {
        if (reader.take<int>() != dvmh::interfaceVersion)
            throw std::runtime_error(fmt::format(
                "an object file of '{}' was made by another version of dvm: compile it again", file.string()));
        auto index = reader.take<emit::UnitIndex>();
        const auto text = reader.take<std::string>();
        const auto [known, isNew] = compressedTexts_.emplace(index.tag, text);
        if (known->second != text)
            throw std::runtime_error(fmt::format("two versions of '{}' are linked, from object files that the same "
                                                 "command made; give them different names with -o",
                                                 index.source));
        if (isNew)
            indices_.push_back(std::move(index));
    }
}

emit::UnitText CarriedUnits::textOf(const emit::UnitIndex& index) const {
    return records::expand<emit::UnitText>(compressedTexts_.at(index.tag), codeIsDamaged(index.source));
}

} // namespace dvm
