# Writes OUTPUT, a C++ file that holds the text of every kernel file below FOLDER. Run with cmake -P.
file(GLOB_RECURSE paths RELATIVE "${FOLDER}" "${FOLDER}/*.cl")
set(rows "")
foreach(path IN LISTS paths)
    file(READ "${FOLDER}/${path}" text)
    string(APPEND rows "        {\"${path}\", R\"kernel(${text})kernel\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"generate/kernel_files.hpp\"

std::span<const vex::detail::kernel_file> vex::detail::kernel_files() {
    using std::string_view_literals::operator\"\"sv;
    static constexpr kernel_file files[] = {
${rows}    };
    return files;
}
")
