#include "translator/fortran/constructs/loop_controls.h"

#include "core-runtime/include/dvmh_host.h"
#include "translator/fortran/builder/types.h"
#include "translator/fortran/source/tokens.h"

#include <llvm/ADT/STLExtras.h>

namespace dvm::fortran {
namespace {

/// The text of the bounds of each index in the header of a DO CONCURRENT or FORALL.
std::vector<std::vector<Span>> tripletsOf(const Statement& loop, const ParsedSource& source) {
    std::vector<std::vector<Span>> triplets;
    int depth = 0;
    bool inTriplet = false;
    for (const Span token : tokensOf(source.cooked(loop.source), loop.source.begin)) {
        const std::string_view text = source.cooked(token);
        depth -= static_cast<int>(text == ")" || text == "]");
        if (inTriplet && (depth == 0 || (depth == 1 && text == ","))) {
            inTriplet = false;
            if (triplets.size() == loop.symbols.size())
                break;
        } else if (depth == 1 && text == (inTriplet ? ":" : "=")) {
            if (!std::exchange(inTriplet, true))
                triplets.emplace_back();
            triplets.back().push_back({token.end, token.end});
        } else if (inTriplet) {
            triplets.back().back().end = token.end;
        }
        depth += static_cast<int>(text == "(" || text == "[");
    }
    return triplets;
}

LoopControl controlOf(const Statement& loop, std::size_t number, std::span<const Expr* const> bounds,
                      std::vector<Span> sources) {
    return {&loop, loop.symbols[number], {bounds.begin(), bounds.begin() + std::ssize(sources)}, std::move(sources)};
}

} // namespace

std::optional<long> LoopControl::stride() const {
    return bounds.size() > 2 ? constantOf(bounds[2]) : 1;
}

bool LoopControl::canBeAxis() const {
    return index != nullptr && index->type.category == Category::Integer && index->type.kind <= 8 && stride() != 0;
}

/// The first index of a DO CONCURRENT or FORALL varies fastest.
std::vector<LoopControl> controlsOf(std::span<const Statement* const> nest, const ParsedSource& source) {
    std::vector<LoopControl> controls;
    for (const Statement* loop : nest) {
        if (loop->kind == Statement::Kind::Do) {
            controls.push_back(controlOf(*loop, 0, loop->operands, loop->operandSources));
            continue;
        }
        const std::vector<std::vector<Span>> triplets = tripletsOf(*loop, source);
        for (std::size_t number = triplets.size(); number-- > 0;)
            controls.push_back(
                controlOf(*loop, number, std::span(loop->operands).subspan(1 + (3 * number)), triplets[number]));
    }
    return controls;
}

const Statement* onlyStatementIn(const Statement& loop) {
    const auto isEmpty = [](const Statement& s) { return s.kind == Statement::Kind::Nothing; };
    const auto first = llvm::find_if_not(loop.body, isEmpty);
    return first != loop.body.end() && std::all_of(std::next(first), loop.body.end(), isEmpty) ? &*first : nullptr;
}

std::vector<const Statement*> concurrentNestOf(const Statement& outermost, const ParsedSource& source) {
    const SymbolSet changed = changedBy({&outermost, 1}, source);
    std::vector<const Statement*> nest = {&outermost};
    std::size_t depth = outermost.symbols.size();
    while (nest.back()->operands[0] == nullptr) {
        const Statement* inner = onlyStatementIn(*nest.back());
        if (inner == nullptr || inner->kind != outermost.kind || !outermost.name.empty())
            break;
        depth += inner->symbols.size();
        bool invariant = true;
        for (const Expr* bound : llvm::drop_begin(inner->operands))
            forEachPart(bound, [&](const Expr& part) {
                invariant &= part.kind != Expr::Kind::Call && part.kind != Expr::Kind::Unknown &&
                             (part.kind != Expr::Kind::Name || !changed.contains(part.symbol));
            });
        if (!invariant || depth > DVMH_MAX_DEPTH)
            break;
        nest.push_back(inner);
    }
    return nest;
}

} // namespace dvm::fortran
