#include "cli/build/library_calls.h"

#include <fmt/format.h>

#include <regex>

namespace dvm {
namespace {

/// What happens before and after the call, in C. The arguments are `a` to `h`, and the result is `r`.
struct Effect {
    const char* functions; ///< A regular expression.
    const char* before;
    const char* after = "";
    bool servesMpi = false;
};

// gfortran's library takes arrays by descriptor, and as a rule the result first.
constexpr Effect effects[] = {
    {"mem(cpy|move|pcpy)|__mem(cpy|move|pcpy)_chk", "READ(b, c); WRITE(a, c);"},
    {"bcopy", "READ(a, c); WRITE(b, c);"},
    {"memcmp|bcmp", "READ(a, c); READ(b, c);"},
    {"memset|__memset_chk", "WRITE(a, c);"},
    {"(explicit_)?bzero", "WRITE(a, b);"},
    {"realloc", "void* moving = dvmh_block_moving((void*)a, b, CALLER);", "dvmh_block_moved(moving, (void*)r, b);"},
    {"qsort", "READ(a, b * c); WRITE(a, b * c);"},
    {"fwrite(_unlocked)?", "READ(a, b * c);"},
    {"fread(_unlocked)?", "", "WRITE(a, b * r);"},
    {"p?write|pwrite64", "READ(b, c);"},
    {"p?read|pread64", "", "WRITE(b, r);"},
    {"puts|fputs(_unlocked)?|strlen|strdup", "READ_TEXT(a);"},
    {"strcmp", "READ_TEXT(a); READ_TEXT(b);"},
    {"strcpy", "READ_TEXT(b); WRITE(a, strlen((char*)b) + 1);"},

    {"_gfortran_transfer_(integer|real|real128|logical)_write", "READ(b, KIND_BYTES(c));"},
    {"_gfortran_transfer_(integer|real|real128|logical)", "WRITE(b, KIND_BYTES(c));"},
    {"_gfortran_transfer_complex(128)?_write", "READ(b, 2 * KIND_BYTES(c));"},
    {"_gfortran_transfer_complex(128)?", "WRITE(b, 2 * KIND_BYTES(c));"},
    {"_gfortran_transfer_character_write", "READ(b, c);"},
    {"_gfortran_transfer_character", "WRITE(b, c);"},
    {"_gfortran_transfer_array_write", "READ_ARRAY(b);"},
    {"_gfortran_transfer_array", "WRITE_ARRAY(b);"},
    {"_gfortran_st_iolength", "dvmh_only_measuring = 1;"},
    {"_gfortran_st_iolength_done", "dvmh_only_measuring = 0;"},
    {"_gfortran_arandom_r[0-9]+", "WRITE_ARRAY(a);"},
    {"_gfortran_random_r[0-9]+", "", "WRITE(a, KIND_BYTES(KIND_IN_NAME));"},
    {"_gfortran_matmul_.*", "READ_ARRAY(b); READ_ARRAY(c);", "WRITE_ARRAY(a);"},
    {"_gfortran_((sum|product|m(ax|in)val|m(ax|in)loc[01]|findloc[01]|norm2|iall|iany|iparity)_[0-9_]*[irc][0-9]+|"
     "(all|any|parity)_l[0-9]+|count_[0-9]+_l|(c|eo)shift[0-3]_[0-9]+|reshape(_[rc]?[0-9]+)?|spread)",
     "READ_ARRAY(b);", "WRITE_ARRAY(a);"},
    {"_gfortran_m(sum|product|m(ax|in)val|m(ax|in)loc1|iall|iany|iparity)_[0-9_]*[irc][0-9]+",
     "READ_ARRAY(d); READ_WHERE(b, d);", "WRITE_ARRAY(a);"},
    {"_gfortran_(mm(ax|in)loc0_[0-9_]*[ir][0-9]+|pack)", "READ_ARRAY(c); READ_WHERE(b, c);", "WRITE_ARRAY(a);"},
    {"_gfortran_unpack[01]", "READ_ARRAY(c);", "WRITE_ARRAY(a);"},
    {"_gfortran_internal_pack", "", "dvmh_section_packed((void*)a, (void*)r);", true},
    {"_gfortran_internal_unpack", "dvmh_section_unpacked((void*)b);", "", true},
};

constexpr const char* prelude = R"(#include "dvmh_watch.h"
unsigned long strlen(const char*);
/* INQUIRE(IOLENGTH=) goes through the motions of a WRITE. */
__attribute__((weak)) __thread int dvmh_only_measuring;
#define CALLER __builtin_return_address(0)
#define READ(address, bytes) if (!dvmh_only_measuring) dvmh_host_reads((void*)(address), bytes, CALLER)
#define READ_TEXT(address) READ(address, strlen((char*)(address)) + 1)
#define READ_ARRAY(array) if (!dvmh_only_measuring) dvmh_host_reads_array((void*)(array), 0, CALLER)
#define READ_WHERE(array, mask) dvmh_host_reads_array((void*)(array), (void*)(mask), CALLER)
#define WRITE(address, bytes) dvmh_host_writes((void*)(address), bytes)
#define WRITE_ARRAY(array) dvmh_host_writes_array((void*)(array))
#define KIND_BYTES(kind) ((int)(kind) == 10 ? 16 : (int)(kind))
#define WORDS long a, long b, long c, long d, long e, long f, long g, long h
)";

/// All these functions take at most eight arguments, each an integer or a pointer, so one signature serves.
constexpr const char* stubPattern = R"(
long real_{function}(WORDS) __asm__("{function}");
__attribute__((weak, visibility("hidden"))) long {stub}(WORDS) {{
    enum {{ KIND_IN_NAME = {kind} }};
    {before}
    long r = real_{function}(a, b, c, d, e, f, g, h);
    {after}
    return r;
}}
)";

int numberAtEnd(const std::string& name) {
    return std::stoi("0" + name.substr(name.find_last_not_of("0123456789") + 1));
}

} // namespace

Stubs stubsFor(const Words& functions, bool all) {
    using fmt::arg;
    Stubs stubs{prelude};
    for (const Effect& effect : effects) {
        if (!all && !effect.servesMpi)
            continue;
        const std::regex pattern(effect.functions);
        for (const std::string& function : functions) {
            if (!std::regex_match(function, pattern))
                continue;
            const std::string stub = "dvmh_stub_" + function;
            stubs.renamings.emplace_back(function, stub);
            stubs.source += fmt::format(fmt::runtime(stubPattern), arg("function", function), arg("stub", stub),
                                        arg("kind", numberAtEnd(function)), arg("before", effect.before),
                                        arg("after", effect.after));
        }
    }
    return stubs;
}

} // namespace dvm
