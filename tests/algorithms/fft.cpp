// Fourier transforms. Each length has kernels of its own, so these cases keep to a few; fft_sweeps.cpp has
// the rest.
#include "support/mock_driver.hpp"
#include "support/spectra.hpp"

#include <vexil/vexil.hpp>

using namespace test;

namespace {

using z_item = std::complex<double>;

template <std::size_t N>
using complex_samples = sample_signal<z_item, N>;

template <std::size_t N>
using real_samples = sample_signal<double, N>;

std::size_t fft_launches(const queue_list& queues, const std::function<void()>& work) {
    const std::size_t before = vex::backend::get_statistics(queues.front()).launches;
    work();
    return vex::backend::get_statistics(queues.front()).launches - before;
}

/// Its blocks take so little that 144 points need two passes, and the prime 101 is too large for them.
queue_list cramped_queues() {
    static constexpr std::size_t shared_bytes = 1'400;
    return {make_queue_with_shared_memory(shared_bytes)};
}

/// Along the last axis, by the definition.
exact_array full_convolution(const exact_array& signal, const std::vector<exact_number>& weights) {
    const std::size_t length = signal.shape.back();
    const std::size_t full = length + weights.size() - 1;
    exact_array sums = signal.part(signal.shape.size() - 1, 0, full).scaled(0);
    for (std::size_t i = 0; i < signal.items.size(); ++i)
        for (std::size_t k = 0; k < weights.size(); ++k)
            sums.items[i / length * full + i % length + k] += signal.items[i] * weights[k];
    return sums;
}

} // namespace

BOOST_AUTO_TEST_SUITE(fft)

BOOST_AUTO_TEST_CASE(numpys_conventions_hold) {
    const queue_list queues = make_queues();
    const vex::multi_array<double, 1> x(queues, {4}, {1.0, 2.0, 3.0, 4.0});
    const vex::vector<z_item> spectrum = vex::fft(x);
    BOOST_TEST(holds(spectrum, {{10, 0}, {-2, 2}, {-2, 0}, {-2, -2}}));

    const complex_samples<2> z(queues, {19, 12});
    BOOST_TEST(gives<2>(vex::fft(z.array), z.exact.fft(1)));
    BOOST_TEST(gives<2>(vex::ifft(z.array), z.exact.ifft(1)));
    BOOST_TEST(
        gives<2>(vex::fft(z.array, {.norm = vex::fft_norm::forward}), z.exact.fft(1).scaled(1.0L / 12)));
    BOOST_TEST(gives<2>(vex::ifft(z.array, {}, -1, vex::fft_norm::forward), z.exact.fft(1, 1)));
    BOOST_TEST(gives<2>(vex::ifft(z.array, {.norm = vex::fft_norm::ortho}),
                        z.exact.fft(1, 1).scaled(1 / std::sqrt(12.0L))));
}

BOOST_AUTO_TEST_CASE(any_axes_are_transformed_and_the_rest_are_a_batch) {
    for (const std::size_t devices : {1, 3}) {
        const queue_list queues = make_queues(devices);
        for (const std::size_t middle : {1, 2, 17}) {
            BOOST_TEST_INFO_SCOPE(devices << " devices, and " << middle << " in the middle");
            const complex_samples<3> z(queues, {12, middle, 12});
            BOOST_TEST(gives<3>(vex::fft(z.array), z.exact.fft(2)));
            BOOST_TEST(gives<3>(vex::ifft(z.array, {.axis = 0}), z.exact.ifft(0)));
            BOOST_TEST(gives<3>(vex::fftn(z.array, {.axes = {-1, 0}}), z.exact.fft(0).fft(2)));
        }
        const complex_samples<3> cube(queues, {12, 12, 12});
        BOOST_TEST(gives<3>(vex::fftn(cube.array), cube.exact.fft(0).fft(1).fft(2)));
        BOOST_TEST(gives<3>(vex::ifft2(cube.array), cube.exact.ifft(1).ifft(2)));
        const complex_samples<1> line(queues, {12});
        BOOST_TEST(gives<1>(vex::fft(line.array), line.exact.fft(0)));
    }
}

BOOST_AUTO_TEST_CASE(a_device_without_rows_is_left_out) {
    const complex_samples<2> z(make_weighted_queues({1, 0, 2}), {12, 12});
    BOOST_TEST(gives<2>(vex::fft(z.array), z.exact.fft(1)));
    BOOST_TEST(gives<2>(vex::fft2(z.array), z.exact.fft(1).fft(0)));
}

BOOST_AUTO_TEST_CASE(a_length_cuts_or_pads_the_signal) {
    const queue_list queues = make_queues();
    const complex_samples<2> z(queues, {5, 20});
    BOOST_TEST(gives<2>(vex::fft(z.array, 12), z.exact.part(1, 0, 12).fft(1)));
    const complex_samples<2> few(queues, {5, 7});
    BOOST_TEST(gives<2>(vex::fft2(few.array, {.s = {12, 12}}),
                        few.exact.part(0, 0, 12).part(1, 0, 12).fft(0).fft(1)));
}

BOOST_AUTO_TEST_CASE(a_second_argument_of_plain_numbers_gives_lengths) {
    const vex::multi_array<z_item, 2> z(make_queues(), {3, 5});
    BOOST_TEST(vex::shape_of(vex::fftn(z, {4, 1})) == (extents_t{4, 1}));
    BOOST_TEST(vex::shape_of(vex::fft2(z, vex::extents[4][6])) == (extents_t{4, 6}));
    BOOST_TEST(vex::shape_of(vex::irfft2(z, z.shape())) == (extents_t{3, 5}));
    BOOST_TEST(vex::shape_of(vex::fftn(z, {4}, {0})) == (extents_t{4, 5}));
    BOOST_TEST(vex::shape_of(vex::fftn(z, {.s = {4}, .axes = {0}})) == (extents_t{4, 5}));
}

BOOST_AUTO_TEST_CASE(reals_have_half_a_spectrum) {
    for (const std::size_t devices : {1, 2}) {
        const queue_list queues = make_queues(devices);
        for (const std::size_t length : {36, 9}) {
            BOOST_TEST_INFO_SCOPE(devices << " devices, and a length of " << length);
            const real_samples<2> x(queues, {12, length});
            BOOST_TEST(gives<2>(vex::rfft(x.array), x.exact.rfft(1)));
            BOOST_TEST(gives<2>(vex::rfft2(x.array), x.exact.rfft(1).fft(0)));

            // These are no spectra of reals, so the parts that NumPy ignores are not 0.
            const complex_samples<2> half(queues, {12, length / 2 + 1});
            BOOST_TEST(gives<2>(vex::irfft(half.array, length), half.exact.irfft(1, length)));
            BOOST_TEST(
                gives<2>(vex::irfftn(half.array, {.s = {12, length}}), half.exact.ifft(0).irfft(1, length)));
        }
    }
}

BOOST_AUTO_TEST_CASE(a_line_that_is_not_finite_spoils_no_other) {
    real_samples<2> x(make_queues(), {3, 36});
    x.array(1, 5) = std::numeric_limits<double>::quiet_NaN();
    const vex::multi_array<z_item, 2> y = vex::rfft(x.array);
    const std::vector<z_item> rows = download(y.vec());
    BOOST_TEST(rounds_to(std::vector(rows.begin(), rows.begin() + 19), x.exact.rfft(1).part(0, 0, 1)));
    BOOST_TEST(std::isnan(rows[19].real()));
    BOOST_TEST(rounds_to(std::vector(rows.end() - 19, rows.end()), x.exact.rfft(1).part(0, 2, 1)));
}

BOOST_AUTO_TEST_CASE(long_lengths_take_several_passes) {
    const queue_list queues = cramped_queues();
    complex_samples<2> z(queues, {3, 144});
    BOOST_TEST(gives<2>(vex::fft(z.array), z.exact.fft(1)));
    z.array = vex::ifft(z.array);
    BOOST_TEST(rounds_to(download(z.array.vec()), z.exact.ifft(1)));

    const real_samples<2> x(queues, {3, 270});
    const complex_samples<2> half(queues, {3, 136});
    BOOST_TEST(gives<2>(vex::rfft(x.array), x.exact.rfft(1)));
    BOOST_TEST(gives<2>(vex::irfft(half.array), half.exact.irfft(1, 270)));
}

BOOST_AUTO_TEST_CASE(a_long_real_axis_need_not_be_the_last) {
    const real_samples<3> x(cramped_queues(), {2, 33, 7});
    BOOST_TEST(gives<3>(vex::rfft(x.array, {.axis = 1}), x.exact.rfft(1)));
}

BOOST_AUTO_TEST_CASE(large_primes_become_filters) {
    const complex_samples<2> within(make_queues(), {3, 37});
    BOOST_TEST(gives<2>(vex::fft(within.array), within.exact.fft(1)));
    const complex_samples<2> beyond(cramped_queues(), {3, 101});
    BOOST_TEST(gives<2>(vex::fft(beyond.array), beyond.exact.fft(1)));
    BOOST_TEST(gives<2>(vex::ifft(beyond.array), beyond.exact.ifft(1)));
}

BOOST_AUTO_TEST_CASE(both_ends_fuse_and_need_no_scratch) {
    const queue_list queues = make_queues();
    const complex_samples<2> z(queues, {19, 12});
    const real_samples<1> window(queues, {12}, 2);
    real_samples<2> power(queues, {19, 12}, 3);
    const auto add_power = [&] {
        const auto spectrum = vex::fft(z.array * window.array);
        power.array += vex::real(spectrum * vex::conj(spectrum));
    };
    BOOST_TEST(fft_launches(queues, add_power) == 1U);
    BOOST_TEST(vex::backend::get_statistics(queues).pooled_bytes == 0U);

    const exact_array spectrum = z.exact.times(window.exact).fft(1);
    for (std::size_t i = 0; i < spectrum.items.size(); ++i)
        power.exact.items[i] += std::norm(spectrum.items[i]);
    BOOST_TEST(rounds_to(download(power.array.vec()), power.exact));
}

BOOST_AUTO_TEST_CASE(a_filter_is_one_kernel_or_saves_a_pass) {
    for (const std::size_t devices : {1, 3}) {
        const queue_list queues = make_queues(devices);
        complex_samples<3> z(queues, {5, 12, 12});
        const complex_samples<3> h(queues, {5, 12, 12}, 2);
        vex::multi_array<z_item, 3> y(queues, {5, 12, 12});
        BOOST_TEST(fft_launches(queues, [&] { y = vex::ifft(vex::fft(z.array) * h.array); }) == 1U);
        BOOST_TEST(rounds_to(download(y.vec()), z.exact.fft(2).times(h.exact).ifft(2)));
        BOOST_TEST(fft_launches(queues, [&] { z.array = vex::ifft2(vex::fft2(z.array) * h.array); }) == 3U);
        BOOST_TEST(rounds_to(download(z.array.vec()), z.exact.fft(2).fft(1).times(h.exact).ifft(1).ifft(2)));
    }
}

BOOST_AUTO_TEST_CASE(what_is_broadcast_fuses_on_several_devices_too) {
    const queue_list queues = make_queues(3);
    const complex_samples<2> z(queues, {19, 12});
    const complex_samples<1> h(queues, {12}, 2);
    BOOST_TEST(gives<2>(h.array * vex::ifft(vex::fft(z.array * h.array) * h.array),
                        z.exact.times(h.exact).fft(1).times(h.exact).ifft(1).times(h.exact)));

    const auto k = vex::fftfreq(12, 1.0 / 12);
    const auto first_column = z.array(vex::_, vex::range(0, 1));
    exact_array expected = z.exact.fft(1);
    for (std::size_t i = 0; i < expected.items.size(); ++i)
        expected.items[i] = expected.items[i] * static_cast<long double>(static_cast<int>((i + 6) % 12) - 6) +
                            z.exact.items[i / 12 * 12];
    BOOST_TEST(gives<2>(vex::fft(z.array) * k + first_column, expected));
}

BOOST_AUTO_TEST_CASE(a_recorded_transform_gives_the_same_bits_and_none_waits) {
    const queue_list queues = cramped_queues();
    const complex_samples<2> z(queues, {3, 101});
    vex::multi_array<z_item, 2> y(queues, {3, 101});
    const vex::recording recorded = vex::record(queues, [&] { y = vex::fft(z.array); });
    recorded.replay();
    const std::vector<z_item> replayed = download(y.vec());
    BOOST_TEST(rounds_to(replayed, z.exact.fft(1)));

    const std::size_t waits = vex::backend::get_statistics(queues).waits;
    y = vex::fft(z.array);
    BOOST_TEST(vex::backend::get_statistics(queues).waits == waits);
    BOOST_TEST(holds(y.vec(), replayed));
}

BOOST_AUTO_TEST_CASE(a_transform_acts_as_if_it_read_its_inputs_first) {
    const queue_list queues = make_queues();
    const complex_samples<3> z(queues, {5, 12, 12});
    complex_samples<3> h(queues, {5, 12, 12}, 2);
    h.array = vex::ifft2(vex::fft2(z.array) * h.array);
    BOOST_TEST(rounds_to(download(h.array.vec()), z.exact.fft(2).fft(1).times(h.exact).ifft(1).ifft(2)));

    complex_samples<2> square(queues, {12, 12});
    square.array = vex::fft(vex::transpose(square.array));
    BOOST_TEST(gives<2>(vex::transpose(square.array), square.exact.fft(0)));
}

BOOST_AUTO_TEST_CASE(convolutions_give_the_sums_of_their_definition) {
    const queue_list queues = make_queues();
    const real_samples<2> x(queues, {3, 30});
    const real_samples<1> taps(queues, {7}, 2);
    const exact_array full = full_convolution(x.exact, taps.exact.items);
    BOOST_TEST(gives<2>(vex::convolve(x.array, taps.array), full));
    BOOST_TEST(gives<2>(vex::convolve(x.array, taps.array, vex::convolution::same), full.part(1, 3, 30)));
}

BOOST_AUTO_TEST_CASE(frequencies_are_expressions) {
    const queue_list queues = make_queues(2);
    vex::vector<double> five(queues, 5);
    five = vex::fftfreq(5, 0.1);
    BOOST_TEST(holds(five, {0, 2, 4, -4, -2}));
    five = vex::rfftfreq(8, 0.125);
    BOOST_TEST(holds(five, {0, 1, 2, 3, 4}));

    const vex::vector<double> ordered(make_queues(), std::vector<double>{0, 2, 4, -4, -2});
    BOOST_TEST(holds(vex::vector<double>(vex::fftshift(ordered)), {-4, -2, 0, 2, 4}));
    BOOST_TEST(holds(vex::vector<double>(vex::ifftshift(ordered)), {4, -4, -2, 0, 2}));
    BOOST_TEST(vex::next_fast_len(1'009) == 1'024U);
    BOOST_TEST(vex::next_fast_len(71) == 72U);
}

BOOST_AUTO_TEST_CASE(a_plan_takes_vexcls_forms) {
    for (const std::size_t devices : {1, 3}) {
        const queue_list queues = make_queues(devices);
        const std::vector<z_item> host = random_signal<z_item>(product_of({5, 12, 12}));
        const exact_array exact({5, 12, 12}, host);
        const vex::vector<z_item> z(queues, host);
        const vex::FFT<z_item> mixed(queues, {5, 12, 12},
                                     {vex::fft::none, vex::fft::inverse, vex::fft::forward},
                                     vex::fft::planner(16));
        BOOST_TEST(rounds_to(download(vex::vector<z_item>(mixed(z))), exact.ifft(1).fft(2)));
        const vex::FFT<z_item> nothing(queues, host.size(), vex::fft::none);
        BOOST_TEST(holds(vex::vector<z_item>(nothing(z)), host));
    }

    const queue_list queues = make_queues();
    const std::vector<float> host = random_signal<float>(12);
    vex::vector<float> x(queues, host);
    const vex::FFT<float, cl_float2> there(queues, 12);
    const vex::FFT<cl_float2, float> back(queues, 12, vex::fft::inverse);
    const std::vector<cl_float2> pairs = download(vex::vector<cl_float2>(there(x)));
    std::vector<std::complex<float>> spectrum(pairs.size());
    std::ranges::transform(pairs, spectrum.begin(),
                           [](cl_float2 pair) { return std::complex(pair.s[0], pair.s[1]); });
    BOOST_TEST(rounds_to(spectrum, exact_array({12}, host).fft(0)));
    BOOST_TEST(fft_launches(queues, [&] { x += 2 * back(there(x) * 3); }) == 1U);
    BOOST_TEST(rounds_to(download(x), exact_array({12}, host).scaled(7)));
}

BOOST_AUTO_TEST_CASE(mistakes_are_named_and_change_nothing) {
    const queue_list queues = make_queues();
    complex_samples<2> z(queues, {3, 12});
    const vex::multi_array<z_item, 2> empty(queues, {3, 0});
    const vex::FFT<z_item> plan(queues, {12, 3});
    BOOST_TEST(throws([&] { vex::FFT<z_item>(queues, 0); }, {"FFT", "length of 0"}));
    BOOST_TEST(
        throws([&] { vex::FFT<z_item>(queues, {3, 4}, {vex::fft::none, vex::fft::none, vex::fft::forward}); },
               {"2 lengths and 3 directions"}));
    BOOST_TEST(throws([&] { z.array = vex::FFT<z_item>(queues, 35)(z.array.vec()); }, {"FFT", "35", "36"}));
    BOOST_TEST(throws([&] { z.array = plan(z.array); }, {"(12, 3)", "(3, 12)"}));
    BOOST_TEST(throws([&] { vex::vector<z_item>(queues, 7) = plan(z.array.vec()) * 2.0; }, {"7", "36"}));
    BOOST_TEST(throws([&] { z.array = vex::fft(z.array, 0); }, {"fft", "length of 0", ".axis"}));
    BOOST_TEST(throws([&] { z.array = vex::fft(z.array, -1); }, {"length of -1", ".axis"}));
    BOOST_TEST(throws([&] { z.array = vex::ifft(empty); }, {"ifft", "length of 0"}));
    BOOST_TEST(throws([&] { z.array = vex::fft(z.array, {.axis = 2}); }, {"no axis 2"}));
    BOOST_TEST(throws([&] { z.array = vex::fftn(z.array, {.axes = {1, -1}}); }, {"twice"}));
    BOOST_TEST(throws([&] { z.array = vex::fft(z.array, 8); }, {"(3, 12)", "(3, 8)"}));
    BOOST_TEST(
        throws([&] { z.array = vex::convolve(z.array.vec(), z.array); }, {"convolve", "(36)", "(3, 12)"}));
    BOOST_TEST(holds(z.array.vec(), z.host));

    const vex::multi_array<z_item, 2> no_rows = vex::fft(empty, {.axis = 0});
    BOOST_TEST(no_rows.size() == 0U);

    mock_machine machine;
    machine.traits.has_doubles = false;
    const queue_list plain{make_queue(machine)};
    const vex::vector<int> integers(plain, 8);
    BOOST_TEST(throws([&] { vex::FFT<cl_double2>(plain, 8); }, {"no doubles"}));
    BOOST_TEST(throws([&] { vex::vector<float>(vex::abs(vex::fft(integers))); }, {"no doubles"}));
}

BOOST_AUTO_TEST_SUITE_END()
