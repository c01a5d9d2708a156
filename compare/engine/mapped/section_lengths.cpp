#include "compare/engine/mapped/section_lengths.h"

#include "compare/engine/mapped/listed_sections.h"

#include <algorithm>
#include <charconv>

namespace dvm {
namespace {

/// Evaluates sums and products of numbers, and of the integers that a region uses. The text has no blanks.
class BoundReader {
public:
    BoundReader(std::string_view text, const RegionRun& run) : rest_(text), run_(run) {}

    bool failed = false;
    bool usesLocals = false;
    bool usesMacros = false; ///< Then the values mean nothing.

    bool take(char c) {
        const bool found = rest_.starts_with(c);
        rest_.remove_prefix(found ? 1 : 0);
        return found;
    }

    void expect(char c) { failed |= !take(c); }
    [[nodiscard]] bool atEnd() const { return rest_.empty(); }

    /// Reals cannot overflow, and hold any real length exactly.
    double sum() {
        double value = product();
        while (rest_.starts_with('+') || rest_.starts_with('-'))
            value += product();
        return value;
    }

private:
    double product() {
        double value = factor();
        while (take('*'))
            value *= factor();
        return value;
    }

    double factor() {
        if (take('+'))
            return factor();
        if (take('-'))
            return -factor();
        if (take('(')) {
            const double value = sum();
            expect(')');
            return value;
        }
        std::size_t length = 0;
        while (length < rest_.size() && (std::isalnum(rest_[length]) != 0 || rest_[length] == '_' ||
                                         rest_[length] == '.' || rest_.substr(length).starts_with("->")))
            length += rest_[length] == '-' ? 2 : 1;
        const std::string_view word = rest_.substr(0, length);
        rest_.remove_prefix(length);
        Index number = 0;
        return std::from_chars(word.begin(), word.end(), number).ec == std::errc() ? static_cast<double>(number)
                                                                                   : valueOf(word);
    }

    double valueOf(std::string_view name) {
        const auto operand = std::ranges::find(run_.operands, name, &Operand::name);
        if (operand == run_.operands.end()) {
            usesMacros = true;
            failed |= name.empty() || !definesMacro(run_.region().place, name);
            return 0;
        }
        const dvmh::Type& type = *operand->view.element;
        failed |= operand->form != dvmh::Form::Scalar || operand->view.base == 0 || operand->has(dvmh::Written) ||
                  (type.kind != dvmh::TypeKind::Signed && type.kind != dvmh::TypeKind::Unsigned) ||
                  type.size < Index{sizeof(int)};
        usesLocals |= !operand->fileScope;
        if (failed)
            return 0;
        const Address place = operand->view.base;
        return type.size == sizeof(int) ? valueIn<int>(place) : static_cast<double>(valueIn<Index>(place));
    }

    std::string_view rest_;
    const RegionRun& run_;
};

} // namespace

std::string sectionInRegion(std::string_view listed, const Operand& operand, const RegionRun& run) {
    const MappedRange& mapped = *operand.mapped;
    const std::size_t nameLength = mapped.operand.view.name.size();
    const Index pitch = operand.view.dimensions[0].pitch;
    if (listed.size() <= nameLength || mapped.origin != operand.view.base || mapped.operand.view.dimensions.empty() ||
        mapped.operand.view.dimensions[0].pitch != pitch)
        return "";
    // Further subscripts can only select whole rows, or a part of what the first one selects.
    const std::string_view rows = listed.substr(nameLength, listed.find(']', nameLength) + 1 - nameLength);
    BoundReader reader(rows, run);
    reader.expect('[');
    const double first = rows.starts_with("[:") ? 0 : reader.sum();
    reader.expect(':');
    const double length = reader.sum();
    reader.expect(']');
    const auto matches = [&](double count, Index bytes) {
        return count * static_cast<double>(pitch) == static_cast<double>(bytes);
    };
    const bool isSame =
        reader.usesMacros ? !reader.usesLocals
                          : matches(first, mapped.range.begin - mapped.origin) && matches(length, mapped.range.size());
    return !reader.failed && reader.atEnd() && isSame ? operand.view.name + std::string(rows) : "";
}

} // namespace dvm
