// What VexCL has only on OpenCL: images, and lists of the cl:: classes.
#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexcl/image.hpp>

using namespace test;

namespace {

verdict runs_on_opencl(boost::unit_test::test_unit_id) {
    return holds_or_skips(&driver() == &vex::backend::opencl(), "the backend is not OpenCL");
}

} // namespace

BOOST_AUTO_TEST_SUITE(vexcl_opencl, *boost::unit_test::precondition(runs_on_opencl))

BOOST_AUTO_TEST_CASE(a_function_reads_an_image) {
    const queue_list queues = make_queues();
    std::vector<float> pixels{1, 2, 3, 4, 5, 6};
    const cl::Image2D image(queues[0].context(), CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                            cl::ImageFormat(CL_R, CL_FLOAT), 3, 2, 0, pixels.data());
    VEX_FUNCTION(float, pixel, (cl::Image2D, from)(int, x)(int, y),
                 return read_imagef(from, (int2)(x, y)).x;);

    vex::vector<float> row(queues, 3);
    row = 10 * pixel(image, vex::element_index(), 1);
    BOOST_TEST(holds(row, {40, 50, 60}));

    const vex::vector<int> columns(queues, {2, 0});
    BOOST_TEST(holds(vex::vector<float>(pixel(image, columns, columns / 2)), {6, 1}));
    BOOST_TEST(vex::Reductor<float>(queues)(pixel(image, vex::element_index(0, 3), 0) * row) == 320);
    BOOST_TEST(holds(vex::vector<float>(vex::permutation(columns)(pixel(image, vex::element_index(0, 3), 0))),
                     {3, 1}));

    BOOST_TEST(throws([&] { row = pixel(image, columns, 0); }, {"sizes must match"}));
    BOOST_TEST(throws([&] { vex::vector<float>(make_queues(2), 3) = pixel(image, 0, 0); }, {"one device"}));
}

BOOST_AUTO_TEST_CASE(lists_of_handles_convert_both_ways) {
    const queue_list ours = make_queues(2);
    const std::vector<cl::CommandQueue> theirs = ours;
    queue_list again;
    again = theirs;
    BOOST_TEST((again == ours));

    const vex::scoped_program_header header(theirs, "// from a list");
    BOOST_TEST(mentions(vex::get_program_header(ours[1]), {"from a list"}));
    vex::multivector<int, 2> both(theirs, 5);
    both.resize(theirs, 6);
    BOOST_TEST((both.queue_list() == ours));
    vex::profiler<> timer(theirs);
    timer.tic_cl("nothing");
    BOOST_TEST(timer.toc() >= 0);

    const std::vector<cl::Device> devices = vex::device_list(wanted_devices(), driver());
    BOOST_TEST((std::vector<vex::device>(devices).front() == ours[0].device()));
}

BOOST_AUTO_TEST_SUITE_END()
