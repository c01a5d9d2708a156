#include "translator/emit/fortran_host.h"

#include "translator/emit/spelling.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace dvm::emit {
namespace {

using llvm::append_range;
using Form = HostVariable::Form;
using Words = std::vector<std::string>;

std::string put(const Words& words) {
    return fmt::format("call dvmh_put({}_8, [integer(8) :: {}])", words.size(), fmt::join(words, ", "));
}

std::string inquiry(std::string_view function, const HostVariable& variable, int dimension) {
    return fmt::format("dvmh_{}({}, {}, 8)", function, variable.designator, dimension + 1);
}

Words wordsOf(const HostVariable& variable) {
    if (variable.form == Form::Spelled)
        return variable.words;
    if (variable.form == Form::Existence)
        return {"0", "1", "0"};
    // LOC of a whole array that is not contiguous is that of a packed copy.
    const bool strided = variable.form == Form::Strided;
    Words words = {strided ? addressOfElement(variable) : fmt::format("dvmh_loc({})", variable.designator)};
    if (variable.form == Form::Shape)
        words[0] = "0";
    if (variable.form == Form::Bytes)
        return {words[0], "1", fmt::format("dvmh_sizeof({})", variable.designator)};
    for (int d = 0; d < variable.rank; ++d) {
        const bool open = variable.form == Form::OpenEnded && d + 1 == variable.rank;
        words.insert(words.end(),
                     {inquiry("lbound", variable, d), open ? "dvmh_unknown" : inquiry("size", variable, d)});
    }
    for (int d = 0; d < variable.rank && strided; ++d)
        words.push_back(fmt::format("({} - {}) / dvmh_max({} - 1, 1_8)", addressOfElement(variable, d), words[0],
                                    inquiry("size", variable, d)));
    return words;
}

/// A variable that does not exist is all zeros. `total` counts the words so far.
Statements describe(const HostVariable& variable, std::size_t& total) {
    const Words words = wordsOf(variable);
    total += words.size();
    Words guards = variable.guards;
    if (variable.form == Form::Strided)
        guards.push_back(fmt::format("dvmh_size({}, kind=8) > 0", variable.designator));

    Statements text;
    if (!variable.use.empty())
        text = {"block", variable.use};
    for (const std::string& guard : guards)
        text.push_back(fmt::format("if ({}) then", guard));
    if (!variable.mismatch.empty())
        text.push_back(fmt::format("if ({}) error stop 'dvm and the Fortran compiler disagree on the type of {}'",
                                   variable.mismatch, variable.designator));
    text.push_back(put(words));
    text.insert(text.end(), guards.size(), "end if");
    if (!variable.use.empty())
        text.emplace_back("end block");
    if (!guards.empty())
        text.push_back(fmt::format("call dvmh_pad({}_8)", total));
    return text;
}

Statements callWithWords(std::string_view subroutine, std::size_t number, const std::vector<HostVariable>& variables,
                         Words bounds) {
    Statements text = wordsInFortran(variables);
    std::ranges::replace(bounds, std::string(), std::string("dvmh_unknown"));
    if (!bounds.empty())
        text.push_back(put(bounds));
    text.push_back(fmt::format("call {}(dvmh_unit, {}_4, dvmh_take_words())", subroutine, number));
    return text;
}

std::string clause(std::string_view name, const Words& variables) {
    return variables.empty() ? "" : fmt::format(" {}({})", name, fmt::join(variables, ", "));
}

std::string deferredShape(int rank) {
    return rank == 0 ? "" : fmt::format("({})", fmt::join(Words(rank, ":"), ","));
}

/// The variables and statements around a tile.
class TileCode {
public:
    Statements declarations, beforeTeam, afterTeam, release, open, close, eachIteration;
    Words ownVariables;
    Words reductionVariables;
    std::string simdClauses;

    /// Returns the bounds of the loop.
    std::string addIndex(const FortranLoop::Index& index) {
        const std::string type = fmt::format("integer({})", index.kind);
        const std::string of = fmt::format("({})", ++axes_);
        std::string direction = fmt::format("dvmh_sign(1_8, dvmh_t%end{0} - dvmh_t%first{0})", of);
        if (index.step)
            direction = *index.step > 0 ? "1" : "(-1)";
        const auto hold = [&](const std::string& value) {
            const std::string name = declare(type);
            open.push_back(fmt::format("{} = dvmh_int({}, {})", name, value, index.kind));
            return name;
        };
        const std::string first = hold("dvmh_t%first" + of);
        const std::string last = hold(fmt::format("dvmh_t%end{} - {}", of, direction));
        return fmt::format("{1}{0} {2}{0} {3}", index.concurrent ? ":" : ",", first, last,
                           index.step ? fmt::format("{}_{}", *index.step, index.kind)
                                      : hold(fmt::format("dvmh_t%step{} * {}", of, direction)));
    }

    void addLocal(const FortranLoop::Reduced& scalar) {
        append_range(open, Statements{"block", fmt::format("{} :: {}", scalar.type, scalar.name)});
        close.emplace_back("end block");
    }

    /// Views are Cray pointers, because those are as fast as dummy arrays and Fortran pointers are not.
    void addViews(const std::map<long, FortranLoop::Reduced>& views) {
        Statements placing;
        for (const auto& [variable, view] : views) {
            const std::string part = declare("integer(8)", fmt::format("({})", 2 + (2 * view.rank)), true);
            beforeTeam.push_back(fmt::format("call dvmh_local_part({}_4, {})", variable, part));
            Words bounds;
            for (int d = 1; d <= view.rank; ++d)
                bounds.push_back(fmt::format("{0}({1}):{0}({2})", part, (2 * d) + 1, (2 * d) + 2));
            if (placing.empty())
                open.emplace_back("block");
            open.push_back(fmt::format("{} :: {}({})", view.type, view.name, fmt::join(bounds, ", ")));
            open.push_back(fmt::format("pointer ({0}_at, {0})", view.name));
            placing.push_back(fmt::format("{}_at = {}(2)", view.name, part));
        }
        append_range(open, placing);
        if (!views.empty())
            close.emplace_back("end block");
    }

    void addReduction(dvmh::Operation operation, const FortranLoop::Reduced& variable,
                      const std::optional<FortranLoop::Reduced>& location, bool inPlace) {
        const std::string partial = nextPartial(variable);
        if (variable.rank > 0) {
            addArray(variable, partial);
            return;
        }
        reductionVariables.push_back(variable.name);
        if (inPlace)
            afterTeam.push_back(fmt::format("{} = {}", variable.name, keep(variable)));
        open.push_back(fmt::format("{} = {}", variable.name, partial));
        if (location) {
            addLocation(operation == dvmh::Operation::Max ? ">" : "<", variable, *location, partial, inPlace);
            return;
        }
        close.insert(close.begin(), fmt::format("{} = {}", partial, variable.name));
        constexpr std::array simdOperations = {"+", "*", "dvmh_max", "dvmh_min", "", "", ""};
        simdClauses +=
            fmt::format(" reduction({}: {})", simdOperations.at(static_cast<std::size_t>(operation)), variable.name);
    }

    void addLastValue(const std::string& name, std::size_t number) {
        open.push_back(fmt::format("call dvmh_private_begin({}_4, dvmh_loc({}))", number, name));
        close.insert(close.begin(), fmt::format("call dvmh_private_end(dvmh_t, {}_4, dvmh_loc({}))", number, name));
        simdClauses += fmt::format(" lastprivate({})", name);
    }

private:
    std::string declare(const std::string& type, const std::string& shape = "", bool shared = false) {
        std::string name = fmt::format("dvmh_v{}", declarations.size());
        declarations.push_back(fmt::format("{} :: {}{}", type, name, shape));
        if (!shared)
            ownVariables.push_back(name);
        return name;
    }

    /// A copy of the value before the loop.
    std::string keep(const FortranLoop::Reduced& variable) {
        const std::string type = variable.type + (variable.rank > 0 ? ", allocatable" : "");
        std::string name = declare(type, deferredShape(variable.rank), true);
        beforeTeam.push_back(variable.rank > 0 ? fmt::format("allocate({}, source={})", name, variable.name)
                                               : fmt::format("{} = {}", name, variable.name));
        if (variable.rank > 0)
            release.push_back(fmt::format("deallocate({})", name));
        return name;
    }

    std::string nextPartial(const FortranLoop::Reduced& like) {
        std::string name =
            declare(like.type + (like.rank > 0 ? ", pointer, contiguous" : ", pointer"), deferredShape(like.rank));
        open.push_back(fmt::format("call dvmh_point(dvmh_partial(dvmh_t, {}_4), {}{})", partials_++, name,
                                   like.rank > 0 ? fmt::format(", dvmh_shape({})", like.name) : ""));
        return name;
    }

    void addArray(const FortranLoop::Reduced& array, const std::string& partial) {
        Words lowerBounds;
        for (int d = 1; d <= array.rank; ++d)
            lowerBounds.push_back(fmt::format("dvmh_lbound({}, {}):", array.name, d));
        open.push_back(fmt::format("{0}({1}) => {0}", partial, fmt::join(lowerBounds, ", ")));
        open.push_back(fmt::format("associate ({} => {})", array.name, partial));
        close.insert(close.begin(), "end associate");
    }

    /// As on a device, each iteration starts from the values before the loop, so that the earliest extremum wins
    /// whether the body tests with `>` or `>=`. An iteration is judged when the next begins, wherever it has ended.
    void addLocation(const char* beats, const FortranLoop::Reduced& variable, const FortranLoop::Reduced& location,
                     const std::string& prior, bool inPlace) {
        const std::string priorAt = nextPartial(location);
        const std::string best = nextPartial(variable);
        const std::string bestAt = nextPartial(location);
        const std::string has = nextPartial({"", "integer(4)", 0});
        const auto fill = [&](const char* pattern) {
            using fmt::arg;
            return fmt::format(fmt::runtime(pattern), arg("v", variable.name), arg("at", location.name),
                               arg("prior", prior), arg("priorAt", priorAt), arg("best", best), arg("bestAt", bestAt),
                               arg("has", has), arg("running", DVMH_RUNNING_BEST), arg("beats", beats),
                               arg("any", location.rank > 0 ? "dvmh_any" : ""));
        };
        const Statements offer = {fill("if ({has} == {running} .or. ({has} /= 0 .and. {v} {beats} {best}) .or. ({has} "
                                       "== 0 .and. ({v} < {prior} .or. {v} > {prior} "
                                       ".or. {any}({at} < {priorAt} .or. {at} > {priorAt})))) then"),
                                  fill("{best} = {v}"), fill("{bestAt} = {at}"), fill("if ({has} == 0) {has} = 1"),
                                  "end if"};
        reductionVariables.push_back(location.name);
        open.push_back(fill("{at} = {priorAt}"));
        append_range(eachIteration, offer);
        append_range(eachIteration, Statements{fill("{v} = {prior}"), fill("{at} = {priorAt}")});
        close.insert(close.begin(), offer.begin(), offer.end());
        if (inPlace)
            afterTeam.push_back(fmt::format("{} = {}", location.name, keep(location)));
    }

    int axes_ = 0;
    int partials_ = 0;
};

Statements announce(std::string_view subroutine, const Words& objects) {
    Statements text;
    for (const std::string& object : objects)
        text.push_back(put({fmt::format("dvmh_loc({})", object), fmt::format("dvmh_sizeof({})", object)}));
    if (!objects.empty())
        text.push_back(fmt::format("call {}({}_8, dvmh_take_words())", subroutine, objects.size()));
    return text;
}

/// A COMMON block has the same C++ name in every unit, so that a link can merge their announcements.
std::string nameOfCommon(const std::string& linkName) {
    return "dvmh_common_" + llvm::toHex(linkName);
}

std::string declareCommon(const std::string& linkName) {
    return fmt::format("extern char {}[] asm({}) __attribute__((weak));", nameOfCommon(linkName),
                       stringLiteral(linkName));
}

} // namespace

std::string addressOfElement(const HostVariable& variable, int lastAlong) {
    Words subscripts;
    for (int d = 0; d < variable.rank; ++d)
        subscripts.push_back(inquiry(d == lastAlong ? "ubound" : "lbound", variable, d));
    return fmt::format("dvmh_loc({}({}))", variable.designator, fmt::join(subscripts, ", "));
}

Statements wordsInFortran(const std::vector<HostVariable>& variables) {
    Statements text;
    std::size_t total = 0;
    for (const HostVariable& variable : variables)
        append_range(text, describe(variable, total));
    return text;
}

Statements dataDirectiveInFortran(std::size_t number, const std::vector<HostVariable>& variables, const Words& bounds) {
    return callWithWords("dvmh_data_directive", number, variables, bounds);
}

Enclosure regionInFortran(std::size_t number, const std::vector<HostVariable>& variables, const Words& bounds,
                          const analysis::OpenMpPlan& openMp) {
    Enclosure text{callWithWords("dvmh_region_begin", number, variables, bounds), {"call dvmh_region_end()"}};
    if (openMp.refusesTeam)
        text.before.emplace_back("call dvmh_refuse_team()");
    if (openMp.onMasterThread) {
        text.before.insert(text.before.begin(), {"!$omp barrier", "!$omp master"});
        text.after.insert(text.after.end(), {"!$omp end master", "!$omp barrier"});
    }
    return text;
}

Enclosure hostSectionInFortran(std::size_t number) {
    return {{fmt::format("call dvmh_region_pause({}_4)", number)}, {"call dvmh_region_resume()"}};
}

std::string controlStepInFortran(std::size_t number) {
    return fmt::format("call dvmh_step_control({}_4)", number);
}

Statements rebindingInFortran(const std::vector<HostVariable>& variables) {
    Statements text = wordsInFortran(variables);
    text.emplace_back("call dvmh_region_rebind(dvmh_take_words())");
    return text;
}

Enclosure sequentialStepInFortran(std::size_t number, const Words& privates, const Words& copiedIn) {
    Enclosure text{
        {fmt::format("call dvmh_step_prepare({}_4)", number), "if (dvmh_step_begin(dvmh_take_words()) > 0) then"},
        {"end if", "call dvmh_step_end()"}};
    if (!privates.empty() || !copiedIn.empty()) {
        text.before.push_back("!$omp parallel num_threads(1)" + clause("private", privates) +
                              clause("firstprivate", copiedIn));
        text.after.insert(text.after.begin(), "!$omp end parallel");
    }
    return text;
}

FortranHostLoop parallelLoopInFortran(std::size_t number, const model::Step& step, const analysis::StepFacts& facts,
                                      const FortranLoop& loop) {
    FortranHostLoop host;
    TileCode tile;
    tile.addViews(loop.views);
    if (!loop.inPlace)
        for (const FortranLoop::Reduced& result : loop.results)
            tile.addLocal(result);
    for (const FortranLoop::Index& index : loop.indices)
        host.bounds.push_back(tile.addIndex(index));
    for (const auto& [reduction, spelled] : llvm::zip_equal(step.reductions, loop.reductions))
        tile.addReduction(reduction.operation, spelled.first, spelled.second, loop.inPlace);
    for (const auto& [number, name] : llvm::enumerate(loop.lastValues))
        tile.addLastValue(name, number);

    Words copied = loop.privates;
    append_range(copied, tile.reductionVariables);
    for (const FortranLoop::Reduced& result : loop.results)
        std::erase(copied, result.name);
    tile.ownVariables.emplace_back("dvmh_t");
    const std::string team =
        loop.inPlace ? "num_threads(1)"
                     : "num_threads(dvmh_threads)" + clause("private", copied) + clause("firstprivate", loop.copiedIn);

    Statements& before = host.nest.before;
    before = {fmt::format("call dvmh_step_prepare({}_4)", number), put(loop.header), "block",
              "integer(4) :: dvmh_threads", "type(dvmh_tile) :: dvmh_t"};
    append_range(before, tile.declarations);
    append_range(before, Statements{"dvmh_threads = dvmh_step_begin(dvmh_take_words())",
                                    step.mapped ? "do while (dvmh_threads > 0)" : "if (dvmh_threads > 0) then"});
    append_range(before, tile.beforeTeam);
    append_range(before, Statements{"!$omp parallel " + team + clause("private", tile.ownVariables),
                                    "dvmh_t%worker = 0", "do while (dvmh_next_tile(dvmh_t) /= 0)"});
    append_range(before, tile.open);

    Statements& after = host.nest.after;
    after = tile.close;
    append_range(after, Statements{"end do", "!$omp end parallel"});
    append_range(after, tile.afterTeam);
    append_range(after, tile.release);
    append_range(after, step.mapped ? Statements{"dvmh_threads = dvmh_step_next()", "end do"} : Statements{"end if"});
    append_range(after, Statements{"end block", "call dvmh_step_end()"});

    if (facts.vectorizes && loop.mayVectorize && !loop.inPlace) {
        Words privates(loop.privates.begin() + std::ssize(loop.indices), loop.privates.end());
        std::erase_if(privates, [&](const std::string& name) { return llvm::is_contained(loop.lastValues, name); });
        host.beforeInnermost = {"!$omp simd if(simd: dvmh_t%vectorize /= 0)" + clause("private", privates) +
                                tile.simdClauses};
    }
    host.beforeBody = tile.eachIteration;
    if (!loop.skip.empty())
        host.beforeBody.push_back(loop.skip);
    return host;
}

Enclosure temporariesInFortran(const std::vector<FortranLoop::Reduced>& variables) {
    if (variables.empty())
        return {};
    Enclosure block{{"block"}, {"end block"}};
    for (const auto& [name, type, rank] : variables)
        block.before.push_back(
            fmt::format("{}{} :: {}{}", type, rank > 0 ? ", allocatable" : "", name, deferredShape(rank)));
    return block;
}

std::string wordInFortran(long value) {
    return value == DVMH_UNKNOWN ? "dvmh_unknown" : fmt::format("{}_8", value);
}

std::string viewInFortran(long variable) {
    return fmt::format("dvmh_local{}", variable);
}

Enclosure elementArrayInFortran(const std::string& name, const std::string& type, long elementBytes) {
    return {{fmt::format("{} :: {}(*)", type, name), fmt::format("pointer ({0}_at, {0})", name)},
            {fmt::format("{}_at = dvmh_opaque({}_8)", name, elementBytes)}};
}

std::string elementArgumentsInFortran(std::size_t use, const std::string& array) {
    return fmt::format("dvmh_unit, {0}_4, dvmh_loc({1}), dvmh_lbound({1}, kind=8), [integer(8) :: ", use, array);
}

Enclosure objectsInFortran(const Words& saved, const Words& unsaved) {
    Enclosure text{announce("dvmh_saved_objects", saved)};
    append_range(text.before, announce("dvmh_local_objects_begin", unsaved));
    if (!unsaved.empty())
        text.after = {"call dvmh_local_objects_end()"};
    return text;
}

Statements binderInFortran(const std::string& name, const std::map<long, HostVariable>& globals) {
    Statements text = {fmt::format("subroutine {}(dvmh_global) bind(C)", name), "use dvmh_host",
                       "integer(dvmh_int_kind), value :: dvmh_global", "select case (dvmh_global)"};
    for (const auto& [number, variable] : globals) {
        std::size_t total = 0;
        text.push_back(fmt::format("case ({})", number));
        append_range(text, describe(variable, total));
    }
    append_range(text, Statements{"end select", "end subroutine"});
    return text;
}

std::string sharedScalarInFortran(const std::string& name) {
    return fmt::format("call dvmh_shared_scalar(dvmh_loc({0}), dvmh_sizeof({0}))", name);
}

Startup startupInFortran(const model::Unit& unit, const Words& binders, const std::map<long, CommonGlobal>& commons,
                         const CommonScalars& scalars) {
    Startup startup;
    for (const auto& [block, runs] : scalars) {
        startup.announcements.declarations.insert(declareCommon(block));
        for (const auto& [offset, bytes] : runs)
            startup.announcements.statements.insert(
                fmt::format("dvmh_shared_scalar(Word({}) + {}, {});", nameOfCommon(block), offset, bytes));
    }
    std::set<std::string> declarations;
    std::string body;
    for (const std::string& binder : binders) {
        declarations.insert(fmt::format("extern \"C\" void {}(int global);", binder));
        body += fmt::format("    {}(global);\n", binder);
    }
    for (const auto& [number, variable] : commons) {
        declarations.insert(declareCommon(variable.block));
        body += fmt::format("    if (global == {}) {{ words[0] = Word({}) + {};", number, nameOfCommon(variable.block),
                            variable.offset);
        for (const auto& [d, bounds] : llvm::enumerate(variable.shape))
            body +=
                fmt::format(" words[{}] = {}; words[{}] = {};", (2 * d) + 1, bounds.first, (2 * d) + 2, bounds.second);
        body += " }\n";
    }
    startup.binder =
        fmt::format("{}\nstatic void {}(int global, dvmh_word* words) {{\n{}    dvmh_move_words(words);\n}}\n",
                    fmt::join(declarations, "\n"), binderSymbol(unit), body);
    return startup;
}

} // namespace dvm::emit
