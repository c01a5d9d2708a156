#pragma once

#include <string>
#include <vector>

namespace dvm {

/// The largest difference of one execution.
struct ErrorPoint {
    long execution = 0;
    double error = 0;
    bool beyond = false; ///< Some element failed the tolerance.

    bool operator==(const ErrorPoint&) const = default;
};

/// How far apart the values of one real variable of a region have been, within the tolerance or beyond it.
struct Measurement {
    std::string variable;
    int realBytes = 0;   ///< Of its narrowest real.
    long executions = 0; ///< In which every difference was measured.
    double absolute = 0; ///< The largest of each measure.
    double relative = 0;
    /// Ascending, and without those that are zero. In a long run each is the largest of a stretch of executions.
    std::vector<ErrorPoint> errors;
    /// Of an array. The search for the first ends once it reaches the second.
    double largestValue = 0;
    double absoluteTolerance = 0;

    void add(ErrorPoint point);
    /// Takes in that of another process or run.
    void join(const Measurement& other);
};

/// It is added if there is none.
Measurement& measurementOf(std::vector<Measurement>& measurements, const std::string& variable);

} // namespace dvm
