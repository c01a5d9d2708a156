#include "translator/fortran/outline/text_parser.h"

#include "translator/fortran/outline/cooked_text.h"
#include "translator/fortran/outline/hidden_calls.h"
#include "translator/fortran/source/references.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace dvm::fortran {
namespace {

using llvm::StringRef;
using outline::Expression;
using outline::node;
using outline::Type;
using NodeKind = Expression::Kind;

/// The length of the `.and.` or `.true.` that the text begins with; zero if it has none.
std::size_t lengthOfDottedWord(StringRef text) {
    const std::size_t letters = text.substr(1).take_while(llvm::isAlpha).size();
    return text.starts_with(".") && letters > 0 && text.substr(letters + 1).starts_with(".") ? letters + 2 : 0;
}

bool beginsWithQuote(StringRef text) {
    return text.starts_with("'") || text.starts_with("\"");
}

Expression arithmeticOf(NodeKind kind, Expression left, Expression right) {
    if (left.type == Type::Integer && right.type == Type::Integer)
        return node(kind, Type::Integer, std::move(left), std::move(right));
    return elementalOf(Type::Scalar, outline::listOf(std::move(left), std::move(right)));
}

const Symbol* componentNamed(const Record* record, StringRef name) {
    if (record == nullptr || record->components.empty())
        return nullptr;
    const auto found = std::ranges::find(record->components, name, &Symbol::name);
    if (found != record->components.end())
        return *found;
    return record->components[0]->isParent ? componentNamed(record->components[0]->type.record, name) : nullptr;
}

/// The values that a subscript takes while the index of an implied DO runs through the range, if they are a Range too.
std::optional<Expression> rangeOver(const Expression& subscript, const Expression& index, const Expression& range) {
    if (subscript == index)
        return range;
    const auto isIndex = [&](const Expression& part) { return part == index; };
    if (subscript.kind != NodeKind::Add && subscript.kind != NodeKind::Subtract)
        return std::nullopt;
    const std::size_t side =
        subscript.kind == NodeKind::Add && outline::anyPart(subscript.operands[1], isIndex) ? 1 : 0;
    std::optional<Expression> shifted = outline::anyPart(subscript.operands[1 - side], isIndex)
                                            ? std::nullopt
                                            : rangeOver(subscript.operands[side], index, range);
    for (std::size_t end = 0; shifted && end < 2; ++end)
        shifted->operands[end] =
            node(subscript.kind, Type::Integer, shifted->operands[end], subscript.operands[1 - side]);
    return shifted;
}

/// Removes the index of an implied DO from an item. Returns whether the item had it.
bool spreadOver(Expression& item, const Expression& index, const Expression& range) {
    if (item == index) {
        item = node(NodeKind::Other, Type::Integer);
        return true;
    }
    bool had = false;
    for (Expression& operand : item.operands) {
        std::optional<Expression> spread =
            item.kind == NodeKind::Element ? rangeOver(operand, index, range) : std::nullopt;
        if (spread)
            operand = std::move(*spread);
        had |= spread || spreadOver(operand, index, range);
    }
    if (had && outline::takesSourceText(item))
        item.text.clear();
    if (had && isDesignator(item))
        item.type = Type::Array;
    return had;
}

} // namespace

template <class Read>
auto TextParser::within(StringRef text, const Read& read) {
    const llvm::SaveAndRestore outer(rest_, text.ltrim());
    auto result = read();
    if (!rest_.empty())
        throw Unreadable();
    return result;
}

Expression TextParser::value(StringRef text) {
    return within(text, [&] { return expression(); });
}

ListItems TextParser::items(StringRef text) {
    return within(text, [&] { return list(""); });
}

Expression TextParser::assignment(StringRef target, StringRef source) {
    Expression place = within(target, [&] { return designator(); });
    const bool isPart = tookPart_;
    const Type type = place.type;
    // A function may return a pointer to the target.
    if (!isDesignator(place))
        return node(NodeKind::Other, type, std::move(place), value(source));
    Expression assigned = node(isPart ? NodeKind::Modify : NodeKind::Assign, type, std::move(place), value(source));
    assigned.text = isPart ? "=" : "";
    return assigned;
}

Expression TextParser::withoutLastList(StringRef text, ListItems& last) {
    text = text.take_front(findOutsideBrackets(text, "[")).trim();
    StringRef head = text;
    for (StringRef rest = text; rest.contains('(');) {
        const StringRef before = text.drop_back(rest.size() - rest.find('('));
        const StringRef inside = takeParenthesized(rest);
        if (rest.empty()) {
            last = items(inside);
            head = before;
        }
    }
    return value(head);
}

Expression TextParser::anythingWith(StringRef text) {
    Expression call = node(NodeKind::CallUnknown, Type::Scalar);
    for (const std::vector<const Symbol*>& chain : namesIn(text, scope_))
        if (isObject(*chain[0]))
            call.operands.push_back(symbols_.reference(*chain[0], nameIn(scope_, *chain[0]).value_or(""), scope_));
    return call;
}

const Symbol* TextParser::symbolNamed(const std::string& name) const {
    const Symbol* symbol = lookUp(scope_, name);
    const auto index = llvm::find_if(llvm::reverse(indices_), [&](const Symbol* known) { return known->name == name; });
    const bool isOfConstruct = symbol != nullptr && symbol->owner->kind == Scope::Kind::Construct;
    return index != indices_.rend() && !isOfConstruct ? *index : symbol;
}

bool TextParser::accept(StringRef token) {
    if (!rest_.consume_front(token))
        return false;
    rest_ = rest_.ltrim();
    return true;
}

void TextParser::expect(StringRef token) {
    if (!accept(token))
        throw Unreadable();
}

StringRef TextParser::takeDottedWord() {
    constexpr std::array intrinsic = {".true.", ".false.", ".not.", ".and.", ".or.", ".eqv.", ".neqv.",
                                      ".xor.",  ".eq.",    ".ne.",  ".lt.",  ".le.", ".gt.",  ".ge."};
    const StringRef word = rest_.take_front(lengthOfDottedWord(rest_));
    accept(word);
    if (!word.empty() && !llvm::is_contained(intrinsic, word))
        aside.push_back(resolvedByFlang({}));
    return word;
}

bool TextParser::acceptComparisonOrLogic() {
    if (!takeDottedWord().empty())
        return true;
    return llvm::any_of(std::array{"//", "==", "/=", "<=", ">=", "<>", "<", ">"},
                        [&](const char* symbol) { return accept(symbol); });
}

void TextParser::keepText(Expression& expression, const char* begin) const {
    const StringRef text = StringRef(begin, rest_.data() - begin).rtrim();
    if (outline::takesSourceText(expression) && text.size() <= outline::longestSourceText && aside.empty() &&
        std::less()(lastMacro_, begin) && !outline::anyPart(expression, outline::isCall))
        expression.text = text;
}

Expression TextParser::expression() {
    Expression left = sum();
    while (acceptComparisonOrLogic())
        left = elementalOf(Type::Scalar, outline::listOf(std::move(left), sum()));
    return left;
}

Expression TextParser::sum() {
    Expression left = product();
    while (rest_.starts_with("+") || rest_.starts_with("-")) {
        const NodeKind kind = accept("+") || !accept("-") ? NodeKind::Add : NodeKind::Subtract;
        left = arithmeticOf(kind, std::move(left), product());
    }
    return left;
}

Expression TextParser::product() {
    const auto seesDivision = [&] {
        return rest_.starts_with("/") && !rest_.starts_with("//") && !rest_.starts_with("/=") &&
               !rest_.drop_front().ltrim().starts_with(")");
    };
    Expression left = power();
    while (rest_.starts_with("*") || seesDivision()) {
        const NodeKind kind = accept("*") || !accept("/") ? NodeKind::Multiply : NodeKind::Divide;
        left = arithmeticOf(kind, std::move(left), power());
    }
    return left;
}

Expression TextParser::power() {
    if (accept("+"))
        return power();
    if (accept("-")) {
        Expression operand = power();
        return operand.type == Type::Integer ? outline::negated(std::move(operand))
                                             : elementalOf(Type::Scalar, outline::listOf(std::move(operand)));
    }
    const char* begin = rest_.data();
    Expression base = primary();
    if (!accept("**"))
        return base;
    const Type type = base.type;
    Expression exponent = power();
    const bool isInteger = type == Type::Integer && exponent.type == type;
    Expression raised =
        elementalOf(isInteger ? type : Type::Scalar, outline::listOf(std::move(base), std::move(exponent)));
    keepText(raised, begin);
    return raised;
}

Expression TextParser::primary() {
    if (accept("(/"))
        return constructor("/)");
    if (accept("["))
        return constructor("]");
    if (accept("("))
        return parenthesized();
    if (accept("%")) { // %VAL, %REF or %LOC
        const StringRef name = takeName(rest_);
        Expression argument = value(takeParenthesized(rest_));
        return name == "loc" ? node(NodeKind::Address, Type::Integer, std::move(argument)) : std::move(argument);
    }
    if (const StringRef word = takeDottedWord(); !word.empty()) {
        if (word != ".true." && word != ".false.")
            return elementalOf(Type::Scalar, outline::listOf(power()));
        takeName(rest_); // Its kind.
        return node(NodeKind::Other, Type::Scalar);
    }
    StringRef afterName = rest_;
    if (takeName(afterName).empty() || beginsWithQuote(afterName)) {
        rest_ = afterName;
        return literal();
    }
    const char* begin = rest_.data();
    Expression named = designator();
    keepText(named, begin);
    return named;
}

Expression TextParser::literal() {
    const auto takeDigits = [&] {
        const StringRef taken = rest_.take_while(llvm::isDigit);
        rest_ = rest_.substr(taken.size());
        return taken;
    };
    const std::size_t before = rest_.size();
    std::int64_t whole = 0;
    const StringRef digits = takeDigits();
    bool isInteger = !digits.getAsInteger(10, whole);
    if (isInteger && rest_.starts_with("h")) {
        accept(rest_.take_front(whole + 1));
        return node(NodeKind::Other, Type::Scalar);
    }
    const std::size_t afterDigits = rest_.size();
    if (lengthOfDottedWord(rest_) == 0 && rest_.consume_front("."))
        takeDigits();
    if (rest_.size() < before && (rest_.consume_front("e") || rest_.consume_front("d") || rest_.consume_front("q"))) {
        rest_ = rest_.ltrim("+-");
        takeDigits();
    }
    isInteger &= rest_.size() == afterDigits;
    if (rest_.starts_with("_"))
        takeName(rest_);
    for (; beginsWithQuote(rest_); isInteger = false)
        rest_ = rest_.drop_front().split(rest_.front()).second;
    if (rest_.size() == before)
        throw Unreadable();
    rest_ = rest_.ltrim();
    if (accept("("))
        return outline::reading(Type::Scalar, valuesOf(list(")")));
    return isInteger ? integer(digits, whole) : node(NodeKind::Other, Type::Scalar);
}

/// The number that a macro stands for may change with the next build.
Expression TextParser::integer(StringRef digits, std::int64_t value) {
    if (symbols_.isWritten(digits))
        return outline::number(value);
    lastMacro_ = digits.data();
    return node(NodeKind::Other, Type::Integer);
}

/// An expression in parentheses, a complex number or an implied DO.
Expression TextParser::parenthesized() {
    ListItems parts = list(")");
    const auto control = llvm::find_if(parts, [](const ListItem& part) { return !part.keyword.empty(); });
    if (const std::size_t position = control - parts.begin(); position < parts.size())
        return impliedLoop(std::move(parts), position);
    if (parts.size() == 1 && (parts[0].value.type == Type::Integer || !isDesignator(parts[0].value)))
        return std::move(parts[0].value);
    return elementalOf(Type::Scalar, valuesOf(std::move(parts)));
}

/// The result is a Choice, whose first operand sets the index, and whose other operands are the items.
Expression TextParser::impliedLoop(ListItems items, std::size_t control) {
    const Expression index = reference(symbolNamed(items[control].keyword), items[control].keyword);
    outline::Expressions values = valuesOf(std::move(items));
    Expression range{
        .kind = NodeKind::Range, .type = Type::Array, .operands = {values.begin() + control, values.end()}};
    range.operands.resize(3);
    values.resize(control);
    for (Expression& item : values)
        spreadOver(item, index, range);
    values.insert(values.begin(), node(NodeKind::Assign, Type::Integer, index,
                                       outline::reading(Type::Integer, std::move(range.operands))));
    return {.kind = NodeKind::Choice, .type = Type::Array, .operands = std::move(values)};
}

Expression TextParser::constructor(StringRef closer) {
    const StringRef inside = rest_.take_front(findOutsideBrackets(rest_, closer));
    rest_ = rest_.substr(inside.size());
    expect(closer);
    return outline::reading(Type::Array, valuesOf(items(afterDoubleColon(inside))));
}

ListItems TextParser::list(StringRef closer) {
    ListItems all;
    if (closer.empty() ? rest_.empty() : accept(closer))
        return all;
    do
        all.push_back(item());
    while (accept(","));
    expect(closer);
    return all;
}

ListItem TextParser::item() {
    ListItem made;
    StringRef ahead = rest_;
    if (const StringRef name = takeName(ahead); !name.empty() && ahead.starts_with("=") && !ahead.starts_with("==")) {
        made.keyword = name;
        rest_ = ahead.drop_front().ltrim();
    }
    const auto bound = [&] {
        return rest_.empty() || StringRef(":,)]").contains(rest_.front()) ? Expression() : expression();
    };
    // It is a unit, a format or an alternate return.
    if (accept("*") || accept("&"))
        rest_ = rest_.ltrim("0123456789 ");
    made.value = bound();
    if (accept(":")) {
        Expression last = bound();
        made.value = node(NodeKind::Range, Type::Array, std::move(made.value), std::move(last),
                          accept(":") ? bound() : Expression());
    }
    return made;
}

Expression TextParser::designator() {
    const std::string name = takeName(rest_).str();
    const Symbol* symbol = symbolNamed(name);
    const bool isData = symbol != nullptr && (isObject(*symbol) || symbol->kind == Symbol::Kind::Constant);
    if (isData || !accept("("))
        return selections(reference(symbol, name), symbol != nullptr ? symbol->type : DataType());

    ListItems arguments = list(")");
    const std::string& ownName = symbol != nullptr ? symbol->name : name;
    Expression call;
    if (symbol != nullptr && symbol->kind == Symbol::Kind::StatementFunction) {
        arguments.push_back({"", bodyOfStatementFunction(*symbol, symbols_, scope_)});
        return outline::reading(Type::Scalar, valuesOf(std::move(arguments)));
    }
    if (symbol != nullptr && symbol->kind != Symbol::Kind::Procedure)
        call = resolvedByFlang(valuesOf(std::move(arguments)));
    else if (symbols_.isIntrinsic(symbol, ownName))
        call = intrinsicFunctionOf(ownName, std::move(arguments));
    else if (symbol != nullptr)
        call = callOf(*symbol, std::move(arguments));
    else
        call = {.kind = NodeKind::Call, .text = name + "_", .operands = valuesOf(std::move(arguments))};
    return selections(std::move(call), {});
}

Expression TextParser::reference(const Symbol* symbol, const std::string& name) {
    if (symbol == nullptr)
        return {NodeKind::Variable, Type::Scalar, symbols_.indexOfUndeclared(name, outline::Variable::Kind::Global)};
    if (isObject(*symbol) || symbol->kind == Symbol::Kind::Constant)
        return symbols_.reference(*symbol, name, scope_);
    if (symbol->kind == Symbol::Kind::Procedure && !symbol->dummy && !symbol->pointer)
        return {.kind = NodeKind::Procedure, .text = procedureKeyOf(*symbol)};
    return node(NodeKind::Other, Type::Scalar);
}

/// A reference to a generic name, a binding or a type. Any call behind it is added later.
Expression TextParser::resolvedByFlang(outline::Expressions operands) const {
    if (isTyped)
        return elementalOf(Type::Scalar, std::move(operands));
    return {.kind = NodeKind::CallUnknown, .operands = std::move(operands)};
}

Expression TextParser::selections(Expression base, DataType type) {
    bool isPart = false;
    bool takesSubscripts = base.type == Type::Array || type.category == Category::Unknown;
    while (true) {
        if (accept("[")) {
            aside.push_back(outline::reading(Type::Scalar, valuesOf(list("]"))));
        } else if (accept("(")) {
            ListItems subscripts = list(")");
            isPart = !std::exchange(takesSubscripts, false);
            if (isPart)
                aside.push_back(outline::reading(Type::Scalar, std::move(subscripts.at(0).value.operands)));
            else
                base = subscripted(std::move(base), type, std::move(subscripts));
        } else if (accept("%")) {
            const StringRef name = takeName(rest_);
            if (const Symbol* component = componentNamed(type.record, name); component && isObject(*component)) {
                base = isDesignator(base) ? symbols_.member(std::move(base), *component)
                                          : elementalOf(Type::Scalar, outline::listOf(std::move(base)));
                type = component->type;
                takesSubscripts = component->rank != 0 || type.category == Category::Unknown;
            } else if (type.category == Category::Unknown && isDesignator(base)) {
                base = node(NodeKind::Member, Type::Scalar, std::move(base));
                base.value = symbols_.indexOfUndeclared(name, outline::Variable::Kind::Member);
                takesSubscripts = true;
            } else if (accept("(")) {
                outline::Expressions operands = valuesOf(list(")"));
                operands.insert(operands.begin(), std::move(base));
                base = resolvedByFlang(std::move(operands));
            } else {
                isPart = true;
            }
        } else {
            tookPart_ = isPart;
            return base;
        }
    }
}

Expression TextParser::subscripted(Expression base, const DataType& type, ListItems subscripts) {
    const bool ofSection = base.kind == NodeKind::Member && base.operands[0].type == Type::Array;
    outline::Expressions operands = valuesOf(std::move(subscripts));
    const bool isSection = ofSection || std::ranges::find(operands, Type::Array, &Expression::type) != operands.end();
    const NodeKind kind = isDesignator(base) ? NodeKind::Element : NodeKind::Other;
    operands.insert(operands.begin(), std::move(base));
    return {.kind = kind, .type = outlineTypeOf(type, isSection ? 1 : 0), .operands = std::move(operands)};
}

} // namespace dvm::fortran
