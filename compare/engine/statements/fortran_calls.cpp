#include "compare/engine/statements/fortran_calls.h"

#include "compare/report/speller.h"

#include <regex>

namespace dvm {

FortranText readFortran(std::string_view source, const std::string& path) {
    const std::string_view sentinel = dvmhSpeller().sentinel(dvmh::Language::Fortran);
    return {source, inferForm(source, path, sentinel), sentinel};
}

std::vector<int> linesThatCall(const std::string& callee, const std::string& path, int line) {
    const std::regex ends(R"([\s\d]*(contains|end\s*((subroutine|function|program|procedure)\b.*)?)\s*)",
                          std::regex::icase);
    const std::regex calls(R"(\bcall\s*)" + callee + R"(\b)", std::regex::icase);
    const std::string source = readSource(path).value_or("");
    const FortranText text = readFortran(source, path);
    std::vector<int> found;
    for (int number = 1; number <= std::ssize(text.lines); ++number) {
        const FortranLine& own = text.lines[number - 1];
        if (own.kind != FortranLine::Kind::Statement)
            continue;
        const std::string code(own.code());
        if (std::regex_search(code, calls))
            found.push_back(number);
        if (own.continues || !std::regex_match(code, ends))
            continue;
        if (number >= line)
            break;
        found.clear();
    }
    return found;
}

} // namespace dvm
