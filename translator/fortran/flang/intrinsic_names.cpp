#include "translator/fortran/source/intrinsic_names.h"

#include <flang/Evaluate/intrinsics.h>

namespace dvm::fortran {

bool isIntrinsicName(const std::string& name) {
    static const Fortran::common::IntrinsicTypeDefaultKinds kinds;
    static const auto table = Fortran::evaluate::IntrinsicProcTable::Configure(kinds);
    return table.IsIntrinsic(name);
}

} // namespace dvm::fortran
