// The files of a golden run, format 1:
//   golden.json    the manifest, written last
//   rank-N.json    what that process recorded, and where
//   rank-N.zst     the values, a frame for each piece
#pragma once

#include "core-runtime/index/strided_boxes.h"
#include "core-runtime/process/fault.h"

#include <filesystem>
#include <string>

namespace dvm::golden {

using Path = std::filesystem::path;

/// Some elements of one variable, as one execution of a region left them.
struct Piece {
    long execution = 0;
    std::string variable;
    std::string type;         ///< The layout of an element, as `layoutOf` gives it.
    bool distributed = false; ///< Other processes hold the rest of the array. A later run may use another grid.
    bool exact = false;       ///< The variable's pieces hold exactly the elements that the execution wrote.
    StridedBox box;           ///< In declared, global indices, the slowest dimension first.
    Index offset = 0;         ///< Where the piece's frame begins in the file of values.
    Index bytes = 0;
    std::string digest; ///< The frame's checksum.
};

struct Region {
    std::string file;
    int line = 0;
    std::string directive;
    std::string variables; ///< Their names identify the region even after its directive has changed.
    long executions = 0;
    std::vector<Piece> pieces; ///< Sorted by execution.
    std::string procedure;     ///< Empty in the files of earlier releases.
    bool isFortran = false;
};

struct ProcessIndex {
    std::vector<Region> regions; ///< Every region of the program, executed or not.
    Index valueBytes = 0;
};

struct Manifest {
    bool distributed = false;
    std::string command;
    std::vector<std::string> indexDigests; ///< One for each process.

    [[nodiscard]] int processes() const { return static_cast<int>(indexDigests.size()); }
};

Path manifestFile(const Path& folder);
Path indexFile(const Path& folder, int rank);
Path valuesFile(const Path& folder, int rank);
/// The folder that the processes write to. Its files move into `folder` once the run has succeeded.
Path stagingFolder(const Path& folder);

std::string toJson(const ProcessIndex& index);
std::string toJson(const Manifest& manifest);

SetupFault damaged(const Path& file, const std::string& how);
/// Throws Fault if the file cannot be written.
void writeWhole(const Path& file, const std::string& text);

// Both loaders throw SetupFault if a file is missing or damaged.
Manifest loadManifest(const Path& folder);
/// Also checks that the file of values has the recorded size.
ProcessIndex loadIndex(const Path& folder, int rank, const Manifest& manifest);

} // namespace dvm::golden
