#pragma once

#include "cli/analyser/formats.h"
#include "cli/options/option.h"

namespace dvm {

/// The command line of `dvm pa`. A file's name is empty if it was not given.
struct AnalyserOptions {
    std::string statistics;
    std::string report;
    std::string against;
    std::string json;
    std::string timeline;
    bool full = false; ///< Otherwise only the overview is shown.
    Detail detail;
};

const OptionTable<AnalyserOptions>& analyserOptions();

/// Throws if the call is wrong.
AnalyserOptions parseAnalyserOptions(const Words& arguments);

} // namespace dvm
