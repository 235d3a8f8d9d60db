#include "mpi/devices.hpp"

#include "base/message.hpp"
#include "runtime/queues/state.hpp"

namespace vex::detail {
namespace {

template <class Traits, class Visit>
void for_each_trait(Traits& traits, const Visit& visit) {
    // The binding fails to compile if a trait is added.
    auto& [language, name, vendor, platform, extensions, software, identity, is_cpu, is_gpu, is_accelerator,
           has_doubles, has_wide_atomics, blocks_make_progress, understates_block_limits, family,
           opencl_version, compute_capability, compute_units, max_threads, shared_bytes, sized_shared_bytes,
           parameter_bytes, cache_bytes, memory_bytes, max_buffer_bytes] = traits;
    [&](auto&... each) {
        (visit(each), ...);
    }(language, name, vendor, platform, extensions, software, identity, is_cpu, is_gpu, is_accelerator,
      has_doubles, has_wide_atomics, blocks_make_progress, understates_block_limits, family, opencl_version,
      compute_capability, compute_units, max_threads, shared_bytes, sized_shared_bytes, parameter_bytes,
      cache_bytes, memory_bytes, max_buffer_bytes);
}

bool are_of_one_model(const device_traits& a, const device_traits& b) {
    return a.language == b.language && a.name == b.name && a.software == b.software &&
           a.compute_units == b.compute_units;
}

std::span<const backend::device> share_of_node(std::span<const backend::device> devices,
                                               const communicator& ranks) {
    const std::size_t rank = ranks.rank_in_node();
    if (devices.size() < ranks.ranks_in_node()) return devices.subspan(rank % devices.size(), 1);
    const auto start_of = [&](std::size_t each) { return devices.size() * each / ranks.ranks_in_node(); };
    return devices.subspan(start_of(rank), start_of(rank + 1) - start_of(rank));
}

} // namespace

vex::Context join_devices(const std::shared_ptr<communicator>& ranks,
                          const std::function<std::vector<backend::device>()>& find,
                          mpi::device_choice choice) {
    queue_list own;
    std::string description;
    ranks->alone([&] {
        const std::vector<backend::device> found = find();
        if (found.empty()) throw_no_devices();
        for (const backend::device& device :
             choice == mpi::device_choice::all ? found : share_of_node(found, *ranks)) {
            for_each_trait(device.traits(), [&](const auto& trait) { pack(description, trait); });
            pack(description, weight_of(own.emplace_back(backend::context(device))));
        }
    });

    std::vector<backend::context> contexts;
    queue_list queues;
    const std::vector<std::string> descriptions = ranks->gather(std::move(description));
    for (std::size_t owner = 0; owner < ranks->size(); ++owner) {
        std::string_view unread = descriptions[owner];
        for (std::size_t number = 0; !unread.empty(); ++number) {
            device_traits traits;
            for_each_trait(traits, [&](auto& trait) { unpack(unread, trait); });
            if (owner == ranks->rank())
                queues.push_back(own[number]);
            else
                queues.emplace_back(backend::context(make_remote_device(traits, owner)));
            queues.back().state().weight = unpacked<double>(unread);
            contexts.push_back(queues.back().context());
            if (ranks->size() > 1)
                contexts.back().state().place = {ranks, owner,
                                                 are_of_one_model(traits, queues.front().device().traits())};
        }
    }
    return {std::move(contexts), std::move(queues)};
}

} // namespace vex::detail
