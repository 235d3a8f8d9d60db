#include "algorithms/fft/tables.hpp"

#include "algorithms/fft/roots.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

#include <algorithm>
#include <bit>
#include <list>
#include <mutex>

namespace vex::detail {
namespace {

class fft_table_cache {
public:
    std::optional<buffer> find(const digest& id) {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(tables_, id, &entry::first);
        if (found == tables_.end()) return std::nullopt;
        tables_.splice(tables_.begin(), tables_, found);
        return found->second;
    }

    void add(const digest& id, const buffer& table) {
        const std::scoped_lock lock(mutex_);
        tables_.emplace_front(id, table);
        bytes_ += table.bytes();
        while (tables_.size() > most_tables || (tables_.size() > fewest_tables && bytes_ > most_bytes)) {
            bytes_ -= tables_.back().second.bytes();
            tables_.pop_back();
        }
    }

private:
    using entry = std::pair<digest, buffer>;

    // Only the tables of large primes come near that size, and one transform's must all stay.
    static constexpr std::size_t most_bytes = std::size_t{64} << 20;
    static constexpr std::size_t fewest_tables = 16;
    static constexpr std::size_t most_tables = 512;

    std::mutex mutex_;
    std::list<entry> tables_; ///< the last used first
    std::size_t bytes_ = 0;
};

template <class Real>
buffer rounded_table(const backend::command_queue& queue, const std::vector<exact_complex>& exact) {
    const std::vector<std::complex<Real>> rounded(exact.begin(), exact.end());
    return {queue, rounded.size() * sizeof rounded.front(), rounded.data()};
}

buffer table_of(const backend::command_queue& queue, const std::vector<exact_complex>& exact,
                std::size_t real_bytes) {
    return real_bytes == sizeof(float) ? rounded_table<float>(queue, exact)
                                       : rounded_table<double>(queue, exact);
}

std::vector<exact_complex> line_roots(const fft_kernel& kernel) {
    std::vector<exact_complex> roots;
    for (const fft_stage& stage : kernel.stages)
        for (std::size_t t = 1; t < stage.radix && stage.span > 1; ++t)
            for (std::size_t k = 0; k < stage.span; ++k)
                roots.push_back(root_of_unity(t * k, stage.span * stage.radix));
    for (std::size_t k = 0; k <= kernel.length && kernel.is_paired; ++k)
        roots.push_back(root_of_unity(k, 2 * kernel.length));
    if (kernel.padded == kernel.length) return roots;

    for (std::size_t k = 0; k < kernel.length; ++k)
        roots.push_back(chirp_at(k, kernel.length));
    roots.resize(kernel.chirp_spectrum);
    const std::vector<exact_complex> spectrum = chirp_spectrum(kernel.length, kernel.padded);
    roots.insert(roots.end(), spectrum.begin(), spectrum.end());
    return roots;
}

/// The powers of a root of unity, by the low `bits` of the exponent and then by the rest.
std::vector<exact_complex> roots_by_digits(std::size_t order, std::size_t bits) {
    std::vector<exact_complex> roots;
    roots.reserve((std::size_t{1} << bits) + (order >> bits) + 1);
    for (std::size_t low = 0; low < std::size_t{1} << bits; ++low)
        roots.push_back(root_of_unity(low, order));
    for (std::size_t high = 0; high <= order >> bits; ++high)
        roots.push_back(root_of_unity(high << bits, order));
    return roots;
}

/// A product of two entries costs far less than a sine and a cosine.
template <class Real>
buffer rounded_chirp(const backend::command_queue& queue, std::size_t length) {
    const std::size_t bits = std::bit_width(length) / 2;
    const std::size_t lows = std::size_t{1} << bits;
    const std::vector<exact_complex> roots = roots_by_digits(2 * length, bits);
    std::vector<std::complex<Real>> chirp(length + 1);
    for (std::size_t k = 0, square = 0; k < length; square = (square + 2 * k++ + 1) % (2 * length))
        chirp[k] = roots[square % lows] * roots[lows + square / lows];
    return {queue, chirp.size() * sizeof chirp.front(), chirp.data()};
}

} // namespace

buffer kept_fft_table(const backend::command_queue& queue, const digest& id,
                      const std::function<buffer()>& make) {
    auto& cache = queue.state().engine_objects.get<fft_table_cache>();
    if (const auto found = cache.find(id)) return *found;
    const unrecorded now;
    buffer made = make();
    cache.add(id, made);
    return made;
}

buffer line_table(const backend::command_queue& queue, const fft_kernel& kernel, std::size_t real_bytes) {
    return kept_fft_table(queue, kernel.table_id,
                          [&] { return table_of(queue, line_roots(kernel), real_bytes); });
}

buffer turn_table(const backend::command_queue& queue, std::size_t order, std::size_t bits,
                  std::size_t real_bytes) {
    return kept_fft_table(queue, hasher().add("turns").add(order).add(bits).add(real_bytes).finish(), [&] {
        std::vector<exact_complex> roots = roots_by_digits(order, bits);
        for (std::size_t low = 0; low < std::size_t{1} << bits; ++low)
            roots[low] -= 1;
        return table_of(queue, roots, real_bytes);
    });
}

buffer chirp_table(const backend::command_queue& queue, std::size_t length, std::size_t real_bytes) {
    return kept_fft_table(queue, hasher().add("chirp").add(length).add(real_bytes).finish(), [&] {
        return real_bytes == sizeof(float) ? rounded_chirp<float>(queue, length)
                                           : rounded_chirp<double>(queue, length);
    });
}

} // namespace vex::detail
