// Times matmul beside a BLAS that is called directly, and prints Markdown. The GPU's program and the CPU's
// are apart, so that neither needs the other's library.
#pragma once

#include <vexil/vexil.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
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

/// The median microseconds of a call. On a CPU, each library's threads spin for a while after
/// its last call, so the contenders cannot take turns.
template <class Call>
double time_product(const vex::Context& device, const Call& call) {
    const auto warm =
        std::chrono::steady_clock::now() + std::chrono::milliseconds(vex::is_cpu(device.queue(0)) ? 250 : 0);
    while (std::chrono::steady_clock::now() < warm)
        call();
    constexpr int calls_per_wait = 4;
    std::array<double, 7> times{};
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        for (int round = 0; round < calls_per_wait; ++round)
            call();
        device.finish();
        time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2] / calls_per_wait;
}

/// `peer(arrays, output)` queues the product on `device`. The last column runs on `other`, unless that is
/// empty.
template <class T, class Peer>
void race_product(const vex::Context& device, const vex::Context& other, const product_case& size,
                  const Peer& peer) {
    product_arrays<T> arrays(device, size);
    vex::vector<T> wanted(device, arrays.result.size());
    const double peer_time = time_product(device, [&] { peer(arrays, wanted); });
    std::printf("| %s | %d x (%d, %d, %d)%s | %.0f |", vex::type_name<T>().c_str(), size.batches, size.rows,
                size.inner, size.columns, size.is_gram ? ", transposed" : "", peer_time);

    const auto race = [&](const vex::Context& on, product_arrays<T>& own, const auto& right) {
        own.result = 0;
        const double time = time_product(on, [&] { own.multiply_by(right); });
        std::vector<T> items(wanted.size());
        vex::copy(own.result.vec(), items);
        const auto difference = vex::vector<T>(device, items) - wanted;
        const vex::Reductor<double> sum(device);
        vex::precondition(sum(difference * difference) <
                              (sizeof(T) == 4 ? 1e-9 : 1e-26) * sum(wanted * wanted),
                          "the products differ");
        std::printf(" %.2f |", peer_time / time);
    };
    race(device, arrays, arrays.right);
    race(device, arrays, arrays.right * T{1});
    setenv("VEXIL_BLAS", "0", 1);
    race(device, arrays, arrays.right * T{1});
    unsetenv("VEXIL_BLAS");
    if (!other.empty()) {
        product_arrays<T> elsewhere(other, size);
        race(other, elsewhere, elsewhere.right);
    }
    std::cout << '\n' << std::flush;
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
