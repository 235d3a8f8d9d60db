// The run-time description of a device function.
#pragma once

#include <vexil/compiled/describe/type_info.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace vex::backend {

class source_generator;
} // namespace vex::backend

namespace vex::detail {

struct function_info;
using function_ref = std::shared_ptr<const function_info>;

enum class direction { ascending, descending };

/// What is known about a binary operator besides its associativity. Without a fact, engines take the
/// general path.
struct operator_facts {
    bool commutes = false;
    bool is_sum = false;              ///< the built-in `+` of an arithmetic type
    bool is_exact_sum = false;        ///< `exact_plus`, which a primitive must replace by an exact_rule
    std::optional<direction> order{}; ///< it came from make_order
};

/// The macros of the program header and of the options reach only what users wrote.
enum class author { library, user };

/// Tells by its namespace who declared a type. It takes the `__PRETTY_FUNCTION__` of a template of that type.
author author_of(std::string_view instance);

struct function_info {
    struct parameter {
        type_ref type;
        std::string name;
    };
    struct dependency {
        std::string alias; ///< the name by which the body calls it
        function_ref function;
    };
    struct type_alias {
        std::string name;
        type_ref type;
    };

    std::string name;
    type_ref result;
    std::vector<parameter> parameters;
    std::string body;
    std::string preamble{}; ///< text that goes before the definition
    std::vector<dependency> dependencies{};
    std::vector<type_alias> types{}; ///< further names by which the body knows types
    operator_facts facts{};
    author written_by = author::library;
    std::string declared_at{}; ///< the file and line, for errors

    /// The body uses no struct or function but by the names in `dependencies` and `types`.
    bool is_generated = false;

    /// Its parameters are all `ulong`, and a narrower argument is widened with zeros even if it is negative.
    bool widens_with_zeros = false;

    /// If set, it writes the whole definition under a symbol, and `body` is only a sample of that.
    void (*write)(backend::source_generator&, const std::string& symbol) = nullptr;

    digest id{}; ///< set by make_function
};

function_ref make_function(function_info description);

/// The same function, except that one parameter is a `uint`.
function_ref with_narrow_parameter(const function_ref& function, std::size_t position);

/// Parameters that `names` does not reach are called prm1, prm2...
std::vector<function_info::parameter> name_parameters(const std::vector<type_ref>& types,
                                                      const std::vector<std::string>& names);

/// Takes dependencies as C++ spells them, and names them as a body would: `f` for `ns::f` or
/// `vex_function_f`, and also by each function's own name.
std::vector<function_info::dependency> name_dependencies(std::vector<function_info::dependency> spelled);

enum class standard_operator { sum, minimum, maximum, exact_sum };

/// `minimum` and `maximum` skip NaNs unless there is nothing else.
function_ref make_operator(standard_operator which, const type_ref& type);

/// For a primitive that would round at each step under `exact_plus`.
[[noreturn]] void refuse_exact_plus();

/// Compares with `==`, member by member for structs and tuples.
function_ref make_equality(const type_ref& type);

/// `a SYMBOL b`.
function_ref make_comparison(std::string_view symbol, const type_ref& type);

/// The built-in order: whether one key comes before another, member by member, with NaNs above all numbers.
/// Like a user's comparator, it takes the columns of a tuple one by one.
function_ref make_order(direction way, const type_ref& type);

/// Whether the built-in order holds two keys equivalent: as make_equality, except that all NaNs are alike.
function_ref make_equivalence(const type_ref& type);

/// A 64-bit hash in which equivalent keys agree; its high bits are the best. It takes the columns of a tuple
/// one by one. No member may be opaque.
function_ref make_hash(const type_ref& type);

/// Whether the type, or a member of it at any depth, is computed with as that kind.
bool has_member(const type_ref& type, type_kind kind);

/// Applies `op`, an operator on numbers, to each lane of two values of a vector type.
function_ref make_lanewise(const type_ref& type, const function_ref& op);

/// Adds two sums, each a struct of its rounded value, `first`, and of what rounding took from it, `second`.
function_ref make_compensated_sum(const type_ref& pair);

} // namespace vex::detail
