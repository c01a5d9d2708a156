#include "core-runtime/data/directive_words.h"

namespace dvm {
namespace {

RunTimeClauses readClauses(WordReader& words) {
    using enum dvmh::DirectiveClause;
    RunTimeClauses clauses;
    for (dvmh::DirectiveClause tag{}; (tag = static_cast<dvmh::DirectiveClause>(words.take())) != End;) {
        const Index value = words.take();
        switch (tag) {
        case Condition: clauses.condition &= value != 0; break;
        case OnHost: clauses.onHost |= value != 0; break;
        case Queue: clauses.queue = value; break;
        case AwaitQueue: clauses.awaitedQueues.push_back(value); break;
        case Gangs: clauses.levelSizes[0] = std::max<Index>(clauses.levelSizes[0], 1) * value; break;
        case Workers: clauses.levelSizes[1] = value; break;
        case Lanes: clauses.levelSizes[2] = value; break;
        case DeviceNumber: clauses.deviceNumber = value; break;
        case DeviceType: clauses.deviceTypes.push_back(value); break;
        case DefaultQueue: clauses.defaultQueue = value; break;
        case Finalize: clauses.finalize = true; break;
        case IfPresent: clauses.ifPresent = true; break;
        case End: break;
        }
    }
    return clauses;
}

DirectiveWords readAll(const dvmh::Operands& operands, bool hasClauses, dvmh::Language language,
                       const dvmh_word* words) {
    WordReader reader(words);
    DirectiveWords given{readOperands(operands, language, reader), {}};
    if (hasClauses)
        given.clauses = readClauses(reader);
    return given;
}

} // namespace

DirectiveWords DirectiveWords::read(const dvmh::Region& region, dvmh::Language language, const dvmh_word* words) {
    return readAll(region.operands, region.kind != dvmh::RegionKind::Tracked, language, words);
}

DirectiveWords DirectiveWords::read(const dvmh::DataDirective& directive, dvmh::Language language,
                                    const dvmh_word* words) {
    return readAll(directive.operands, directive.action >= dvmh::Action::BeginData, language, words);
}

} // namespace dvm
