// Defines the types and functions of one program, each once, under symbols that cannot collide.
#pragma once

#include <vexil/compiled/describe/device_traits.hpp>
#include <vexil/compiled/describe/function_info.hpp>

#include <map>
#include <memory>
#include <set>
#include <string>

namespace vex::detail {

class symbol_table : public std::enable_shared_from_this<symbol_table> {
public:
    explicit symbol_table(dialect language) : language_(language) {}

    /// Returns the type's spelling, adding any struct that it needs to definitions().
    std::string spell(const type_info& type);
    const std::string& definitions() const { return definitions_; }

    /// Returns the function's symbol. The first time, its definition is appended to `text`.
    std::string define(const function_info& function, std::string& text);

    /// Appends a definition under a symbol of the caller's choice, unless it is already there.
    void define_as(const function_info& function, const std::string& symbol, std::string& text);

private:
    using aliases = std::map<std::string, std::string>; ///< from a name in a body to what it stands for

    std::string define_struct(const type_info& type);
    void alias_structs(const type_info& type, aliases& names);
    void alias_dependencies(const function_info& function, aliases& names, std::string& text);
    std::string write_from_body(const function_info& function, const std::string& symbol);
    std::string let_it_write(const function_info& function, const std::string& symbol);

    dialect language_;
    std::string definitions_;
    std::map<std::string, std::string> symbols_; ///< by digest
    std::map<std::string, int> struct_names_;    ///< how many structs have each name
    std::set<std::string> written_;              ///< preambles, and definitions by digest and symbol
    int functions_ = 0;
};

} // namespace vex::detail
