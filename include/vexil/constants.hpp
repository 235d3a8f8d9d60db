// Values that are written into the kernel text, where the compiler can fold them.
#pragma once

#include <vexil/expression.hpp>

#include <numbers>

namespace vex::detail {

/// `Source::get()` gives the value.
template <class Source>
struct literal : node_base {
    using value_type = storable_t<decltype(Source::get())>;
    static constexpr std::size_t operand_count = 0;

    static const expr& structure() {
        static const value_type value = Source::get();
        static const immortal<expr> description{make_literal(type_of<value_type>(), &value)};
        return *description;
    }

    void collect(const collector&) const {}
};

} // namespace vex::detail

/// Declares `name`: `name()` is a literal in an expression, and `name` converts to the value on the host.
#define VEX_CONSTANT(name, value)                                                      \
    struct vex_constant_##name {                                                       \
        using value_type = std::remove_cvref_t<decltype(value)>;                       \
        static value_type get() {                                                      \
            return value;                                                              \
        }                                                                              \
        operator value_type() const {                                                  \
            return get();                                                              \
        }                                                                              \
        auto operator()() const -> const ::vex::detail::literal<vex_constant_##name> { \
            return {};                                                                 \
        }                                                                              \
    };                                                                                 \
    [[maybe_unused]] constexpr vex_constant_##name name {}

namespace vex::constants {

VEX_CONSTANT(pi, std::numbers::pi);
VEX_CONSTANT(two_pi, 2 * std::numbers::pi);
VEX_CONSTANT(half_pi, std::numbers::pi / 2);
VEX_CONSTANT(e, std::numbers::e);
VEX_CONSTANT(root_two, std::numbers::sqrt2);
VEX_CONSTANT(ln_two, std::numbers::ln2);
VEX_CONSTANT(ln_ten, std::numbers::ln10);

} // namespace vex::constants
