// Prints, as Markdown, the times of Fourier transforms and filters beside cuFFT's on a GPU, or FFTW's on the
// CPU backend. Every result is checked against the peer's. Usage: fft_benchmark [BITS [TEXT]]. Each row has
// about 2^BITS items, and only those whose name has TEXT run.
#include "fft/peers.hpp"
#include "harness/duel.hpp"
#include "text_stats/best_device.hpp"

#include <vexil/fft.hpp>
#include <vexil/vexil.hpp>

#include <chrono>
#include <cstdio>
#include <iostream>

namespace {

using bench::peer_direction;

enum class fft_work { transform, real_transform, filter };

/// Every row's arrays have three axes, of which the last `axes` are transformed.
struct fft_row {
    std::array<std::size_t, 3> shape;
    std::size_t axes;
    fft_work work;

    std::string name() const {
        std::string text = work == fft_work::filter           ? "Filter, "
                           : work == fft_work::real_transform ? "Reals, "
                                                              : "";
        if (axes == 1) text += shape[1] > 1 ? "batches of " : "one of ";
        for (std::size_t axis = 3 - axes; axis < 3; ++axis)
            text += std::to_string(shape[axis]) + (axis < 2 ? " x " : "");
        text.front() = static_cast<char>(std::toupper(text.front()));
        return text;
    }
};

std::vector<fft_row> rows_of(std::size_t bits) {
    const auto power = [](std::size_t exponent) { return std::size_t{1} << exponent; };
    const auto batches = [&](std::size_t length, fft_work work) {
        return fft_row{{1, power(bits) / length, length}, 1, work};
    };
    const auto square = [&](fft_work work) {
        return fft_row{{1, power(bits / 2), power(bits - bits / 2)}, 2, work};
    };
    const auto box = [&](fft_work work) {
        const std::size_t side = (bits + 1) / 3;
        return fft_row{{power(side), power(side), power(bits - 2 * side)}, 3, work};
    };
    using enum fft_work;
    const std::size_t long_line = power(std::min<std::size_t>(20, bits - 1));
    return {batches(256, transform),
            batches(1'000, transform),
            batches(4'096, transform),
            batches(1'009, transform),
            batches(long_line, transform),
            batches(power(bits), transform),
            square(transform),
            box(transform),
            batches(4'096, real_transform),
            batches(long_line, real_transform),
            square(real_transform),
            batches(256, filter),
            batches(1'000, filter),
            batches(1'024, filter),
            batches(4'096, filter),
            square(filter),
            box(filter)};
}

template <class Real>
class fft_race {
    using complex = std::complex<Real>;

public:
    fft_race(const vex::Context& device, const fft_row& row) : device_(device), row_(row) {
        std::array<std::size_t, 3> spectrum = row.shape;
        if (row.work == fft_work::real_transform) spectrum[2] = spectrum[2] / 2 + 1;
        ours_.resize(device, spectrum);
        theirs_.resize(device, spectrum);
        for (std::size_t axis = 3 - row.axes; axis < 3; ++axis)
            options_.axes.values.push_back(static_cast<std::ptrdiff_t>(axis));
    }

    void run() {
        if (row_.work == fft_work::real_transform) {
            vex::multi_array<Real, 3> x(device_, row_.shape);
            const auto peer = plan(peer_direction::from_reals, x);
            x = noise(1);
            return report([&] { ours_ = vex::rfftn(x, options_); }, peer);
        }
        vex::multi_array<complex, 3> x(device_, row_.shape);
        const auto forward = plan(peer_direction::forward, x);
        const auto inverse = row_.work == fft_work::filter ? plan(peer_direction::inverse, theirs_) : nullptr;
        x = vex::make_complex(noise(1), noise(2));
        if (!inverse) return report([&] { ours_ = vex::fftn(x, options_); }, forward);

        // A batch shares its weights. The peer's product divides by the length too.
        vex::multi_array<complex, 3> h(device_,
                                       {row_.shape[0], row_.axes > 1 ? row_.shape[1] : 1, row_.shape[2]});
        h = vex::make_complex(noise(3), noise(4));
        const Real scale = 1 / static_cast<Real>(h.size());
        report([&] { ours_ = vex::ifftn(vex::fftn(x, options_) * h, options_); },
               [&] {
                   forward();
                   theirs_ *= h * scale;
                   inverse();
               });
    }

private:
    static auto noise(unsigned seed) { return vex::Random<Real>()(vex::element_index(), seed) - Real(0.5); }

    template <class Array>
    std::function<void()> plan(peer_direction direction, const Array& from) const {
        const bench::peer_transform work{{row_.shape.end() - row_.axes, row_.shape.end()},
                                         static_cast<int>(row_.axes == 1 ? row_.shape[1] : 1),
                                         sizeof(Real) == sizeof(double),
                                         direction,
                                         from.vec()(0),
                                         theirs_.vec()(0)};
#ifdef VEXCL_BACKEND_CUDA
        if (!vex::is_cpu(device_.queue(0))) return bench::plan_cufft(device_.queue(0), work);
#endif
        return bench::plan_fftw(device_.queue(0), work, from.size() > 1 << 16);
    }

    void report(const std::function<void()>& ours, const std::function<void()>& theirs) const {
        device_.finish();
        vex::backend::release_pooled_memory(device_.queue(0));
        const auto start = std::chrono::steady_clock::now();
        ours();
        device_.finish();
        const std::chrono::duration<double> first_call = std::chrono::steady_clock::now() - start;
        const std::size_t scratch = vex::backend::get_statistics(device_.queue(0)).pooled_bytes;

        const auto [our_time, their_time] =
            duel(device_, {ours, theirs}, vex::is_cpu(device_.queue(0)) ? 1 : 8);
        const vex::Reductor<double> sum(device_);
        const double error = std::sqrt(sum(vex::norm(ours_ - theirs_)) / sum(vex::norm(theirs_)));
        vex::precondition(error < 10 * std::numeric_limits<Real>::epsilon(), "the two results differ");
        std::printf(" %.0f | %.0f | %.2f | %.1f | %.2f |", our_time, their_time, their_time / our_time,
                    static_cast<double>(scratch) / static_cast<double>(ours_.size() * sizeof(complex)),
                    first_call.count());
    }

    const vex::Context& device_;
    fft_row row_;
    vex::fftn_options options_;
    vex::multi_array<complex, 3> ours_;
    vex::multi_array<complex, 3> theirs_;
};

} // namespace

int main(int count, char** words) try {
    const vex::Context device = best_device();
    const bool on_cpu = vex::is_cpu(device.queue(0));
    vex::precondition(device.device(0).traits().language != vex::detail::dialect::opencl,
                      "the peers need CUDA or the CPU backend");
    const std::size_t bits = count > 1 ? std::stoul(words[1]) : on_cpu ? 22 : 26;
    vex::precondition(bits >= 13 && bits <= 30, "the items must be from 2^13 to 2^30");

    const std::string columns =
        std::string(", µs | ") + (on_cpu ? "FFTW" : "cuFFT") + " | Ratio | Scratch, copies | First call, s |";
    std::cout << device.device(0).name() << "\n\n| Work | Float" << columns << " Double" << columns
              << "\n| --- | --: | --: | --: | --: | --: | --: | --: | --: | --: | --: |\n";
    for (const fft_row& row : rows_of(bits)) {
        if (count > 2 && row.name().find(words[2]) == std::string::npos) continue;
        vex::purge_caches(device.queue()); // so that a first call finds no kernel of an earlier row
        std::cout << "| " << row.name() << " |";
        fft_race<float>(device, row).run();
        fft_race<double>(device, row).run();
        std::cout << '\n' << std::flush;
    }
} catch (const std::exception& failure) {
    std::cerr << "fft_benchmark: " << failure.what() << '\n';
    return 1;
}
