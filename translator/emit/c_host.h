// The pieces of C that are inserted into the user's text. None has a line break, so lines keep their numbers.
#pragma once

#include "translator/analysis/analysis.h"
#include "translator/analysis/openmp.h"

namespace dvm::emit {

/// C expressions, each of which becomes a word of dvmh_host.h.
using HostWords = std::vector<std::string>;

struct Wrapping {
    std::string before;
    std::string after;
};

/// Silences the warnings that generated declarations could cause.
std::string quietly(const std::string& code);
/// The declaration of an array that holds the words.
std::string declareWords(std::string_view name, const HostWords& words);

std::string dataDirectiveInC(const model::Unit& unit, std::size_t number, const HostWords& words);
Wrapping regionInC(const model::Unit& unit, std::size_t number, const HostWords& words,
                   const analysis::OpenMpPlan& openMp);
Wrapping hostSectionInC(std::size_t number);
/// Goes before a condition or another part of a loop's header, and ends with a comma. `rebinding` runs first.
std::string controlStepInC(std::size_t number, const std::string& rebinding);
/// Around a region, for the variables that its serial loops declare.
Wrapping declarationsInC(const std::string& declarations);
/// Describes the region's variables anew.
std::string rebindingInC(const HostWords& words);

/// A variable that is declared outside a step, and of which each iteration has a copy.
struct PrivateCopy {
    std::string name;
    bool copiedIn = false;
    // For a pointer whose elements are private, the integers that say which those are. Otherwise empty.
    std::string first;
    std::string length;
};

Wrapping sequentialStepInC(std::size_t number, const std::vector<PrivateCopy>& privates);

/// What the model does not hold of a parallel loop.
struct LoopSpelling {
    /// The local part of a distributed array.
    struct View {
        int rank;
        std::string element; ///< An expression of its type.
    };

    /// A reduction variable that is a part of an array.
    struct ReducedPart {
        std::string first;
        bool ofPointer;
    };

    HostWords header;
    std::vector<std::string> indexTypes;
    std::vector<std::optional<long>> constantSteps; ///< Positive in either direction.
    std::vector<PrivateCopy> privates;              ///< With the indices that are declared outside the loop.
    model::VariableMap<ReducedPart> reducedParts;
    bool mayVectorize = true;
    std::map<long, View> views; ///< By the numbers of the region's variables.
};

struct HostLoop {
    /// The three parts of a `for`, without the index's declaration.
    struct Header {
        std::string first, test, step;
    };

    Wrapping nest;
    std::vector<Header> headers;
    std::string beforeInnermost;
    std::string beforeBody;
};

/// Has a team of threads run the user's nest, tile by tile.
HostLoop parallelLoopInC(std::size_t number, const model::Step& step, const analysis::StepFacts& facts,
                         const LoopSpelling& spelling);

/// The expression that replaces a reduction variable in the loop's body. Empty if its name can stay.
std::string reducedInC(const model::Variable& variable, const LoopSpelling& spelling);

/// The name that replaces a distributed array in the loop's body. `variable` is its number in the region.
std::string viewInC(long variable);

/// An object whose extent the runtime must know, as pointers into it may reach a region.
struct HostObject {
    std::string name;
    int traits = 0;
};

/// A statement, to follow the declaration.
std::string staticObjectInC(const HostObject& object);
/// A declaration, to follow that of the object; `number` makes it unique.
std::string automaticObjectInC(const std::string& name, int number);

/// Statements that make the distributed arrays at file scope, when the program starts.
struct Creations {
    std::string names; ///< These run in all files before any file's `arrays`.
    std::string arrays;
};

/// Whole lines, for the top and the end of the file. `globals` holds the words of each of the unit's globals.
Wrapping unitInC(const model::Unit& unit, const std::vector<HostWords>& globals, const std::vector<HostObject>& objects,
                 const Creations& creations = {});

} // namespace dvm::emit
