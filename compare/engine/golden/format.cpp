#include "compare/engine/golden/format.h"

#include "compare/report/edit.h"
#include "compare/report/source/lines.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <utility>

namespace dvm {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progression, first, last, step) // NOLINT(misc-use-internal-linkage)

namespace golden {

// NOLINTBEGIN(misc-use-internal-linkage): the library finds them by their arguments
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Piece, execution, variable, type, distributed, exact, box, offset, bytes, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Region, file, line, directive, variables, executions, pieces, procedure,
                                                isFortran)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ProcessIndex, regions, valueBytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Manifest, distributed, command, indexDigests)
// NOLINTEND(misc-use-internal-linkage)

namespace {

using Json = nlohmann::json;

constexpr int formatVersion = 1;

std::string dump(Json json, int indent) {
    json["format"] = formatVersion;
    return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string readWhole(const Path& file) {
    const auto text = readSource(file);
    if (!text)
        throw damaged(file, "cannot be read");
    return *text;
}

template <class Content>
Content parse(const std::string& text, const Path& file) {
    try {
        const Json json = Json::parse(text);
        if (const int format = json.at("format"); format != formatVersion)
            throw SetupFault(fmt::format("the golden run '{}' has format {}, but this version of dvm reads format {}",
                                         file.parent_path().string(), format, formatVersion));
        return json.get<Content>();
    } catch (const Json::exception&) {
        throw damaged(file, "does not hold what it should");
    }
}

bool isValid(const Piece& piece, Index valueBytes) {
    constexpr Index indexLimit = Index{1} << 48;
    const auto isRange = [&](const Progression& axis) {
        return -indexLimit < axis.first && axis.first <= axis.last && axis.last < indexLimit && axis.step > 0 &&
               axis.step < indexLimit;
    };
    return piece.offset >= 0 && piece.bytes >= 0 && piece.offset <= valueBytes - piece.bytes &&
           std::ranges::all_of(piece.box, isRange);
}

} // namespace

Path manifestFile(const Path& folder) {
    return folder / "golden.json";
}

Path indexFile(const Path& folder, int rank) {
    return folder / fmt::format("rank-{}.json", rank);
}

Path valuesFile(const Path& folder, int rank) {
    return folder / fmt::format("rank-{}.zst", rank);
}

Path stagingFolder(const Path& folder) {
    return folder / ".recording";
}

std::string toJson(const ProcessIndex& index) {
    return dump(index, -1);
}

std::string toJson(const Manifest& manifest) {
    return dump(manifest, 1);
}

SetupFault damaged(const Path& file, const std::string& how) {
    return SetupFault(fmt::format("the golden run '{}' is damaged: {} {}; record it again", file.parent_path().string(),
                                  file.filename().string(), how));
}

void writeWhole(const Path& file, const std::string& text) {
    std::ofstream stream(file);
    stream << text;
    stream.close();
    if (!stream)
        throw Fault(fmt::format("cannot write '{}': {}", file.string(), std::strerror(errno)));
}

Manifest loadManifest(const Path& folder) {
    const Path file = manifestFile(folder);
    if (std::error_code ignored; !exists(file, ignored))
        throw SetupFault(fmt::format("'{}' holds no golden run; make one with --record", folder.string()));
    auto manifest = parse<Manifest>(readWhole(file), file);
    if (manifest.processes() == 0)
        throw damaged(file, "lists no process");
    return manifest;
}

ProcessIndex loadIndex(const Path& folder, int rank, const Manifest& manifest) {
    const Path file = indexFile(folder, rank);
    const std::string text = readWhole(file);
    // A checkout on Windows may have changed the line ending of the index, which is a single line.
    if (digestOf(text.substr(0, text.find_last_not_of("\r\n") + 1)) != manifest.indexDigests.at(rank))
        throw damaged(file, "has changed since it was recorded");
    auto index = parse<ProcessIndex>(text, file);
    std::error_code error;
    if (std::cmp_not_equal(file_size(valuesFile(folder, rank), error), index.valueBytes))
        throw damaged(valuesFile(folder, rank), error ? "cannot be read" : "has another size than was recorded");
    for (const Region& region : index.regions)
        if (!std::ranges::all_of(region.pieces, [&](const Piece& piece) { return isValid(piece, index.valueBytes); }))
            throw damaged(file, "does not hold what it should");
    return index;
}

} // namespace golden
} // namespace dvm
