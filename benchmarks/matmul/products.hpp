// Times matmul beside a BLAS that is called directly, and prints Markdown. The GPU's program and the CPU's
// are apart, so that neither needs the other's library.
#pragma once

#include "harness/duel.hpp"

#include <vexil/vexil.hpp>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

struct product_case {
    int batches, rows, inner, columns;
    bool is_gram = false; ///< the left factor is stored transposed
};

template <class T>
struct product_arrays {
    product_arrays(const vex::Context& device, const product_case& of)
        : size(of),
          left(device, {of.batches, of.is_gram ? of.inner : of.rows, of.is_gram ? of.rows : of.inner}),
          right(device, {of.batches, of.inner, of.columns}),
          result(device, {of.batches, of.rows, of.columns}) {
        left.vec() = vex::Random<T>()(vex::element_index(), 1) - T{0.5};
        right.vec() = vex::Random<T>()(vex::element_index(), 2) - T{0.5};
    }

    template <class Right>
    void multiply_by(const Right& factor) {
        if (size.is_gram)
            result = vex::matmul(vex::transpose(left, {0, 2, 1}), factor);
        else
            result = vex::matmul(left, factor);
    }

    product_case size;
    vex::multi_array<T, 3> left, right, result;
};

/// `peer(arrays, output)` queues the product on `device`. The last column runs on `other`, unless that is
/// empty.
template <class T, class Peer>
void race_product(const vex::Context& device, const vex::Context& other, const product_case& size,
                  const Peer& peer) {
    product_arrays<T> arrays(device, size);
    vex::vector<T> wanted(device, arrays.result.size());
    const vex::Reductor<double> sum(device);
    double least_time = 1e30;
    std::string ratios;

    const auto race = [&](const auto& ours, const auto& found) {
        const auto [theirs, own] = duel(device, {[&] { peer(arrays, wanted); }, ours}, 2);
        const vex::vector<T> difference = found() - wanted;
        vex::precondition(sum(difference * difference) <
                              (sizeof(T) == 4 ? 1e-9 : 1e-26) * sum(wanted * wanted),
                          "the products differ");
        arrays.result = 0;
        least_time = std::min(least_time, theirs);
        const std::string ratio = std::to_string(theirs / own + 0.005);
        ratios += " " + ratio.substr(0, ratio.find('.') + 3) + " |";
    };
    const auto result = [&] { return arrays.result.vec(); };

    race([&] { arrays.multiply_by(arrays.right); }, result);
    race([&] { arrays.multiply_by(arrays.right * T{1}); }, result);
    setenv("VEXIL_BLAS", "0", 1);
    race([&] { arrays.multiply_by(arrays.right * T{1}); }, result);
    unsetenv("VEXIL_BLAS");
    if (!other.empty()) {
        product_arrays<T> elsewhere(other, size);
        race([&] { elsewhere.multiply_by(elsewhere.right), other.finish(); },
             [&] {
                 std::vector<T> items(wanted.size());
                 vex::copy(elsewhere.result.vec(), items);
                 return vex::vector<T>(device, items);
             });
    }
    std::printf("| %s | %d x (%d, %d, %d)%s | %.0f |%s\n", vex::type_name<T>().c_str(), size.batches,
                size.rows, size.inner, size.columns, size.is_gram ? ", transposed" : "", least_time,
                ratios.c_str());
    std::fflush(stdout);
}

/// `side` is that of the largest square matrices.
template <class Peer>
void race_products(const vex::Context& device, const vex::Context& other, int side, const Peer& peer) {
    std::printf("%s\n\n| Type | Products of (m, k, n) | Peer, us | Plain | Fused | Generated |%s\n"
                "| --- | --- | --: | --: | --: | --: |%s\n",
                device.device(0).name().c_str(), other.empty() ? "" : " OpenCL |",
                other.empty() ? "" : " --: |");
    const int many = side * side / 16;
    race_product<float>(device, other, {1, side, side, side}, peer);
    race_product<double>(device, other, {1, side, side, side}, peer);
    for (const product_case& size : {product_case{1, side - 1, side - 3, side + 1},
                                     {1, side / 16, side / 16, side / 16},
                                     {1, many, 64, 64},
                                     {1, 64, many, 64, true},
                                     {1, 2 * side, 2 * side, 1},
                                     {many / 64, 32, 32, 32},
                                     {many, 4, 4, 4}})
        race_product<float>(device, other, size, peer);
}
