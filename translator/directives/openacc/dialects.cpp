#include "translator/directives/openacc/dialects.h"

#include "translator/directives/openacc/parser.h"
#include "translator/model/invariant.h"

#include <llvm/ADT/StringRef.h>

namespace dvm::directives {
namespace {

class OpenAcc final : public Dialect {
public:
    explicit OpenAcc(dvmh::Language language) : language_(language) {}

    [[nodiscard]] dvmh::Dialect id() const override { return dvmh::Dialect::OpenAcc; }
    [[nodiscard]] dvmh::Language language() const override { return language_; }
    [[nodiscard]] std::string_view sentinel() const override { return isFortran() ? "$acc" : "acc"; }

    [[nodiscard]] Directive parse(std::vector<Token> tokens, model::Position end) const override {
        Directive directive{.dialect = this, .tokens = isFortran() ? splitOpenAccKeywords(tokens) : std::move(tokens)};
        OpenAccParser(directive, end, language_).parse();
        return directive;
    }

    [[nodiscard]] std::optional<Kind> kindAtStartOf(std::string_view text) const override {
        return openAccKindAtStartOf(llvm::StringRef(text).lower());
    }

    /// A loop or an atomic access outside compute constructs may be in a procedure that one of them calls.
    [[nodiscard]] std::string_view whyMisplaced(Kind kind, Context context) const override {
        const bool inKernel = kind == Kind::Loop || kind == Kind::Atomic || kind == Kind::NoEffect;
        return context == Context::HostCode || inKernel ? "" : "cannot be inside a compute construct";
    }

    [[nodiscard]] std::string_view spell(Term term) const override {
        model::brokenInvariant("OpenACC has no word for the term {}", static_cast<int>(term));
    }

private:
    [[nodiscard]] bool isFortran() const { return language_ == dvmh::Language::Fortran; }

    dvmh::Language language_;
};

} // namespace

const Dialect& openAccInC() {
    static const OpenAcc dialect(dvmh::Language::C);
    return dialect;
}

const Dialect& openAccInFortran() {
    static const OpenAcc dialect(dvmh::Language::Fortran);
    return dialect;
}

} // namespace dvm::directives
