// The Fortran for directives that map data.
#pragma once

#include "translator/emit/fortran_host.h"

namespace dvm::emit {

/// The call of one of the unit's directives, and for a construct the call at its end. `words` describe its variables,
/// sections and clauses.
Enclosure mappingDirectiveInFortran(std::size_t number, dvmh::Action action, const std::vector<HostVariable>& words);

/// A logical expression as a word.
std::string conditionInFortran(const std::string& condition);

/// A variable with the type and bounds of another, at an address that the runtime gives.
struct FortranView {
    std::string name; ///< It may be the original's own, which it then hides.
    HostVariable original;
    std::string type;
    std::size_t section = 0; ///< The number of the section whose address it has.
    /// Otherwise it is a Cray pointee, which has no strides and is no target, but may be passed like any array.
    bool isPointer = false;
    bool isContiguous = false; ///< It is an array that is declared so.
};

std::string deviceViewInFortran(std::size_t directive, std::size_t section, bool isPointer);

/// Declares the views around some statements. `call` is that of the directive, which gives so many addresses.
Enclosure viewsInFortran(const Statements& call, std::size_t sections, const std::vector<FortranView>& views);

/// An argument that is passed in place if it turns out to be contiguous.
struct ContiguousArgument {
    std::string text;
    std::string type;
    int rank = 0;
    HostVariable array; ///< The array that it is a section of. If a guard fails, the argument counts as absent.
    bool isPointer = false;
};

/// The name that stands for the argument with this number.
std::string contiguousViewInFortran(std::size_t number);

/// Goes around the user's statement, and runs `inPlace` instead of it if all the arguments are contiguous.
Enclosure callInPlaceInFortran(const std::vector<ContiguousArgument>& arguments, const std::string& inPlace);

} // namespace dvm::emit
