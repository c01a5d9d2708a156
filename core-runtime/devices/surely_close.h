// Shared by the devices; NVRTC compiles it too.
#pragma once

namespace dvm {

/// A quick test that settles most chunks. It never passes values that the full rule of tolerances would fail. It has no
/// branches, so that a loop over it is vectorised.
inline bool surelyClose(double host, double device, double absolute, double relative) {
    const double signedDifference = device - host;
    const double difference = signedDifference < 0 ? -signedDifference : signedDifference;
    const double size = host < 0 ? -host : host;
    const bool equal = host == device;
    const bool absolutely = difference < 0.99 * absolute;
    const bool relatively = difference < 0.99 * relative * size;
    return (int{equal} | int{absolutely} | int{relatively}) != 0;
}

} // namespace dvm
