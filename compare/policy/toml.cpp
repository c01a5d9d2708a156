#include "compare/policy/toml.h"

#include "compare/report/gate.h"
#include "compare/report/notation.h"
#include "compare/report/speller.h"
#include "core-runtime/process/fault.h"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <span>
#include <sstream>

namespace dvm {
namespace {

using Names = std::span<const std::string_view>;

constexpr int formatVersion = 1;
constexpr std::size_t longestLine = 4096;
constexpr long mostFirstExecutions = 1'000'000'000;

constexpr auto driverKeys = std::to_array<std::string_view>(
    {"format", "include", "exclude", "fail-on", "stop", "require-all", "check", "sample", "against", "record-limit",
     "tolerance", "waiver", "record", "measure-all"});
constexpr Names projectKeys = Names(driverKeys).first(driverKeys.size() - 2);
constexpr auto toleranceKeys =
    std::to_array<std::string_view>({"type", "variable", "region", "absolute", "relative", "ulps"});
constexpr auto waiverKeys = std::to_array<std::string_view>({"kind", "variable", "at", "reason"});
/// In the order of CheckPolicy.
constexpr auto checkNames = std::to_array<std::string_view>({"auto", "first", "all", "none"});
constexpr auto typeNames = std::to_array<std::string_view>({"float", "double", "long-double", "real4", "real8"});
constexpr std::array<int, typeNames.size()> typeBytes = {sizeof(float), sizeof(double), sizeof(long double), 4, 8};

std::string listKinds() {
    std::vector<std::string_view> names;
    for (const KindOfFinding& kind : allKinds())
        names.push_back(kind.name);
    return fmt::to_string(fmt::join(names, ", "));
}

/// The keys of one table. `origin` is the file or the flag that messages name.
class Fields {
public:
    Fields(const toml::table& table, const std::string& origin, Names known) : table_(table), origin_(origin) {
        for (const auto& [key, value] : table)
            if (std::ranges::find(known, key.str()) == known.end())
                refuse(key.source(),
                       fmt::format("'{}' is not a key here; the keys are {}", key.str(), fmt::join(known, ", ")));
    }

    [[noreturn]] void refuse(const toml::source_region& place, const std::string& message) const {
        const std::string position = place.begin ? fmt::format(":{}:{}", place.begin.line, place.begin.column) : "";
        throw SetupFault(printable(fmt::format("{}{}: {}", origin_, position, message)));
    }
    [[noreturn]] void refuse(const std::string& message) const { refuse(table_.source(), message); }
    [[noreturn]] void expected(std::string_view key, std::string_view what) const {
        refuse(table_.get(key)->source(), fmt::format("'{}' must be {}", key, what));
    }

    [[nodiscard]] bool has(std::string_view key) const { return table_.contains(key); }

    /// Empty only if the key is absent.
    [[nodiscard]] std::string text(std::string_view key) const {
        const std::string value = table_[key].value_or("");
        if (has(key) && value.find_first_not_of(" \t") == std::string::npos)
            expected(key, "a string that is not empty");
        return value;
    }

    [[nodiscard]] std::optional<std::size_t> choice(std::string_view key, Names names) const {
        const auto found = std::ranges::find(names, table_[key].value_or(std::string_view()));
        if (has(key) && found == names.end())
            expected(key, fmt::format("one of {}", fmt::join(names, ", ")));
        return has(key) ? std::optional(found - names.begin()) : std::nullopt;
    }

    [[nodiscard]] std::optional<bool> flag(std::string_view key) const {
        if (has(key) && !table_[key].is_boolean())
            expected(key, "true or false");
        return table_[key].value<bool>();
    }

    [[nodiscard]] double bound(std::string_view key) const {
        const double value = has(key) ? table_[key].value_or(-1.0) : 0;
        if (!std::isfinite(value) || value < 0)
            expected(key, "a number that is not negative, such as 1e-6");
        return value;
    }

    /// One string stands for a list of one.
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const {
        const toml::array* list = table_[key].as_array();
        if (list == nullptr)
            return has(key) ? std::vector{text(key)} : std::vector<std::string>();
        std::vector<std::string> values;
        for (const toml::node& item : *list)
            if (values.emplace_back(item.value_or("")).empty())
                expected(key, "a list of strings that are not empty");
        return values;
    }

    /// `spelling` is the key's value, or one of its values.
    [[nodiscard]] Where place(std::string_view key, const std::string& spelling) const {
        Where where(spelling);
        if (!where.problem().empty())
            refuse(table_.get(key)->source(), fmt::format("'{}' has '{}': {}", key, spelling, where.problem()));
        return where;
    }

    template <class Read>
    [[nodiscard]] auto tables(std::string_view key, Names known, const Read& read) const {
        std::vector<decltype(read(*this))> items;
        if (!has(key))
            return items;
        if (!table_[key].is_array_of_tables())
            expected(key, fmt::format("written as [[{}]], with two brackets", key));
        for (const toml::node& item : *table_[key].as_array())
            items.push_back(read(Fields(*item.as_table(), origin_, known)));
        return items;
    }

    [[nodiscard]] toml::node_view<const toml::node> operator[](std::string_view key) const { return table_[key]; }

private:
    const toml::table& table_;
    const std::string& origin_;
};

ToleranceRule readTolerance(const Fields& fields) {
    if (!fields.has("absolute") && !fields.has("relative") && !fields.has("ulps"))
        fields.refuse("a tolerance needs 'absolute', 'relative' or 'ulps'");
    const auto type = fields.choice("type", typeNames);
    return {.realBytes = type ? typeBytes.at(*type) : 0,
            .variable = fields.text("variable"),
            .region = fields.place("region", fields.text("region")),
            .tolerance = {fields.bound("absolute"), fields.bound("relative"), fields.bound("ulps")}};
}

Waiver readWaiver(const Fields& fields) {
    Waiver waiver{.kind = fields.text("kind"),
                  .variable = fields.text("variable"),
                  .at = fields.place("at", fields.text("at")),
                  .reason = fields.text("reason")};
    if (fields.has("kind") && !causeOfKind(waiver.kind))
        fields.expected("kind", "one of " + listKinds());
    if (waiver.at.namesOneLine())
        fields.expected("at", "a file, a procedure, a range, or FILE:TEXT with some text of the line: a line number "
                              "would go out of date");
    if (waiver.kind.empty() && waiver.variable.empty() && waiver.at.empty())
        fields.refuse("a waiver needs 'kind', 'variable' or 'at'");
    if (waiver.reason.empty())
        fields.refuse("a waiver needs a 'reason'");
    return waiver;
}

std::vector<std::string> readFailOn(const Fields& fields) {
    std::vector<std::string> words = fields.texts("fail-on");
    if (fields.has("fail-on") && (words.empty() || !std::ranges::all_of(words, isFailOnWord)))
        fields.expected("fail-on", "some of error, warning, " + listKinds());
    return words;
}

std::optional<long> readSample(const Fields& fields) {
    if (fields["sample"].is_boolean())
        return *fields.flag("sample") ? Policy::usualFirstExecutions : 0;
    const auto count = fields["sample"].value_exact<std::int64_t>();
    if (fields.has("sample") && (!count || *count < 1 || *count > mostFirstExecutions))
        fields.expected("sample", "true, false, or how many executions are compared before they thin out");
    return count;
}

std::optional<std::int64_t> readRecordLimit(const Fields& fields) {
    const auto value = fields["record-limit"];
    const auto bytes = value.is_string() ? readByteCount(value.value_or("")) : value.value_exact<std::int64_t>();
    if (value && bytes.value_or(0) < 1)
        fields.expected("record-limit", R"(a number of bytes, such as "500M" or "2G")");
    return bytes;
}

std::vector<Where> readPlaces(const Fields& fields, std::string_view key) {
    std::vector<Where> places;
    for (const std::string& spelling : fields.texts(key))
        places.push_back(fields.place(key, spelling));
    return places;
}

toml::table parse(std::string_view text, const std::string& file) {
    // The parser nests a table for each dot of a key, and would run out of stack.
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1)
        if (end = std::min(text.find('\n', begin), text.size()); end - begin > longestLine)
            throw SetupFault(fmt::format("{}: a line is longer than {} bytes", file, longestLine));
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        Fields(toml::table(), file, {}).refuse(error.source(), std::string(error.description()));
    }
}

/// A comma that no `key=` follows belongs to the value, as in `region=heat.c:in(u, v)`.
toml::table tableOfFlag(const std::string& text, const std::string& origin) {
    std::vector<std::string> parts;
    boost::split(parts, text, boost::is_any_of(","));
    std::vector<std::pair<std::string, std::string>> pairs;
    for (const std::string& part : parts) {
        const std::size_t end = part.find_first_not_of("abcdefghijklmnopqrstuvwxyz-");
        if (end != std::string::npos && end > 0 && part[end] == '=')
            pairs.emplace_back(part.substr(0, end), part.substr(end + 1));
        else if (!pairs.empty())
            pairs.back().second += "," + part;
        else
            throw SetupFault(printable(origin + ": expected KEY=VALUE, or several with commas between"));
    }
    toml::table table;
    for (const auto& [key, value] : pairs) {
        double number = 0;
        const auto [end, error] = std::from_chars(value.data(), value.data() + value.size(), number);
        const bool isNumber = error == std::errc() && *end == '\0' && std::isfinite(number);
        if (!(isNumber ? table.insert(key, number) : table.insert(key, value)).second)
            throw SetupFault(printable(fmt::format("{}: '{}' is given twice", origin, key)));
    }
    return table;
}

std::string quote(const std::string& text) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
}

std::string line(std::string_view key, const std::string& text) {
    return text.empty() ? "" : fmt::format("{} = {}\n", key, quote(text));
}

std::string line(std::string_view key, const std::vector<std::string>& texts) {
    std::string items;
    for (const std::string& text : texts)
        items += "    " + quote(text) + ",\n";
    return texts.empty() ? "" : fmt::format("{} = [\n{}]\n", key, items);
}

std::string line(std::string_view key, const std::vector<Where>& places) {
    std::vector<std::string> texts(places.size());
    std::ranges::transform(places, texts.begin(), &Where::spelling);
    return line(key, texts);
}

template <class Value>
std::string line(std::string_view key, const std::optional<Value>& value) {
    return value ? fmt::format("{} = {}\n", key, *value) : "";
}

std::string writeTolerance(const ToleranceRule& rule) {
    const auto* type = std::ranges::find(typeBytes, rule.realBytes);
    const auto bound = [](double value, bool needed) {
        return value > 0 || needed ? std::optional(value) : std::nullopt;
    };
    const auto [absolute, relative, ulps, shrinks] = rule.tolerance;
    return "\n[[tolerance]]\n" +
           line("type", std::string(type == typeBytes.end() ? "" : typeNames.at(type - typeBytes.begin()))) +
           line("variable", rule.variable) + line("region", rule.region.spelling()) +
           line("absolute", bound(absolute, rule.tolerance == Tolerance())) + line("relative", bound(relative, false)) +
           line("ulps", bound(ulps, false));
}

std::string writeWaiver(const Waiver& waiver) {
    return "\n[[waiver]]\n" + line("kind", waiver.kind) + line("variable", waiver.variable) +
           line("at", waiver.at.spelling()) + line("reason", waiver.reason);
}

} // namespace

Policy fromToml(std::string_view text, const std::string& file, PolicyAuthor author) {
    const toml::table table = parse(text, file);
    // First, as a later format has keys that this one does not know.
    if (table.contains("format") && table["format"].value_exact<std::int64_t>() != formatVersion)
        throw SetupFault(fmt::format("{}: this version of dvm reads only 'format = {}'", file, formatVersion));
    const Fields fields(table, file, author == PolicyAuthor::Driver ? Names(driverKeys) : projectKeys);
    const auto folder = [&](std::string_view key) -> std::string {
        return fields.has(key) ? std::filesystem::path(file).parent_path() / fields.text(key) : "";
    };
    const auto check = fields.choice("check", checkNames);
    return {.file = author == PolicyAuthor::Project ? file : "",
            .tolerances = fields.tables("tolerance", toleranceKeys, readTolerance),
            .include = readPlaces(fields, "include"),
            .exclude = readPlaces(fields, "exclude"),
            .failOn = readFailOn(fields),
            .waivers = fields.tables("waiver", waiverKeys, readWaiver),
            .stop = fields.flag("stop"),
            .requireAll = fields.flag("require-all"),
            .check = check ? std::optional(static_cast<CheckPolicy>(*check)) : std::nullopt,
            .sample = readSample(fields),
            .measureAll = fields.flag("measure-all").value_or(false),
            .record = folder("record"),
            .against = folder("against"),
            .recordLimit = readRecordLimit(fields)};
}

std::string toToml(const Policy& policy) {
    std::string text = line("format", std::optional(formatVersion)) + line("include", policy.include) +
                       line("exclude", policy.exclude) + line("fail-on", policy.failOn) + line("stop", policy.stop) +
                       line("require-all", policy.requireAll) + line("record", policy.record) +
                       line("against", policy.against) + line("record-limit", policy.recordLimit);
    if (policy.check)
        text += line("check", std::string(checkNames.at(static_cast<std::size_t>(*policy.check))));
    text += policy.sample == 0 ? "sample = false\n" : line("sample", policy.sample);
    text += policy.measureAll ? "measure-all = true\n" : "";
    for (const ToleranceRule& rule : policy.tolerances)
        text += writeTolerance(rule);
    for (const Waiver& waiver : policy.waivers)
        text += writeWaiver(waiver);
    return text;
}

ToleranceRule readToleranceFlag(const std::string& text) {
    const std::string origin = "--tolerance " + text;
    return readTolerance(Fields(tableOfFlag(text, origin), origin, toleranceKeys));
}

Waiver readWaiverFlag(const std::string& text) {
    const std::string origin = "--waive " + text;
    return readWaiver(Fields(tableOfFlag(text, origin), origin, waiverKeys));
}

std::vector<std::string> readFailOnFlag(const std::string& text) {
    std::vector<std::string> words;
    boost::split(words, text, boost::is_any_of(","));
    toml::array list;
    list.insert(list.end(), words.begin(), words.end());
    return readFailOn(Fields(toml::table{{"fail-on", list}}, "--fail-on " + text, projectKeys));
}

Where readPlaceFlag(const std::string& key, const std::string& text) {
    Where where(text);
    if (!where.problem().empty())
        throw SetupFault(printable(fmt::format("--{} {}: {}", key, text, where.problem())));
    return where;
}

CheckPolicy readCheckFlag(const std::string& text) {
    return static_cast<CheckPolicy>(
        *Fields(toml::table{{"check", text}}, "--check " + text, projectKeys).choice("check", checkNames));
}

long readSampleFlag(const std::string& text) {
    toml::table table{{"sample", text}};
    if (long count = 0; std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size())
        table.insert_or_assign("sample", count);
    else if (text == "true" || text == "false")
        table.insert_or_assign("sample", text == "true");
    return *readSample(Fields(table, "--sample=" + text, projectKeys));
}

std::int64_t readRecordLimitFlag(const std::string& text) {
    return *readRecordLimit(Fields(toml::table{{"record-limit", text}}, "--record-limit " + text, projectKeys));
}

} // namespace dvm
