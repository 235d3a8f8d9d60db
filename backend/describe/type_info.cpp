#include <vexil/compiled/describe/type_info.hpp>

#include "base/build_cache.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <vexil/compiled/describe/function_info.hpp>
#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <numeric>

namespace vex::detail {
namespace {

type_ref seal(type_info type) {
    hasher id;
    id.add(static_cast<unsigned>(type.kind)).add(type.name).add(type.size).add(type.alignment);
    id.add(type.listed == members_listed::all);
    for (const field_info& field : type.fields) {
        id.add(field.name).add(field.type->id).add(field.offset).add(field.extents.size());
        for (const std::size_t extent : field.extents)
            id.add(extent);
    }
    if (type.pointee) id.add(type.pointee->id);
    if (type.component) id.add(type.component->id);
    type.id = id.finish();
    return std::make_shared<const type_info>(std::move(type));
}

std::string scalar_name(type_kind kind, std::size_t size) {
    constexpr std::array integers{"char", "short", "int", "long"};
    switch (kind) {
    case type_kind::boolean: return "bool";
    case type_kind::real: return size == sizeof(float) ? "float" : "double";
    case type_kind::signed_integer: return integers.at(std::countr_zero(size));
    case type_kind::unsigned_integer: return formatted("u{}", integers.at(std::countr_zero(size)));
    default: return "void";
    }
}

/// `geometry::pair<int>` becomes `pair_int_`.
std::string device_name(std::string_view name) {
    const std::size_t qualifier = name.substr(0, name.find('<')).rfind("::");
    std::string identifier(qualifier == std::string_view::npos ? name : name.substr(qualifier + 2));
    std::ranges::replace_if(
        identifier, [](char c) { return std::string_view("<>:, ").find(c) != std::string_view::npos; }, '_');
    return identifier;
}

/// OpenCL does not fix the size of bool.
type_ref stored_in_record(const type_ref& type) {
    return type->kind == type_kind::boolean ? make_scalar_type(type_kind::unsigned_integer, 1) : type;
}

/// Puts a member after the others, where a C compiler would.
void append_member(type_info& record, std::string name, const type_ref& type) {
    const std::size_t offset =
        round_up(record.fields.empty() ? 0 : record.fields.back().end(), type->alignment);
    record.fields.push_back({std::move(name), type, offset, {}});
    record.alignment = std::max(record.alignment, type->alignment);
    record.size = round_up(offset + type->size, record.alignment);
}

} // namespace

std::size_t field_info::count() const {
    return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies<>());
}

std::size_t field_info::end() const {
    return offset + count() * type->size;
}

type_ref make_scalar_type(type_kind kind, std::size_t size) {
    const auto describe = [&] {
        return seal({.kind = kind,
                     .name = scalar_name(kind, size),
                     .size = size,
                     .alignment = std::max<std::size_t>(size, 1)});
    };
    return memoised(describe, static_cast<unsigned>(kind), size);
}

type_ref make_vector_type(type_ref lane, std::size_t count) {
    const std::size_t size = lane->size * count;
    return seal({.kind = type_kind::lanes,
                 .name = formatted("{}{}", lane->name, count),
                 .size = size,
                 .alignment = size,
                 .component = std::move(lane)});
}

type_ref make_narrow_real_type(unsigned exponent_bits) {
    const char* name = exponent_bits == float16::exponent_bits ? "vex_float16" : "vex_bfloat16";
    return seal({.kind = type_kind::narrow_real, .name = name, .size = 2, .alignment = 2});
}

const type_ref& computed_type(const type_ref& type) {
    return type->kind == type_kind::narrow_real ? type_of<float>() : type;
}

type_ref make_complex_type(const type_ref& part) {
    return seal({.kind = type_kind::record,
                 .name = formatted("complex_{}", part->name),
                 .size = 2 * part->size,
                 .alignment = part->alignment,
                 .fields = {{"x", part, 0, {}}, {"y", part, part->size, {}}},
                 .component = part});
}

type_ref make_opaque_type(std::string name, std::size_t size, std::size_t alignment) {
    // The device aligns a `double2` to its size, whatever host type it stands for.
    if (const vector_shape shape = parse_vector_name(name);
        shape.count != 3 && shape.count * shape.lane_size == size)
        alignment = size;
    return seal({.kind = type_kind::opaque, .name = std::move(name), .size = size, .alignment = alignment});
}

type_ref make_pointer_type(type_ref pointee, address_space space, constness access) {
    // The other dialects read OpenCL's address spaces as nothing, so one spelling serves all.
    constexpr std::array spaces{"__global ", "__local ", "__constant ", ""};
    std::string qualifiers = spaces.at(static_cast<std::size_t>(space));
    if (access == constness::read_only) qualifiers += "const ";
    return seal({.kind = type_kind::pointer,
                 .name = qualifiers,
                 .size = 8,
                 .alignment = 8,
                 .pointee = std::move(pointee)});
}

type_ref make_record_type(std::string_view name, std::size_t size, std::size_t alignment,
                          std::vector<field_info> fields, members_listed listed) {
    std::ranges::sort(fields, {}, &field_info::offset);
    for (field_info& field : fields) {
        field.type = stored_in_record(field.type);
        if (field.type->kind == type_kind::pointer)
            throw error(
                formatted("VEX_STRUCT({}): {} is a host pointer; store an index instead", name, field.name));
        if (has_member(field.type, type_kind::pointer))
            throw error(formatted(
                "VEX_STRUCT({}): {} is of type {}, which only refers to its items and cannot be stored", name,
                field.name, field.type->name));
        if (field.type->kind == type_kind::opaque && size % field.type->alignment == 0)
            alignment = std::max(alignment, field.type->alignment);
        if (field.offset % field.type->alignment != 0 || alignment < field.type->alignment)
            throw error(formatted("VEX_STRUCT({}): {} is not aligned; devices cannot read packed structs",
                                  name, field.name));
    }
    return seal({.kind = type_kind::record,
                 .name = device_name(name),
                 .size = size,
                 .alignment = alignment,
                 .fields = std::move(fields),
                 .listed = listed});
}

type_ref make_view_type(std::string_view name, std::size_t size, std::vector<field_info> fields) {
    return seal({.kind = type_kind::record,
                 .name = std::string(name),
                 .size = size,
                 .alignment = 8,
                 .fields = std::move(fields)});
}

type_ref make_plain_record(std::string_view name, const std::vector<record_member>& members) {
    type_info record{.kind = type_kind::record, .name = std::string(name)};
    for (const auto& [member, type] : members)
        append_member(record, member, stored_in_record(type));
    return seal(std::move(record));
}

type_ref make_tuple_type(const std::vector<type_ref>& members) {
    type_info tuple{.kind = type_kind::tuple, .name = "vex_tuple"};
    for (const type_ref& member : members)
        append_member(tuple, formatted("m{}", tuple.fields.size()), member);
    return seal(std::move(tuple));
}

std::vector<type_ref> column_types(const type_ref& type) {
    if (type->kind != type_kind::tuple) return {type};
    std::vector<type_ref> columns(type->fields.size());
    std::ranges::transform(type->fields, columns.begin(), &field_info::type);
    return columns;
}

std::string lane_name(const type_info& type, std::size_t lane) {
    return type.lane_count() <= 4 ? std::string{"xyzw"[lane]} : std::string{'s', "0123456789abcdef"[lane]};
}

vector_shape parse_vector_name(std::string_view name) {
    using entry = std::pair<std::string_view, std::size_t>;
    constexpr std::array<entry, 10> lanes{{{"char", 1},
                                           {"uchar", 1},
                                           {"short", 2},
                                           {"ushort", 2},
                                           {"int", 4},
                                           {"uint", 4},
                                           {"long", 8},
                                           {"ulong", 8},
                                           {"float", 4},
                                           {"double", 8}}};
    constexpr std::array<entry, 5> counts{{{"2", 2}, {"3", 3}, {"4", 4}, {"8", 8}, {"16", 16}}};
    for (const auto& [lane, lane_size] : lanes)
        for (const auto& [digits, count] : counts)
            if (name.starts_with(lane) && name.substr(lane.size()) == digits) return {lane, lane_size, count};
    return {};
}

std::string spelling(const type_info& type) {
    return type.pointee ? formatted("{}{}*", type.name, spelling(*type.pointee)) : type.name;
}

} // namespace vex::detail
