#pragma once

#include "translator/fortran/source/syntax.h"

#include <set>

namespace dvm {

/// How the user's compiler, with its flags, interprets a Fortran source.
struct FortranSettings {
    std::string textFile; ///< The source, or the preprocessor's output for it.
    int fixedColumns = 0; ///< Zero for free form.
    int integerKind = 4;
    int realKind = 4;
    int doubleKind = 8;
    /// Local variables larger than this are static, and so shared by threads.
    long mostStackBytes = 65536;
    int underscores = 1; ///< Appended to external names; with 2, only names that contain one get both.
    bool openMp = false;
    std::set<fortran::Category> zeroed; ///< Local variables of these types start as zero.
    bool signsZero = true;              ///< SIGN takes the sign of a zero too.
    bool backslashEscapes = false;
    bool originalIsUnusable = false; ///< gfortran can compile `textFile`, but not the source itself.

    std::vector<std::string> searchFolders; ///< Searched for includes and modules.
    std::string moduleFolder;               ///< Receives the module files of this source.
    std::string intrinsicModuleFolder;
    std::string scratchFolder;
    std::string openAccHeader; ///< The path of openacc_lib.h; empty unless OpenACC is on.
};

/// Stands for `-ffixed-line-length-none`.
constexpr int unlimitedColumns = 1'000'000;

} // namespace dvm
