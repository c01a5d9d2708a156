#include "core-runtime/devices/kernel_output.h"

#include "core-runtime/devices/device.h"
#include "core-runtime/devices/fortran_output.h"
#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace dvm {
namespace {

using dvmh::OutputItem;

template <class T>
T valueOf(std::string_view bytes) {
    T value{};
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

/// One conversion, such as `%5.2f`.
template <class T>
std::string converted(const std::string& conversion, T value) {
    std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
    std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
    return text;
}

std::string convertedArgument(const std::string& conversion, const OutputValue& value) {
    if (value.item == OutputItem::Text)
        return converted(conversion, std::string(value.bytes).c_str());
    if (value.item != OutputItem::Real)
        return value.bytes.size() > sizeof(int) ? converted(conversion, value.integer())
                                                : converted(conversion, static_cast<int>(value.integer()));
    return value.bytes.size() > sizeof(double) ? converted(conversion, valueOf<long double>(value.bytes))
                                               : converted(conversion, valueOf<double>(value.bytes));
}

std::FILE* streamOf(const OutputValue& descriptor) {
    return descriptor.integer() == STDERR_FILENO ? stderr : stdout;
}

void run(const OutputStatement& statement, const dvmh::Place& step) {
    const std::span<const OutputValue> values = statement.values;
    switch (statement.action) {
    case OutputItem::Printf: {
        const std::string text = formatInC(values[1].bytes, values.subspan(2));
        std::fwrite(text.data(), 1, text.size(), streamOf(values[0]));
        return;
    }
    case OutputItem::Flush: std::fflush(streamOf(values[0])); return;
    case OutputItem::WriteList:
    case OutputItem::WriteFormatted: writeInFortran(statement, step); return;
    case OutputItem::Stop:
    case OutputItem::ErrorStop: stopInFortran(statement); return;
    case OutputItem::Exit: std::exit(static_cast<int>(values[0].integer()));
    case OutputItem::Abort: std::abort();
    case OutputItem::Begin:
    case OutputItem::Integer:
    case OutputItem::Real:
    case OutputItem::Complex:
    case OutputItem::Logical:
    case OutputItem::Text: break;
    }
    throw std::logic_error(fmt::format("the output item {} is no action", static_cast<int>(statement.action)));
}

} // namespace

long OutputValue::integer() const {
    const int unusedBits = 8 * static_cast<int>(sizeof(long) - std::clamp<std::size_t>(bytes.size(), 1, sizeof(long)));
    return (valueOf<long>(bytes) << unusedBits) >> unusedBits;
}

std::vector<OutputStatement> readStatements(std::span<const std::byte> records) {
    std::vector<const dvmh::OutputRecord*> ordered;
    for (std::size_t offset = 0; offset < records.size(); offset += dvmh::recordBytes(ordered.back()->bytes))
        ordered.push_back(reinterpret_cast<const dvmh::OutputRecord*>(&records[offset]));
    std::ranges::stable_sort(ordered, {}, [](const dvmh::OutputRecord* record) {
        return std::tie(record->moment.iteration, record->moment.turnInGang, record->moment.turnInWorker);
    });

    std::vector<OutputStatement> statements;
    std::vector<std::vector<OutputValue>> begun;
    for (const dvmh::OutputRecord* record : ordered) {
        if (record->item == OutputItem::Begin) {
            begun.emplace_back();
        } else if (record->item <= OutputItem::Text) {
            begun.back().push_back(
                {record->item, std::string_view(reinterpret_cast<const char*>(record + 1), record->bytes)});
        } else {
            statements.push_back({record->item, std::move(begun.back())});
            begun.pop_back();
            if (dvmh::endsProgram(record->item))
                break;
        }
    }
    return statements;
}

/// The translator has made sure that the arguments match the conversions.
std::string formatInC(std::string_view format, std::span<const OutputValue> arguments) {
    std::string text;
    auto argument = arguments.begin();
    for (std::size_t at = 0; at < format.size();) {
        if (format[at] != '%' || format.substr(at, 2) == "%%") {
            text += format[at];
            at += format[at] == '%' ? 2 : 1;
            continue;
        }
        std::string conversion;
        for (const std::size_t last = format.find_first_of("diouxXeEfFgGaAcs", at); at <= last; ++at) {
            if (format[at] != '*') {
                conversion += format[at];
                continue;
            }
            // A negative precision counts as none, and a negative width as the flag `-`.
            if (const long number = argument++->integer(); number < 0 && conversion.back() == '.')
                conversion.pop_back();
            else if (number != 0)
                conversion += std::to_string(number);
        }
        text += convertedArgument(conversion, *argument++);
    }
    return text;
}

void carryOut(const dvmh::Outbox& outbox, std::span<const std::byte> records, const dvmh::Place& step) {
    if (outbox.used > outbox.capacity)
        throw Fault(step, fmt::format("the kernel prints more than a device can hold: its values take {}, and there is "
                                      "room for {}",
                                      spellBytes(outbox.used), spellBytes(outbox.capacity)));
    for (const OutputStatement& statement : readStatements(records))
        run(statement, step);
}

} // namespace dvm
