#include "core-runtime/execution/reductions/arithmetic.h"

#include "core-runtime/data/members.h"
// The devices' own operations, so that both sides treat a NaN or a tie alike.
#include "core-runtime/include/dvmh_kernel.h"

#include <type_traits>

namespace dvm {
namespace {

using namespace dvmh;

template <class Op, class T>
void combineValues(void* result, const void* partial, Index count) {
    auto* values = static_cast<T*>(result);
    for (Index i = 0; i < count; ++i)
        values[i] = Op::apply(values[i], static_cast<const T*>(partial)[i]);
}

template <class Op, class T>
Arithmetic plain() {
    Arithmetic arithmetic;
    arithmetic.seed = [](void* partial, const void* prior, Index count) {
        for (Index i = 0; i < count; ++i)
            static_cast<T*>(partial)[i] = Op::seed(static_cast<const T*>(prior)[i]);
    };
    arithmetic.combine = combineValues<Op, T>;
    if constexpr (std::is_same_v<Op, Max> || std::is_same_v<Op, Min>)
        arithmetic.beats = [](const void* candidate, const void* best) {
            return Op::beats(*static_cast<const T*>(candidate), *static_cast<const T*>(best));
        };
    return arithmetic;
}

/// A complex value is summed as two `Parts`.
template <class Real, int Parts>
Arithmetic realSum() {
    using Total = std::conditional_t<std::is_same_v<Real, float>, double, long double>;
    Arithmetic arithmetic = plain<Sum, std::conditional_t<Parts == 1, Real, Complex<Real>>>();
    arithmetic.totalBytes = Parts * sizeof(Total);
    arithmetic.fold = [](void* total, void* partial, Index count) {
        for (Index i = 0; i < count * Parts; ++i) {
            static_cast<Total*>(total)[i] += static_cast<Real*>(partial)[i];
            static_cast<Real*>(partial)[i] = 0;
        }
    };
    arithmetic.combineTotals = [](void* total, const void* other, Index count) {
        combineValues<Sum, Total>(total, other, count * Parts);
    };
    arithmetic.addTotal = [](void* result, const void* total, Index count) {
        auto* values = static_cast<Real*>(result);
        for (Index i = 0; i < count * Parts; ++i)
            values[i] = static_cast<Real>(values[i] + static_cast<const Total*>(total)[i]);
    };
    return arithmetic;
}

/// Narrow operands would be promoted to `int`, whose product may overflow.
struct WrappingProduct : Product {
    template <class T>
    static T apply(T a, T b) {
        return static_cast<T>(1U * a * b);
    }
};

/// Only the order of integers depends on their sign.
template <class Signed, class Unsigned>
Arithmetic ofIntegers(Operation operation, bool isSigned) {
    switch (operation) {
    case Operation::Sum: return plain<Sum, Unsigned>();
    case Operation::Product: return plain<WrappingProduct, Unsigned>();
    case Operation::Max: return isSigned ? plain<Max, Signed>() : plain<Max, Unsigned>();
    case Operation::Min: return isSigned ? plain<Min, Signed>() : plain<Min, Unsigned>();
    case Operation::And: return plain<And, Unsigned>();
    case Operation::Or: return plain<Or, Unsigned>();
    case Operation::All: return plain<All, Unsigned>();
    case Operation::Any: return plain<Any, Unsigned>();
    case Operation::Xor:
    case Operation::Last: break;
    }
    return plain<Xor, Unsigned>();
}

std::optional<Arithmetic> ofIntegers(Operation operation, const Type& type) {
    const bool isSigned = type.kind == TypeKind::Signed;
    if (type.kind == TypeKind::Bool && operation == Operation::Sum)
        operation = Operation::Or;
    switch (type.size) {
    case sizeof(i8): return ofIntegers<i8, u8>(operation, isSigned);
    case sizeof(i16): return ofIntegers<i16, u16>(operation, isSigned);
    case sizeof(i32): return ofIntegers<i32, u32>(operation, isSigned);
    case sizeof(i64): return ofIntegers<i64, u64>(operation, isSigned);
    case sizeof(i128): return ofIntegers<i128, u128>(operation, isSigned);
    default: return std::nullopt;
    }
}

template <class Real>
std::optional<Arithmetic> ofReals(Operation operation, bool complex) {
    if (operation == Operation::Sum)
        return complex ? realSum<Real, 2>() : realSum<Real, 1>();
    if (operation == Operation::Product)
        return complex ? plain<Product, Complex<Real>>() : plain<Product, Real>();
    if (operation == Operation::All)
        return complex ? plain<All, Complex<Real>>() : plain<All, Real>();
    if (operation == Operation::Any)
        return complex ? plain<Any, Complex<Real>>() : plain<Any, Real>();
    if (complex || (operation != Operation::Max && operation != Operation::Min))
        return std::nullopt;
    return operation == Operation::Max ? plain<Max, Real>() : plain<Min, Real>();
}

} // namespace

std::optional<Arithmetic> Arithmetic::of(Operation operation, const Type& type) {
    if (type.kind == TypeKind::Bool || type.kind == TypeKind::Signed || type.kind == TypeKind::Unsigned)
        return ofIntegers(operation, type);
    const bool complex = type.kind == TypeKind::Complex;
    const Index bytes = realBytes(type);
    if (bytes == sizeof(float))
        return ofReals<float>(operation, complex);
    if (bytes == sizeof(double))
        return ofReals<double>(operation, complex);
    return bytes == sizeof(long double) ? ofReals<long double>(operation, complex) : std::nullopt;
}

} // namespace dvm
