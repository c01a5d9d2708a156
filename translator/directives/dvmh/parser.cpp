#include "translator/directives/dvmh/parser.h"

#include "translator/directives/dummies.h"

#include <fmt/format.h>

namespace dvm::directives {
namespace {

using dvmh::Direction;
using model::Refusal;

constexpr auto targetWords = std::to_array<Keyword<dvmh::Targets>>({
    {"HOST", dvmh::Targets::HostOnly},
    {"CUDA", dvmh::Targets::CudaOnly},
});

} // namespace

void refuseUnsupported(model::Position position, std::string_view what) {
    throw Refusal{position, fmt::format("'{}' is not supported by this version of dvm", what)};
}

Phrase DvmhParser::namePhrase(std::string_view what) {
    const std::size_t begin = in_.mark();
    in_.name(what);
    return {begin, in_.mark()};
}

void DvmhParser::addSection(Direction direction, const Token& word) {
    Section clause = section();
    clause.keyword = word;
    clause.direction = direction;
    add(std::move(clause));
}

void DvmhParser::sections(Direction direction, const Token& word) {
    in_.list([&] { addSection(direction, word); });
}

void DvmhParser::plainSections() {
    in_.list([&] {
        if (directive_.has<Section>() || !in_.sees(")"))
            addSection(Direction::Plain, directive_.tokens[0]);
    });
}

void DvmhParser::regionClause(RegionClause clause, const Token& word) {
    switch (clause) {
    case RegionClause::In: sections(Direction::In, word); break;
    case RegionClause::Out: sections(Direction::Out, word); break;
    case RegionClause::InOut: sections(Direction::InOut, word); break;
    case RegionClause::Local: sections(Direction::Local, word); break;
    case RegionClause::InLocal: sections(Direction::InLocal, word); break;
    case RegionClause::Resident: sections(Direction::Resident, word); break;
    case RegionClause::Targets:
        in_.list(
            [&] { (keyword("target", targetWords) == dvmh::Targets::HostOnly ? allowsHost_ : allowsCuda_) = true; });
        break;
    case RegionClause::Async: break; // A synchronous run is always a valid one.
    }
}

void DvmhParser::reduction(ReductionOperation operation, const Token& word) {
    in_.expect("(");
    Reduction clause{word, operation.operation, copiedVariable()};
    if (operation.hasLocation) {
        in_.expect(",");
        clause.location = copiedVariable();
        if (in_.accept(","))
            clause.locationCount = in_.expression();
    }
    in_.expect(")");
    add(std::move(clause));
}

void DvmhParser::blockShape(std::string_view clauseName) {
    BlockShape shape;
    in_.list([&] { shape.sizes.push_back(in_.expression()); });
    if (shape.sizes.size() > 3)
        throw Refusal{directive_.positionOf(shape.sizes[3]), fmt::format("{} takes at most three sizes", clauseName)};
    add(std::move(shape));
}

Mapping::Format DvmhParser::format(dvmh::Format kind) {
    Mapping::Format format{kind};
    if (kind == dvmh::Format::Block)
        return format;
    in_.expect("(");
    if (kind != dvmh::Format::Multiples)
        format.table = in_.name("an array");
    if (kind == dvmh::Format::Weights)
        in_.expect(",");
    if (kind != dvmh::Format::Sizes)
        format.number = in_.expression();
    in_.expect(")");
    return format;
}

void DvmhParser::finish() {
    if (!in_.atEnd())
        in_.expected("the end of the directive");
    if (allowsHost_ != allowsCuda_)
        add(AllowedDevices{allowsHost_ ? dvmh::Targets::HostOnly : dvmh::Targets::CudaOnly});
    if (firstNeedingOwner_ && !directive_.has<OnOwner>())
        throw Refusal{firstNeedingOwner_->position,
                      fmt::format("'{}' needs a loop that is mapped with 'on'", firstNeedingOwner_->text)};
    if (directive_.has<ComputeShadow>() && directive_.has<Reduction>())
        throw Refusal{directive_.all<Reduction>().front().keyword.position,
                      "a loop with SHADOW_COMPUTE runs some iterations twice, so it cannot have a reduction"};
    resolveDummies(directive_);
}

} // namespace dvm::directives
