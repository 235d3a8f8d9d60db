#include <vexil/detail/type_info.hpp>

#include "core/arithmetic.hpp"
#include "core/concat.hpp"
#include "core/remembered.hpp"

#include <vexil/detail/function_info.hpp>
#include <vexil/error.hpp>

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
    case type_kind::unsigned_integer: return concat("u", integers.at(std::countr_zero(size)));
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

} // namespace

std::size_t field_info::count() const {
    return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies<>());
}

type_ref make_scalar_type(type_kind kind, std::size_t size) {
    const auto describe = [&] {
        return seal({.kind = kind,
                     .name = scalar_name(kind, size),
                     .size = size,
                     .alignment = std::max<std::size_t>(size, 1)});
    };
    return remembered(describe, static_cast<unsigned>(kind), size);
}

type_ref make_vector_type(type_ref lane, std::size_t count) {
    const std::size_t size = lane->size * count;
    return seal({.kind = type_kind::lanes,
                 .name = concat(lane->name, count),
                 .size = size,
                 .alignment = size,
                 .component = std::move(lane)});
}

type_ref make_complex_type(const type_ref& part) {
    return seal({.kind = type_kind::record,
                 .name = concat("complex_", part->name),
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
    // NVRTC is told to read OpenCL's address spaces as nothing, so one spelling serves both dialects.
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
                          std::vector<field_info> fields) {
    std::ranges::sort(fields, {}, &field_info::offset);
    for (field_info& field : fields) {
        // OpenCL does not fix the size of bool.
        if (field.type->kind == type_kind::boolean)
            field.type = make_scalar_type(type_kind::unsigned_integer, 1);
        if (field.type->kind == type_kind::pointer)
            throw error(
                concat("VEX_STRUCT(", name, "): ", field.name, " is a host pointer; store an index instead"));
        if (has_member(field.type, type_kind::pointer))
            throw error(concat("VEX_STRUCT(", name, "): ", field.name, " is of type ", field.type->name,
                               ", which only refers to its items and cannot be stored"));
        if (field.type->kind == type_kind::opaque && size % field.type->alignment == 0)
            alignment = std::max(alignment, field.type->alignment);
        if (field.offset % field.type->alignment != 0 || alignment < field.type->alignment)
            throw error(concat("VEX_STRUCT(", name, "): ", field.name,
                               " is not aligned; devices cannot read packed structs"));
    }
    return seal({.kind = type_kind::record,
                 .name = device_name(name),
                 .size = size,
                 .alignment = alignment,
                 .fields = std::move(fields)});
}

type_ref make_view_type(std::string_view name, std::size_t size, std::vector<field_info> fields) {
    return seal({.kind = type_kind::record,
                 .name = std::string(name),
                 .size = size,
                 .alignment = 8,
                 .fields = std::move(fields)});
}

type_ref make_tuple_type(const std::vector<type_ref>& members) {
    type_info tuple{.kind = type_kind::tuple, .name = "vex_tuple"};
    for (const type_ref& member : members) {
        const std::size_t offset = round_up(tuple.size, member->alignment);
        tuple.fields.push_back({concat("m", tuple.fields.size()), member, offset, {}});
        tuple.size = offset + member->size;
        tuple.alignment = std::max(tuple.alignment, member->alignment);
    }
    tuple.size = round_up(tuple.size, tuple.alignment);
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
    return type.pointee ? concat(type.name, spelling(*type.pointee), "*") : type.name;
}

} // namespace vex::detail
