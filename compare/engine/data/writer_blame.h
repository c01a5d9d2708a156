#pragma once

#include "compare/engine/instrumentation/last_writers.h"
#include "compare/report/report.h"

namespace dvm {

/// Traces an unannounced host write back to the statements that made it.
class WriterBlame {
public:
    using Writers = std::set<LastWriters::Number>;

    explicit WriterBlame(const Program& program) : sites(program) {}

    [[nodiscard]] Writers writersOf(const ByteSet& bytes) const { return lastWriters.writersOf(bytes); }
    /// Puts the writers in the finding's details and trace.
    void nameWriters(Finding& finding, const Writers& writers);
    void traceWriters(Trace& trace, const Writers& writers);
    /// Several regions may follow one statement whose write is not announced. If an earlier finding has already blamed
    /// all these writers for this variable or storage, the finding becomes a repeat of that one.
    void joinEarlier(Finding& finding, const Writers& writers, Address storage);

    CallSites sites;
    LastWriters lastWriters{sites};

private:
    using Statements = std::set<const CallSite*>;

    struct Blamed {
        Finding finding;
        Address storage;
        Statements statements;
    };

    Statements statementsOf(const Writers& writers);

    std::map<LastWriters::Number, const CallSite*> statements_;
    std::map<LastWriters::Number, HostAccess> accesses_;
    std::vector<Blamed> blamed_;
};

/// Lists the first few sites in order: `a.c:3, a.c:9`.
std::string listSites(const std::set<const CallSite*>& sites);

} // namespace dvm
