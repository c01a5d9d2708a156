// Expressions and statements, with every conversion and all address arithmetic spelled out.
#pragma once

#include "core-runtime/include/dvmh_site.h"
#include "translator/model/position.h"
#include "translator/model/type.h"

#include <array>
#include <map>
#include <memory>
#include <set>

namespace dvm::model {

struct For;
struct Function;
struct Promise;
struct Statement;

/// Which other names may reach the memory of an outer variable, or the memory that a parameter points to.
enum class Aliasing : char {
    Pointer,   ///< It may be a part of any memory that is not Exclusive.
    Object,    ///< It is distinct from every other Object, but a Pointer may reach it.
    Exclusive, ///< None: it is `restrict`, or a Fortran variable that is no pointer, target or equivalence.
};

struct Variable {
    std::string name;
    /// For an outer array or pointer, the type of its elements.
    const Type* type = nullptr;
    /// The variable lives in the host's memory. Other variables belong to one iteration or call.
    bool outer = false;
    dvmh::Form form = dvmh::Form::Scalar;
    int rank = 0;
    bool fileScope = false;
    bool constant = false;
    bool member = false;  ///< A path such as `grid->u`, which the host follows before the region.
    bool copyable = true; ///< Its size lets a clause give each iteration a copy of it.
    bool strided = false;
    bool allocatable = false;
    /// The value of a table that is known at compile time.
    std::vector<unsigned char> contents;
    int number = 0; ///< Unique in its unit.
    dvmh::DistributionKind distributionKind = dvmh::DistributionKind::None;
    /// Bits for the dimensions that the code takes to be undistributed. Lowering adds to them.
    mutable unsigned wholeDimensions = 0;
    /// A local array that gets its memory from a Reserve. `type` is the type of its elements.
    bool sizedLate = false;
    Aliasing aliasing = Aliasing::Pointer;
};

/// Keeps generated text the same from one compilation to the next.
struct ByNumber {
    bool operator()(const Variable* a, const Variable* b) const { return a->number < b->number; }
};
using VariableSet = std::set<const Variable*, ByNumber>;
template <class T>
using VariableMap = std::map<const Variable*, T, ByNumber>;

enum class Operator : char {
    Negate,
    Not,
    Complement,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
};

/// As C writes it.
inline const char* symbolOf(Operator operation) {
    constexpr std::array symbols = {"-", "!", "~", "+",  "-", "*",  "/",  "%",  "<<", ">>", "&",
                                    "|", "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||"};
    return symbols.at(static_cast<std::size_t>(operation));
}

enum class AtomicOperation : char { Load, Store, Add, CompareExchange };

struct BitRange {
    int shift = 0;
    int width = 0; ///< Zero for all bits.
};

/// The comment on a kind lists its operands. A node with no side effects may be an operand of several others.
struct Expression {
    enum class Kind : char {
        // Places, which are read where a value is wanted.
        Variable,
        Memory, ///< address

        Integer,
        Real,
        Zero,      ///< A value of any type whose bits are all zero.
        AddressOf, ///< variable
        Extent,    ///< Word `integer` of the shape of the outer `variable` (dvmh_launch.h).
        Offset,    ///< address, index, bytes for each
        /// value, lower bound, extent (or DVMH_UNKNOWN), of dimension `integer`. Its value is the offset from the lower
        /// bound.
        Subscript,
        Unary,
        Binary,
        Convert,
        Choice,   ///< condition, then, otherwise
        Assign,   ///< place, value
        Sequence, ///< Has the value of its last operand.
        Block,    ///< Runs `statement`, then has the value of its operand, if there is one.
        Call,
        Library,   ///< The function `name` of C's mathematical library.
        Intrinsic, ///< The function `name` of the kernel prelude.
        Output,    ///< The local `variable`, as an argument that a library function sets.
        /// An indivisible access that does `atomic`: address; for Store and Add the value; for CompareExchange the
        /// expected value and the new one. Load and Add have the value that they found, and CompareExchange its
        /// success.
        Atomic,
        CopyBytes,   ///< to, from, count
        FillBytes,   ///< to, value, count
        HostOnly,    ///< No device can do what `name` says. The operands are kept for what they access.
        HostInOrder, ///< As HostOnly, but with effects that need the serial order.
        Reserve,     ///< bytes. Allocates the local `variable`.
        NotOnGpu,    ///< Has the value of its operand, but no GPU can do what `name` says.
    };

    Kind kind = Kind::Zero;
    const Type* type = nullptr;
    std::vector<const Expression*> operands;
    Position position;
    Operator operation = Operator::Add;
    __int128_t integer = 0;
    long double real = 0;
    const Variable* variable = nullptr;
    const Function* function = nullptr;
    const Statement* statement = nullptr;
    BitRange bits;
    std::string name;
    bool dispatched = false; ///< A call that is right only if no file of the program overrides its function.
    AtomicOperation atomic = AtomicOperation::Load;
    dvmh::Role atomicRole = dvmh::Role::AtomicObserved; ///< The role of the access's whole construct.
};

struct Statement {
    enum class Kind : char {
        Block,
        Evaluate,
        If, ///< Its children are the two branches.
        /// A counted loop, whose index the statement before it has set. `loop` describes it. It runs as a While does:
        /// `value` and `step` spell out its test and its increment.
        For,
        While,   ///< Tests `value`, if there is one, before each pass; evaluates `step`, if there is one, after it.
        DoWhile, ///< Tests `value` after each pass.
        Switch,
        Case, ///< Labels what follows it, with `value` or as the default.
        Label,
        Goto,
        Break,
        Continue,
        Return,
    };

    Kind kind = Kind::Block;
    const Expression* value = nullptr;
    std::vector<const Statement*> children;
    const Expression* step = nullptr;
    int label = 0;
    const For* loop = nullptr;
    /// It is an atomic construct on a local variable. Its accesses are plain, so lanes must not run it at once.
    bool atomicOnLocal = false;
    /// Set for the body of a loop that runs in order, though its directive promises independence.
    std::shared_ptr<const Promise> promise;

    [[nodiscard]] bool isJump() const {
        return kind == Kind::Goto || kind == Kind::Break || kind == Kind::Continue || kind == Kind::Return;
    }
    [[nodiscard]] bool isJumpTarget() const { return kind == Kind::Label || kind == Kind::Case; }
};

/// Code with its local variables, all of which live for as long as it runs.
struct Body {
    std::vector<const Variable*> locals;
    const Statement* code = nullptr;
};

/// Visits the statements and expressions within `statement`, outer ones first, in the order of the source.
template <class OnStatement, class OnExpression>
void walk(const Statement& statement, const OnStatement& onStatement, const OnExpression& onExpression);

template <class OnStatement, class OnExpression>
void walk(const Expression& expression, const OnStatement& onStatement, const OnExpression& onExpression) {
    onExpression(expression);
    if (expression.statement != nullptr)
        walk(*expression.statement, onStatement, onExpression);
    for (const Expression* operand : expression.operands)
        walk(*operand, onStatement, onExpression);
}

template <class OnStatement, class OnExpression>
void walk(const Statement& statement, const OnStatement& onStatement, const OnExpression& onExpression) {
    onStatement(statement);
    if (statement.value != nullptr)
        walk(*statement.value, onStatement, onExpression);
    for (const Statement* child : statement.children)
        walk(*child, onStatement, onExpression);
    if (statement.step != nullptr)
        walk(*statement.step, onStatement, onExpression);
}

template <class Node, class Visit>
void forEachExpression(const Node& node, const Visit& visit) {
    walk(node, [](const Statement&) {}, visit);
}

template <class Node, class Visit>
void forEachStatement(const Node& node, const Visit& visit) {
    walk(node, visit, [](const Expression&) {});
}

} // namespace dvm::model
