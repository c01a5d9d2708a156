#include "compare/tools/fixing/c_statements.h"

#include "compare/tools/fixing/directive_text.h"

namespace dvm {
namespace {

int bracketStep(std::string_view token) {
    return static_cast<int>(isAnyOf(token, {"(", "[", "{"})) - static_cast<int>(isAnyOf(token, {")", "]", "}"}));
}

} // namespace

CStatements::CStatements(const std::vector<c::WrittenLine>& lines) {
    for (const c::WrittenLine& line : lines)
        if (!line.isForPreprocessor())
            for (const c::WrittenToken& token : line.tokens) {
                tokens_.push_back(&token);
                beginsLine_.push_back(&token == line.tokens.data());
            }
}

std::size_t CStatements::numberFrom(std::size_t offset) const {
    return std::ranges::lower_bound(tokens_, offset, {}, &c::WrittenToken::begin) - tokens_.begin();
}

std::string_view CStatements::textAt(std::size_t number) const {
    return number < tokens_.size() ? std::string_view(tokens_[number]->text) : std::string_view();
}

std::size_t CStatements::firstOn(std::size_t line) const {
    if (from(line) == nullptr)
        throw Unfixable("no statement is found at the line");
    return numberFrom(line);
}

std::size_t CStatements::closing(std::size_t open) const {
    for (int depth = 0; open < tokens_.size(); ++open)
        if (depth += bracketStep(textAt(open)); depth == 0)
            break;
    return open;
}

std::size_t CStatements::opening(std::size_t close) const {
    int depth = 0;
    for (std::size_t at = close + 1; at-- > 0;) {
        depth += bracketStep(textAt(at));
        if (depth == 0)
            return at;
    }
    throw Unfixable("the brackets before the statement do not match");
}

/// Whether the token is the last one before the body of a loop or branch.
bool CStatements::endsHeader(std::size_t at) const {
    if (tokens_[at]->text != ")")
        return isAnyOf(tokens_[at]->text, {"else", "do"});
    const std::size_t open = opening(at);
    return open > 0 && isAnyOf(tokens_[open - 1]->text, {"if", "for", "while", "switch"});
}

const c::WrittenToken& CStatements::outermostWithoutBraces(std::size_t line) const {
    std::size_t at = firstOn(line);
    // A line may begin with the brace that ends the branch before an `else`.
    at += static_cast<std::size_t>(tokens_[at]->text == "}" && at + 1 < tokens_.size() &&
                                   tokens_[at + 1]->text == "else");
    while (at > 0) {
        const std::string_view previous = tokens_[at - 1]->text;
        const bool afterElse = tokens_[at]->text == "else";
        if (isAnyOf(previous, {")", "]"}) || (afterElse && previous == "}"))
            at = opening(at - 1);
        else if (afterElse || !isAnyOf(previous, {";", "{", "}"}))
            --at;
        else
            break;
    }
    const bool afterBlock = at > 0 && tokens_[at - 1]->text == "}" && opening(at - 1) > 0;
    if (afterBlock && tokens_[opening(at - 1) - 1]->text == "do")
        throw Unfixable("the code is the condition of a 'do' loop");
    if (isAnyOf(tokens_[at]->text, {"case", "default"}))
        throw Unfixable("the statement follows a label; put braces around it");
    return *tokens_[at];
}

const c::WrittenToken& CStatements::simpleStatement(std::size_t line) const {
    std::size_t at = firstOn(line);
    while (at > 0 && !isAnyOf(tokens_[at - 1]->text, {";", "{", "}", ":"}) && !endsHeader(at - 1))
        --at;
    std::size_t end = at;
    while (end + 1 < tokens_.size() && tokens_[end]->text != ";")
        ++end;
    const bool followed = end + 1 < tokens_.size() && tokens_[end + 1]->text != "}" && !beginsLine_[end + 1];
    if (isAnyOf(tokens_[at]->text, {"if", "else", "for", "while", "do", "switch", "case", "default", "{", "}"}) ||
        followed)
        throw Unfixable("the update needs a line of its own");
    return *tokens_[at];
}

const c::WrittenToken* CStatements::before(std::size_t offset) const {
    const std::size_t next = numberFrom(offset);
    return next > 0 ? tokens_[next - 1] : nullptr;
}

const c::WrittenToken* CStatements::from(std::size_t offset) const {
    const std::size_t next = numberFrom(offset);
    return next < tokens_.size() ? tokens_[next] : nullptr;
}

const c::WrittenToken& CStatements::headerOf(std::size_t body) const {
    std::size_t at = std::max<std::size_t>(firstOn(body), 1) - 1;
    if (textAt(at) == ")")
        at = std::max<std::size_t>(opening(at), 1) - 1;
    return *tokens_[at];
}

std::size_t CStatements::afterLabels(std::size_t offset) const {
    // A directive may come first.
    std::size_t at = firstOn(offset);
    if (tokens_[at]->begin != offset)
        return offset;
    while (textAt(at) == "case" || (tokens_[at]->isWord && textAt(at + 1) == ":")) {
        for (int colons = 1; colons > 0 && at + 2 < tokens_.size();) {
            ++at;
            colons += static_cast<int>(textAt(at) == "?") - static_cast<int>(textAt(at) == ":");
        }
        offset = tokens_[at]->end;
        if (++at == tokens_.size())
            break;
    }
    return offset;
}

bool CStatements::isOneBlockOrLoop(std::size_t begin, std::size_t end) const {
    const std::size_t first = firstOn(begin);
    std::size_t at = first;
    while (isAnyOf(textAt(at), {"for", "while"}))
        at = closing(at + 1) + 1;
    if (textAt(at) == "{")
        at = closing(at);
    else if (at == first || isAnyOf(textAt(at), {"if", "do", "switch"}))
        return false;
    else
        while (at < tokens_.size() && textAt(at) != ";")
            at = closing(at) + 1;
    return at < tokens_.size() && tokens_[at]->end == end;
}

} // namespace dvm
