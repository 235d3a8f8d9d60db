// Kernels that users write themselves, and the text of those that the library writes.
#include "generate/kernel_files.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/process.hpp"

#include <vexil/vexil.hpp>

#include <boost/mpl/for_each.hpp>
#include <boost/mpl/vector.hpp>

#include <cmath>
#include <cstdlib>
#include <locale>

using namespace test;

namespace {

VEX_FUNCTION(int, square, (int, x), return x * x;);
VEX_FUNCTION_D(int, cube, (int, x), (square), return x * square(x););

/// `items[i] = value + i`.
std::string fill_source(const vex::command_queue& queue) {
    vex::backend::source_generator source(queue);
    source.begin_kernel("fill").begin_kernel_parameters();
    source.parameter<std::size_t>("n").parameter<int>("value").parameter<int*>("items");
    source.end_kernel_parameters();
    source.grid_stride_loop().open("{");
    source.new_line() << "items[idx] = value + (int)idx;";
    source.close("}").end_kernel();
    return source.str();
}

/// Each block reverses its items through shared memory.
std::string reverse_source(const vex::command_queue& queue) {
    vex::backend::source_generator source(queue);
    source.begin_kernel("reverse").begin_kernel_parameters();
    source.parameter<int*>("items").smem_parameter<int>();
    source.end_kernel_parameters().smem_declaration<int>();
    source.new_line() << "smem[" << source.local_id(0) << "] = items[" << source.global_id(0) << "];";
    source.barrier();
    source.new_line() << "items[" << source.global_id(0) << "] = smem[" << source.local_size(0) << " - 1 - "
                      << source.local_id(0) << "];";
    source.end_kernel();
    return source.str();
}

struct german_numbers : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\1"; }
};

/// Descriptions are made once per process, so each locale needs a process of its own.
void compute_with_literals() {
    VEX_CONSTANT(million, 1'000'000);
    const queue_list queues = make_queues();
    vex::vector<double> items(queues, 2);
    vex::inclusive_scan(2 * vex::constants::pi() + 0 * million(), items);
    vex::precondition(std::abs(download(items)[0] - 6.28319) < 1e-5, "2 pi is wrong");
}

const helper compute_in_the_c_locale{"compute_in_the_c_locale", compute_with_literals};
const helper compute_in_a_german_locale{"compute_in_a_german_locale", [] {
                                            std::locale::global(
                                                std::locale(std::locale::classic(), new german_numbers));
                                            compute_with_literals();
                                        }};

} // namespace

BOOST_AUTO_TEST_SUITE(source_generator)

BOOST_AUTO_TEST_CASE(a_grid_stride_loop_visits_every_index) {
    const queue_list queues = make_queues();
    vex::backend::kernel fill(queues[0], fill_source(queues[0]), "fill");
    for_each_size(queues, [&](std::size_t size) {
        vex::vector<int> items(queues, size);
        fill(queues[0], size, 7, items(0));
        BOOST_TEST(holds(items, tabulate(size, [](std::size_t i) { return 7 + static_cast<int>(i); })));
    });
}

BOOST_AUTO_TEST_CASE(pushed_arguments_come_first_and_stay) {
    const queue_list queues = make_queues();
    vex::backend::kernel fill(queues[0], vex::backend::build_sources(queues[0], fill_source(queues[0])),
                              "fill");
    vex::vector<int> items(queues, 3);

    fill.push_arg(std::size_t{99});
    fill.reset();
    fill.push_arg(std::size_t{3});
    fill.push_arg(10);
    fill(queues[0], items(0));
    fill(queues[0], std::size_t{1}, 20, items(0));
    BOOST_TEST(holds(items, {20, 11, 12}));

    items.clear();
    fill(queues[0]);
    BOOST_TEST(holds(items, {10, 11, 12}));
    fill.push_arg(std::size_t{2});
    fill(queues[0], 30);
    BOOST_TEST(holds(items, {30, 31, 12}));

    items.resize(queues, 3);
    BOOST_TEST(throws([&] { fill(queues[0]); }, {"fill", "argument 3", "freed"}));
}

BOOST_AUTO_TEST_CASE(blocks_share_memory_across_a_barrier, *boost::unit_test::precondition(has_tiles)) {
    const queue_list queues = make_queues();
    vex::vector<int> items(queues, {1, 2, 3, 4, 5, 6, 7, 8});
    vex::backend::kernel reverse(queues[0], reverse_source(queues[0]), "reverse", sizeof(int));
    reverse.config(2, 4);
    BOOST_TEST(reverse.workgroup_size() == 4U);

    reverse.push_arg(items(0));
    reverse.set_smem(sizeof(int));
    reverse(queues[0]);
    BOOST_TEST(holds(items, {4, 3, 2, 1, 8, 7, 6, 5}));

    // What config gives lasts for every launch.
    reverse.config(2, 4, 4 * sizeof(int));
    reverse(queues[0], items(0));
    reverse(queues[0], items(0));
    BOOST_TEST(holds(items, {4, 3, 2, 1, 8, 7, 6, 5}));
}

BOOST_AUTO_TEST_CASE(a_grid_may_have_two_axes_and_a_kernel_may_use_structs) {
    const queue_list queues = make_queues();
    vex::backend::source_generator source(queues[0]);
    source.begin_function<int>("flat").begin_function_parameters().end_function_parameters();
    source.new_line() << "return " << source.global_id(1) << " * " << source.global_size(0) << " + "
                      << source.global_id(0) << ";";
    source.end_function();
    source.begin_kernel("locate").begin_kernel_parameters().parameter<affine*>("out").end_kernel_parameters();
    source.new_line() << "out[flat()].scale = " << source.group_id(1) << ";";
    source.new_line() << "out[flat()].offset = " << source.num_groups(1) << ";";
    source.end_kernel();

    vex::vector<affine> items(queues, 6);
    vex::backend::kernel(queues[0], source.str(), "locate").config({1, 3}, {2, 1})(queues[0], items(0));
    BOOST_TEST(holds(items, {{0, 3}, {0, 3}, {1, 3}, {1, 3}, {2, 3}, {2, 3}}));
}

BOOST_AUTO_TEST_CASE(the_earlier_spellings_build_a_kernel_over_a_type_list) {
    using key_types = boost::mpl::vector<std::int8_t, float>;
    const queue_list queues = make_queues();
    vex::detail::kernel_cache cache;
    const auto key = vex::backend::cache_key(queues[0]);
    BOOST_CHECK(cache.find(key) == cache.end());

    vex::backend::source_generator source(queues[0]);
    vex_function_cube::define(source, "third_power");
    vex::SUM::impl<float>::device_out::define(source, "added");
    source.kernel("mix_keys").open("(").parameter<std::size_t>("n");
    boost::mpl::for_each<key_types>(vex::detail::pointer_param<vex::global_ptr, true>(source, "keys"));
    source.parameter<vex::global_ptr<float>>("out").close(")").open("{");
    source.grid_stride_loop().open("{");
    source.new_line() << "out[idx] = added(third_power(keys0[idx]), keys1[idx]);";
    source.close("}").close("}");
    const auto entry =
        cache.insert(std::make_pair(key, vex::backend::kernel(queues[0], source.str(), "mix_keys"))).first;

    const vex::vector<std::int8_t> bytes(queues, {-2, 3});
    const vex::vector<float> reals(queues, {0.5F, 0.25F});
    vex::vector<float> out(queues, 2);
    entry->second(queues[0], out.size(), bytes(0), reals(0), out(0));
    BOOST_TEST(holds(out, {-7.5F, 27.25F}));
}

BOOST_AUTO_TEST_CASE(a_users_cache_keeps_one_kernel_per_context) {
    const queue_list queues = make_queues(2);
    vex::kernel_cache cache;
    const auto entry =
        cache.insert(queues[0], vex::backend::kernel(queues[0], fill_source(queues[0]), "fill"));

    BOOST_CHECK(cache.find(duplicate_queue(queues[0])) == entry);
    BOOST_CHECK(cache.insert(queues[0], vex::backend::kernel()) == entry);
    BOOST_CHECK(cache.find(queues[1]) == cache.end());
    cache.erase(queues[0]);
    BOOST_CHECK(cache.find(queues[0]) == cache.end());
}

BOOST_AUTO_TEST_CASE(each_dialect_has_its_own_words) {
    const auto head = [](vex::detail::dialect language) {
        vex::backend::source_generator source(language);
        source.begin_kernel("k").begin_kernel_parameters().smem_parameter<int>().end_kernel_parameters();
        source.smem_declaration<int>().barrier() << source.local_id(1);
        return source.str();
    };
    BOOST_TEST(mentions(head(vex::detail::dialect::opencl), {"get_local_id(1)", "smem"}));
    BOOST_TEST(mentions(head(vex::detail::dialect::cuda), {"threadIdx.y", "smem[]"}));
}

BOOST_AUTO_TEST_CASE(an_unknown_kernel_name_throws) {
    const vex::command_queue queue = make_queues()[0];
    BOOST_TEST(
        throws([&] { const vex::backend::kernel absent(queue, fill_source(queue), "absent"); }, {"absent"}));
}

BOOST_AUTO_TEST_CASE(kernels_are_shown_on_request_and_do_not_depend_on_the_locale) {
    const process_result quiet = run(compute_in_the_c_locale);
    BOOST_TEST(quiet.status == 0);
    BOOST_TEST(quiet.output == "");

    const scoped_variable show("VEXCL_SHOW_KERNELS", "1");
    const process_result plain = run(compute_in_the_c_locale);
    const process_result german = run(compute_in_a_german_locale);
    BOOST_TEST(german.status == 0);
    BOOST_TEST(mentions(plain.output, {"1000000", "scan"}));
    BOOST_CHECK(german.output == plain.output);
}

BOOST_AUTO_TEST_CASE(streamed_numbers_do_not_depend_on_the_locale) {
    const std::locale previous = std::locale::global(std::locale(std::locale::classic(), new german_numbers));
    vex::backend::source_generator source;
    source << 1234567 << ' ' << 0.5;
    std::locale::global(previous);
    BOOST_TEST(source.str() == "1234567 0.5");
}

// An operand may bring these files into any kernel, and OpenCL C has no overloading.
BOOST_AUTO_TEST_CASE(the_files_of_operands_share_no_function_names_with_others) {
    const auto functions_in = [](std::string_view text) {
        std::set<std::string_view> names;
        for (auto at = text.find("\nDEVICE "); at != std::string_view::npos;
             at = text.find("\nDEVICE ", at + 1)) {
            const std::string_view head = text.substr(at, text.find('(', at) - at);
            names.insert(head.substr(head.rfind(' ') + 1));
        }
        return names;
    };
    for (const std::string_view path : {"thread/index_check.cl", "thread/coordinates.cl"}) {
        const std::set<std::string_view> taken = functions_in(vex::detail::kernel_file_at(path).text);
        BOOST_TEST(!taken.empty());
        for (const auto& file : vex::detail::kernel_files())
            for (const std::string_view name : functions_in(file.text))
                BOOST_TEST((file.path == path || !taken.contains(name)), file.path << " defines " << name);
    }
}

BOOST_AUTO_TEST_SUITE_END()
