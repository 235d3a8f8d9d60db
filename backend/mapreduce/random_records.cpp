#include "base/text.hpp"
#include "mapreduce/dataset.hpp"
#include "mapreduce/tasks.hpp"

#include <vexil/compiled/generate/random_info.hpp>
#include <vexil/mapreduce/random.hpp>

#include <limits>

namespace vex::detail::mapreduce {
namespace {

/// Adds to the map what draws a key or a value, and returns the argument for `emit`. Each part has a stream
/// of its own. A string's letters come from the stream that its first number seeds.
std::string draw_part(function_info& map, const type_ref& type, const char* part, int stream) {
    const type_ref& drawn = is_string(type) ? type_of<std::uint32_t>() : type;
    map.dependencies.push_back(
        {formatted("random_{}", part), make_uniform_random(random_method::philox, drawn)});
    std::string number = formatted("random_{}(index, 2 * seed + {})", part, stream);
    if (!is_string(type)) return number;
    map.body += formatted("const uint {} = {};\nfor (uint i = 0; i <= {} % longest; ++i) put_{}('a' + "
                          "random_{}(i, {}) % 26);\n",
                          part, number, part, part, part, part);
    return "no_bytes()";
}

} // namespace

dataset_ref random_dataset(const queue_list& queues, const type_ref& key, const type_ref& value,
                           std::size_t size, std::uint32_t seed, std::uint32_t longest) {
    if (longest == 0)
        throw error("random_records: the longest string has 0 letters; it must have at least 1");
    function_info map{.name = "map",
                      .result = type_of<void>(),
                      .parameters = {{type_of<std::uint64_t>(), "index"},
                                     {type_of<std::uint32_t>(), "seed"},
                                     {type_of<std::uint32_t>(), "longest"}},
                      .body = ""};
    const std::string drawn_key = draw_part(map, key, "key", 0);
    const std::string drawn_value = draw_part(map, value, "value", 1);
    map.body += formatted("emit({}, {});", drawn_key, drawn_value);
    const stage drawing{make_function(std::move(map)), key, value};

    const job_setting setting("random_records", queues);
    const layout shape = layout::share(queues, size);
    dataset_builder results(setting, key, value);
    const auto draw = [&](std::size_t device) {
        const std::size_t part = setting.first_device + device;
        const std::size_t own = shape.part_size(part);
        run_tasks(setting, drawing,
                  {device, own, {indices(own, shape.offsets[part]), scalar_of(seed), scalar_of(longest)}},
                  std::numeric_limits<std::size_t>::max(), results);
    };
    setting.ranks.alone([&] { setting.for_each_device(draw); });
    return std::move(results).finish();
}

} // namespace vex::detail::mapreduce
