// How the runtime stands in for MPI's functions.
//
// C programs call `MPI_Send`, but Open MPI's three Fortran bindings all go straight to `PMPI_Send`. So both names are
// defined here, and each passes on to the next definition of its own name. They are weak, so that a profiler of the
// program's own may take the place of the first.
#pragma once

#include "core-runtime/distributed/pending_receives.h"
#include "core-runtime/statistics/profile.h"

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_params.hpp>
#include <mpi.h>

#include <tuple>

namespace dvm::mpi {

/// Ends the program if there is none.
void* nextDefinitionOf(const char* name);

/// Whether a call is to be followed: someone watches, and it is not MPI or a profiler that makes it.
class Outermost {
public:
    Outermost() : holds_(!inside && PendingReceives::ofProgram().observer() != nullptr) { inside |= holds_; }
    Outermost(const Outermost&) = delete;
    Outermost& operator=(const Outermost&) = delete;
    ~Outermost() { inside &= !holds_; }

    explicit operator bool() const { return holds_; }

private:
    static inline thread_local bool inside = false;
    bool holds_;
};

/// A handle is a pointer in some implementations, and an integer in others.
inline PendingReceives::Request keyOf(MPI_Request request) {
    return (PendingReceives::Request)request; // NOLINT(google-readability-casting)
}

template <std::size_t Number, class... Parameters>
std::tuple_element_t<Number, std::tuple<Parameters...>> parameterOf(int (*function)(Parameters...));

} // namespace dvm::mpi

#define DVMH_MPI_PARAMETER(z, number, function) decltype(dvm::mpi::parameterOf<number>(function)) a##number

#define DVMH_DEFINE_MPI(symbol, shown, arity, ...)                                                                     \
    extern "C" __attribute__((weak)) int symbol(BOOST_PP_ENUM(arity, DVMH_MPI_PARAMETER, symbol)) {                    \
        static const auto next = reinterpret_cast<decltype(&(symbol))>(dvm::mpi::nextDefinitionOf(#symbol));           \
        const auto proceed = [&] { return next(BOOST_PP_ENUM_PARAMS(arity, a)); };                                     \
        const auto timed = dvm::Timed::inSerialCode(dvm::Activity::Mpi);                                               \
        const dvm::mpi::Outermost followed;                                                                            \
        if (!followed)                                                                                                 \
            return proceed();                                                                                          \
        return __VA_ARGS__(proceed, dvm::MpiCall{shown, __builtin_return_address(0)}, BOOST_PP_ENUM_PARAMS(arity, a)); \
    }

/// Has the `arity` arguments of `MPI_name` go to `follow(proceed, call, arguments...)`, where `proceed()` calls MPI.
#define DVMH_INTERPOSE(name, arity, ...)                                                                               \
    DVMH_DEFINE_MPI(MPI_##name, "MPI_" #name, arity, __VA_ARGS__)                                                      \
    DVMH_DEFINE_MPI(PMPI_##name, "MPI_" #name, arity, __VA_ARGS__)
