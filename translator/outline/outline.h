// The outline of a source file: its procedures as plain syntax trees, the same for every language. Object files carry
// it, so that `dvm` can see what a whole program does with an array, and where a directive should stand.
#pragma once

#include "core-runtime/include/dvmh_unit.h"

#include <cstdint>
#include <string>
#include <vector>

namespace dvm::outline {

/// What an expression or a variable is, as far as the movement of data depends on it.
enum class Type : char {
    Integer,
    Scalar, ///< Any other number, logical or string.
    Record,
    Array,   ///< In Fortran, anything that has a rank.
    Pointer, ///< Only in C.
};

struct Expression {
    /// The comment on each kind lists its operands. Parentheses and conversions that keep the value are left out.
    enum class Kind : char {
        Absent,   ///< A bound, stride or optional argument that is left out.
        Number,   ///< The integer `value`.
        Constant, ///< An integer that has a name, `text`: a macro, an enumerator or a PARAMETER. It is `value` now.
        Variable, ///< `value` is its index in Unit::variables.
        Member,   ///< base; `value` is the member's index in Unit::variables. `p->x` is `p[0].x`.
        Element,  ///< base, subscripts in the order of the source. In C there is one subscript, and `*p` is `p[0]`.
        Range,    ///< first, last, stride
        Address,  ///< what `&`, LOC or C_LOC is applied to
        Add,      ///< left, right. In C one of them may be a pointer or an array, as with Subtract.
        Subtract,
        Multiply,
        Divide,
        Negate,
        Reinterpret, ///< a pointer or array, cast to a pointer to `value` bytes of another type, or given new bounds
        Assign,      ///< target, value
        Modify,      ///< target, value; `text` is the operator: `+=`, `++`, or `=` for a part of a scalar
        Point,       ///< pointer, target: Fortran's `=>`, NULLIFY, ASSOCIATE, MOVE_ALLOC and C_F_POINTER
        Allocate,    ///< what Fortran's ALLOCATE makes, then a Range for each dimension, then any SOURCE
        Deallocate,  ///< what Fortran's DEALLOCATE ends
        Call,        ///< the arguments, in the order of the parameters. `text` is the key of the procedure.
        CallUnknown, ///< the arguments of a call through a pointer, or through a binding to the key `text`
        Procedure,   ///< A procedure that is named but not called. `text` is its key.
        Inquiry,     ///< what `sizeof`, SIZE, LBOUND and the like are asked about. They read no element.
        Choice,      ///< the operands of `?:`, `&&` and `||`. Only the first is sure to be evaluated.
        Input,       ///< what a statement may set, wholly or in part, such as the items of READ
        Other,       ///< operands that are all read, as by other operators, intrinsics and the items of PRINT
    };

    Kind kind = Kind::Absent;
    Type type = Type::Scalar;
    /// An Other that is a whole Fortran condition has a hash of its text here, which tells equal conditions.
    std::int64_t value = 0;
    /// For Inquiry, Choice and Other of type Integer, the source's own text, if it means the same wherever its
    /// variables do. As an operand it may need parentheses. A `sizeof` that is constant also has its `value`.
    std::string text;
    std::vector<Expression> operands;

    bool operator==(const Expression&) const = default;
};

/// A variable, or a member of a record type.
struct Variable {
    enum class Kind : char {
        Local,     ///< Also a procedure's result.
        Saved,     ///< A local that keeps its value from one call to the next.
        Parameter, ///< See Procedure::parameters.
        Global,    ///< Also a variable of a Fortran host that its internal procedures use.
        Member,
    };

    /// In Fortran a bound that only the array itself knows is Absent, and the last of an assumed-size array is Other.
    /// The bounds of a module's variable or component are given only in the module's own unit.
    /// In C the first bound is 0, and the last is Absent for a pointer's own dimension.
    struct Bounds {
        Expression first;
        Expression last;
        bool operator==(const Bounds&) const = default;
    };

    /// As the source spells it. A variable that procedures know by several names has an entry for each name.
    std::string name;
    /// For a global or a member. It is equal wherever the same one is meant, also in other files. In COMMON it is
    /// `/block/offset`, so variables with different keys overlap if procedures divide the block differently.
    std::string key;
    Kind kind = Kind::Local;
    Type type = Type::Scalar;
    /// One for each subscript that leads to an element, in the order of the source: two for `double (*u)[n]`.
    std::vector<Bounds> bounds;
    Type elementType = Type::Scalar; ///< What those subscripts lead to: Pointer for `double** u`.
    int elementBytes = 0;
    int rowElementBytes = 0;    ///< If its elements are pointers, the size of what they lead to in the end.
    bool isPointer = false;     ///< Fortran's POINTER, or an associate name.
    bool isAllocatable = false; ///< Fortran's ALLOCATABLE.
    bool isOptional = false;
    bool isByValue = false;     ///< A parameter that is a copy of its argument, as all are in C.
    bool isOverlaid = false;    ///< It shares memory with another, through EQUIVALENCE or a union.
    bool isDistributed = false; ///< A directive divides it among the processes.
    /// The value that a global or saved integer or pointer starts with. For a table of pointers it is an Other.
    Expression initial;
    /// In C, for a global, the first of Unit::procedures that follows its declaration; -1 if it has none at file scope.
    int firstProcedure = -1;

    bool operator==(const Variable&) const = default;
};

/// A place in one of Unit::files. Lines and columns count from 1, as in the file that the user edits.
struct Point {
    int line = 0;
    int column = 0;
    auto operator<=>(const Point&) const = default;
};

/// A variable or section that a directive lists.
struct Listing {
    dvmh::Direction direction = dvmh::Direction::Plain;
    /// Each subscript that selects several elements is a Range, with first and last index. Absent stands for all data.
    Expression data;
    std::string text; ///< As written, without blanks.
    bool operator==(const Listing&) const = default;
};

struct Statement {
    /// The comment on each kind lists its expressions, and then its lists of statements.
    enum class Kind : char {
        Simple,      ///< those that it evaluates, in order. A declaration with a value is an Assign.
        Block,       ///< any Points of ASSOCIATE; the body
        Branch,      ///< conditions, selector or mask; a list for each way through it, even an empty one
        CountedLoop, ///< index, first, last, step; the body. The last value is included, and the step is not zero.
        Loop,        ///< all that its header evaluates; the body
        Break,       ///< Leaves the `depth`th loop or C `switch` around it, counting from 1.
        Continue,    ///< Ends this pass of the `depth`th loop around it.
        Return,      ///< the value, if any
        Stop,        ///< Ends the program.
        Jump,        ///< those that it evaluates. It may go on at any of `targets`, or at the next statement.
        Region,      ///< the values of its clauses; the code that may run on a device
        HostSection, ///< none; host code inside a region
        DataRegion,  ///< the values of its clauses; the body
        HostData,    ///< the values of its clauses; the body, where the listed names mean the device's copies
        Update,      ///< the values of its clauses. Each listing is ToHost or ToDevice.
        EnterData,   ///< Also a declaration that maps data.
        ExitData,
        Wait,
        Exchange, ///< Any other directive that runs. The runtime itself gets it the newest data.
    };

    Kind kind = Kind::Simple;
    int file = 0;
    Point begin;           ///< Its first character, or that of the first directive that applies to it.
    Point end;             ///< Its last character, or that of the directive that closes it.
    int directiveLine = 0; ///< The line that findings give for its own directive.
    std::vector<Expression> expressions;
    std::vector<std::vector<Statement>> lists;
    std::vector<Listing> listings;
    std::vector<int> declared; ///< The variables whose scope begins here, also in BLOCK and ASSOCIATE.
    int depth = 0;
    int label = 0;            ///< Not zero if a jump may lead here.
    std::vector<int> targets; ///< Labels. In C, `case` is no label, but a `switch` that falls through has Jumps.

    /// Whether a directive can stand just before `begin`, and just after `end`. That is not so within a macro, under
    /// another directive, in WHERE, FORALL or DO CONCURRENT, or where it ends together with a loop around it.
    bool canBePreceded = true;
    bool canBeFollowed = true;
    bool isBareBody = false;    ///< It is the body of a logical IF, or in C of any statement without braces.
    bool isMasked = false;      ///< It is a WHERE, or a FORALL or DO CONCURRENT with a mask.
    bool isParallel = false;    ///< A loop that a directive of the dialect makes parallel.
    bool isThreaded = false;    ///< It stands directly under one of the program's own OpenMP directives.
    bool isSwitch = false;      ///< A Break can leave this Branch.
    bool isConditional = false; ///< Its directive has a condition, such as `if`.
    bool isQueued = false;      ///< The host does not wait for its directive.
    bool needsMapping = false;  ///< Data that its directive does not list must be mapped already.

    bool operator==(const Statement&) const = default;
};

struct Procedure {
    std::string name;
    std::string key;             ///< Equal wherever the same procedure is meant, also in other files and languages.
    std::vector<int> parameters; ///< Indices in Unit::variables; -1 for one that is no variable.
    int result = -1;             ///< The variable that holds a Fortran function's value.
    std::vector<int> visible;    ///< In Fortran, all of the unit's variables that it can name.
    std::vector<int> constants;  ///< In Fortran, the Unit::constants that it can name.
    std::vector<Statement> body;
    bool isMain = false;
    bool isPure = false; ///< No directive may stand in it.
    /// It does something that `body` does not show: it has an ENTRY, a `setjmp`, or a statement that was not read.
    bool isIncomplete = false;

    bool operator==(const Procedure&) const = default;
};

struct File {
    std::string name; ///< As findings spell it.
    std::string path;
    std::string digest;
    int fixedColumns = 0; ///< See dvmh::Place.
    bool operator==(const File&) const = default;
};

struct Unit {
    dvmh::Language language = dvmh::Language::C;
    dvmh::Dialect dialect = dvmh::Dialect::Dvmh; ///< The one whose directives count in it, even if it has none.
    std::vector<File> files;                     ///< The source, and the files with statements that it includes.
    std::vector<Variable> variables;
    std::vector<Expression> constants; ///< In Fortran, the named integers.
    std::vector<Procedure> procedures;
    std::vector<Listing> declaredData;   ///< What directives outside procedures map for the whole run.
    std::vector<std::string> overridden; ///< The keys of the type-bound procedures that its types override.

    bool operator==(const Unit&) const = default;
};

} // namespace dvm::outline
