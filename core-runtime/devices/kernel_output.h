// Carries out the output statements and stops that a kernel has recorded (dvmh_kernel_outbox.h).
#pragma once

#include "core-runtime/include/dvmh_kernel_outbox.h"
#include "core-runtime/include/dvmh_unit.h"

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dvm {

/// The room for the records of one launch.
constexpr dvmh::Word mostOutputBytes = dvmh::Word{256} << 20;

struct OutputValue {
    dvmh::OutputItem item;
    std::string_view bytes;

    [[nodiscard]] long integer() const;
};

struct OutputStatement {
    dvmh::OutputItem action;
    std::vector<OutputValue> values;
};

/// The statements in the serial order, up to the first that ends the program. They refer to the bytes of `records`.
std::vector<OutputStatement> readStatements(std::span<const std::byte> records);

/// What `printf` makes of the format and the arguments.
std::string formatInC(std::string_view format, std::span<const OutputValue> arguments);

/// Prints, and perhaps ends the program, as the serial loop would. Throws Fault if some records did not fit.
void carryOut(const dvmh::Outbox& outbox, std::span<const std::byte> records, const dvmh::Place& step);

} // namespace dvm
