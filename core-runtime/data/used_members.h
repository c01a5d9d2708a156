#pragma once

#include "core-runtime/data/members.h"

#include <map>
#include <set>
#include <string_view>

namespace dvm {

/// The pointers that some code may follow, and what it may write behind them. Members are known by their names alone.
class UsedMembers {
public:
    struct Pointer {
        /// Whether the code may write what the pointer leads to. The entry of a table is `AsHolder`.
        enum class Target : char { Read, Written, AsHolder };

        Member member;
        Target target;
    };

    struct Layout {
        std::vector<Pointer> followed;
        bool written = false; ///< The code may write an element of this type, if that holds pointers.
    };

    /// Code that may use anything.
    static UsedMembers all();

    void add(const dvmh::MemberUses& uses);
    const Layout& layoutOf(const dvmh::Type& element);

private:
    void addParts(const dvmh::Type& type, Index offset, std::string_view name, Layout& layout) const;

    std::set<std::string_view> used_;
    std::set<std::string_view> changed_;
    bool overwrites_ = false;
    bool untyped_ = false;
    std::map<const dvmh::Type*, Layout> layouts_;
};

} // namespace dvm
