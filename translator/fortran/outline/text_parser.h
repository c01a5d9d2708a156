#pragma once

#include "translator/fortran/outline/calls.h"
#include "translator/fortran/outline/symbol_table.h"

namespace dvm::fortran {

/// Reads expressions from the cooked text. Flang's own have lost the names of constants, and are missing wherever a
/// statement uses a module that dvm has not compiled.
class TextParser {
public:
    /// Thrown for text that the parser does not understand.
    struct Unreadable {};

    /// `indices` are those of the enclosing DO CONCURRENT and FORALL constructs.
    TextParser(SymbolTable& symbols, const Scope* scope, std::vector<const Symbol*> indices = {})
        : symbols_(symbols), scope_(scope), indices_(std::move(indices)) {}

    /// Flang has typed the statement, and so knows the procedures behind its generic names and bindings.
    bool isTyped = false;
    /// What the expressions read so far evaluate beside their trees, such as the bounds of substrings.
    outline::Expressions aside;

    /// The whole text must be one expression.
    outline::Expression value(llvm::StringRef text);
    /// A list of arguments, subscripts or items of input and output, without parentheses around it.
    ListItems items(llvm::StringRef text);
    /// The text on the two sides of `=`.
    outline::Expression assignment(llvm::StringRef target, llvm::StringRef source);
    /// A name and all its components and subscripts but a last list, which goes to `last`. A binding is left out.
    outline::Expression withoutLastList(llvm::StringRef text, ListItems& last);
    [[nodiscard]] const Symbol* symbolNamed(const std::string& name) const;
    /// Reads all variables that the text names, and may set them.
    outline::Expression anythingWith(llvm::StringRef text);

private:
    template <class Read>
    auto within(llvm::StringRef text, const Read& read);
    bool accept(llvm::StringRef token);
    void expect(llvm::StringRef token);
    llvm::StringRef takeDottedWord();
    bool acceptComparisonOrLogic();
    void keepText(outline::Expression& expression, const char* begin) const;

    outline::Expression expression();
    outline::Expression sum();
    outline::Expression product();
    outline::Expression power();
    outline::Expression primary();
    outline::Expression literal();
    outline::Expression integer(llvm::StringRef digits, std::int64_t value);
    outline::Expression parenthesized();
    outline::Expression constructor(llvm::StringRef closer);
    outline::Expression designator();
    outline::Expression reference(const Symbol* symbol, const std::string& name);
    outline::Expression selections(outline::Expression base, DataType type);
    static outline::Expression subscripted(outline::Expression base, const DataType& type, ListItems subscripts);
    outline::Expression resolvedByFlang(outline::Expressions operands) const;
    outline::Expression impliedLoop(ListItems items, std::size_t control);
    ListItems list(llvm::StringRef closer);
    ListItem item();

    SymbolTable& symbols_;
    const Scope* scope_;
    std::vector<const Symbol*> indices_;
    llvm::StringRef rest_;
    const char* lastMacro_ = nullptr; ///< Where the last number stands that the preprocessor has put in.
    bool tookPart_ = false;           ///< The last designator ended with a substring or a part of a complex number.
};

} // namespace dvm::fortran
