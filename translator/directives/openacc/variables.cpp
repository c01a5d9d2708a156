// The variables in OpenACC's clauses: `s.p[0:n]` in C, `s%p(1:n)` or `/block/` in Fortran.
#include "translator/directives/openacc/parser.h"

#include <algorithm>

namespace dvm::directives {

Section OpenAccParser::variable() {
    if (fortran_ && in_.accept("/")) {
        const std::size_t name = in_.mark();
        in_.name("a COMMON block");
        in_.expect("/");
        return {.variable = {name, name + 1}, .commonBlock = true};
    }
    const std::size_t begin = in_.mark();
    if (!fortran_ && in_.accept("(")) {
        in_.expression();
        in_.expect(")");
    } else {
        in_.name("a variable");
    }
    while (true) {
        Section section{.variable = {begin, in_.mark()}};
        section.subscripts = subscripts();
        const model::Position selector = in_.peek().position;
        if (fortran_ ? !in_.accept("%") : !in_.accept(".") && !in_.accept("->"))
            return section;
        if (!std::ranges::all_of(section.subscripts, &Subscript::single))
            throw model::Refusal{selector, "a member of a section cannot be listed; list the member of one element"};
        in_.name("a member");
    }
}

std::vector<Subscript> OpenAccParser::subscripts() {
    std::vector<Subscript> all;
    if (fortran_ && in_.sees("("))
        in_.list([&] { all.push_back(subscript()); });
    for (; !fortran_ && in_.accept("["); in_.expect("]"))
        all.push_back(subscript());
    return all;
}

Subscript OpenAccParser::subscript() {
    Subscript bounds;
    if (!in_.sees(":"))
        bounds.first = in_.expression();
    bounds.single = !in_.accept(":");
    if (bounds.single)
        return bounds;
    if (!in_.sees(",") && !in_.sees(")") && !in_.sees("]") && !in_.sees(":"))
        (fortran_ ? bounds.last : bounds.length) = in_.expression();
    if (fortran_ && in_.accept(":"))
        bounds.step = in_.expression();
    return bounds;
}

} // namespace dvm::directives
