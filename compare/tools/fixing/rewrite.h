#pragma once

#include "compare/report/remedy.h"
#include "compare/tools/fixing/source_editor.h"

namespace dvm {

/// Applies remedies to one source, in its own style; every other byte stays. The source must outlive it.
class SourceRewriter {
public:
    /// `anchor` is any in the file.
    SourceRewriter(std::string_view source, const std::string& path, dvmh::Dialect dialect, dvmh::Language language,
                   const Anchor& anchor);

    /// In order. The time that it takes does not depend on the size of the file. Throws Unfixable.
    [[nodiscard]] std::vector<Splice> splicesFor(const Remedies& remedies) const;
    /// Throws Unfixable.
    [[nodiscard]] std::string rewritten(const Remedies& remedies) const;

private:
    std::string_view source_;
    const Speller& speller_;
    dvmh::Language language_;
    std::unique_ptr<SourceEditor> editor_;
};

/// The same in one call. There must be at least one remedy.
std::string rewrite(std::string_view source, const std::string& path, dvmh::Dialect dialect, dvmh::Language language,
                    const Remedies& remedies);

} // namespace dvm
