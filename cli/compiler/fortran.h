// What gfortran makes of a source and its flags, and how it is called.
#pragma once

#include "cli/compiler/options.h"
#include "cli/compiler/toolchain.h"
#include "translator/fortran/translate.h"

namespace dvm {

/// Runs the preprocessor if the source needs it. Returns nothing if the preprocessor has printed errors.
std::optional<FortranSettings> prepareFortran(const Input& input, const Path& scratch, const BuildOptions& options,
                                              const Toolchain& tools);

/// The compiler with the user's flags. The user's flags may override `defaults`.
Words fortranCommand(const BuildOptions& options, const Toolchain& tools, const Words& defaults = {});

/// The flags that tell the form and language of the source itself, and of its translation.
Words flagsForOriginal(const Input& input, const BuildOptions& options, const Toolchain& tools);
Words flagsForTranslation(const Input& input, bool usesOpenMp, const BuildOptions& options, const Toolchain& tools);

/// gfortran always warns about the stack limit that flagsForTranslation sets, and no flag turns that off. So the first
/// function sends a command's messages to a file, and the second prints them without that warning.
Words withMessagesIn(const Path& file, const Words& command);
void printMessagesOfUser(const Path& file);

/// Writes the module of one of the runtime's sources, such as `dvmh_host`, into `folder`. Throws on failure.
void makeRuntimeModule(const std::string& name, const Path& folder, const Toolchain& tools);

} // namespace dvm
