#include "core-runtime/devices/fortran_output.h"

#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <dlfcn.h>

// Null unless the runtime's own file is linked with libgfortran.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void _gfortran_st_write(void* statement);
[[gnu::weak]] void _gfortran_st_write_done(void* statement);
[[gnu::weak]] void _gfortran_transfer_integer_write(void* statement, const void* value, int kind);
[[gnu::weak]] void _gfortran_transfer_real_write(void* statement, const void* value, int kind);
[[gnu::weak]] void _gfortran_transfer_complex_write(void* statement, const void* value, int kind);
[[gnu::weak]] void _gfortran_transfer_logical_write(void* statement, const void* value, int kind);
[[gnu::weak]] void _gfortran_transfer_character_write(void* statement, const void* text, std::size_t length);
[[gnu::weak]] void _gfortran_stop_numeric(int code, bool quiet);
[[gnu::weak]] void _gfortran_stop_string(const char* text, std::size_t length, bool quiet);
[[gnu::weak]] void _gfortran_error_stop_numeric(int code, bool quiet);
[[gnu::weak]] void _gfortran_error_stop_string(const char* text, std::size_t length, bool quiet);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

#define DVMH_GFORTRAN(name) find(_gfortran_##name, "_gfortran_" #name)

namespace dvm {
namespace {

using dvmh::OutputItem;

/// `st_parameter_dt`, which belongs to the ABI of libgfortran.so.5.
struct DataTransfer {
    static constexpr std::uint32_t listDirected = 1U << 7;
    static constexpr std::uint32_t hasFormat = 1U << 12;
    static constexpr std::uint32_t hasAdvance = 1U << 13;

    std::uint32_t flags = 0;
    std::int32_t unit = 0;
    const char* file = nullptr;
    std::int32_t line = 0;
    std::array<std::int64_t, 7> unused{};
    const char* format = nullptr;
    std::size_t formatLength = 0;
    std::size_t advanceLength = 0;
    const char* advance = nullptr;
    std::array<std::int64_t, 128> rest{}; ///< More than the other specifiers and the library's own state take.
};

/// A library that was loaded later may have brought libgfortran with it.
template <class Function>
Function* find(Function* linked, const char* name) {
    if (linked != nullptr)
        return linked;
    void* library = dlopen("libgfortran.so.5", RTLD_NOW | RTLD_NOLOAD);
    if (void* loaded = library != nullptr ? dlsym(library, name) : nullptr)
        return reinterpret_cast<Function*>(loaded);
    throw Fault(fmt::format("a kernel prints or stops, but the program's libgfortran has no {}", name));
}

int kindOfReal(std::size_t bytes) {
    constexpr int extended = 10;
    return bytes > sizeof(double) ? extended : static_cast<int>(bytes);
}

void transfer(DataTransfer& statement, const OutputValue& value) {
    const std::size_t size = value.bytes.size();
    if (value.item == OutputItem::Text) {
        DVMH_GFORTRAN(transfer_character_write)(&statement, value.bytes.data(), size);
        return;
    }
    std::array<long double, 2> aligned{};
    std::memcpy(aligned.data(), value.bytes.data(), std::min(size, sizeof aligned));
    if (value.item == OutputItem::Real)
        DVMH_GFORTRAN(transfer_real_write)(&statement, aligned.data(), kindOfReal(size));
    else if (value.item == OutputItem::Complex)
        DVMH_GFORTRAN(transfer_complex_write)(&statement, aligned.data(), kindOfReal(size / 2));
    else if (value.item == OutputItem::Logical)
        DVMH_GFORTRAN(transfer_logical_write)(&statement, aligned.data(), static_cast<int>(size));
    else
        DVMH_GFORTRAN(transfer_integer_write)(&statement, aligned.data(), static_cast<int>(size));
}

} // namespace

void writeInFortran(const OutputStatement& statement, const dvmh::Place& step) {
    const std::span<const OutputValue> values = statement.values;
    const bool formatted = statement.action == OutputItem::WriteFormatted;
    DataTransfer parameters{.flags = formatted ? DataTransfer::hasFormat | DataTransfer::hasAdvance
                                               : DataTransfer::listDirected,
                            .unit = static_cast<std::int32_t>(values[0].integer()),
                            .file = step.file,
                            .line = step.line};
    if (formatted) {
        parameters.format = values[1].bytes.data();
        parameters.formatLength = values[1].bytes.size();
        parameters.advance = values[2].bytes.data();
        parameters.advanceLength = values[2].bytes.size();
    }
    DVMH_GFORTRAN(st_write)(&parameters);
    for (const OutputValue& value : values.subspan(formatted ? 3 : 1))
        transfer(parameters, value);
    DVMH_GFORTRAN(st_write_done)(&parameters);
}

void stopInFortran(const OutputStatement& statement) {
    const bool isError = statement.action == OutputItem::ErrorStop;
    const OutputValue code = statement.values.empty() ? OutputValue{OutputItem::Text, {}} : statement.values[0];
    if (code.item == OutputItem::Text)
        (isError ? DVMH_GFORTRAN(error_stop_string) : DVMH_GFORTRAN(stop_string))(code.bytes.data(), code.bytes.size(),
                                                                                  false);
    else
        (isError ? DVMH_GFORTRAN(error_stop_numeric) : DVMH_GFORTRAN(stop_numeric))(static_cast<int>(code.integer()),
                                                                                    false);
}

} // namespace dvm
