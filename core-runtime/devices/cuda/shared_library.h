#pragma once

#include "core-runtime/process/fault.h"

#include <dlfcn.h>

namespace dvm::cuda {

/// A function of a library that is loaded at run time, so that one executable runs with and without CUDA. It converts
/// to the type of whatever function pointer it initialises.
class Symbol {
public:
    Symbol(void* library, const char* name) : address_(dlsym(library, name)) {
        if (address_ == nullptr)
            throw SetupFault(std::string("the installed CUDA is too old: it lacks ") + name);
    }

    template <class Function>
    operator Function*() const { // NOLINT(google-explicit-constructor)
        return reinterpret_cast<Function*>(address_);
    }

private:
    void* address_;
};

} // namespace dvm::cuda
