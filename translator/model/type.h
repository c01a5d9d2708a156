#pragma once

#include "core-runtime/include/dvmh_unit.h"

#include <string>
#include <vector>

namespace dvm::model {

using dvmh::TypeKind;

struct Type;

struct Field {
    std::string name;
    long offset = 0;
    const Type* type = nullptr;
    unsigned long mask = 0; ///< The bits of a bit-field within `type`; otherwise zero.
};

/// A type by its layout. Where there is no value, as for `void`, the pointer to a Type is null.
struct Type {
    TypeKind kind = TypeKind::Bytes;
    long size = 1;
    int alignment = 1;
    const Type* inner = nullptr; ///< What a pointer points to, an array holds, or a complex number is made of.
    std::vector<Field> fields;
    bool holdsPointers = false;

    [[nodiscard]] bool isInteger() const {
        return kind == TypeKind::Bool || kind == TypeKind::Signed || kind == TypeKind::Unsigned;
    }
    [[nodiscard]] bool isFloating() const { return kind == TypeKind::Real || kind == TypeKind::Complex; }
    [[nodiscard]] bool isAggregate() const { return !isInteger() && !isFloating() && kind != TypeKind::Pointer; }
    /// Wider than `double`, which no GPU has.
    [[nodiscard]] bool isExtended() const {
        return isFloating() && (kind == TypeKind::Complex ? inner->size : size) > long{sizeof(double)};
    }
};

} // namespace dvm::model
