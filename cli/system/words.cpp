#include "cli/system/words.h"

#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>

#include <cstdlib>

namespace dvm {

Words splitWords(const std::string& text) {
    Words words;
    // The tokenizer takes "\n" for a line break and refuses other escapes, which no path or flag needs.
    for (const std::string& word :
         boost::tokenizer(text, boost::escaped_list_separator<char>("\\", " \t\r\n", "\"'")))
        if (!word.empty())
            words.push_back(word);
    return words;
}

Words wordsOfVariable(const char* name, const Words& otherwise) {
    const char* value = std::getenv(name);
    const Words words = splitWords(value != nullptr ? value : "");
    return words.empty() ? otherwise : words;
}

std::string joinWords(const Words& words) {
    std::string line;
    for (const std::string& word : words) {
        const bool plain = !word.empty() && word.find_first_of(" \t\n'\"\\$`*?;&|<>()[]{}#~!") == std::string::npos;
        line += line.empty() ? "" : " ";
        line += plain ? word : "'" + boost::replace_all_copy(word, "'", R"('\'')") + "'";
    }
    return line;
}

} // namespace dvm
