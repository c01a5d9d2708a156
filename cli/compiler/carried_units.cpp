#include "cli/compiler/carried_units.h"

#include "core-runtime/include/dvmh_launch.h"

#include <fmt/format.h>
#include <zstd.h>

#include <cstring>

namespace dvm {
namespace {

/// The members of each structure, in the order in which they are stored.
template <class T>
auto membersOf(T& item) {
    using Plain = std::remove_const_t<T>;
    using namespace emit;
    if constexpr (std::same_as<Plain, Code>)
        return std::tie(item.text, item.sites, item.checkerOnly);
    else if constexpr (std::same_as<Plain, Calls>)
        return std::tie(item.functions, item.imports);
    else if constexpr (std::same_as<Plain, Announcements>)
        return std::tie(item.overrides, item.statements, item.declarations);
    else if constexpr (std::same_as<Plain, UnitOutline::Function>)
        return std::tie(item.symbol, item.hostName, item.calls, item.compiled);
    else if constexpr (std::same_as<Plain, UnitOutline>)
        return std::tie(item.source, item.tag, item.hasCompanion, item.functions, item.imports, item.announcements);
    else if constexpr (std::same_as<Plain, UnitText::Function>)
        return std::tie(item.signature, item.code, item.identity, item.globals, item.callees, item.limits, item.needs,
                        item.members, item.arrays);
    else if constexpr (std::same_as<Plain, UnitText>)
        return std::tie(item.functions, item.importSignatures, item.tables);
    else
        return std::tie(item.first, item.second);
}

/// A number takes four bytes. A string or a container begins with its size.
template <class T>
void put(const T& item, std::string& bytes) {
    if constexpr (std::integral<T>) {
        const auto number = static_cast<std::uint32_t>(item);
        bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    } else if constexpr (std::same_as<T, std::string>) {
        put(item.size(), bytes);
        bytes += item;
    } else if constexpr (std::ranges::range<T>) {
        put(item.size(), bytes);
        for (const auto& element : item)
            put(element, bytes);
    } else {
        std::apply([&](const auto&... members) { (put(members, bytes), ...); }, membersOf(item));
    }
}

/// Reads what `put` has written.
class Reader {
public:
    Reader(std::string_view bytes, std::string origin) : bytes_(bytes), origin_(std::move(origin)) {}

    [[nodiscard]] bool atEnd() const { return bytes_.empty(); }

    template <class T>
    T take() {
        T item{};
        if constexpr (std::integral<T>) {
            std::uint32_t number = 0;
            std::memcpy(&number, takeBytes(sizeof number).data(), sizeof number);
            item = static_cast<T>(number);
        } else if constexpr (std::same_as<T, std::string>) {
            item = takeBytes(take<std::size_t>());
        } else if constexpr (requires { typename T::mapped_type; }) {
            for (auto count = take<std::size_t>(); count > 0; --count)
                item.insert(take<std::pair<typename T::key_type, typename T::mapped_type>>());
        } else if constexpr (std::ranges::range<T>) {
            for (auto count = take<std::size_t>(); count > 0; --count)
                item.insert(item.end(), take<typename T::value_type>());
        } else {
            std::apply([&]<class... Members>(Members&... members) { ((members = take<Members>()), ...); },
                       membersOf(item));
        }
        return item;
    }

private:
    std::string_view takeBytes(std::size_t count);

    std::string_view bytes_;
    std::string origin_;
};

std::runtime_error damaged(const std::string& origin) {
    return std::runtime_error(fmt::format("the device code of '{}' is damaged: compile it again", origin));
}

std::string_view Reader::takeBytes(std::size_t count) {
    if (count > bytes_.size())
        throw damaged(origin_);
    return std::exchange(bytes_, bytes_.substr(count)).substr(0, count);
}

std::string compress(const std::string& bytes) {
    std::string compressed(ZSTD_compressBound(bytes.size()), '\0');
    const std::size_t size = ZSTD_compress(compressed.data(), compressed.size(), bytes.data(), bytes.size(), 1);
    if (ZSTD_isError(size) != 0)
        throw std::runtime_error(fmt::format("cannot compress device code: {}", ZSTD_getErrorName(size)));
    compressed.resize(size);
    return compressed;
}

std::string decompress(const std::string& compressed, const std::string& origin) {
    const auto size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
    if (size > std::numeric_limits<std::uint32_t>::max())
        throw damaged(origin);
    std::string bytes(size, '\0');
    if (ZSTD_decompress(bytes.data(), bytes.size(), compressed.data(), compressed.size()) != size)
        throw damaged(origin);
    return bytes;
}

} // namespace

std::string encode(const emit::CarriedUnit& unit) {
    std::string text;
    put(unit.text, text);
    std::string record;
    put(dvmh::interfaceVersion, record);
    put(unit.outline, record);
    put(compress(text), record);
    return record;
}

void CarriedUnits::add(std::string_view section, const Path& file) {
    for (Reader reader(section, file); !reader.atEnd();) {
        if (reader.take<int>() != dvmh::interfaceVersion)
            throw std::runtime_error(fmt::format(
                "an object file of '{}' was made by another version of dvm: compile it again", file.string()));
        auto outline = reader.take<emit::UnitOutline>();
        const auto text = reader.take<std::string>();
        const auto [known, isNew] = compressedTexts_.emplace(outline.tag, text);
        if (known->second != text)
            throw std::runtime_error(fmt::format("two versions of '{}' are linked, from object files that the same "
                                                 "command made; give them different names with -o",
                                                 outline.source));
        if (isNew)
            outlines_.push_back(std::move(outline));
    }
}

emit::UnitText CarriedUnits::textOf(const emit::UnitOutline& outline) const {
    const std::string bytes = decompress(compressedTexts_.at(outline.tag), outline.source);
    return Reader(bytes, outline.source).take<emit::UnitText>();
}

} // namespace dvm
