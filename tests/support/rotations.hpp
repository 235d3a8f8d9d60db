// Operators that add products, which a compiler may fuse in more than one way, and items that they keep
// finite.
#pragma once

#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>

#include <cmath>
#include <complex>
#include <ostream>

namespace test {

struct four_reals {
    float a, b, c, d;

    bool operator==(const four_reals&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const four_reals& item) {
        return out << std::hexfloat << '{' << item.a << ", " << item.b << ", " << item.c << ", " << item.d
                   << '}';
    }
};
VEX_STRUCT(four_reals, a, b, c, d);

struct complex_product : vex::multiplies<std::complex<float>> {
    using item = std::complex<float>;
    static item turn(float angle) { return std::polar(1.0F, angle); }
};

struct matrix_product {
    using item = four_reals;
    static item turn(float angle) {
        return {std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle)};
    }

    VEX_FUNCTION_S(four_reals, device, (four_reals, p)(four_reals, q), R"(
        four_reals both = {p.a * q.a + p.b * q.c, p.a * q.b + p.b * q.d,
                           p.c * q.a + p.d * q.c, p.c * q.b + p.d * q.d};
        return both;)");
};

struct quaternion_product {
    using item = four_reals;
    static item turn(float angle) {
        const float sine = std::sin(angle);
        return {std::cos(angle), 0.6F * sine, 0.8F * sine * std::cos(7 * angle),
                0.8F * sine * std::sin(7 * angle)};
    }

    VEX_FUNCTION_S(four_reals, device, (four_reals, p)(four_reals, q), R"(
        four_reals both = {p.a * q.a - p.b * q.b - p.c * q.c - p.d * q.d,
                           p.a * q.b + p.b * q.a + p.c * q.d - p.d * q.c,
                           p.a * q.c - p.b * q.d + p.c * q.a + p.d * q.b,
                           p.a * q.d + p.b * q.c - p.c * q.b + p.d * q.a};
        return both;)");
};

using rotation_products = boost::mpl::list<complex_product, matrix_product, quaternion_product>;

template <class Product>
std::vector<typename Product::item> random_turns(std::size_t size) {
    const std::vector<float> angles = random_between<float>(1, 6000, size);
    return tabulate(size, [&](std::size_t i) { return Product::turn(angles[i] / 1000); });
}

} // namespace test
