#pragma once

#include "cli/system/files.h"

namespace dvm {

/// The product's own files. They are found from the path of the running program, so that the tree can be moved.
class Installation {
public:
    /// Throws if the files are not beside the program.
    Installation();

    [[nodiscard]] const Path& root() const { return root_; }
    [[nodiscard]] Path runtimeLibrary() const { return root_ / "lib/dvmh/libdvmh.a"; }
    [[nodiscard]] Path sharedRuntime() const { return root_ / "lib/dvmh/libdvmh.so"; }
    [[nodiscard]] Path nonsharedRuntime() const { return root_ / "lib/dvmh/libdvmh_nonshared.a"; }
    [[nodiscard]] Path runtimeExports() const { return root_ / "lib/dvmh/exports.list"; }
    [[nodiscard]] Path runtimeHeaders() const { return root_ / "lib/dvmh/include"; }
    [[nodiscard]] Path clangHeaders() const { return root_ / "lib/dvmh/clang/include"; }
    [[nodiscard]] Path flangModules() const { return root_ / "lib/dvmh/flang"; }

private:
    Path root_;
};

} // namespace dvm
