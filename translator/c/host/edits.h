// What lowering decides about the host's text, as data. The code is written after the analysis, on which it depends.
#pragma once

#include "translator/c/source/token_editor.h"
#include "translator/emit/c_host.h"

#include <deque>
#include <variant>

namespace dvm::c {

/// A directive, and the last token of what it applies to.
struct DirectiveSpan {
    clang::SourceLocation directive;
    clang::SourceLocation last;
};

/// The numbers of a region in the unit, and of a step in that region.
struct StepNumber {
    std::size_t region;
    std::size_t step;
};

/// Text that does not depend on the analysis.
struct TextEdit {
    enum class Where : char { Before, Instead, After };

    Where where;
    clang::SourceLocation token;
    std::string text;
};

/// The call for one of the unit's data directives.
struct DirectiveCall {
    DirectiveSpan span;
    std::size_t number;
    emit::HostWords words;
    bool hasSubject = false;
};

struct RegionCalls {
    DirectiveSpan span;
    std::size_t region;
};

struct HostSectionCalls {
    DirectiveSpan span;
    std::size_t region;
    std::size_t section;
};

/// The step opens right after the token `before`, so that its first statement keeps any pragma that precedes it.
struct SerialStepCalls {
    StepNumber number;
    clang::SourceLocation before;
    clang::SourceLocation last;
    std::vector<emit::PrivateCopy> privates;
};

struct ControlStepCall {
    StepNumber number;
    clang::SourceLocation before;
};

/// Makes threads run a parallel nest.
struct LoopRewrite {
    struct Header {
        clang::SourceRange first, test, step;
    };

    StepNumber number;
    DirectiveSpan span;
    emit::LoopSpelling spelling;
    std::vector<Header> headers;
    clang::SourceLocation innermostFor;
    clang::SourceLocation beforeBody;
    /// The nest opens after the first token of `span`, which may be any token, and not in its place.
    bool opensAfter = false;
};

using HostEdit =
    std::variant<TextEdit, DirectiveCall, RegionCalls, HostSectionCalls, SerialStepCalls, ControlStepCall, LoopRewrite>;

/// How host code describes a region. It is complete only when all of the region's steps have been lowered.
struct HostRegion {
    emit::HostWords variables;
    emit::HostWords bounds;   ///< Of its sections. Any DirectiveClauses follow them.
    std::string declarations; ///< Those that have moved to before it, and those that its words need.
    analysis::OpenMpPlan openMp;
};

struct HostEdits {
    /// Insertions at one token appear in this order.
    std::vector<HostEdit> edits;
    std::deque<HostRegion> regions; ///< One for each of the unit's regions.

    void add(HostEdit edit) { edits.push_back(std::move(edit)); }
};

void applyEdits(const HostEdits& host, const model::Unit& unit, const analysis::UnitFacts& facts, TokenEditor& editor);

} // namespace dvm::c
