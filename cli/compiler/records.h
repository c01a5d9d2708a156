// How the structures that object files carry are turned into bytes, and back.
#pragma once

#include <concepts>
#include <cstdint>
#include <cstring>
#include <ranges>
#include <string>
#include <tuple>

namespace dvm::records {

template <class T, class... Types>
concept OneOf = (std::same_as<T, Types> || ...);

/// Its function `membersOf` ties the members of a structure, in the order in which they are stored.
template <class T>
struct Layout;

template <class First, class Second>
struct Layout<std::pair<First, Second>> {
    static auto membersOf(auto& pair) { return std::tie(pair.first, pair.second); }
};

template <class T>
concept Number = std::integral<T> || std::is_enum_v<T>;

/// A signed number of eight bytes keeps them all, and any other takes four.
template <Number T>
using Stored = std::conditional_t<std::same_as<T, std::int64_t>, std::int64_t, std::uint32_t>;

/// A string or a container begins with its size.
template <class T>
void put(const T& item, std::string& bytes) {
    if constexpr (Number<T>) {
        const auto number = static_cast<Stored<T>>(item);
        bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
    } else if constexpr (std::same_as<T, std::string>) {
        put(item.size(), bytes);
        bytes += item;
    } else if constexpr (std::ranges::range<T>) {
        put(item.size(), bytes);
        for (const auto& element : item)
            put(element, bytes);
    } else {
        std::apply([&](const auto&... members) { (put(members, bytes), ...); }, Layout<T>::membersOf(item));
    }
}

/// Reads what `put` has written.
class Reader {
public:
    /// `complaint` is the message of the exception that is thrown if the bytes end too early.
    Reader(std::string_view bytes, std::string complaint) : bytes_(bytes), complaint_(std::move(complaint)) {}

    [[nodiscard]] bool atEnd() const { return bytes_.empty(); }

    template <class T>
    T take() {
        T item{};
        if constexpr (Number<T>) {
            Stored<T> number = 0;
            const std::string_view bytes = takeBytes(sizeof number);
            std::memcpy(&number, bytes.data(), bytes.size());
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
                       Layout<T>::membersOf(item));
        }
        return item;
    }

private:
    std::string_view takeBytes(std::size_t count);

    std::string_view bytes_;
    std::string complaint_;
};

/// The result has a checksum.
std::string compress(const std::string& bytes);
/// Throws the complaint if the bytes are damaged.
std::string decompress(const std::string& compressed, const std::string& complaint);

/// Reads an item that was put and then compressed.
template <class T>
T expand(const std::string& compressed, const std::string& complaint) {
    const std::string bytes = decompress(compressed, complaint);
    return Reader(bytes, complaint).take<T>();
}

} // namespace dvm::records
