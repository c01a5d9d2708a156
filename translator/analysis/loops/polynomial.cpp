#include "translator/analysis/loops/polynomial.h"

#include <algorithm>
#include <iterator>

namespace dvm::analysis {

Polynomial Polynomial::of(Symbol symbol) {
    Polynomial result;
    result.add({symbol}, 1);
    return result;
}

void Polynomial::add(const Product& product, long multiple) {
    terms_[product] += multiple;
    if (terms_[product] == 0)
        terms_.erase(product);
}

long Polynomial::constantTerm() const {
    return terms_.contains({}) ? terms_.at({}) : 0;
}

std::optional<long> Polynomial::constant() const {
    return terms_.size() == terms_.count({}) ? std::optional(constantTerm()) : std::nullopt;
}

bool Polynomial::has(Symbol symbol) const {
    return !factorOf(symbol).terms_.empty();
}

bool Polynomial::isSmall() const {
    constexpr long largestMultiple = long{1} << 28;
    constexpr std::size_t mostTerms = 32;
    return terms_.size() <= mostTerms && std::ranges::all_of(terms_, [](const auto& term) {
               return -largestMultiple <= term.second && term.second <= largestMultiple;
           });
}

Polynomial Polynomial::factorOf(Symbol symbol) const {
    Polynomial factor;
    for (const auto& [product, multiple] : terms_) {
        Product rest = product;
        if (const auto found = std::ranges::find(rest, symbol); found != rest.end()) {
            rest.erase(found);
            factor.add(rest, multiple);
        }
    }
    return factor;
}

Polynomial Polynomial::without(Symbol symbol) const {
    Polynomial rest = *this;
    std::erase_if(rest.terms_, [&](const auto& term) { return std::ranges::binary_search(term.first, symbol); });
    return rest;
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
    for (const auto& [product, multiple] : b.terms_)
        a.add(product, multiple);
    return a;
}

Polynomial operator-(Polynomial a, const Polynomial& b) {
    for (const auto& [product, multiple] : b.terms_)
        a.add(product, -multiple);
    return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
    Polynomial result;
    for (const auto& [left, leftMultiple] : a.terms_)
        for (const auto& [right, rightMultiple] : b.terms_) {
            Polynomial::Product product;
            std::ranges::merge(left, right, std::back_inserter(product));
            result.add(product, leftMultiple * rightMultiple);
        }
    return result;
}

} // namespace dvm::analysis
