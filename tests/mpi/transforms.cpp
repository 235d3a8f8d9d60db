// Fourier transforms across ranks.
#include "mpi/ranks.hpp"
#include "support/spectra.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(mpi_transforms, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(ranks_share_a_batch_and_send_nothing) {
    const sample_signal<std::complex<double>, 2> x(world(), {7, 12});
    vex::multi_array<std::complex<double>, 2> y(world(), {7, 12});
    const vex::mpi::traffic sent = traffic_of(world(), [&] { y = vex::fft(x.array); });
    BOOST_TEST(sent.messages_received == 0U);
    BOOST_TEST(rounds_to(download(y.vec()), x.exact.fft(1)));
}

BOOST_AUTO_TEST_CASE(ranks_trade_rows_for_columns) {
    const sample_signal<std::complex<double>, 2> x(world(), {12, 12});
    BOOST_TEST(gives<2>(vex::fft2(x.array), x.exact.fft(1).fft(0)));
    const sample_signal<std::complex<double>, 1> line(world(), {12});
    BOOST_TEST(gives<1>(vex::ifft(line.array), line.exact.ifft(0)));
}

BOOST_AUTO_TEST_SUITE_END()
