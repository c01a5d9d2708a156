#pragma once

#include <compare>
#include <map>
#include <optional>
#include <vector>

namespace dvm::analysis {

/// A sum of multiples of products of symbols, which stand for integers and are known by their numbers.
class Polynomial {
public:
    using Symbol = int;
    using Product = std::vector<Symbol>; ///< Sorted. The constant term has the empty one.

    Polynomial() = default;
    explicit Polynomial(long constant) { add({}, constant); }
    static Polynomial of(Symbol symbol);

    [[nodiscard]] const std::map<Product, long>& terms() const { return terms_; }
    [[nodiscard]] long constantTerm() const;
    /// Nothing if it has a symbol.
    [[nodiscard]] std::optional<long> constant() const;
    [[nodiscard]] bool has(Symbol symbol) const;
    /// Whether it is small enough that a sum or a product of two such cannot overflow.
    [[nodiscard]] bool isSmall() const;

    /// The terms with the symbol, divided by it.
    [[nodiscard]] Polynomial factorOf(Symbol symbol) const;
    /// The other terms.
    [[nodiscard]] Polynomial without(Symbol symbol) const;

    friend Polynomial operator+(Polynomial a, const Polynomial& b);
    friend Polynomial operator-(Polynomial a, const Polynomial& b);
    friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
    auto operator<=>(const Polynomial&) const = default;

private:
    void add(const Product& product, long multiple);

    std::map<Product, long> terms_;
};

} // namespace dvm::analysis
