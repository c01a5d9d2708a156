#include "translator/fortran/outline/action_statements.h"

#include "translator/fortran/outline/cooked_text.h"
#include "translator/fortran/source/references.h"

namespace dvm::fortran {
namespace {

using llvm::StringRef;
using outline::Expression;
using outline::node;
using outline::Type;
using NodeKind = Expression::Kind;

/// Reads one statement that has no others inside it.
class ActionOutliner {
public:
    ActionOutliner(const Statement& statement, TextParser& parser, SymbolTable& symbols, outline::Statement& made)
        : statement_(statement), parser_(parser), symbols_(symbols), made_(made) {}

    bool read(StringRef text) {
        if (const std::size_t equals = findOutsideBrackets(text, "="); isAssignment(text, equals))
            assignment(text.take_front(equals), text.substr(equals + 1));
        else if (takeKeyword(text, "call"))
            call(text);
        else if (takeKeyword(text, "allocate"))
            allocate(takeParenthesized(text));
        else if (takeKeyword(text, "deallocate"))
            release(takeParenthesized(text), NodeKind::Deallocate);
        else if (takeKeyword(text, "nullify"))
            release(takeParenthesized(text), NodeKind::Point);
        else if (takeKeyword(text, "stop") || takeKeyword(text, "errorstop"))
            stop(text);
        else
            return inputOutput(text);
        return true;
    }

private:
    /// PRINT may have a comparison outside brackets, and STOP a `quiet=`.
    [[nodiscard]] bool isAssignment(StringRef text, std::size_t equals) const {
        return equals != StringRef::npos &&
               (statement_.kind != Statement::Kind::Other || text.substr(equals).starts_with("=>"));
    }

    void add(Expression expression) {
        if (expression.kind != NodeKind::Absent)
            made_.expressions.push_back(std::move(expression));
    }

    void addReads(outline::Expressions operands) {
        if (Expression all = outline::reading(Type::Scalar, std::move(operands)); !all.operands.empty())
            add(std::move(all));
    }

    /// The specific procedure that Flang has found the statement to call, or null.
    [[nodiscard]] const Symbol* callee() const {
        const Expr* call = statement_.kind == Statement::Kind::Call ? statement_.operands.at(0) : nullptr;
        return call != nullptr && call->kind == Expr::Kind::Call && !call->dispatched ? call->symbol : nullptr;
    }

    void assignment(StringRef target, StringRef source) {
        if (source.consume_front(">")) {
            ListItems bounds;
            Expression pointer = parser_.withoutLastList(target, bounds);
            Expression pointee = parser_.value(source);
            const Type type = pointer.type;
            if (!bounds.empty())
                pointee = node(NodeKind::Reinterpret, type, std::move(pointee));
            for (ListItem& dimension : bounds)
                addReads(std::move(dimension.value.operands));
            add(node(NodeKind::Point, type, std::move(pointer), std::move(pointee)));
        } else if (const Symbol* defined = callee()) {
            add(callOf(*defined, {{"", parser_.value(target)}, {"", parser_.value(source)}}));
        } else {
            add(parser_.assignment(target, source));
        }
    }

    void callBinding(StringRef text) {
        ListItems arguments;
        Expression object = parser_.withoutLastList(text, arguments);
        arguments.insert(arguments.begin(), {"", std::move(object)});
        if (!parser_.isTyped) {
            add({.kind = NodeKind::CallUnknown, .operands = valuesOf(std::move(arguments))});
            return;
        }
        // Unless the object is the first argument, the call is among the hidden ones.
        const Expr& typed = *statement_.operands[0];
        const Symbol* bound = typed.symbol;
        if (bound == nullptr || bound->dummies.empty() || typed.operands.empty() || typed.operands[0] == nullptr ||
            bound->dummies[0] == nullptr || !bound->dummies[0]->type.polymorphic ||
            rootOf(*typed.operands[0]) != parser_.symbolNamed(takeName(text).str()))
            return;
        Expression call = callOf(*bound, std::move(arguments));
        call.kind = typed.dispatched ? NodeKind::CallUnknown : call.kind;
        add(std::move(call));
    }

    void call(StringRef text) {
        made_.targets = statement_.targets;
        if (findOutsideBrackets(text, "%") != StringRef::npos) {
            callBinding(text);
            return;
        }
        const std::string name = takeName(text).str();
        ListItems arguments = parser_.items(takeParenthesized(text));
        const Symbol* symbol = callee() != nullptr ? callee() : parser_.symbolNamed(name);
        const std::string& ownName = symbol != nullptr ? symbol->name : name;
        if (callee() == nullptr && symbols_.isIntrinsic(symbol, ownName))
            std::ranges::for_each(intrinsicSubroutineOf(ownName, std::move(arguments)),
                                  [&](Expression& part) { add(std::move(part)); });
        else if (symbol != nullptr && !isObject(*symbol))
            add(callOf(*symbol, std::move(arguments)));
        else
            add(callOf({.kind = Symbol::Kind::Procedure, .name = name, .owner = statement_.scope},
                       std::move(arguments)));
    }

    /// Takes STAT=, SOURCE= and the like from the list, and returns its other items.
    std::vector<StringRef> objectsOf(StringRef list, Expression& source) {
        std::vector<StringRef> objects;
        for (const StringRef part : splitAtCommas(afterDoubleColon(list))) {
            if (findOutsideBrackets(part, "=") == StringRef::npos) {
                objects.push_back(part);
                continue;
            }
            ListItem option = std::move(parser_.items(part).at(0));
            if (option.keyword == "source")
                source = std::move(option.value);
            else if (option.keyword == "mold")
                add(node(NodeKind::Inquiry, Type::Scalar, std::move(option.value)));
            else
                add(inputOf(std::move(option.value)));
        }
        return objects;
    }

    void allocate(StringRef list) {
        Expression source;
        for (const StringRef text : objectsOf(list, source)) {
            ListItems dimensions;
            Expression object = parser_.withoutLastList(text, dimensions);
            const bool isNamed = object.kind == NodeKind::Variable || object.kind == NodeKind::Member;
            const std::size_t rank = std::max(dimensions.size(), isNamed ? symbols_[object.value].bounds.size() : 0);
            Expression made = node(NodeKind::Allocate, Type::Scalar, std::move(object));
            made.type = made.operands[0].type;
            for (Expression& bounds : valuesOf(std::move(dimensions)))
                made.operands.push_back(
                    bounds.kind == NodeKind::Range
                        ? std::move(bounds)
                        : node(NodeKind::Range, Type::Array, outline::number(1), std::move(bounds), Expression()));
            // SOURCE or MOLD gives the bounds.
            made.operands.resize(1 + rank,
                                 node(NodeKind::Range, Type::Array, Expression(), Expression(), Expression()));
            if (source.kind != NodeKind::Absent)
                made.operands.push_back(source);
            add(std::move(made));
        }
    }

    void release(StringRef list, NodeKind kind) {
        Expression unused;
        for (const StringRef text : objectsOf(list, unused)) {
            Expression made = node(kind, Type::Scalar, parser_.value(text));
            made.operands.resize(kind == NodeKind::Point ? 2 : 1);
            add(std::move(made));
        }
    }

    void stop(StringRef text) {
        made_.kind = outline::Statement::Kind::Stop;
        addReads(valuesOf(parser_.items(text.ltrim(", "))));
    }

    bool inputOutput(StringRef text) {
        const bool reads = takeKeyword(text, "read");
        const bool writes = !reads && takeKeyword(text, "write");
        const bool inquires = takeKeyword(text, "inquire");
        const bool prints = !reads && !writes && takeKeyword(text, "print");
        const auto isKeyword = [&](const char* keyword) { return takeKeyword(text, keyword); };
        constexpr std::array others = {"open", "close", "flush", "rewind", "backspace", "endfile", "wait", "pause"};
        if (!reads && !writes && !inquires && !prints && llvm::none_of(others, isKeyword))
            return false;
        std::vector<StringRef> controls;
        if (!prints && text.starts_with("(")) {
            controls = splitAtCommas(takeParenthesized(text));
        } else {
            controls = {text.take_front(findOutsideBrackets(text, ","))};
            text = text.substr(controls[0].size());
        }
        outline::Expressions results;
        for (const StringRef part : controls)
            control(part, {reads, writes && part.data() == controls[0].data(), inquires}, results);
        for (Expression& item : valuesOf(parser_.items(text.ltrim(", "))))
            transfer(std::move(item), reads);
        std::ranges::move(results, std::back_inserter(made_.expressions));
        return true;
    }

    struct ControlContext {
        bool reads;
        bool isUnitOfWrite; ///< Unless it has a keyword.
        bool inquires;
    };

    void control(StringRef text, ControlContext context, outline::Expressions& results) {
        const StringRef name = text.substr(findOutsideBrackets(text, "=") + 1).trim();
        if (const Symbol* group = parser_.symbolNamed(name.str()); group && group->kind == Symbol::Kind::Other) {
            namelist(context.reads);
            return;
        }
        for (auto& [keyword, value] : parser_.items(text)) {
            const auto isOneOf = [&](std::initializer_list<StringRef> words) {
                return llvm::is_contained(words, keyword);
            };
            const bool isUnit = keyword == "unit" || (keyword.empty() && context.isUnitOfWrite);
            if (isOneOf({"err", "end", "eor"}))
                made_.targets.push_back(std::atoi(name.str().c_str()));
            else if (isOneOf({"iostat", "iomsg", "size", "newunit", "id"}) ||
                     (context.inquires && !isOneOf({"", "unit", "file"})) ||
                     (isUnit && !context.reads && isText(value)))
                results.push_back(inputOf(std::move(value)));
            else
                addReads(outline::listOf(std::move(value)));
        }
    }

    /// Whether the unit is an internal file.
    static bool isText(const Expression& unit) { return isDesignator(unit) && unit.type != Type::Integer; }

    /// Flang does not tell which group a variable belongs to, so those of all groups count.
    void namelist(bool reads) {
        for (const Scope* scope = statement_.scope; scope != nullptr; scope = scope->parent)
            for (const auto& [name, symbol] : scope->names)
                if (symbol->inNamelist)
                    transfer(symbols_.reference(*symbol, name, statement_.scope), reads);
    }

    void transfer(Expression item, bool reads) {
        if (item.kind == NodeKind::Choice) {
            add(std::move(item.operands[0]));
            for (Expression& inner : llvm::drop_begin(item.operands))
                transfer(std::move(inner), reads);
        } else if (reads) {
            add(inputOf(std::move(item)));
        } else {
            addReads(outline::listOf(std::move(item)));
        }
    }

    const Statement& statement_;
    TextParser& parser_;
    SymbolTable& symbols_;
    outline::Statement& made_;
};

} // namespace

bool outlineAction(const Statement& statement, StringRef text, TextParser& parser, SymbolTable& symbols,
                   outline::Statement& made) {
    const bool isKnown = ActionOutliner(statement, parser, symbols, made).read(text);
    if (!made.targets.empty())
        made.kind = outline::Statement::Kind::Jump;
    return isKnown;
}

} // namespace dvm::fortran
