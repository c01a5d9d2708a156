// The Fortran that is inserted among the user's statements. It takes every name, even an intrinsic's, from
// dvmh_host.F90, because the user may have redefined any other name.
#pragma once

#include "translator/analysis/analysis.h"
#include "translator/analysis/openmp.h"
#include "translator/emit/startup.h"

namespace dvm::emit {

/// Each is a statement, perhaps with a label, or an OpenMP directive; none is broken into lines yet.
using Statements = std::vector<std::string>;

struct Enclosure {
    Statements before;
    Statements after;
};

/// How host code describes a variable to the runtime.
struct HostVariable {
    enum class Form : char {
        Plain,
        OpenEnded, ///< Its last extent is not known.
        Strided,
        Bytes,     ///< A row of bytes, as its type is not known.
        Existence, ///< No memory: its lower bound tells whether the guards hold.
        Shape,     ///< No memory, but the bounds.
        Spelled,   ///< Just `words`.
    };

    std::string designator;
    int rank = 0;
    Form form = Form::Plain;
    std::vector<std::string> guards; ///< Conditions under which it exists, to be tested in this order.
    std::string use;                 ///< The USE statement that it needs, if any.
    std::string mismatch;            ///< A condition: the user's compiler and dvm disagree on its type.
    std::vector<std::string> words;
};

/// A literal for a word, which may be DVMH_UNKNOWN.
std::string wordInFortran(long value);

/// The address of the first element, or with `lastAlong` of the last one along that dimension.
std::string addressOfElement(const HostVariable& variable, int lastAlong = -1);

/// Passes the words of the variables to the runtime's next call.
Statements wordsInFortran(const std::vector<HostVariable>& variables);

/// `bounds` are those of the sections; an empty one is left out.
Statements dataDirectiveInFortran(std::size_t number, const std::vector<HostVariable>& variables,
                                  const std::vector<std::string>& bounds);
Enclosure regionInFortran(std::size_t number, const std::vector<HostVariable>& variables,
                          const std::vector<std::string>& bounds, const analysis::OpenMpPlan& openMp);
Enclosure hostSectionInFortran(std::size_t number);
std::string controlStepInFortran(std::size_t number);
/// Describes the region's variables anew.
Statements rebindingInFortran(const std::vector<HostVariable>& variables);
/// The step runs on copies of the variables in `privates` and `copiedIn`; the latter start with the shared values.
Enclosure sequentialStepInFortran(std::size_t number, const std::vector<std::string>& privates,
                                  const std::vector<std::string>& copiedIn);

/// What the model does not hold of a parallel loop.
struct FortranLoop {
    struct Index {
        int kind;
        std::optional<long> step;
        bool concurrent = false; ///< Its bounds are a triplet, as in DO CONCURRENT and FORALL.
    };
    struct Reduced {
        std::string name;
        std::string type;
        int rank;
    };

    std::vector<std::string> header;
    std::vector<Index> indices;
    std::vector<std::string> privates; ///< These include the indices.
    std::vector<std::string> copiedIn; ///< Each thread has a copy, which starts with the shared value.
    /// The private variables that are function results. In an OpenMP clause gfortran takes such a name for the
    /// function, so a declaration makes the copy instead.
    std::vector<Reduced> results;
    std::vector<std::pair<Reduced, std::optional<Reduced>>> reductions; ///< Each with its location.
    std::vector<std::string> lastValues;                                ///< Names, in the order of the step's.
    bool mayVectorize = true;
    /// One thread works on the user's own variables, because they cannot be copied.
    bool inPlace = false;
    std::map<long, Reduced> views; ///< Of distributed arrays, by the numbers of the region's variables.
    std::string skip;              ///< A statement that skips the iterations that the user's loop lacks.
};

struct FortranHostLoop {
    Enclosure nest;
    std::vector<std::string> bounds; ///< Of each DO statement.
    Statements beforeInnermost;
    Statements beforeBody;
};

/// Has a team of threads run the user's nest, tile by tile.
FortranHostLoop parallelLoopInFortran(std::size_t number, const model::Step& step, const analysis::StepFacts& facts,
                                      const FortranLoop& loop);

/// A BLOCK that declares the variables, of which arrays are allocatable; nothing if there are none.
Enclosure temporariesInFortran(const std::vector<FortranLoop::Reduced>& variables);

/// The name that replaces a distributed array in the loop's body. `variable` is its number in the region.
std::string viewInFortran(long variable);
/// The declaration of an array that spans all memory, and the statement that sets its address.
Enclosure elementArrayInFortran(const std::string& name, const std::string& type, long elementBytes);
/// The arguments of `dvmh_element_number` and `dvmh_owns`, up to the first subscript.
std::string elementArgumentsInFortran(std::size_t use, const std::string& array);

/// For the start of a procedure; `after` ends the unsaved objects.
Enclosure objectsInFortran(const std::vector<std::string>& saved, const std::vector<std::string>& unsaved);

/// A subroutine that describes whichever of these globals it is asked for, by its number in the unit.
Statements binderInFortran(const std::string& name, const std::map<long, HostVariable>& globals);

/// A variable in COMMON, which the linker finds without help from Fortran.
struct CommonGlobal {
    std::string block;
    long offset = 0;
    std::vector<std::pair<long, long>> shape; ///< Lower bounds and extents.
};

/// For each COMMON block, by the linker's name: the offset and size of each run of scalars in it.
using CommonScalars = std::map<std::string, std::set<std::pair<long, long>>>;

/// Tells the runtime of a scalar in an EQUIVALENCE.
std::string sharedScalarInFortran(const std::string& name);

/// `binders` name the subroutines of binderInFortran, and `commons` holds the other globals by their numbers.
Startup startupInFortran(const model::Unit& unit, const std::vector<std::string>& binders,
                         const std::map<long, CommonGlobal>& commons, const CommonScalars& scalars);

} // namespace dvm::emit
