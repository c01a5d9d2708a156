#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace dvm {

/// The links of the translator's chain whose result `-fdump=` can print.
enum class Link : char { Directives, Constructs, Model, Outline, Analyses, Kernels, Host };

/// In the order of the chain.
inline constexpr auto linkNames = std::to_array<std::pair<std::string_view, Link>>({
    {"directives", Link::Directives},
    {"constructs", Link::Constructs},
    {"model", Link::Model},
    {"outline", Link::Outline},
    {"analyses", Link::Analyses},
    {"kernels", Link::Kernels},
    {"host", Link::Host},
});

} // namespace dvm
