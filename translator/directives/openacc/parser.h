#pragma once

#include "translator/directives/directive.h"
#include "translator/directives/token_reader.h"

namespace dvm::directives {

/// The grammar of OpenACC, which differs between C and Fortran only in letter case, variables and operators. Whatever
/// does not fit throws model::Refusal.
class OpenAccParser {
public:
    struct ClauseRule;

    OpenAccParser(Directive& directive, model::Position end, dvmh::Language language)
        : directive_(directive), in_(directive.tokens, end), fortran_(language == dvmh::Language::Fortran) {}

    void parse();

    // Each of these reads what follows a clause's keyword. They are in clauses.cpp.
    void sections(const ClauseRule& rule);
    void value(const ClauseRule& rule);
    void flag(const ClauseRule& rule);
    void optionalValue(const ClauseRule& rule);
    void gangCounts(const ClauseRule& rule);
    void queues(const ClauseRule& rule);
    void deviceTypes(const ClauseRule& rule);
    void deviceSpecific(const ClauseRule& rule);
    void defaults(const ClauseRule& rule);
    void privates(const ClauseRule& rule);
    void reductions(const ClauseRule& rule);
    void level(const ClauseRule& rule);
    void independence(const ClauseRule& rule);
    void collapse(const ClauseRule& rule);
    void tile(const ClauseRule& rule);
    void bind(const ClauseRule& rule);
    void deviceOnly(const ClauseRule& rule);
    void atomicKind(const ClauseRule& rule);
    void ignoredValue(const ClauseRule& rule);

private:
    /// The token's text, in lower case if case does not count.
    [[nodiscard]] std::string wordOf(const Token& token) const;
    void add(Clause clause) { directive_.clauses.push_back(std::move(clause)); }
    /// Reads `word:`, if that comes next.
    bool acceptLabel(std::string_view word);

    // In parser.cpp.
    void readName();
    void readOperands();
    void readClause();
    void finish();

    // In clauses.cpp.
    void setValue(RunTimeValue clause);
    void levelArgument(const ClauseRule& rule);
    [[nodiscard]] bool namesOurDevice() const;

    // In variables.cpp.
    Section variable();
    std::vector<Subscript> subscripts();
    Subscript subscript();

    Directive& directive_;
    TokenReader in_;
    bool fortran_;
    unsigned construct_ = 0; ///< The OpenAccConstruct bits of the directive.
    Token keyword_;          ///< Of the clause that is being read.
    LoopSchedule schedule_;
    RegionDefaults defaults_;
    std::vector<std::string_view> seen_; ///< The clauses so far, since the last `device_type`.
    bool afterDeviceType_ = false;
    bool forOtherDevice_ = false; ///< The clauses follow a `device_type` that names none of our devices.
};

/// What a clause can belong to. A combined construct has two bits.
enum OpenAccConstruct : unsigned short {
    AccParallel = 1,
    AccSerial = 2,
    AccKernels = 4,
    AccLoop = 8,
    AccData = 16,
    AccEnterData = 32,
    AccExitData = 64,
    AccHostData = 128,
    AccUpdate = 256,
    AccWait = 512,
    AccInitOrShutdown = 1024,
    AccSet = 2048,
    AccDeclare = 4096,
    AccRoutine = 8192,
    AccAtomic = 16384,
    AccCompute = AccParallel | AccSerial | AccKernels,
};

struct OpenAccParser::ClauseRule {
    /// How often the clause may be given. The last two may follow `device_type`.
    enum class Use : char { Once, Repeated, OnceForDevice, RepeatedForDevice };

    std::string_view word;
    unsigned constructs = 0;
    Use use = Use::Once;
    void (OpenAccParser::*read)(const ClauseRule&) = nullptr;
    /// What the reading function needs to know, where it serves several clauses.
    std::variant<std::monostate, dvmh::Direction, dvmh::DirectiveClause, LoopSchedule::Independence, AtomicClause>
        meaning;
};

/// A word may have several rules, for different constructs.
std::span<const OpenAccParser::ClauseRule> openAccClauses();

/// Fortran may write keywords with no blank between them. Gives each a token of its own.
std::vector<Token> splitOpenAccKeywords(const std::vector<Token>& tokens);
/// The kind of the directive whose name begins the text, in lower case.
std::optional<Kind> openAccKindAtStartOf(std::string_view text);

} // namespace dvm::directives
