// Values that are written into the kernel text, where the compiler can fold them.
#pragma once

#include <vexil/detail/literal.hpp>

#include <type_traits>

/// Declares `name`, at namespace, class or block scope: `name()` is a literal in an expression, and `name`
/// converts to the value on the host.
#define VEX_CONSTANT(name, ...)                                                                           \
    struct vex_constant_##name {                                                                          \
        using value_type = std::remove_cvref_t<decltype(__VA_ARGS__)>;                                    \
        static value_type get() {                                                                         \
            return __VA_ARGS__;                                                                           \
        }                                                                                                 \
        operator value_type() const {                                                                     \
            return get();                                                                                 \
        }                                                                                                 \
        auto operator()() const                                                                           \
            -> const ::vex::detail::literal<vex_constant_##name, ::vex::detail::constant_t<value_type>> { \
            return {};                                                                                    \
        }                                                                                                 \
    };                                                                                                    \
    [[maybe_unused]] const vex_constant_##name name {}

/// The nearest doubles, under the names that Boost.Math gives them.
namespace vex::constants {

// NOLINTBEGIN(modernize-use-std-numbers)
VEX_CONSTANT(pi, 3.141592653589793);
VEX_CONSTANT(two_pi, 6.283185307179586);
VEX_CONSTANT(half_pi, 1.5707963267948966);
VEX_CONSTANT(third_pi, 1.0471975511965979);
VEX_CONSTANT(sixth_pi, 0.5235987755982989);
VEX_CONSTANT(two_thirds_pi, 2.0943951023931957);
VEX_CONSTANT(three_quarters_pi, 2.356194490192345);
VEX_CONSTANT(four_thirds_pi, 4.188790204786391);
VEX_CONSTANT(pi_sqr, 9.869604401089358);
VEX_CONSTANT(pi_cubed, 31.00627668029982);
VEX_CONSTANT(pi_sqr_div_six, 1.6449340668482264);
VEX_CONSTANT(pi_pow_e, 22.459157718361045);
VEX_CONSTANT(pi_minus_three, 0.14159265358979323);
VEX_CONSTANT(four_minus_pi, 0.8584073464102068);
VEX_CONSTANT(two_div_pi, 0.6366197723675814);
VEX_CONSTANT(one_div_two_pi, 0.15915494309189535);
VEX_CONSTANT(root_pi, 1.772453850905516);
VEX_CONSTANT(root_half_pi, 1.2533141373155003);
VEX_CONSTANT(root_two_pi, 2.5066282746310007);
VEX_CONSTANT(root_one_div_pi, 0.5641895835477563);
VEX_CONSTANT(root_two_div_pi, 0.7978845608028654);
VEX_CONSTANT(one_div_root_pi, 0.5641895835477563);
VEX_CONSTANT(one_div_root_two_pi, 0.3989422804014327);
VEX_CONSTANT(cbrt_pi, 1.4645918875615234);
VEX_CONSTANT(one_div_cbrt_pi, 0.6827840632552957);
VEX_CONSTANT(e, 2.718281828459045);
VEX_CONSTANT(root_e, 1.6487212707001282);
VEX_CONSTANT(e_pow_pi, 23.14069263277927);
VEX_CONSTANT(exp_minus_half, 0.6065306597126334);
VEX_CONSTANT(half, 0.5);
VEX_CONSTANT(third, 0.3333333333333333);
VEX_CONSTANT(twothirds, 0.6666666666666666);
VEX_CONSTANT(two_thirds, 0.6666666666666666);
VEX_CONSTANT(three_quarters, 0.75);
VEX_CONSTANT(root_two, 1.4142135623730951);
VEX_CONSTANT(half_root_two, 0.7071067811865476);
VEX_CONSTANT(one_div_root_two, 0.7071067811865476);
VEX_CONSTANT(root_three, 1.7320508075688772);
VEX_CONSTANT(ln_two, 0.6931471805599453);
VEX_CONSTANT(ln_ln_two, -0.36651292058166435);
VEX_CONSTANT(ln_ten, 2.302585092994046);
VEX_CONSTANT(root_ln_four, 1.1774100225154747);
VEX_CONSTANT(log10_e, 0.4342944819032518);
VEX_CONSTANT(one_div_log10_e, 2.302585092994046);
VEX_CONSTANT(euler, 0.5772156649015329);
VEX_CONSTANT(euler_sqr, 0.33317792380771866);
VEX_CONSTANT(one_div_euler, 1.7324547146006335);
VEX_CONSTANT(phi, 1.618033988749895);
VEX_CONSTANT(ln_phi, 0.48121182505960347);
VEX_CONSTANT(one_div_ln_phi, 2.0780869212350277);
VEX_CONSTANT(sin_one, 0.8414709848078965);
VEX_CONSTANT(cos_one, 0.5403023058681398);
VEX_CONSTANT(sinh_one, 1.1752011936438014);
VEX_CONSTANT(cosh_one, 1.5430806348152437);
VEX_CONSTANT(degree, 0.017453292519943295);
VEX_CONSTANT(radian, 57.29577951308232);
VEX_CONSTANT(catalan, 0.915965594177219);
VEX_CONSTANT(glaisher, 1.2824271291006226);
VEX_CONSTANT(khinchin, 2.6854520010653062);
VEX_CONSTANT(zeta_two, 1.6449340668482264);
VEX_CONSTANT(zeta_three, 1.2020569031595942);
VEX_CONSTANT(extreme_value_skewness, 1.1395470994046486);
VEX_CONSTANT(rayleigh_skewness, 0.6311106578189372);
VEX_CONSTANT(rayleigh_kurtosis, 3.245089300687638);
VEX_CONSTANT(rayleigh_kurtosis_excess, 0.24508930068763807);
// NOLINTEND(modernize-use-std-numbers)

} // namespace vex::constants
