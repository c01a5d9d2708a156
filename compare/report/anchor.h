#pragma once

#include "core-runtime/include/dvmh_unit.h"
#include "core-runtime/index/digest.h"

#include <optional>
#include <string>
#include <string_view>

namespace dvm {

/// The directive or statement of a source that a remedy changes, or puts a directive beside.
struct Anchor {
    /// The last character of a statement or region. Both count from 1, and are zero if unknown, as is the column of a
    /// region's end in Fortran.
    struct End {
        int line = 0;
        int column = 0;
        auto operator<=>(const End&) const = default;
    };

    std::string file; ///< As findings spell it.
    int line = 0;
    std::string path;   ///< Absolute, where the file was when it was compiled.
    std::string digest; ///< Of the bytes that were compiled.
    /// The source form that a Fortran file was compiled in: its last column, or zero for free form. Old reports lack
    /// it.
    std::optional<int> fixedColumns;
    End end; ///< If the line begins a region, or the anchor is a statement.
    /// For a statement: the column of its first character, or of the first directive that applies to it.
    int column = 0;
    bool isBareBody = false; ///< The statement is the body of a logical IF, or in C of a statement without braces.

    static Anchor at(const dvmh::Place& place) {
        return {place.file, place.line, place.path, place.digest, place.fixedColumns, {place.endLine, place.endColumn}};
    }
    auto operator<=>(const Anchor&) const = default;
};

/// An anchor with the path and digest that the file has now. Both stay empty if the file cannot be read.
Anchor anchorIn(const std::string& file, int line, int fixedColumns);

} // namespace dvm
