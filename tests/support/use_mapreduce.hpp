// Calls that reach the device functions of MapReduce, on a mock machine, where no map emits anything.
#pragma once

#include "columns/string_cell.hpp"
#include "columns/string_order.hpp"
#include "mapreduce/string_totals.hpp"
#include "support/jobs.hpp"

namespace test {

inline void use_mapreduce(const vex::command_queue& queue) {
    using namespace vex::detail;
    using namespace vex::detail::mapreduce;
    vex::map_reduce(compose_by_piece(), vex::text({queue}, "some text"));
    vex::map_records(keep_odd_numbers(), vex::vector<int>({queue}, 2));

    const device_column strings(type_of<vex::bytes>(), queue, 2, 2);
    number_strings(strings.packed());
    argsort_strings(strings, direction::ascending);

    job_info job;
    job.map.key = strings.type;
    job.map.value = type_of<affine>();
    job.combine = function_of<compose>();
    string_totals totals(job, queue, 1 << 20);
    totals.add({strings, {job.map.value, queue, 2}}, [] {});
    totals.take();
}

} // namespace test
