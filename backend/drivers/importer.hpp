// Wraps objects that the caller made. The caller keeps them; a driver that counts references takes one.
#pragma once

#include "drivers/driver.hpp"

#include <array>
#include <charconv>

namespace vex::detail::driver {

enum class object_kind { context, stream, event, program };

/// Where an object lives. Of several devices, this is the first.
struct origin {
    native_handle context = 0;
    native_handle device = 0;
    std::uint64_t properties = 0; ///< of a stream
};

/// What a handle or an address names: some bytes of one allocation.
struct foreign_memory {
    std::unique_ptr<memory> whole;
    native_handle context = 0;
    std::size_t capacity = 0;
    std::size_t offset = 0;
    std::size_t bytes = 0;
    std::uintptr_t address = 0; ///< of the whole, where the driver did not choose it
};

class importer {
public:
    virtual dialect language() const = 0;

    /// `known` is the caller's word for the context, or 0. It serves objects that do not tell theirs.
    virtual origin origin_of(object_kind kind, native_handle handle, native_handle known) const = 0;

    virtual std::unique_ptr<device> adopt_device(native_handle handle) const = 0;
    virtual std::shared_ptr<context> adopt_context(native_handle handle, const device& on) const = 0;
    virtual std::unique_ptr<stream> adopt_stream(native_handle handle, const context& in) const = 0;
    virtual std::unique_ptr<event> adopt_event(native_handle handle, const context& in) const = 0;
    virtual std::unique_ptr<program> adopt_program(native_handle handle, const context& in) const = 0;

    /// `in` may be null where a handle tells its context.
    virtual foreign_memory adopt_memory(native_handle handle, const context* in) const = 0;

protected:
    ~importer() = default;
};

/// A handle as messages show it.
inline std::string handle_text(native_handle handle) {
    std::array<char, 2 * sizeof handle> digits{};
    return "0x" + std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), handle, 16).ptr);
}

} // namespace vex::detail::driver
