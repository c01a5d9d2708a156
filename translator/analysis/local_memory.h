#pragma once

#include "translator/analysis/effects.h"

namespace dvm::analysis {

/// Adds up the variables that one GPU thread must hold at a time, in a body and in the file's functions that it calls.
class LocalMemory {
public:
    /// Nothing if they fit.
    std::optional<Obstacle> obstacleIn(const model::Body& body);

private:
    long bytesOf(const model::Body& body);

    std::map<const model::Body*, long> known_;
};

} // namespace dvm::analysis
