// What the translator tells the runtime about one source file, as constant tables. The translator names each member
// that it sets and leaves out those that are zero. No standard header is included, to keep builds fast.
#pragma once

#include "dvmh_host.h"
#include "dvmh_launch.h"

namespace dvmh {

template <class T>
struct List {
    const T* items = nullptr;
    int count = 0;

    [[nodiscard]] const T* begin() const { return items; }
    [[nodiscard]] const T* end() const { return items + count; }
    const T& operator[](int index) const { return items[index]; }
};

enum class Language : char { C, Fortran };

/// The directive language of a source file.
enum class Dialect : char { Dvmh, OpenAcc };

enum class TypeKind : char { Bytes, Bool, Signed, Unsigned, Real, Complex, Pointer, Array, Record };

struct Type;

struct Field {
    const char* name;
    Word offset;
    const Type* type;
    Word mask; ///< The bits of a bit-field within `type`; otherwise zero.
};

struct Type {
    TypeKind kind;
    Word size;
    const Type* inner; ///< What a pointer points to, or an array holds.
    List<Field> fields;
    bool holdsPointers;
};

enum class Form : char {
    Scalar,
    Array,
    Pointer, ///< Its first extent, if any, comes from a parameter's declaration and may be wrong.
};

/// Except for `None`, the address that host code passes only identifies the object: the runtime owns its memory.
enum class DistributionKind : char {
    None,
    Array,
    Template,
    Remote, ///< One loop's copy of a part of the array that other processes own.
};

struct Variable {
    const char* name;
    const Type* element;
    int rank;
    Form form;
    bool fileScope;
    bool constant;
    bool strided;     ///< Its elements may not be contiguous, so the host also passes the pitches.
    bool allocatable; ///< It is one heap block, even if the runtime did not see the allocation.
    bool copyable;    ///< It is small enough for each iteration to have a private copy.
    bool member;      ///< It is a part of a structure, such as `grid->n`.
    DistributionKind distributionKind;
    unsigned wholeDimensions; ///< A bit for each dimension, in source order, that the code assumes is not split.
};

/// What code does with a variable; a set of bits.
enum Access : unsigned char {
    ByValue = 1,            ///< The kernel receives the value.
    InMemory = 2,           ///< The kernel receives the address of the device's copy.
    Written = 4,            ///< The device's copy may be changed.
    OnHost = 8,             ///< The host reads it, in a loop's header.
    Followed = 16,          ///< Pointers that it holds are followed.
    WrittenBeyond = 32,     ///< The memory that those pointers lead to may be changed.
    AffectsSubscripts = 64, ///< Its value decides which elements are accessed.
};

struct Use {
    int variable;
    unsigned char access;
    int firstWord; ///< In a step: where its value or address stands among the kernel's arguments.
};

/// What a clause does with the data that it lists.
enum class Direction : char {
    // The runtime tracks which copy is current, and these say what a region reads and writes.
    In,
    Out,
    InOut,
    Local,
    InLocal,
    Resident, ///< The blocks that the variable's pointers lead to stay on the device.
    Plain,
    // The program maps data itself. These count references, and copy only when a mapping begins or ends.
    MapToFrom,
    MapTo,
    MapFrom,
    MapOnly,      ///< Copies nothing.
    MustBeMapped, ///< It is an error if the data is absent.
    IfMapped,     ///< Absent data stays absent.
    Unmap,
    Attach,
    Detach,
    // These always copy.
    ToDevice,
    ToHost,
    // These map nothing.
    IsDeviceAddress,  ///< The pointer holds an address on the device.
    GetDeviceAddress, ///< Host code is to get the address of the device's copy.
    Private,          ///< The region works on a copy, whose first value is undefined.
    FirstPrivate,     ///< The region works on a copy of the host's value.
};

/// The words of a section are: the first and last index of each of its `rank` dimensions, and their step if it is
/// `stepped`; then, if `pointerBytes` is not zero, the address of the stored pointer that leads to the variable.
struct Section {
    int variable;
    Direction direction;
    bool subscripted;
    /// Set only if it exceeds the variable's rank: the elements are pointers, and the further subscripts are theirs.
    int rank;
    bool stepped;
    bool zeroed;      ///< A new mapping starts as zeros.
    bool implicit;    ///< The translator has added it, for a variable that the directive does not list.
    int pointerBytes; ///< The size of that pointer or array descriptor, if the variable is a member of a structure.
};

struct Place {
    const char* file;
    int line;
    const char* text;
    /// For `dvm fix`: the file's absolute path and the digest of its text, when it was compiled.
    const char* path = "";
    const char* digest = "";
    int fixedColumns = 0; ///< The last column, if the file is Fortran in fixed form.
    /// If a region begins here: its last line, and in C the column of its last `}` or `;`. Zero if that is not in the
    /// file's text.
    int endLine = 0;
    int endColumn = 0;
    Dialect dialect = Dialect::Dvmh;
    Language language = Language::C;
    const char* procedure = ""; ///< The one that holds the line. In Fortran its hosts come first: `module::name`.
};

/// The variables and sections whose words a directive passes.
struct Operands {
    List<Variable> variables;
    List<Section> sections;
};

/// What an executable directive does. The first two apply to all data if they have no sections. dvmh_distribution.h
/// lists the words that the others pass.
enum class Action : char {
    HostWrite, ///< The host's copy is the newest.
    HostRead,  ///< The host needs the newest values.
    Create,
    Delete,
    Remap,
    RemoteCopy,
    DefineShadowGroup,
    RenewShadowGroup,
    MapTask,
    On,
    EndOn,
    Barrier,
    // These two are run by dvmh_interval_begin and dvmh_interval_end.
    Interval,
    TimedLoop,
    // The words of these end with DirectiveClauses.
    BeginData, ///< Maps data until the matching dvmh_data_end.
    EnterData,
    ExitData,
    Update,
    DeclareData,   ///< Maps a global until the program ends, or an allocatable until it is deallocated.
    BeginHostData, ///< Run by dvmh_device_addresses.
    Wait,
    StartDevice,
    StopDevice,
    SelectDevice,
};

/// The tags of the clauses that follow the sections of a directive or region which maps data. Each is followed by one
/// word, except `End`.
enum class DirectiveClause : char {
    End,
    Condition,  ///< Zero if the directive has no effect, or if the region is host code.
    OnHost,     ///< Not zero if the region is host code.
    Queue,      ///< The queue that takes the work; DVMH_DEFAULT_QUEUE if none is named.
    AwaitQueue, ///< A queue whose work must end first; DVMH_UNKNOWN for all. There may be several.
    Gangs,
    Workers,
    Lanes,
    DeviceNumber,
    DeviceType,   ///< An acc_device_t. There may be several.
    DefaultQueue, ///< The queue that DVMH_DEFAULT_QUEUE means from now on.
    Finalize,     ///< Drops all dynamic references at once. Its word is unused, as is the next one's.
    IfPresent,    ///< Absent data is no error.
};

struct DataDirective {
    Place place;
    Action action;
    Operands operands;
};

/// The tags of the clauses that follow the bounds in a loop's header. A clause that the loop lacks is left out.
enum class HeaderClause : char {
    End,
    BlockShape,        ///< The three sizes of a GPU's thread blocks.
    DependenceLengths, ///< For each CarriedDependence, the low and the high length of each dimension, in source order.
};

enum class Comparison : char {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    BySignOfStep, ///< As in a DO loop: the limit is included, and the direction shows only at run time.
};

struct Axis {
    const char* name;
    Comparison comparison;
    int unsignedBytes; ///< The size of the type that index and limit are compared in, if that is unsigned.
    int variable;      ///< The index in the host's memory, if it may be read after the loop; otherwise -1.
    int loop;          ///< The region's LoopDirective that makes it parallel, counted from 1; zero for the step's own.
};

/// The runtime handles a LastValue as a reduction with `Last`. `All` and `Any` take numbers of any type as truth
/// values, and give 0 or 1.
enum class Operation : char { Sum, Product, Max, Min, And, Or, Xor, Last, All, Any };

/// How well a loop's body matches the reduction that its clause names. If the match is not exact, the values at run
/// time decide.
enum class Fit : char {
    Exact,
    TruthValues,  ///< It matches if the value before the loop is 0 or 1.
    LastOfEquals, ///< Among equal extrema the body keeps the last location, but the clause keeps the first.
    OtherUpdate,
    RunningValue, ///< Something else depends on the value so far.
};

struct Reduction {
    Operation operation;
    int variable;
    int location;       ///< -1 but for `maxloc` and `minloc`.
    Word locationCount; ///< How many elements of the location are results.
    Fit fit;
    int unfitLine; ///< The line of the statement that makes the fit inexact.
};

/// A private variable that may be read after its loop.
struct LastValue {
    int variable;
    /// Zero if all iterations assign the same elements. Otherwise the variable is split into pieces of this many bytes,
    /// and each piece gets its value from the last iteration that assigns it.
    int grain;
    bool sliced; ///< A device's workers keep what they have assigned in slices, as they do for an array's reduction.
    bool read;   ///< Host code is known to read it.
};

/// How the loops walk one dimension of an array.
struct Walk {
    int axis;   ///< -1 for none.
    Word scale; ///< Elements for each unit of the index, with their sign; zero if only a clause gives the axis.
};

/// An array that carries dependences. The loop's header passes its lengths.
struct CarriedDependence {
    int variable;
    bool out;              ///< Neighbours are written too, not only read.
    List<Walk> dimensions; ///< In the order of the source.
    bool traced;           ///< The subscripts show every dependence that arises under this name.
    List<Word> distances;  ///< For each traced dependence, its distance along every axis. Its opposite counts too.
};

/// Accesses to one array that are a fixed number of iterations apart. A device may stage their elements in fast memory.
struct Stream {
    int variable;
    Word bytes; ///< Of each element.
    bool written;
    List<Word> offsets; ///< For each access, its distance along every axis from the first access, which is the store.
};

/// A kernel compiled for the host. `run` does one worker's iterations; `finish` merges the workers' reductions.
struct HostKernel {
    void (*run)(const Launch* launch, Word worker, void* checker);
    void (*finish)(const Launch* launch);
    Word partialBytes;
};

/// A function that kernels call. Its symbol encodes its name and signature.
struct Callee {
    const char* name;
    const char* symbol;
    bool dispatched; ///< It is called through a polymorphic object.
    bool withLanes;  ///< The caller expects loops for lanes in it, and so calls it with all the lanes that it has.
};

/// An extension of a Fortran type binds another procedure in place of the one with this symbol.
struct Override {
    const char* symbol;
    const char* reason; ///< Why a dispatched call of that procedure cannot run on a device.
};

/// The subscripts that a loop gives one dimension of a distributed array: `scale * index + offset`.
struct Reach {
    int variable;
    int dimension; ///< In the order of the source.
    bool written;
    int axis; ///< -1 if they have no such form.
    Word scale;
    Word leastOffset;
    Word greatestOffset;
};

using Text = const char*;

/// Elements of a distributed array, as a new directive would list them for copying from other processes.
struct RemoteSection {
    const char* array;
    List<Text> subscripts; ///< As the source writes them; an empty one stands for the whole dimension.
};

/// The section to copy from other processes, if a loop's reads leave the local part along this dimension.
struct RemoteRead {
    int variable;
    int dimension;
    RemoteSection section;
    bool likely; ///< If not, the loop is mapped by this subscript, so the section is only a last resort.
};

/// What the code of a step or a function asks of a device, beyond one thread and its stack.
struct Needs {
    bool lanes;       ///< It has loops for lanes, or calls a function `withLanes`. Such a step's iterations are gangs.
    bool nestedLanes; ///< One of those loops has another in it.
    bool pool;        ///< It has local arrays that are sized at run time, or are too large for a GPU thread's stack.
    bool prints;
    bool stops;          ///< It may end the program.
    bool promises;       ///< It runs loops in order whose promise of independence the checker must test.
    Word gangBytes;      ///< The size of all the variables that lanes share.
    Word workerBytes;    ///< The part of `gangBytes` of which each worker has its own copy.
    Word laneIterations; ///< An estimate for the longest of the innermost loops for lanes.
    /// Not zero if the lanes are optional: each of their loops has a serial form too, which suits fewer iterations.
    Word leastLaneIterations;
    bool reordersSums;   ///< Its loops for lanes have sums or products of reals.
    bool distinctArrays; ///< Its optional lanes are right only if no array that it changes has another name.
    bool bins;           ///< A GPU may accumulate its arrays in bins, in place of slices (dvmh_kernel_bins.h).
};

/// Reads signed integers from a device's memory.
struct IntegerLoader {
    virtual Word load(Word address, int bytes) = 0;

protected:
    ~IntegerLoader() = default;
};

struct Formula;

/// What decides the shape of the tiles in a kernel's jammed form (dvmh_kernel_jam.h).
struct JamTraits {
    int bytes;      ///< The size of what an iteration updates in its fused loops. Zero if there is no such form.
    int operations; ///< An estimate of the arithmetic in a pass.
    int stagedLoops;
    int stagedBytes;  ///< The size of the largest staged element.
    bool storesEarly; ///< It stores before its fused loops end, so no written array may have a second name.
};

/// A parallel loop, or a run of sequential statements.
struct Step {
    Place place;
    List<Axis> axes; ///< None for sequential statements.
    List<Use> uses;
    List<Reduction> reductions;
    List<Callee> callees;
    List<int> privateGlobals; ///< File-scope variables of which each iteration has a copy.
    bool guarded;             ///< Which elements it accesses depends on more than its bounds and `AffectsSubscripts`.
    int points;               ///< Iterations for each GPU thread.
    int singleUseBytes;       ///< The bytes that only one iteration reads, if it also reads neighbouring planes.
    const char* kernel;
    const char* text; ///< The kernel's source; null if no device runs the step.
    ArgumentLayout arguments;
    HostKernel emulated;
    HostKernel checked;
    List<CarriedDependence> carried;
    List<Stream> streams; ///< Only if it carries dependences.
    List<int> order;      ///< The axes, from the one that walks memory most slowly to the fastest.
    bool mapped;          ///< It is distributed, so its header has the clauses of dvmh_distribution.h.
    bool countsLoops;     ///< Its directive gives the number of loops, and does not name their indices.
    List<Reach> reaches;
    List<RemoteRead> remoteReads;
    List<LastValue> lastValues;
    Needs needs;
    bool wholeOnHost; ///< It is an array statement, which the host runs in one piece, on one thread.
    bool gangLoop;    ///< Its iterations are divided among gangs; otherwise every gang would run all of it.
    /// Describes all its accesses, so that they can be checked without running it. Empty if it has no such description.
    List<Formula> formulas;
    /// Counts what `needs.laneIterations` estimates, for the iteration at these positions. Null if it cannot.
    Word (*countLaneIterations)(const Word* words, const Word* positions, IntegerLoader& loader);
    List<int> atomicSums; ///< The arrays that it only adds to, atomically. They follow the last values, and get bins.
    JamTraits jam;
    bool transposes; ///< Some accesses are contiguous along the last axis of `order`, and others along the one before.
};

/// Why code cannot run everywhere; null where there is no reason.
struct Limits {
    const char* noGpu;
    const char* noDevice;
    bool ordered; ///< It has effects, such as output, that need the serial order.
};

/// What code does with the members of structures that hold pointers. Each list has names between blanks.
struct MemberUses {
    const char* used;
    const char* changed; ///< The code may write the member, or if that is a pointer, what it leads to.
    bool overwrites;     ///< It may write such a structure whole, or a table of pointers.
    bool untyped;        ///< It may reach any member without naming it, as through a cast.
};

enum class Targets : char { Any, HostOnly, CudaOnly };

/// Host code inside a region. To stand first or last in it, a new directive goes before these lines; a line is zero if
/// there is no such place.
struct HostSection {
    Place first;
    Place last;
};

/// How a region that maps data runs its code, and what it does with variables that no clause lists.
enum class RegionKind : char {
    Tracked, ///< It maps nothing: the runtime tracks which copy is current.
    Gangs,   ///< Gangs run all of it with no barrier between loops. Scalars are firstprivate.
    Serial,  ///< One thread runs all of it. Scalars are firstprivate.
    Kernels, ///< Its steps run in order. Scalars are copied in and out.
};

struct Region {
    Place place;
    bool implicit; ///< Stands for a parallel loop outside regions, which uses the host's data as it is.
    bool oneThread;
    Targets allowedDevices;
    Operands operands;
    List<Step> steps;
    List<HostSection> hostSections;
    /// The names of the globals that are in scope at the region, each between blanks; Fortran's are in lower case.
    /// Empty unless the region calls functions.
    const char* visible;
    Limits limits;
    RegionKind kind;
    bool defaultMapped;  ///< Arrays and structures that no clause lists must be mapped already.
    bool followedAtOnce; ///< Another region comes next, and no host code can read this one's results before that.
    List<Place> loopDirectives; ///< The directives of the loops in it, which findings point to.
    MemberUses members;
};

/// A function compiled for the host. Either address is null if the function has no such form.
struct FunctionCode {
    const void* emulated;
    const void* checked;
};

struct Function {
    Callee identity;
    List<Use> globals;
    List<Callee> callees;
    Limits limits;
    Needs needs;
    MemberUses members;
    const char* declaration;
    const char* text;
    FunctionCode code; ///< For the kernels of other files.
};

/// A function of another file that compiled code calls.
struct Import {
    const char* symbol;
    FunctionCode* code; ///< The runtime fills it in when it finds the function.
};

/// Functions of one file that were compiled together.
struct FunctionTable {
    List<Function> functions;
    List<Import> imports;
};

/// A reference to a distributed array outside parallel loops.
struct ElementUse {
    enum class Mode : char {
        ReadByAll,
        ReadAlone, ///< Other processes may not reach the statement.
        Written,   ///< The store has no effect on a process that does not own the element.
        Updated,   ///< Of a section: it is read and then written.
    };

    Place place;
    const char* array;
    int rank;
    Mode mode;
    List<int> remoteCopies; ///< The directives that cover it.
    int statementLine;      ///< Where another such directive could be added; zero if nowhere.
    RemoteSection section;  ///< What the new directive would list.
};

/// A call that passes a distributed array to a procedure of another file.
struct ArgumentCheck {
    Place place;
    const char* complaint;
    const char* inherited; ///< A weak symbol, which the procedure's file defines if it inherits that argument.
};

} // namespace dvmh

struct dvmh_unit {
    int version; ///< Of the interface between generated code and the runtime.
    dvmh::Language language;
    dvmh::Dialect dialect;
    bool strictFp;
    const char* globalBaseName;
    int* globalBase;                    ///< Set at start-up: where this unit's globals begin in the program's table.
    dvmh::List<dvmh::Variable> globals; ///< The file-scope variables that its functions use.
    dvmh::FunctionTable ownFunctions;   ///< The functions that this unit's regions reach.
    /// The functions that the link added, because other files' regions may reach them. Null if there are none.
    const dvmh::FunctionTable* addedFunctions;
    dvmh::List<dvmh::Override> overrides;
    dvmh::List<dvmh::Region> regions;
    dvmh::List<dvmh::DataDirective> directives;
    dvmh::List<dvmh::ElementUse> elementUses;
    dvmh::List<dvmh::ArgumentCheck> argumentChecks;
    /// Null unless it has distributed arrays, so that only programs with some are linked with MPI for them.
    void* (*makeCluster)(void* services);
};
