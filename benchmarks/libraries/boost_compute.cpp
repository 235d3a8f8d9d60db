#include "libraries/libraries.hpp"

#include <boost/compute/algorithm/copy.hpp>
#include <boost/compute/algorithm/fill.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/system.hpp>
#include <boost/version.hpp>

#include <cstdint>
#include <string>

namespace bench {

namespace {

namespace compute = boost::compute;

/// A shared handle: copies refer to the same items.
template <class T>
class compute_array {
public:
    compute_array(const compute::command_queue& queue, std::size_t size)
        : queue_(queue), buffer_(queue.get_context(), size * sizeof(T)), size_(size) {}

    compute_array(const compute::command_queue& queue, const host_array<T>& host)
        : compute_array(queue, host.size()) {
        queue_.enqueue_write_buffer(buffer_, 0, buffer_.size(), host.data());
    }

    compute::buffer_iterator<T> begin() const { return {buffer_, 0}; }
    compute::buffer_iterator<T> end() const { return {buffer_, size_}; }

    void poison() const { compute::fill(begin(), end(), poison_value<T>, queue_); }

    host_array<T> read() const {
        host_array<T> host(size_);
        queue_.enqueue_read_buffer(buffer_, 0, buffer_.size(), host.data());
        return host;
    }

private:
    mutable compute::command_queue queue_;
    compute::buffer buffer_;
    std::size_t size_;
};

class entries {
public:
    explicit entries(const compute::device& device) : queue_(compute::context(device), device) {}

    contender operator()(const copy& work) const {
        const compute_array<float> x = on_device(work.x);
        const compute_array<float> y(queue_, work.x.size());
        const auto call = [=](compute::command_queue& queue) {
            compute::copy(x.begin(), x.end(), y.begin(), queue);
        };
        return make_contender(work, completed(call), y);
    }

    contender operator()(const saxpy& work) const {
        const compute_array<float> x = on_device(work.x);
        const compute_array<float> z = on_device(work.z);
        const compute_array<float> y(queue_, work.x.size());
        const auto call = [=](compute::command_queue& queue) {
            compute::transform(x.begin(), x.end(), z.begin(), y.begin(), compute::_1 + 2 * compute::_2,
                               queue);
        };
        return make_contender(work, completed(call), y);
    }

    contender operator()(const sum& work) const {
        const compute_array<float> x = on_device(work.x);
        const host_array<float> total(1);
        const auto call = [=](compute::command_queue& queue) {
            compute::reduce(x.begin(), x.end(), total.data(), queue);
        };
        return make_contender(work, completed(call), total);
    }

    template <class T>
        requires std::is_arithmetic_v<T>
    contender operator()(const scan<T>& work) const {
        const compute_array<T> x = on_device(work.x);
        const compute_array<T> y(queue_, work.x.size());
        const auto call = [=](compute::command_queue& queue) {
            compute::inclusive_scan(x.begin(), x.end(), y.begin(), queue);
        };
        return make_contender(work, completed(call), y);
    }

    contender operator()(const reduce_by_key<std::uint32_t, float>& work) const {
        const compute_array<std::uint32_t> keys = on_device(work.keys);
        const compute_array<float> values = on_device(work.values);
        const compute_array<std::uint32_t> run_keys(queue_, work.runs());
        const compute_array<float> totals(queue_, work.runs());
        const host_array<std::uint32_t> count(1);
        const auto call = [=](compute::command_queue& queue) {
            const auto ends = compute::reduce_by_key(keys.begin(), keys.end(), values.begin(),
                                                     run_keys.begin(), totals.begin(), queue);
            count[0] = static_cast<std::uint32_t>(ends.first - run_keys.begin());
        };
        return make_contender(work, completed(call), run_keys, totals, count);
    }

private:
    template <class T>
    const compute_array<T>& on_device(const input<T>& items) const {
        return items.copy_in("Boost.Compute",
                             [&](const host_array<T>& host) { return compute_array<T>(queue_, host); });
    }

    template <class Call>
    std::function<void()> completed(Call call) const {
        return [call, queue = queue_]() mutable {
            call(queue);
            queue.finish();
        };
    }

    compute::command_queue queue_;
};

} // namespace

library boost_compute_library(const std::string& device_name) {
    const std::string version =
        std::to_string(BOOST_VERSION / 100000) + "." + std::to_string(BOOST_VERSION / 100 % 1000);
    return make_library("Boost.Compute", version + ", on the same OpenCL device",
                        entries(compute::system::find_device(device_name)));
}

} // namespace bench
