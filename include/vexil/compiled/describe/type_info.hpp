// The run-time description of a type that device code can name.
#pragma once

#include <vexil/compiled/base/digest.hpp>

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace vex::detail {

struct type_info;
using type_ref = std::shared_ptr<const type_info>;

enum class type_kind {
    nothing,
    boolean,
    signed_integer,
    unsigned_integer,
    real,
    narrow_real, ///< float16 or bfloat16, which is only stored; see computed_type
    lanes,       ///< a vector type, such as float4
    record,      ///< a struct whose definition the generator writes
    tuple,       ///< a record of several vectors' items, which functions receive member by member
    opaque,      ///< a type that the user's program header defines
    pointer
};

enum class address_space { global, shared, constant, registers };
enum class constness { writable, read_only };

/// Whether a struct's fields are known to be all of its members. If not, any gap may hold another.
enum class members_listed { all, perhaps_not_all };

struct field_info {
    std::string name;
    type_ref type;
    std::size_t offset = 0;
    std::vector<std::size_t> extents; ///< array bounds, outermost first; empty for a plain member

    /// The number of items of `type` in the field.
    std::size_t count() const;

    /// The offset of the first byte after the field.
    std::size_t end() const;
};

struct type_info {
    type_kind kind = type_kind::nothing;
    std::string name{}; ///< as device code spells it; for a pointer, the qualifiers before the pointee
    std::size_t size = 0;
    std::size_t alignment = 1;
    std::vector<field_info> fields{}; ///< ordered by offset
    type_ref pointee{};
    type_ref component{}; ///< of a vector type's lanes, or of a complex number's two parts
    members_listed listed = members_listed::all;
    digest id{};

    bool is_arithmetic() const {
        return kind == type_kind::signed_integer || kind == type_kind::unsigned_integer ||
               kind == type_kind::real;
    }

    bool is_complex() const { return kind == type_kind::record && component; }
    std::size_t lane_count() const { return kind == type_kind::lanes ? size / component->size : 1; }
};

type_ref make_scalar_type(type_kind kind, std::size_t size);
type_ref make_vector_type(type_ref lane, std::size_t count);

type_ref make_narrow_real_type(unsigned exponent_bits);

/// The type in which items are computed with and summed: float for a narrow real, and otherwise their own.
const type_ref& computed_type(const type_ref& type);

/// A struct of `x` and `y`.
type_ref make_complex_type(const type_ref& part);

type_ref make_opaque_type(std::string name, std::size_t size, std::size_t alignment);
type_ref make_pointer_type(type_ref pointee, address_space space, constness access);

/// `name` is the C++ spelling; the device knows the struct by its last component.
type_ref make_record_type(std::string_view name, std::size_t size, std::size_t alignment,
                          std::vector<field_info> fields, members_listed listed = members_listed::all);

/// A struct that device code builds for itself, and which may therefore hold addresses.
type_ref make_view_type(std::string_view name, std::size_t size, std::vector<field_info> fields);

struct record_member {
    std::string name;
    type_ref type;
};

/// A struct of the library's own, laid out as a C compiler would. It may hold addresses.
type_ref make_plain_record(std::string_view name, const std::vector<record_member>& members);

/// Likewise, with members called m0, m1...
type_ref make_tuple_type(const std::vector<type_ref>& members);

/// The members of a tuple, or else the type itself.
std::vector<type_ref> column_types(const type_ref& type);

/// The member that holds a vector type's lane, in either dialect: `x` to `w`, or `s0` to `sf`.
std::string lane_name(const type_info& type, std::size_t lane);

/// What a name such as `float4` says. Any other name gives a count of 0.
struct vector_shape {
    std::string_view lane{};
    std::size_t lane_size = 0;
    std::size_t count = 0;
};

vector_shape parse_vector_name(std::string_view name);

/// The type's spelling in device code, in either dialect.
std::string spelling(const type_info& type);

/// Whether device code may store through it.
inline bool is_writable_pointer(const type_info& type) {
    return type.kind == type_kind::pointer && type.name.find("const") == std::string::npos;
}

} // namespace vex::detail
