// What primitives do so that their totals of 16-bit reals are kept in float.
#pragma once

#include <vexil/compiled/describe/type_info.hpp>
#include <vexil/types.hpp>

namespace vex::detail {

/// A value of the host's, such as a fold's initial one, in its computed_type.
class computed_value {
public:
    /// The value may be null, and must outlive this.
    computed_value(const type_info& type, const void* value)
        : value_(value), is_narrow_(value != nullptr && type.kind == type_kind::narrow_real) {
        if (is_narrow_ && type.id == type_of<float16>()->id)
            wide_ = *static_cast<const float16*>(value);
        else if (is_narrow_)
            wide_ = *static_cast<const bfloat16*>(value);
    }

    const void* get() const { return is_narrow_ ? &wide_ : value_; }

private:
    const void* value_;
    bool is_narrow_;
    float wide_ = 0;
};

} // namespace vex::detail
