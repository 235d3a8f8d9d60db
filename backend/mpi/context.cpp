#include <vexil/mpi.hpp>

#include "files/formats.hpp"
#include "mpi/devices.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"

namespace vex::mpi {
namespace {

detail::digest hash_of(const read_options& options) {
    // The binding fails to compile if an option is added.
    const auto& [format, header, weight, names, progress, from, to, comments, needs_weights] = options;
    const auto number_of = [](const auto& choice) { return choice ? 1 + static_cast<unsigned>(*choice) : 0; };
    detail::hasher all;
    all.add(number_of(format)).add(number_of(header)).add(number_of(comments));
    return all.add(weight).add(from).add(to).add(names).add(needs_weights).finish();
}

} // namespace

Context::Context(MPI_Comm ranks, const Filter::General& filter, const options& chosen,
                 const backend::driver& source)
    : Context(std::make_shared<detail::communicator>(ranks, chosen.round_bytes), filter, chosen.devices,
              source) {}

Context::Context(std::shared_ptr<detail::communicator> ranks, const Filter::General& filter,
                 device_choice choice, const backend::driver& source)
    : vex::Context(detail::join_devices(
          ranks, [&] { return device_list(filter, source); }, choice)),
      ranks_(std::move(ranks)) {}

int Context::rank() const {
    return static_cast<int>(ranks_->rank());
}

int Context::ranks() const {
    return static_cast<int>(ranks_->size());
}

bool Context::owns(std::size_t d) const {
    return !detail::is_remote(queue(d));
}

std::pair<std::size_t, std::size_t> Context::own_range(std::size_t size) const {
    const std::vector<std::size_t> offsets = partition(size, queue());
    const auto first = std::ranges::find_if_not(queue(), detail::is_remote);
    const auto last = std::find_if(first, queue().end(), detail::is_remote);
    return {offsets[first - queue().begin()], offsets[last - queue().begin()]};
}

void Context::barrier() const {
    finish();
    ranks_->barrier();
}

void Context::locally(const std::function<void()>& work) const {
    try {
        ranks_->alone(work);
    } catch (...) {
        if (ranks_->is_alone()) throw;
        ranks_->fail(std::current_exception()); // a rank with no others has not failed yet
    }
}

void Context::fail(const std::string& message) const {
    ranks_->fail(std::make_exception_ptr(error(message)));
}

traffic Context::traffic() const {
    return ranks_->traffic();
}

graph_file read_graph(const Context& context, const std::string& path, const read_options& options) {
    detail::shared_call("read_graph", context.queue())
        .argument(path, {})
        .argument("the options", hash_of(options));
    return detail::read_graph_share(path, options, detail::ranks_of(context.queue()));
}

} // namespace vex::mpi
