// The workloads as a careful programmer writes them with OpenMP. The build adds -march=native and
// -ffast-math.
#include "arrays/loops.hpp"

#include <algorithm>
#include <cmath>

namespace arrays {
namespace {

using std::size_t;

void stencil(size_t n, bool is_periodic, const float* in, float* out) {
    const size_t margin = is_periodic ? 0 : 1;
#pragma omp parallel for collapse(2)
    for (size_t z = margin; z < n - margin; ++z) {
        for (size_t y = margin; y < n - margin; ++y) {
            const auto row = [&](size_t plane, size_t line) { return in + (plane % n * n + line % n) * n; };
            const float* own = row(z, y);
            const float* back = row(z + n - 1, y);
            const float* front = row(z + 1, y);
            const float* above = row(z, y + n - 1);
            const float* below = row(z, y + 1);
            float* to = out + (own - in);
            const auto item = [&](size_t x, size_t left, size_t right) {
                return back[x] + front[x] + above[x] + below[x] + own[left] + own[right] - 5 * own[x];
            };
#pragma omp simd
            for (size_t x = 1; x < n - 1; ++x)
                to[x] = item(x, x - 1, x + 1);
            if (!is_periodic) continue;
            to[0] = item(0, n - 1, 1);
            to[n - 1] = item(n - 1, n - 2, 0);
        }
    }
}

void correlation(size_t n, const float* weights, const float* in, float* out) {
    const auto clamped = [n](size_t at) { return std::clamp<size_t>(at, 2, n + 1) - 2; };
#pragma omp parallel for
    for (size_t y = 0; y < n; ++y) {
        const auto item = [&](size_t x, const auto& column) {
            float sum = 0;
#pragma GCC unroll 5
            for (size_t row = 0; row < 5; ++row)
#pragma GCC unroll 5
                for (size_t tap = 0; tap < 5; ++tap)
                    sum += weights[5 * row + tap] * in[clamped(y + row) * n + column(x + tap)];
            return sum;
        };
#pragma omp simd
        for (size_t x = 2; x < n - 2; ++x)
            out[y * n + x] = item(x, [](size_t at) { return at - 2; });
        for (const size_t x : {size_t{0}, size_t{1}, n - 2, n - 1})
            out[y * n + x] = item(x, clamped);
    }
}

void row_sums(size_t rows, size_t columns, const float* in, float* out) {
#pragma omp parallel for
    for (size_t y = 0; y < rows; ++y) {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (size_t x = 0; x < columns; ++x)
            sum += in[y * columns + x];
        out[y] = sum;
    }
}

/// Threads share the rows of a tall matrix, and the columns of a wide one.
void column_sums(size_t rows, size_t columns, const float* in, float* out) {
    constexpr size_t strip = 4096;
    std::fill_n(out, columns <= 4 * strip ? columns : 0, 0);
    if (columns <= 4 * strip) {
#pragma omp parallel for reduction(+ : out[ : columns])
        for (size_t y = 0; y < rows; ++y)
            for (size_t x = 0; x < columns; ++x)
                out[x] += in[y * columns + x];
        return;
    }
#pragma omp parallel for
    for (size_t left = 0; left < columns; left += strip) {
        const size_t right = std::min(columns, left + strip);
        std::copy(in + left, in + right, out + left);
        for (size_t y = 1; y < rows; ++y)
            for (size_t x = left; x < right; ++x)
                out[x] += in[y * columns + x];
    }
}

void softmax(size_t rows, size_t columns, const float* in, float* out) {
#pragma omp parallel for
    for (size_t y = 0; y < rows; ++y) {
        const float* from = in + y * columns;
        float* to = out + y * columns;
        float most = from[0];
        float sum = 0;
#pragma omp simd reduction(max : most)
        for (size_t x = 0; x < columns; ++x)
            most = std::max(most, from[x]);
#pragma omp simd reduction(+ : sum)
        for (size_t x = 0; x < columns; ++x) {
            to[x] = std::exp(from[x] - most);
            sum += to[x];
        }
        for (size_t x = 0; x < columns; ++x)
            to[x] /= sum;
    }
}

void transpose(size_t rows, size_t columns, const float* in, float* out) {
    constexpr size_t tile = 32;
#pragma omp parallel for collapse(2)
    for (size_t left = 0; left < columns; left += tile)
        for (size_t top = 0; top < rows; top += tile)
            for (size_t x = left; x < std::min(columns, left + tile); ++x)
                for (size_t y = top; y < std::min(rows, top + tile); ++y)
                    out[x * rows + y] = in[y * columns + x];
}

void broadcast_add(size_t rows, size_t columns, const float* in, float* out) {
#pragma omp parallel for
    for (size_t y = 0; y < rows; ++y)
        for (size_t x = 0; x < columns; ++x)
            out[y * columns + x] = in[y * columns + x] + in[x];
}

} // namespace

bool run_loops(const std::string& kind, const std::vector<size_t>& extents, int axis, const float* weights,
               const float* in, float* out) {
    const size_t rows = extents.front();
    const size_t columns = extents.back();
    if (kind.ends_with("stencil"))
        stencil(rows, kind == "periodic stencil", in, out);
    else if (kind == "correlation")
        correlation(rows, weights, in, out);
    else if (kind == "sum")
        (axis == 0 ? column_sums : row_sums)(rows, columns, in, out);
    else if (kind == "softmax")
        softmax(rows, columns, in, out);
    else if (kind == "transpose")
        transpose(rows, columns, in, out);
    else if (kind == "broadcast add")
        broadcast_add(rows, columns, in, out);
    else
        return false;
    return true;
}

} // namespace arrays
