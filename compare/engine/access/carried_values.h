#pragma once

#include "core-runtime/include/dvmh_site.h"
#include "core-runtime/index/byte_set.h"

#include <algorithm>
#include <vector>

namespace dvm {

/// Follows the successive copies of one firstprivate variable, of which each iteration of a loop gets its own. In the
/// serial program an iteration would see what the earlier ones have left, so it must not read what they have changed.
class CarriedValues {
public:
    /// An iteration's copy begins its life in these bytes.
    void begin(ByteRange copy) {
        copy_ = copy;
        bytes_.resize(copy.size());
        for (Byte& byte : bytes_)
            byte.state = State::Unset;
    }

    /// Call before the store.
    void write(Address address, Index count, const dvmh::Site* site) {
        for (Address place = address; place < address + count; ++place) {
            Byte& byte = bytes_[place - copy_.begin];
            if (byte.state == State::Copied) {
                byte.first = *bytesAt(place);
                writer_ = site;
            }
            byte.state = byte.state == State::Unset ? State::Copied : State::Own;
        }
    }

    /// Whether the present iteration has set all these bytes itself.
    [[nodiscard]] bool isOwn(Address address, Index count) const {
        const auto first = bytes_.begin() + (address - copy_.begin);
        return std::all_of(first, first + count, [](const Byte& byte) { return byte.state == State::Own; });
    }

    /// A store of an earlier iteration, if the serial program would read another value here; otherwise null.
    [[nodiscard]] const dvmh::Site* read(Address address, Index count) const {
        for (Address place = address; place < address + count; ++place)
            if (const Byte& byte = bytes_[place - copy_.begin]; byte.state == State::Copied && byte.changed)
                return writer_;
        return nullptr;
    }

    /// An iteration may restore what it has changed.
    void end() {
        for (Address place = copy_.begin; place < copy_.end; ++place)
            if (Byte& byte = bytes_[place - copy_.begin]; byte.state == State::Own)
                byte.changed = byte.first != *bytesAt(place);
    }

private:
    enum class State : char { Unset, Copied, Own };

    struct Byte {
        State state = State::Unset; ///< In the present iteration.
        std::byte first{};          ///< The value that was copied, once the state is `Own`.
        bool changed = false;       ///< The earlier iterations have left another value.
    };

    ByteRange copy_;
    std::vector<Byte> bytes_;
    const dvmh::Site* writer_ = nullptr;
};

} // namespace dvm
