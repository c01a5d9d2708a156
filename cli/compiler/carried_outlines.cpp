#include "cli/compiler/carried_outlines.h"

#include "cli/compiler/elf_file.h"
#include "cli/compiler/records.h"
#include "translator/outline/bindings.h"

#include <fmt/format.h>

#include <set>

namespace dvm {

/// The bindings stop compiling when a structure gains a member. `outlineFormat` must then change too.
template <class T>
    requires records::OneOf<T, outline::Expression, outline::Variable::Bounds, outline::Variable, outline::Point,
                            outline::Listing, outline::Statement, outline::Procedure, outline::File, outline::Unit>
struct records::Layout<T> {
    static auto membersOf(auto& item) {
        using namespace outline;
        if constexpr (OneOf<T, Variable::Bounds, Point>) {
            auto& [a, b] = item;
            return std::tie(a, b);
        } else if constexpr (OneOf<T, Listing>) {
            auto& [a, b, c] = item;
            return std::tie(a, b, c);
        } else if constexpr (OneOf<T, File>) {
            auto& [a, b, c, d] = item;
            return std::tie(a, b, c, d);
        } else if constexpr (OneOf<T, Expression>) {
            auto& [a, b, c, d, e] = item;
            return std::tie(a, b, c, d, e);
        } else if constexpr (OneOf<T, outline::Unit>) {
            auto& [a, b, c, d, e, f, g, h] = item;
            return std::tie(a, b, c, d, e, f, g, h);
        } else if constexpr (OneOf<T, Procedure>) {
            auto& [a, b, c, d, e, f, g, h, i, j] = item;
            return std::tie(a, b, c, d, e, f, g, h, i, j);
        } else if constexpr (OneOf<T, Variable>) {
            auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = item;
            return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
        } else {
            auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v] = item;
            return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v);
        }
    }
};

namespace {

constexpr int outlineFormat = 1;

/// Reads the records of one file after another.
class OutlineCollector {
public:
    std::vector<outline::Unit> units;
    std::set<std::string> problems;

    void addFile(const std::string& path) {
        const std::string complaint = fmt::format("an outline in '{}' is damaged", path);
        attempt([&] {
            const std::string section = ElfFile(path).section(carriedOutlinesSection);
            for (records::Reader reader(section, complaint); !reader.atEnd();) {
                const int format = reader.take<int>();
                const auto [record, isNew] = seen_.insert(reader.take<std::string>());
                if (format != outlineFormat)
                    problems.insert(fmt::format("an outline in '{}' was made by another version of dvm", path));
                else if (isNew)
                    addRecord(*record, complaint);
            }
        });
    }

private:
    void addRecord(const std::string& record, const std::string& complaint) {
        attempt([&] { units.push_back(records::expand<outline::Unit>(record, complaint)); });
    }

    void attempt(const auto& work) {
        try {
            work();
        } catch (const std::runtime_error& error) {
            problems.insert(error.what());
        }
    }

    std::set<std::string> seen_;
};

} // namespace

std::string encode(const outline::Unit& unit) {
    std::string bytes;
    records::put(unit, bytes);
    std::string record;
    records::put(outlineFormat, record);
    records::put(records::compress(bytes), record);
    return record;
}

std::vector<outline::Unit> readOutlines(const std::vector<std::string>& objectPaths,
                                        std::vector<std::string>* problems) {
    OutlineCollector collector;
    for (const std::string& path : objectPaths)
        collector.addFile(path);
    if (problems != nullptr)
        problems->insert(problems->end(), collector.problems.begin(), collector.problems.end());
    outline::resolveBindings(collector.units);
    return std::move(collector.units);
}

} // namespace dvm
