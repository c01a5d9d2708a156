#include "core-runtime/data/used_members.h"

namespace dvm {
namespace {

void insertNames(std::set<std::string_view>& names, const char* list) {
    for (std::string_view rest = list != nullptr ? list : ""; !rest.empty();) {
        const std::string_view name = rest.substr(0, rest.find(' '));
        names.insert(name);
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
}

} // namespace

UsedMembers UsedMembers::all() {
    UsedMembers members;
    members.untyped_ = true;
    return members;
}

void UsedMembers::add(const dvmh::MemberUses& uses) {
    insertNames(used_, uses.used);
    insertNames(changed_, uses.changed);
    overwrites_ |= uses.overwrites;
    untyped_ |= uses.untyped;
}

const UsedMembers::Layout& UsedMembers::layoutOf(const dvmh::Type& element) {
    const auto [entry, isNew] = layouts_.try_emplace(&element, Layout{.written = overwrites_ || untyped_});
    if (isNew && element.holdsPointers)
        addParts(element, 0, "", entry->second);
    return entry->second;
}

/// `name` is that of the innermost member that has one: the parts of an array descriptor have none.
void UsedMembers::addParts(const dvmh::Type& type, Index offset, std::string_view name, Layout& layout) const {
    using enum Pointer::Target;
    if (type.kind == dvmh::TypeKind::Pointer && (name.empty() || untyped_ || used_.contains(name))) {
        const Pointer::Target ofMember = untyped_ || changed_.contains(name) ? Written : Read;
        layout.followed.push_back({{&type, offset, 0}, name.empty() ? AsHolder : ofMember});
    }
    if (type.kind == dvmh::TypeKind::Array)
        for (Index at = 0; at < type.size; at += type.inner->size)
            addParts(*type.inner, offset + at, name, layout);
    for (const dvmh::Field& field : type.fields)
        if (field.type->holdsPointers)
            addParts(*field.type, offset + field.offset, *field.name != '\0' ? field.name : name, layout);
        else
            layout.written |= changed_.contains(field.name);
}

} // namespace dvm
