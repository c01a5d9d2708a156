// OpenACC's clauses.
#include "translator/directives/openacc/parser.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>

namespace dvm::directives {
namespace {

using dvmh::DirectiveClause;
using dvmh::Operation;
using model::Refusal;
using Parser = OpenAccParser;
using Rule = Parser::ClauseRule;
using Independence = LoopSchedule::Independence;
using enum Rule::Use;
using enum dvmh::Direction;

constexpr unsigned structured = AccCompute | AccData;
constexpr unsigned queued = structured | AccEnterData | AccExitData | AccUpdate;
constexpr unsigned aboutDevices = AccInitOrShutdown | AccSet;

constexpr Rule data(std::string_view word, unsigned constructs, dvmh::Direction direction) {
    return {word, constructs, Repeated, &Parser::sections, direction};
}

constexpr auto rules = std::to_array<Rule>({
    data("copy", structured | AccDeclare, MapToFrom),
    data("pcopy", structured | AccDeclare, MapToFrom),
    data("present_or_copy", structured | AccDeclare, MapToFrom),
    data("copyin", structured | AccDeclare | AccEnterData, MapTo),
    data("pcopyin", structured | AccDeclare | AccEnterData, MapTo),
    data("present_or_copyin", structured | AccDeclare | AccEnterData, MapTo),
    data("copyout", structured | AccDeclare | AccExitData, MapFrom),
    data("pcopyout", structured | AccDeclare | AccExitData, MapFrom),
    data("present_or_copyout", structured | AccDeclare | AccExitData, MapFrom),
    data("create", structured | AccDeclare | AccEnterData, MapOnly),
    data("pcreate", structured | AccDeclare | AccEnterData, MapOnly),
    data("present_or_create", structured | AccDeclare | AccEnterData, MapOnly),
    data("device_resident", AccDeclare, MapOnly),
    // Such data is mapped by later directives, where a routine then finds it.
    data("link", AccDeclare, IfMapped),
    data("present", structured | AccDeclare, MustBeMapped),
    data("no_create", structured, IfMapped),
    data("delete", AccExitData, Unmap),
    data("attach", structured | AccEnterData, Attach),
    data("detach", AccExitData, Detach),
    data("deviceptr", structured | AccDeclare, IsDeviceAddress),
    data("use_device", AccHostData, GetDeviceAddress),
    data("self", AccUpdate, ToHost),
    data("host", AccUpdate, ToHost),
    data("device", AccUpdate, ToDevice),
    data("firstprivate", AccParallel | AccSerial, FirstPrivate),
    {"private", AccLoop, Repeated, &Parser::privates},
    data("private", AccParallel | AccSerial, dvmh::Direction::Private),
    // The standard gives `kernels` no reduction, but NVIDIA's compiler takes one.
    {"reduction", AccCompute | AccLoop, Repeated, &Parser::reductions},
    {"default", structured, Once, &Parser::defaults},

    {"if", queued | aboutDevices | AccHostData | AccWait, Once, &Parser::value, DirectiveClause::Condition},
    // An access that need not be atomic may still be.
    {"if", AccAtomic, Once, &Parser::ignoredValue},
    {"self", AccCompute, Once, &Parser::optionalValue, DirectiveClause::OnHost},
    {"async", queued | AccWait, OnceForDevice, &Parser::optionalValue, DirectiveClause::Queue},
    {"wait", queued, RepeatedForDevice, &Parser::queues},
    {"finalize", AccExitData, Once, &Parser::flag, DirectiveClause::Finalize},
    {"if_present", AccUpdate | AccHostData, Once, &Parser::flag, DirectiveClause::IfPresent},
    {"num_gangs", AccParallel | AccKernels, OnceForDevice, &Parser::gangCounts},
    {"num_workers", AccParallel | AccKernels, OnceForDevice, &Parser::value, DirectiveClause::Workers},
    {"vector_length", AccParallel | AccKernels, OnceForDevice, &Parser::value, DirectiveClause::Lanes},
    {"device_num", aboutDevices, Once, &Parser::value, DirectiveClause::DeviceNumber},
    {"default_async", AccSet, Once, &Parser::value, DirectiveClause::DefaultQueue},
    {"device_type", aboutDevices, Repeated, &Parser::deviceTypes},
    {"device_type", structured | AccLoop | AccUpdate | AccRoutine, RepeatedForDevice, &Parser::deviceSpecific},
    {"dtype", structured | AccLoop | AccUpdate | AccRoutine, RepeatedForDevice, &Parser::deviceSpecific},

    {"gang", AccLoop | AccRoutine, OnceForDevice, &Parser::level, DirectiveClause::Gangs},
    {"worker", AccLoop | AccRoutine, OnceForDevice, &Parser::level, DirectiveClause::Workers},
    {"vector", AccLoop | AccRoutine, OnceForDevice, &Parser::level, DirectiveClause::Lanes},
    {"seq", AccLoop | AccRoutine, OnceForDevice, &Parser::independence, Independence::Serial},
    {"independent", AccLoop, OnceForDevice, &Parser::independence, Independence::Promised},
    {"auto", AccLoop, OnceForDevice, &Parser::independence, Independence::ToProve},
    {"collapse", AccLoop, OnceForDevice, &Parser::collapse},
    {"tile", AccLoop, OnceForDevice, &Parser::tile},
    {"bind", AccRoutine, OnceForDevice, &Parser::bind},
    {"nohost", AccRoutine, Once, &Parser::deviceOnly},

    {"read", AccAtomic, Once, &Parser::atomicKind, AtomicClause::Read},
    {"write", AccAtomic, Once, &Parser::atomicKind, AtomicClause::Write},
    {"update", AccAtomic, Once, &Parser::atomicKind, AtomicClause::Update},
    {"capture", AccAtomic, Once, &Parser::atomicKind, AtomicClause::Capture},
});

struct Operator {
    std::string_view inC;
    std::string_view inFortran;
    Operation operation;
    bool logical = false;
    bool negated = false;
};

constexpr auto operators = std::to_array<Operator>({
    {"+", "+", Operation::Sum},
    {"-", "-", Operation::Sum},
    {"*", "*", Operation::Product},
    {"max", "max", Operation::Max},
    {"min", "min", Operation::Min},
    {"&", "iand", Operation::And},
    {"|", "ior", Operation::Or},
    {"^", "ieor", Operation::Xor},
    {"&&", ".and.", Operation::And, true},
    {"||", ".or.", Operation::Or, true},
    {"", ".neqv.", Operation::Xor, true},
    {"", ".eqv.", Operation::Xor, true, true},
});

/// In the order of their numbers in openacc.h.
constexpr auto deviceNames =
    std::to_array<std::string_view>({"none", "default", "host", "not_host", "nvidia", "radeon"});

bool isOurDevice(llvm::StringRef name) {
    return name.equals_insensitive("nvidia") || name.equals_insensitive("acc_device_nvidia");
}

} // namespace

std::span<const Rule> openAccClauses() {
    return rules;
}

void Parser::sections(const Rule& rule) {
    const auto direction = std::get<dvmh::Direction>(rule.meaning);
    bool first = true;
    bool zeroed = false;
    in_.list([&] {
        if (std::exchange(first, false)) {
            zeroed = (direction == MapOnly || direction == MapFrom) && acceptLabel("zero");
            if (direction == MapTo)
                acceptLabel("readonly");
        }
        Section section = variable();
        if (in_.sees(":"))
            throw Refusal{
                directive_.positionOf(section.variable),
                fmt::format("'{}' cannot have the modifier '{}'", rule.word, directive_.spell(section.variable))};
        for (const Subscript& subscript : section.subscripts)
            if (subscript.step && construct_ != AccUpdate)
                throw Refusal{directive_.positionOf(*subscript.step), "only a section in 'update' can have a stride"};
        section.keyword = keyword_;
        section.direction = direction;
        section.zeroed = zeroed;
        add(std::move(section));
    });
}

void Parser::privates(const Rule& /*rule*/) {
    in_.list([&] {
        Section listed = variable();
        if (listed.commonBlock)
            throw Refusal{directive_.positionOf(listed.variable),
                          "a COMMON block cannot be private to a loop; list its variables"};
        add(directives::Private{listed.variable, std::move(listed.subscripts)});
    });
}

void Parser::reductions(const Rule& /*rule*/) {
    in_.expect("(");
    const Token word = in_.peek();
    const auto* found = std::ranges::find(operators, wordOf(word), fortran_ ? &Operator::inFortran : &Operator::inC);
    if (in_.atEnd() || found == operators.end())
        in_.expected(fortran_ ? "one of + * max min iand ior ieor .and. .or. .eqv. .neqv."
                              : "one of + * max min & | ^ && ||");
    in_.expect(word.text);
    in_.expect(":");
    do {
        Section listed = variable();
        add(Reduction{.keyword = word,
                      .operation = found->operation,
                      .variable = listed.variable,
                      .subscripts = std::move(listed.subscripts),
                      .logical = found->logical,
                      .negated = found->negated});
    } while (in_.accept(","));
    in_.expect(")");
}

void Parser::defaults(const Rule& /*rule*/) {
    constexpr auto words = std::to_array<std::string_view>({"present", "none"});
    in_.expect("(");
    const Token& word = in_.name("'none' or 'present'");
    if (!llvm::is_contained(words, wordOf(word)))
        refuseUnknown(word, "default", words);
    defaults_.unlisted = wordOf(word) == "none" ? RegionDefaults::Unlisted::Refused : RegionDefaults::Unlisted::Mapped;
    in_.expect(")");
    // The regions inside a data construct inherit its default.
    if (construct_ == AccData)
        add(defaults_);
}

/// A clause for our device replaces the general one.
void Parser::setValue(RunTimeValue clause) {
    std::erase_if(directive_.clauses, [&](const Clause& other) {
        return std::holds_alternative<RunTimeValue>(other) && std::get<RunTimeValue>(other).tag == clause.tag;
    });
    add(clause);
}

void Parser::value(const Rule& rule) {
    in_.expect("(");
    setValue({std::get<DirectiveClause>(rule.meaning), in_.expression()});
    in_.expect(")");
}

void Parser::ignoredValue(const Rule& /*rule*/) {
    in_.expect("(");
    in_.expression();
    in_.expect(")");
}

void Parser::flag(const Rule& rule) {
    setValue({.tag = std::get<DirectiveClause>(rule.meaning), .constant = 1});
}

void Parser::optionalValue(const Rule& rule) {
    const auto tag = std::get<DirectiveClause>(rule.meaning);
    if (in_.sees("("))
        value(rule);
    else
        setValue({.tag = tag, .constant = tag == DirectiveClause::Queue ? DVMH_DEFAULT_QUEUE : 1});
}

/// The gangs of further dimensions are not told apart, so only the first count goes to the runtime.
void Parser::gangCounts(const Rule& /*rule*/) {
    std::vector<Phrase> counts;
    in_.list([&] { counts.push_back(in_.expression()); });
    if (counts.size() > 3)
        throw Refusal{directive_.positionOf(counts[3]), "num_gangs takes at most three counts"};
    setValue({DirectiveClause::Gangs, counts[0]});
}

/// A process uses one device, so `devnum` can only name that one.
void Parser::queues(const Rule& /*rule*/) {
    bool listed = false;
    if (in_.accept("(")) {
        if (acceptLabel("devnum")) {
            in_.expression();
            in_.accept(":");
        }
        acceptLabel("queues");
        for (; listed ? in_.accept(",") : !in_.sees(")"); listed = true)
            add(RunTimeValue{DirectiveClause::AwaitQueue, in_.expression()});
        in_.expect(")");
    }
    if (!listed)
        add(RunTimeValue{.tag = DirectiveClause::AwaitQueue, .constant = DVMH_UNKNOWN});
}

void Parser::deviceTypes(const Rule& /*rule*/) {
    in_.list([&] {
        const Token& word = in_.name("a type of device");
        std::string name = llvm::StringRef(word.text).lower();
        if (constexpr std::string_view prefix = "acc_device_"; name.starts_with(prefix))
            name.erase(0, prefix.size());
        const auto* found = std::ranges::find(deviceNames, name == "multicore" ? "host" : name);
        if (found == deviceNames.end())
            refuseUnknown(word, "type of device", deviceNames);
        add(RunTimeValue{.tag = DirectiveClause::DeviceType, .constant = found - deviceNames.begin()});
    });
}

bool Parser::namesOurDevice() const {
    std::string clause;
    int depth = 0;
    return std::ranges::any_of(directive_.tokens, [&](const Token& token) {
        clause = depth == 0 && token.isName ? wordOf(token) : clause;
        depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
        return (clause == "device_type" || clause == "dtype") && isOurDevice(token.text);
    });
}

void Parser::deviceSpecific(const Rule& /*rule*/) {
    bool ours = false;
    in_.list([&] { ours |= in_.accept("*") ? !namesOurDevice() : isOurDevice(in_.name("a type of device").text); });
    forOtherDevice_ = !ours;
    afterDeviceType_ = true;
    seen_.clear();
}

void Parser::level(const Rule& rule) {
    if (llvm::is_contained(seen_, "seq"))
        throw Refusal{keyword_.position, fmt::format("'{}' contradicts 'seq'", rule.word)};
    if (construct_ == AccRoutine && schedule_.levels.any() && !afterDeviceType_)
        throw Refusal{keyword_.position, "a routine has only one of gang, worker, vector and seq"};
    if (schedule_.independence == Independence::Serial)
        schedule_.independence = Independence::Default;
    const auto tag = std::get<DirectiveClause>(rule.meaning);
    schedule_.levels.gang |= tag == DirectiveClause::Gangs;
    schedule_.levels.worker |= tag == DirectiveClause::Workers;
    schedule_.levels.vector |= tag == DirectiveClause::Lanes;
    if (in_.sees("("))
        in_.list([&] { levelArgument(rule); });
}

/// A size only gives advice, and a loop that is not combined has no way to pass it to the runtime.
void Parser::levelArgument(const Rule& rule) {
    const auto tag = std::get<DirectiveClause>(rule.meaning);
    if (tag == DirectiveClause::Gangs && acceptLabel("dim")) {
        const Phrase dimension = in_.expression();
        if (llvm::StringRef(directive_.spell(dimension)).getAsInteger(10, schedule_.gangDimension) ||
            schedule_.gangDimension < 1 || schedule_.gangDimension > 3)
            throw Refusal{directive_.positionOf(dimension), "the dimension of a gang must be written as 1, 2 or 3"};
        return;
    }
    if (tag == DirectiveClause::Gangs && acceptLabel("static")) {
        in_.expression();
        return;
    }
    acceptLabel(tag == DirectiveClause::Lanes ? "length" : "num");
    const Phrase size = in_.expression();
    if (directive_.combined)
        setValue({tag, size});
}

void Parser::independence(const Rule& rule) {
    const auto chosen = std::get<Independence>(rule.meaning);
    for (const std::string_view other : seen_) {
        const bool isLevel = other == "gang" || other == "worker" || other == "vector";
        if (other != rule.word && (other == "seq" || other == "independent" || other == "auto" ||
                                   (isLevel && chosen == Independence::Serial)))
            throw Refusal{keyword_.position, fmt::format("'{}' contradicts '{}'", rule.word, other)};
    }
    schedule_.independence = chosen;
    if (chosen == Independence::Serial)
        schedule_.levels = {};
}

void Parser::collapse(const Rule& /*rule*/) {
    in_.expect("(");
    schedule_.looseNest = acceptLabel("force");
    add(LoopDepth{in_.expression()});
    in_.expect(")");
}

/// The runtime chooses the sizes of tiles, so only their number counts.
void Parser::tile(const Rule& /*rule*/) {
    schedule_.tiledLoops = 0;
    in_.list([&] {
        in_.expression();
        ++schedule_.tiledLoops;
    });
}

void Parser::bind(const Rule& /*rule*/) {
    in_.expect("(");
    Token name = in_.peek();
    const bool quoted = name.text.size() > 2 && (name.text[0] == '"' || name.text[0] == '\'');
    if (quoted) {
        in_.expect(name.text);
        name.text = name.text.substr(1, name.text.size() - 2);
    } else {
        in_.name("a procedure");
    }
    add(DeviceName{name, quoted});
    in_.expect(")");
}

void Parser::deviceOnly(const Rule& /*rule*/) {
    add(DeviceOnly{});
}

void Parser::atomicKind(const Rule& rule) {
    if (directive_.has<AtomicAccess>())
        throw Refusal{keyword_.position, "'atomic' has only one of read, write, update and capture"};
    add(AtomicAccess{std::get<AtomicClause>(rule.meaning)});
}

} // namespace dvm::directives
