// The names by which a piece of device code knows types and functions.
#pragma once

#include <vexil/compiled/describe/function_info.hpp>

#include <string>
#include <vector>

namespace vex::detail {

/// An implicit conversion is spelled only where the language would not make it.
enum class conversion { implicit, cast };

class vocabulary {
public:
    virtual std::string type(const type_info& described) = 0;
    virtual std::string function(const function_ref& described) = 0;

    std::string converted(const std::string& value, const type_info& from, const type_info& to,
                          conversion kind);

    /// Converts only to or from a narrow real, and leaves the rest to the language.
    std::string passed(const std::string& value, const type_info& from, const type_info& to) {
        const bool is_narrow = from.kind == type_kind::narrow_real || to.kind == type_kind::narrow_real;
        return is_narrow ? converted(value, from, to, conversion::implicit) : value;
    }

protected:
    ~vocabulary() = default;
};

/// That of a generated body, which is the same in every dialect and program. It lists the names that it gives
/// out, for the function's description.
class body_vocabulary final : public vocabulary {
public:
    /// A function keeps its own name if that is free, so that a user can list it as a dependency.
    std::string function(const function_ref& described) override;
    std::string type(const type_info& described) override;

    /// Adds the names that the function's body uses.
    void define_for(function_info& description) const;

private:
    std::vector<function_info::dependency> functions_;
    std::vector<function_info::type_alias> types_;
};

} // namespace vex::detail
