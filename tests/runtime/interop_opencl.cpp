#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/opencl.hpp>
#include <vexil/vexil.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <sstream>
#include <thread>

// After <vexil/opencl.hpp>, which chooses the version of OpenCL.
#include "drivers/opencl/objects.hpp"

using namespace test;

namespace {

namespace backend = vex::backend;

verdict is_opencl(boost::unit_test::test_unit_id) {
    return holds_or_skips(&driver() == &backend::opencl(), "the backend is not OpenCL");
}

std::vector<int> counting(std::size_t size, int first = 0) {
    return tabulate(size, [&](std::size_t i) { return first + static_cast<int>(i); });
}

cl::Buffer make_buffer(const cl::Context& context, std::vector<int> items) {
    return {context, CL_MEM_COPY_HOST_PTR, items.size() * sizeof(int), items.data()};
}

std::vector<int> read(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t size) {
    std::vector<int> items(size);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, size * sizeof(int), items.data());
    return items;
}

std::string text_of(const void* handle) {
    return (std::ostringstream() << handle).str();
}

bool throws_in_a_forked_child(const std::function<void()>& call) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(60); // turns a hang into a failure
        _exit(throws(call, {"fork"}) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
}

constexpr const char* fill_source =
    "kernel void fill(global int* x, int value) { x[get_global_id(0)] = value; }";

/// Ints to the alignment of any device's sub-buffers.
constexpr std::size_t aligned = 256;

} // namespace

BOOST_AUTO_TEST_SUITE(interop_opencl, *boost::unit_test::precondition(is_opencl))

BOOST_AUTO_TEST_CASE(handles_convert_to_the_cl_classes_and_back_to_themselves) {
    const vex::command_queue queue = make_queues()[0];
    const cl::CommandQueue theirs = queue;
    const cl::Context context(queue.context());
    BOOST_TEST(theirs() == queue());
    BOOST_TEST(context() == backend::get_context_id(queue));
    BOOST_TEST(queue.getInfo<CL_QUEUE_DEVICE>()() == backend::get_device_id(queue));
    BOOST_TEST(queue.device().getInfo<CL_DEVICE_NAME>() == queue.device().name());

    BOOST_CHECK(vex::command_queue(theirs) == queue);
    BOOST_CHECK(vex::adopt(context()) == queue.context());
    BOOST_CHECK(vex::device(theirs.getInfo<CL_QUEUE_DEVICE>()) == queue.device());
    BOOST_CHECK(vex::command_queue(cl::CommandQueue()) == vex::command_queue());

    const cl::NDRange range = backend::ndrange(cl::NDRange(3, 4));
    BOOST_TEST(range.dimensions() == 2U);
    BOOST_TEST(range.get()[1] == 4U);
    BOOST_TEST(throws([&] { queue.raw<backend::api::cuda>(); }, {"OpenCL", "CUDA"}));
}

BOOST_AUTO_TEST_CASE(a_context_takes_cl_filters_and_lists) {
    const vex::command_queue queue = make_queues()[0];
    const auto is_ours = [&](const cl::Device& device) { return device() == queue.device()(); };
    const vex::Context timed(vex::Filter::Any && is_ours, CL_QUEUE_PROFILING_ENABLE);
    BOOST_REQUIRE(timed.size() == 1U);
    const backend::event marker = backend::enqueue_marker(timed.queue(0));
    marker.wait();
    BOOST_CHECK_NO_THROW(marker.getProfilingInfo<CL_PROFILING_COMMAND_END>());

    const std::vector<cl::CommandQueue> queues = timed;
    BOOST_CHECK(vex::Context(std::vector<cl::Context>{timed.context(0)}, queues).queue() == timed.queue());
    BOOST_TEST((std::ostringstream() << cl::Error(-5, "call")).str() == "call (-5)");
}

BOOST_AUTO_TEST_CASE(the_callers_queue_and_buffer_are_used_in_place_and_retained) {
    const cl::Device device = make_queues()[0].device();
    vex::vector<int> x;
    cl::Buffer buffer;
    {
        const cl::Context context(device);
        const cl::CommandQueue queue(context, device);
        buffer = make_buffer(context, counting(100));
        x = vex::adopt<int>(vex::adopt(queue()), buffer());
        BOOST_CHECK(vex::adopt(queue()) == x.queue_list()[0]);
    }
    x += 1;
    BOOST_TEST(x(0).raw() == buffer());
    BOOST_TEST(backend::get_statistics(x.queue_list()).allocations == 0U);
    BOOST_TEST(holds(read(x.queue_list()[0], buffer, 100), counting(100, 1)));
}

BOOST_AUTO_TEST_CASE(a_context_of_several_devices_shares_its_buffers) {
    // Older bindings give a cl_platform_id here, and newer ones a cl::Platform.
    const cl::Platform platform(make_queues()[0].device().getInfo<CL_DEVICE_PLATFORM>());
    std::vector<cl::Device> devices;
    platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
    const cl::Context context(devices);
    const cl::Buffer buffer = make_buffer(context, counting(100));
    int added = 0;
    for (const cl::Device& device : {devices.front(), devices.back()}) {
        vex::vector<int> x(vex::command_queue(context, device), buffer);
        x += 1;
        BOOST_TEST(x.queue_list()[0].device()() == device());
        BOOST_TEST(holds(x, counting(100, ++added)));
    }
}

BOOST_AUTO_TEST_CASE(aliasing_is_seen_between_adoptions_and_sub_buffers) {
    const vex::command_queue queue = make_queues()[0];
    constexpr std::size_t size = 100'000;
    const vex::vector<int> whole({queue}, counting(size + aligned));
    BOOST_TEST(vex::vector<int>(queue, whole(0).raw_buffer()).size() == whole.size());

    const cl_buffer_region region{aligned * sizeof(int), size * sizeof(int)};
    const cl::Buffer tail = whole(0).raw_buffer().createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region);
    vex::vector<int> shifted(queue, tail);
    const vex::vector<int> head = vex::adopt<int>(queue, whole(0).raw(), size);
    shifted = head;
    BOOST_TEST(holds(shifted, counting(size)));
    BOOST_TEST(holds(read(queue, shifted(0).raw_buffer(), size), counting(size)));
}

BOOST_AUTO_TEST_CASE(a_buffer_on_unaligned_host_memory_works) {
    const vex::command_queue queue = make_queues()[0];
    std::vector<int> host = counting(1001);
    const cl::Buffer buffer(queue.context(), CL_MEM_USE_HOST_PTR, 1000 * sizeof(int), &host[1]);
    vex::vector<int> x(queue, buffer);
    x += 1;
    BOOST_TEST(holds(x, counting(1000, 2)));
}

BOOST_AUTO_TEST_CASE(a_buffer_that_was_handed_out_is_not_recycled) {
    const vex::command_queue queue = make_queues()[0];
    const cl::Buffer kept = vex::vector<int>({queue}, counting(100))(0).raw_buffer();
    const vex::vector<int> next({queue}, counting(100, 7));
    BOOST_TEST(holds(read(queue, kept, 100), counting(100)));
}

BOOST_AUTO_TEST_CASE(programs_kernels_and_events_cross_both_ways) {
    const vex::command_queue queue = make_queues()[0];
    const cl::CommandQueue other(queue.context(), queue.device());
    const vex::vector<int> x({queue}, counting(4));

    cl::Kernel theirs = backend::kernel(queue, fill_source, "fill").get();
    theirs.setArg(0, x(0).raw_buffer());
    theirs.setArg(1, 5);
    cl::Event done;
    const std::vector<cl::Event> earlier{backend::enqueue_marker(queue)};
    other.enqueueNDRangeKernel(theirs, cl::NullRange, 4, 1, &earlier, &done);
    other.flush();
    backend::enqueue_barrier(queue, {done});
    BOOST_TEST(holds(x, {5, 5, 5, 5}));

    const cl::Program program = backend::build_sources(queue, fill_source);
    backend::kernel(queue, program, "fill").config(cl::NDRange(2), 1)(queue, x(0).raw_buffer(), 6);
    backend::kernel(queue, theirs).config(1, 1)(queue, x(0), 7);
    BOOST_TEST(holds(x, {7, 6, 5, 5}));
}

BOOST_AUTO_TEST_CASE(our_queue_takes_the_common_calls_of_a_cl_queue) {
    const vex::command_queue queue = make_queues()[0];
    const std::vector<cl::CommandQueue> theirs{queue};
    const vex::vector<int> x(theirs, counting(4));
    const vex::vector<int> y(theirs, 4);
    BOOST_TEST((x.queue_list()[0] == queue));
    static_assert(std::constructible_from<vex::Reductor<int>, decltype(theirs)>);

    cl::Kernel fill = backend::kernel(queue, fill_source, "fill").get();
    fill.setArg(0, x(0).raw_buffer());
    fill.setArg(1, 5);
    cl::Event done;
    queue.enqueueNDRangeKernel(fill, cl::NullRange, 2, cl::NullRange, nullptr, &done);
    done.wait();

    int item = 9;
    queue.enqueueWriteBuffer(x(0), CL_TRUE, 0, sizeof item, &item);
    queue.enqueueCopyBuffer(x(0), y(0), 0, 0, 4 * sizeof item);
    queue.enqueueReadBuffer(y(0), CL_TRUE, 3 * sizeof item, sizeof item, &item);
    BOOST_TEST(holds(y, {9, 5, 2, 3}));
    BOOST_TEST(item == 3);
}

BOOST_AUTO_TEST_CASE(cl_local_gives_shared_memory) {
    const vex::command_queue queue = make_queues()[0];
    const vex::vector<int> x({queue}, counting(4));
    backend::kernel reverse(queue, R"(
        kernel void reverse(local int* held, global int* x) {
            held[get_local_id(0)] = x[get_local_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            x[get_local_id(0)] = held[3 - get_local_id(0)];
        })",
                            "reverse");
    reverse.push_arg(cl::Local(4 * sizeof(int)));
    reverse.config(1, 4)(queue, x(0));
    BOOST_TEST(holds(x, {3, 2, 1, 0}));
}

BOOST_AUTO_TEST_CASE(a_users_kernel_takes_a_sub_range_that_is_aligned) {
    const vex::command_queue queue = make_queues()[0];
    const vex::vector<int> x({queue}, std::vector(aligned + 2, 0));
    const auto from = [&](std::size_t first) {
        return vex::device_vector<int>(x(0).window(first * sizeof(int), sizeof(int)));
    };
    backend::kernel fill(queue, fill_source, "fill");
    fill.config(1, 1)(queue, from(aligned), 9);
    std::vector<int> expected(x.size());
    expected[aligned] = 9;
    BOOST_TEST(holds(x, expected));
    BOOST_TEST(throws([&] { fill(queue, from(3), 9); }, {"byte 12", "multiple of"}));
    BOOST_TEST(throws([&] { from(3).raw(); }, {"byte 12", "multiple of"}));
}

BOOST_AUTO_TEST_CASE(a_thread_gets_only_so_far_ahead_of_its_copies_between_contexts) {
    constexpr int rounds = 300;
    const queue_list queues = make_queues(2);
    vex::vector<int> x(queues, 1000, 1);
    const auto add_first_to_last = [&] { vex::subrange(x, 999, 1000) += vex::subrange(x, 0, 1); };
    add_first_to_last(); // PoCL waits for a kernel's first launch
    const vex::recording step = vex::record(queues, add_first_to_last);

    cl::UserEvent gate{cl::Context(queues[0].context())};
    const std::vector<cl::Event> awaited{gate};
    cl::CommandQueue(queues[0]).enqueueBarrierWithWaitList(&awaited);
    std::atomic<int> queued = 0;
    std::thread caller([&] {
        for (; queued < rounds; ++queued)
            add_first_to_last();
    });
    constexpr std::chrono::milliseconds pause(100);
    for (int polls = 0; polls < 600 && queued < 128; ++polls)
        std::this_thread::sleep_for(pause);
    std::this_thread::sleep_for(pause);
    BOOST_TEST(queued == 128);
    BOOST_TEST(throws_in_a_forked_child([&] { step.replay(); }));

    gate.setStatus(CL_COMPLETE);
    caller.join();
    BOOST_TEST(holds(x, tabulate(1000, [](std::size_t i) { return i == 999 ? 2 + rounds : 1; })));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_adopted_is_named) {
    const queue_list queues = make_queues(2);
    const cl::Buffer buffer = make_buffer(queues[0].context(), counting(10));
    BOOST_TEST(throws([&] { vex::adopt<int>(queues[1], buffer()); }, {text_of(buffer()), "another context"}));
    BOOST_TEST(throws([&] { vex::vector<int>(queues[1], buffer); }, {text_of(buffer()), "another context"}));
    BOOST_TEST(throws([&] { vex::adopt<int>(queues[0], buffer(), 11); }, {"11 items", "room for 10"}));
    BOOST_TEST(throws([&] { vex::adopt<int>(queues[0], cl_mem{}); }, {"cl_mem", "null"}));
    BOOST_TEST(throws([&] { vex::adopt(cl_command_queue{}); }, {"cl_command_queue", "null"}));

    const cl::CommandQueue unordered(queues[0].context(), queues[0].device(),
                                     CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    BOOST_TEST(throws([&] { vex::adopt(unordered()); }, {text_of(unordered()), "out of order"}));
}

BOOST_AUTO_TEST_CASE(a_device_needs_a_compiler_and_loops_that_run_to_their_end) {
    const auto obstacle = [](const char* name, cl_bool has_compiler) {
        vex::detail::device_traits device;
        device.name = name;
        return vex::detail::opencl::obstacle_to(device, has_compiler);
    };
    BOOST_TEST(obstacle("pthread-skylake", CL_TRUE).empty());
    BOOST_TEST(mentions(obstacle("pthread-skylake", CL_FALSE), {"pthread-skylake", "no compiler"}));
    BOOST_TEST(mentions(obstacle("llvmpipe (LLVM 15.0.6, 256 bits)", CL_TRUE), {"loops", "pocl-opencl-icd"}));
}

BOOST_AUTO_TEST_SUITE_END()
