// As small.cpp, for Fourier transforms.
#include "support/spectra.hpp"

using namespace test;

namespace {

/// Transforms have no shapes to force, and the two schedules of tiles are one to them.
void for_tiles_and_chunks(const std::function<void(const queue_list&)>& body) {
    for (const auto order : {vex::detail::schedule::two_pass, vex::detail::schedule::chunks}) {
        if (order != vex::detail::schedule::chunks && !has_tiles()) continue;
        const vex::command_queue queue = make_queue_with_shared_memory(4096);
        vex::detail::set_overrides(queue, {.forced_schedule = order});
        body({queue});
    }
}

} // namespace

BOOST_AUTO_TEST_SUITE(small_fft)

BOOST_AUTO_TEST_CASE(a_filter_of_reals_gives_the_serial_result) {
    for_tiles_and_chunks([](const queue_list& queues) {
        sample_signal<float, 2> x(queues, {5, 40});
        const sample_signal<std::complex<float>, 1> h(queues, {21}, 2);
        x.array = vex::irfft(vex::rfft(x.array) * h.array);
        BOOST_TEST(rounds_to(download(x.array.vec()), x.exact.rfft(1).times(h.exact).irfft(1, 40)));
    });
}

BOOST_AUTO_TEST_CASE(two_passes_with_a_prime_give_the_serial_result) {
    for_tiles_and_chunks([](const queue_list& queues) {
        const sample_signal<std::complex<double>, 1> x(queues, {std::size_t{37} * 6});
        BOOST_TEST(gives<1>(vex::fft(x.array), x.exact.fft(0)));
    });
}

BOOST_AUTO_TEST_SUITE_END()
