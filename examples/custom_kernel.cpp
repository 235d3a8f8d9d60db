// Kernels of your own, written once for OpenCL and CUDA: source_generator writes the text, backend::kernel
// builds and launches it, and a kernel_cache keeps it for as long as its context lives.
#include "expect.hpp"

#include <vexil/vexil.hpp>

#include <boost/mpl/for_each.hpp>
#include <boost/mpl/size.hpp>
#include <boost/mpl/vector.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace {

/// Multiplies each item by a factor.
template <class T>
vex::backend::kernel scale_kernel(const vex::backend::command_queue& queue) {
    static vex::kernel_cache cache;
    if (const auto found = cache.find(queue); found != cache.end()) return found->second;

    vex::backend::source_generator src(queue);
    src.begin_kernel("scale");
    src.begin_kernel_parameters();
    src.parameter<std::size_t>("n");
    src.parameter<T>("factor");
    src.parameter<vex::global_ptr<T>>("items");
    src.end_kernel_parameters();
    src.grid_stride_loop("i").open("{");
    src.new_line() << "items[i] *= factor;";
    src.close("}");
    src.end_kernel();

    return cache.insert(queue, vex::backend::kernel(queue, src.str(), "scale"))->second;
}

template <class T>
void scale(vex::vector<T>& items, T factor) {
    for (std::size_t d = 0; d < items.nparts(); ++d) {
        if (items.part_size(d) == 0) continue;
        const vex::backend::command_queue& queue = items.queue_list()[d];
        scale_kernel<T>(queue)(queue, items.part_size(d), factor, items(d));
    }
}

/// Marks the items that start a run of equal keys. `Keys` is an MPL list with the type of each key column,
/// and `Equal` takes one item's keys and then the next one's. This uses the spellings of early VexCL
/// programs.
template <class Keys, class Equal>
vex::backend::kernel run_starts_kernel(const vex::backend::command_queue& queue) {
    static vex::detail::kernel_cache cache;
    const auto key = vex::backend::cache_key(queue);
    if (const auto found = cache.find(key); found != cache.end()) return found->second;

    vex::backend::source_generator src(queue);
    Equal::define(src, "equal");

    src.kernel("run_starts").open("(").parameter<std::size_t>("n");
    boost::mpl::for_each<Keys>(vex::detail::pointer_param<vex::global_ptr, true>(src, "keys"));
    src.parameter<vex::global_ptr<int>>("starts").close(")").open("{");

    src.grid_stride_loop("i").open("{");
    src.new_line() << "starts[i] = i == 0 || !equal(";
    const char* separator = "";
    for (const char* position : {"i - 1", "i"})
        for (int column = 0; column < boost::mpl::size<Keys>::value; ++column)
            src << std::exchange(separator, ", ") << "keys" << column << '[' << position << ']';
    src << ");";
    src.close("}").close("}");

    return cache.insert(std::make_pair(key, vex::backend::kernel(queue, src.str(), "run_starts")))
        .first->second;
}

/// The vectors must be on one device.
template <class Equal, class... Key>
void mark_run_starts(const Equal&, vex::vector<int>& starts, const vex::vector<Key>&... keys) {
    const vex::backend::command_queue& queue = starts.queue_list().front();
    vex::backend::kernel kernel = run_starts_kernel<boost::mpl::vector<Key...>, Equal>(queue);
    kernel.push_arg(starts.size());
    (kernel.push_arg(keys(0)), ...);
    kernel.push_arg(starts(0));
    kernel(queue);
}

} // namespace

int main() {
    const vex::Context all_devices(vex::Filter::Env);
    vex::vector<float> x(all_devices, {1, 2, 3});
    scale(x, 10.0f);
    scale(x, 0.5f); // finds the kernel in the cache
    expect(x, {5, 10, 15});

    const vex::Context one_device(vex::Filter::Env && vex::Filter::Count(1));
    const vex::vector<std::int64_t> sensor(one_device, {1, 1, 1, 2, 2});
    const vex::vector<float> hour(one_device, {0.25, 0.5, 1.5, 1.5, 1.75});
    VEX_FUNCTION(bool, same_sensor_and_hour, (std::int64_t, s1)(float, h1)(std::int64_t, s2)(float, h2),
                 return s1 == s2 && floor(h1) == floor(h2););

    vex::vector<int> starts(one_device, sensor.size());
    mark_run_starts(same_sensor_and_hour, starts, sensor, hour);
    expect(starts, {1, 0, 1, 1, 0});
}
