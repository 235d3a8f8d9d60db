// These need a GPU. They reach the driver through the library's table, so the tests start without one.
#include "drivers/cuda/api.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexcl/detail/textures.hpp>
#include <vexil/cuda.hpp>
#include <vexil/vexil.hpp>

#include <dlfcn.h>

#include <sstream>

using namespace test;

namespace {

namespace backend = vex::backend;
using vex::detail::cuda::api;

constexpr backend::api cuda = backend::api::cuda;

verdict is_cuda(boost::unit_test::test_unit_id) {
    return holds_or_skips(&driver() == &backend::cuda(), "it needs a GPU, and VEXIL_TEST_BACKEND=cuda");
}

std::vector<int> counting(std::size_t size, int first = 0) {
    return tabulate(size, [&](std::size_t i) { return first + static_cast<int>(i); });
}

std::string text_of(const void* address) {
    return (std::ostringstream() << address).str();
}

/// A function of the driver that the library has no use for.
template <class Function>
Function* driver_function(const char* name) {
    return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name));
}

/// A stream and some counting ints, as another library would make them.
struct callers_objects {
    static constexpr std::size_t size = 1'000'000;

    callers_objects() {
        backend::select_context(ours);
        BOOST_REQUIRE(api().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS);
        BOOST_REQUIRE(api().cuMemAlloc(&address, size * sizeof(int)) == CUDA_SUCCESS);
        api().cuMemcpyHtoDAsync(address, counting(size).data(), size * sizeof(int), stream);
        api().cuStreamSynchronize(stream);
    }
    callers_objects(const callers_objects&) = delete;
    callers_objects& operator=(const callers_objects&) = delete;
    ~callers_objects() {
        BOOST_TEST(api().cuMemFree(address) == CUDA_SUCCESS);
        BOOST_TEST(api().cuStreamDestroy(stream) == CUDA_SUCCESS);
    }

    int* items() const { return vex::detail::from_handle<int*>(address); }

    std::vector<int> read() const {
        std::vector<int> host(size);
        api().cuMemcpyDtoHAsync(host.data(), address, size * sizeof(int), stream);
        api().cuStreamSynchronize(stream);
        return host;
    }

    vex::command_queue ours = make_queues()[0];
    CUstream stream = nullptr;
    CUdeviceptr address = 0;
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(interop_cuda, callers_objects, *boost::unit_test::precondition(is_cuda))

BOOST_AUTO_TEST_CASE(handles_come_back_as_themselves) {
    BOOST_CHECK(vex::adopt(ours.raw<cuda>()) == ours);
    BOOST_TEST(vex::adopt(ours.context().raw<cuda>()).raw<cuda>() == ours.context().raw<cuda>());
    const vex::command_queue adopted = vex::adopt(stream);
    BOOST_CHECK(vex::adopt(stream) == adopted);
    BOOST_TEST(adopted.raw<cuda>() == stream);

    const backend::context second = make_queues(2)[1].context();
    if (second.device() == ours.device()) BOOST_CHECK(vex::adopt(second, stream).context() == second);
    BOOST_TEST(throws([&] { ours.raw<backend::api::opencl>(); }, {"CUDA", "OpenCL"}));
}

BOOST_AUTO_TEST_CASE(the_callers_stream_and_memory_are_used_in_place) {
    const vex::command_queue queue = vex::adopt(stream);
    vex::vector<int> x = vex::adopt(queue, items(), size);
    x = size - x;
    BOOST_TEST(backend::get_statistics(queue).allocations == 0U);
    vex::sort(x);
    BOOST_TEST(x(0).raw_ptr() == items());
    BOOST_TEST(holds(read(), counting(size, 1)));
}

BOOST_AUTO_TEST_CASE(the_default_stream_and_the_callers_events_can_be_adopted) {
    const vex::command_queue queue = vex::adopt(CUstream{});
    vex::vector<int> x = vex::adopt<int>(queue, address, size);
    x += 1;
    const backend::event marker = backend::enqueue_marker(queue);
    backend::enqueue_barrier(vex::adopt(stream), {vex::adopt(marker.raw<cuda>())});
    BOOST_TEST(holds(read(), counting(size, 1)));
}

BOOST_AUTO_TEST_CASE(unaligned_pointers_work_and_their_overlap_is_seen) {
    const vex::vector<int> head = vex::adopt(ours, items() + 1, size - 4);
    vex::vector<int> shifted = vex::adopt(ours, items() + 3, size - 4);
    shifted = head;
    BOOST_TEST(holds(shifted, counting(size - 4, 1)));
    shifted = -shifted;
    vex::sort(shifted);
    BOOST_TEST(holds(shifted, counting(size - 4, 4 - static_cast<int>(size))));
}

BOOST_AUTO_TEST_CASE(our_memory_comes_back_as_itself_and_is_not_recycled) {
    int* handed_out = nullptr;
    {
        const vex::vector<int> neighbour({ours}, 100);
        const vex::vector<int> x({ours}, counting(100));
        handed_out = x(0).raw_ptr();
        const vex::vector<int> again = vex::adopt(ours, handed_out + 1, 99);
        BOOST_CHECK(again(0).memory() == x(0).memory());
        BOOST_TEST(holds(again, counting(99, 1)));
        BOOST_TEST(throws([&] { vex::adopt(ours, handed_out, 101); }, {"101 items", "room for 100"}));
    }
    BOOST_TEST(backend::get_statistics(ours).pooled_bytes == 512U);
}

BOOST_AUTO_TEST_CASE(a_users_kernel_takes_any_sub_range) {
    const vex::vector<int> x = vex::adopt(ours, items() + 3, 2);
    backend::kernel mark(ours, R"(extern "C" __global__ void mark(int* x) { x[1] = -1; })", "mark");
    mark.config(1, 1)(ours, x(0));
    BOOST_TEST(holds(x, {3, -1}));
    BOOST_TEST(mark.get<cuda>() != nullptr);
}

BOOST_AUTO_TEST_CASE(a_function_reads_the_callers_texture) {
    CUDA_RESOURCE_DESC resource{};
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {address, CU_AD_FORMAT_SIGNED_INT32, 1, size * sizeof(int)};
    CUDA_TEXTURE_DESC reading{};
    reading.flags = CU_TRSF_READ_AS_INTEGER;
    CUtexObject texture = 0;
    const auto create = driver_function<decltype(cuTexObjectCreate)>("cuTexObjectCreate");
    BOOST_REQUIRE(create(&texture, &resource, &reading, nullptr) == CUDA_SUCCESS);

    VEX_FUNCTION(int, texel, (vex::cuda_tex_object, from)(int, i), return tex1Dfetch<int>(from, i););
    vex::vector<int> x({ours}, size);
    x = texel(vex::wrap(texture), vex::element_index()) + 5;
    BOOST_TEST(holds(x, counting(size, 5)));
    BOOST_TEST(driver_function<decltype(cuTexObjectDestroy)>("cuTexObjectDestroy")(texture) == CUDA_SUCCESS);
}

BOOST_AUTO_TEST_CASE(what_cannot_be_adopted_is_named) {
    std::vector<int> host(4);
    BOOST_TEST(
        throws([&] { vex::adopt(ours, host.data(), 4); }, {text_of(host.data()), "not device memory"}));
    BOOST_TEST(throws([&] { vex::adopt<int>(ours, CUdeviceptr{}, 4); }, {"null"}));
    BOOST_TEST(throws([&] { vex::adopt(ours, items() + 1, size); }, {"1000000 items", "room for 999999"}));
    BOOST_TEST(throws([&] { vex::adopt<int>(ours, address + 2, 4); }, {"not aligned", "4 bytes"}));
    BOOST_TEST(throws([&] { vex::adopt(CU_STREAM_PER_THREAD); }, {"cudaStreamPerThread"}));
    BOOST_TEST(vex::adopt<int>(ours, CUdeviceptr{}, 0).size() == 0U);
}

BOOST_AUTO_TEST_SUITE_END()
