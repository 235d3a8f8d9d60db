#include "sparse/bands.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <limits>

namespace vex::detail {
namespace {

/// As in kernels/device/build_bands.cl.
struct survey_findings {
    std::uint64_t listed_steps = 0;
    std::uint64_t diagonal_steps = 0;
    std::uint32_t longest = 0;
    std::uint32_t is_hopeless = 0;
};

argument_list lane_arguments(const lane_source& source) {
    argument_list arguments;
    arguments.add(source.lanes).add(source.firsts).add(source.counts).add(source.columns);
    return arguments.add(std::uint32_t{source.follows_patterns});
}

/// Takes the steps from those that have a twin before them.
buffer find_twins(const workbench& bench, const lane_source& source, const buffer& widths) {
    const std::size_t count = divide_up(source.lanes, band_lanes);
    const bound_recipe code = bench.program("device/find_twins.cl");
    argument_list arguments;
    arguments.add(count).add(source.lanes).add(source.firsts).add(source.counts);
    arguments.add(bench.zeros(count * sizeof(std::uint32_t)));
    buffer twins = bench.numbers(count);
    bench.run(code, "elect_leaders", count, band_lanes, arguments);
    bench.run(code, "follow_leaders", count, band_lanes, arguments.add(twins).add(widths));
    return twins;
}

} // namespace

bound_recipe band_builder(const workbench& bench, std::size_t column_end) {
    return bench.program("device/build_bands.cl").alias("column_t", index_type_for(bench.queue, column_end));
}

band_survey survey_bands(const workbench& bench, const lane_source& source, std::size_t longest_searched) {
    const std::size_t count = divide_up(source.lanes, band_lanes);
    const buffer listed = bench.numbers(count + 1);
    const buffer diagonal = bench.numbers(count + 1);
    survey_findings found;
    const buffer findings = bench.zeros(sizeof found);
    bench.run(band_builder(bench, source.column_end), "survey_bands", count, 8 * band_lanes,
              lane_arguments(source).add(longest_searched).add(listed).add(diagonal).add(findings));
    findings.read_bytes(bench.queue, 0, sizeof found, &found, completion::blocking);
    return {found.longest, found.listed_steps,
            found.is_hopeless != 0 ? std::nullopt : std::optional(found.diagonal_steps), listed, diagonal};
}

bands make_bands(const workbench& bench, const lane_source& source, const band_survey& survey,
                 band_kind kind) {
    const bool is_listed = kind == band_kind::listed;
    if (const std::size_t steps = is_listed ? survey.listed_steps : survey.diagonal_steps.value();
        steps > std::numeric_limits<std::int32_t>::max())
        throw error(formatted(
            "sparse matrix: one device would store {} entries, and the limit is 2^36; use more devices",
            steps * band_lanes));

    const std::size_t count = divide_up(source.lanes, band_lanes);
    const buffer& first_steps = is_listed ? survey.listed_widths : survey.diagonal_widths;
    const buffer twins =
        source.follows_patterns && !is_listed ? find_twins(bench, source, first_steps) : buffer();
    const std::size_t steps = bench.sum_up(first_steps);
    const type_ref& index = index_type_for(bench.queue, source.column_end);
    bands made{.kind = kind,
               .rows = source.lanes,
               .index = index,
               .spans = {bench.queue, 2 * count * sizeof(std::uint32_t)},
               .columns = {bench.queue, steps * (is_listed ? band_lanes : 2) * index->size},
               .steps = steps,
               .twins = twins};

    const bound_recipe code = band_builder(bench, source.column_end);
    argument_list arguments = lane_arguments(source).add(first_steps).add(made.spans).add(made.columns);
    if (is_listed)
        bench.run(code, "list_columns", count * band_lanes, steps / count,
                  arguments.add(source.team_sizes).add(source.owners));
    else
        bench.run(code, "name_diagonals", count, 8 * band_lanes, arguments.add(twins));
    return made;
}

} // namespace vex::detail
