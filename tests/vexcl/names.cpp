// The smaller names that public programs take from VexCL. generator.cpp includes Boost.Proto after them.
#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexcl/sparse/spmv_ops.hpp>

using namespace test;

namespace {

/// As AMGCL's blocks, it converts only by assignment.
template <class T>
struct couple {
    template <class U>
    couple& operator=(const couple<U>& other) {
        first = static_cast<T>(other.first);
        second = static_cast<T>(other.second);
        return *this;
    }

    bool operator==(const couple&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const couple& item) { return out << item.first; }

    T first;
    T second;
};
VEX_STRUCT(couple<float>, first, second);
VEX_STRUCT(couple<double>, first, second);

struct gain {
    float factor;
};
VEX_STRUCT(gain, factor);

template <class E>
vex::vector<typename vex::detail::return_type<E>::type> doubled(const vex::vector_expression<E>& value) {
    return 2 * value;
}

} // namespace

template <>
struct vex::sparse::rhs_of<gain> {
    using type = couple<float>;
};

template <class T>
struct vex::sparse::spmv_ops_impl<gain, couple<T>> {
    static void decl_accum_var(backend::source_generator& src, const std::string& name) {
        src.new_line() << type_name<couple<float>>() << " " << name << " = {0, 0};";
    }
    static void append_product(backend::source_generator& src, const std::string& sum,
                               const std::string& entry, const std::string& item) {
        for (const char* member : {".first", ".second"})
            src.new_line() << sum << member << " += " << entry << ".factor * " << item << member << ";";
    }
};

BOOST_AUTO_TEST_SUITE(vexcl_names)

BOOST_AUTO_TEST_CASE(templates_can_ask_about_expressions) {
    const queue_list queues = make_queues(2);
    const vex::vector<int> x(queues, {1, 2, 3});
    using sum = decltype(x + 0.5);
    static_assert(vex::is_vector_expression<sum>::value && vex::is_vector_expression<vex::elem_index>::value);
    static_assert(!vex::is_vector_expression<int>::value &&
                  !vex::is_vector_expression<vex::multivector<int, 2>>::value);
    static_assert(std::same_as<vex::traits::value_type<sum>::type, double>);
    static_assert(vex::traits::is_vector_expr_terminal<int>::value &&
                  !vex::traits::is_vector_expr_terminal<sum>::value);
    static_assert(std::same_as<vex::backend::opencl::command_queue, vex::command_queue>);

    BOOST_TEST(holds(doubled(x), {2, 4, 6}));
    BOOST_TEST(holds(doubled(x + 0.5), {3, 5, 7}));

    vex::detail::get_expression_properties found;
    vex::detail::extract_terminals()(boost::proto::as_child(x * 2), found);
    BOOST_TEST(found.size == 3);
    BOOST_TEST((found.queue == queues && found.part == x.partition()));
}

BOOST_AUTO_TEST_CASE(built_ins_take_host_values_and_leave_the_hosts_own_functions_alone) {
    vex::vector<float> x(make_queues(), 2);
    x = vex::convert_int(3.75F) + vex::pow(2.0, 3) + vex::max(1, 2) + vex::as_float(0x3f800000) +
        vex::abs(-1);
    BOOST_TEST(holds(x, {15, 15}));

    using namespace vex;
    static_assert(std::same_as<decltype(sqrt(2)), double> && std::same_as<decltype(abs(-2)), int>);
}

BOOST_AUTO_TEST_CASE(items_are_read_and_written_by_offset) {
    vex::vector<int> x(make_queues(3), 100, 0);
    std::vector<int> host(80, 7);
    x.write_data(10, 80, host.data(), true);
    x.read_data(5, 80, host.data(), true);
    BOOST_TEST(std::ranges::count(host, 7) == 75);
    BOOST_TEST((host[4] == 0 && host[5] == 7));
    BOOST_TEST(throws([&] { x.read_data(50, 80, host.data(), true); }));
}

BOOST_AUTO_TEST_CASE(blocks_may_mix_precisions) {
    const queue_list queues = make_queues();
    vex::vector<couple<double>> x(queues, 2);
    vex::copy(std::vector<couple<float>>{{1, 2}, {3, 4}}, x);
    const vex::sparse::matrix<gain> gains(queues, 1, 2, std::vector{0, 2}, std::vector{0, 1},
                                          std::vector<gain>{{10}, {100}});
    BOOST_TEST(holds(vex::vector<couple<float>>(gains * x), {{310, 420}}));
}

BOOST_AUTO_TEST_SUITE_END()
