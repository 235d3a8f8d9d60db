// A product of square matrices, with a task for each item. The values are an ordinary vector.
#include "samples.hpp"

#include <vexil/element_index.hpp>

struct row_times_column {
    VEX_MAP(int, float, (int, item)(const float*, a)(const float*, b)(int, n), {
        float sum = 0;
        for (int k = 0; k < n; ++k)
            sum += a[item / n * n + k] * b[k * n + item % n];
        emit(item, sum);
    });
};

void matrix_multiply(const vex::Context& ctx) {
    constexpr std::size_t n = 50;
    const std::vector<float> left = sample_numbers<float>(n * n, 10, 1),
                             right = sample_numbers<float>(n * n, 10, 2);
    const vex::vector<float> a(ctx, left), b(ctx, right);
    const vex::vector<float> product = vex::map_records(row_times_column(), vex::element_index(0, n * n),
                                                        vex::replicate(a), vex::replicate(b), n)
                                           .values();

    std::vector<float> expected(n * n);
    for (std::size_t item = 0; item < n * n; ++item)
        for (std::size_t k = 0; k < n; ++k)
            expected[item] += left[item / n * n + k] * right[k * n + item % n];
    expect(product, expected);
}
