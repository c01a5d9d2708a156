#include "translator/emit/fortran_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>

namespace dvm::emit {
namespace {

using llvm::append_range;
using Words = std::vector<std::string>;

/// Views need two BLOCK constructs. The outer one finds what the originals are like, while their names still mean them.
class ViewCode {
public:
    Statements outerDeclarations, inquiries, declarations, placing;

    void add(const FortranView& view) {
        ++count_;
        const std::string address = fmt::format("dvmh_addresses({})", view.section + 1);
        if (view.isPointer)
            addPointer(view, address);
        else
            addPointee(view, address);
    }

private:
    static std::string bound(std::string_view which, const HostVariable& variable, int dimension) {
        return fmt::format("dvmh_{}bound({}, {}, 8)", which, variable.designator, dimension + 1);
    }

    static std::string shape(const Words& dimensions) {
        return dimensions.empty() ? "" : fmt::format("({})", fmt::join(dimensions, ", "));
    }

    void inquire(const HostVariable& original, const Statements& statements) {
        for (const std::string& guard : original.guards)
            inquiries.push_back(fmt::format("if ({}) then", guard));
        append_range(inquiries, statements);
        inquiries.insert(inquiries.end(), original.guards.size(), "end if");
    }

    void addPointee(const FortranView& view, const std::string& address) {
        const HostVariable& original = view.original;
        const std::string bounds = fmt::format("dvmh_bounds{}", count_);
        Words values;
        Words dimensions;
        for (int d = 0; d < original.rank; ++d) {
            const bool open = original.form == HostVariable::Form::OpenEnded && d + 1 == original.rank;
            values.insert(values.end(), {bound("l", original, d), open ? "0_8" : bound("u", original, d)});
            dimensions.push_back(
                fmt::format("{}({}):{}", bounds, (2 * d) + 1, open ? "*" : fmt::format("{}({})", bounds, (2 * d) + 2)));
        }
        if (!values.empty()) {
            outerDeclarations.push_back(fmt::format("integer(8) :: {}({})", bounds, values.size()));
            inquiries.push_back(bounds + " = 0");
            inquire(original, {fmt::format("{} = [integer(8) :: {}]", bounds, fmt::join(values, ", "))});
        }
        declarations.push_back(fmt::format("{} :: {}{}", view.type, view.name, shape(dimensions)));
        declarations.push_back(fmt::format("pointer (dvmh_at{}, {})", count_, view.name));
        placing.push_back(fmt::format("dvmh_at{} = {}", count_, address));
    }

    /// The pointer starts as a component, since only so has its descriptor an address that the runtime can write to.
    void addPointer(const FortranView& view, const std::string& address) {
        const HostVariable& original = view.original;
        const std::string deferred = shape(Words(original.rank, ":"));
        const std::string holder = fmt::format("dvmh_holder{}", count_);
        append_range(outerDeclarations, Statements{fmt::format("type :: {}_type", holder),
                                                   fmt::format("{}, pointer :: view{}", view.type, deferred),
                                                   "end type", fmt::format("type({0}_type), target :: {0}", holder)});
        Words lowerBounds;
        for (int d = 0; d < original.rank; ++d)
            lowerBounds.push_back(bound("l", original, d) + ":");
        inquiries.push_back(fmt::format("nullify({}%view)", holder));
        inquire(original,
                {fmt::format("call dvmh_point_like(dvmh_loc({}), {}, {})", holder, original.designator, address),
                 fmt::format("{0}%view{1} => {0}%view", holder, shape(lowerBounds))});
        declarations.push_back(fmt::format("{}, pointer{} :: {}{}", view.type, view.isContiguous ? ", contiguous" : "",
                                           view.name, deferred));
        placing.push_back(fmt::format("{} => {}%view", view.name, holder));
    }

    int count_ = 0;
};

} // namespace

Enclosure mappingDirectiveInFortran(std::size_t number, dvmh::Action action, const std::vector<HostVariable>& words) {
    Enclosure calls{wordsInFortran(words)};
    const std::string arguments = fmt::format("dvmh_unit, {}_4, dvmh_take_words()", number);
    if (action == dvmh::Action::BeginData) {
        calls.before.push_back(fmt::format("call dvmh_push_data({})", arguments));
        calls.after = {"call dvmh_pop_data()"};
    } else if (action == dvmh::Action::BeginHostData) {
        calls.before.push_back(fmt::format("call dvmh_device_addresses({}, dvmh_addresses)", arguments));
    } else {
        calls.before.push_back(fmt::format("call dvmh_data_directive({})", arguments));
    }
    return calls;
}

std::string conditionInFortran(const std::string& condition) {
    return fmt::format("dvmh_merge(1, 0, {})", condition);
}

std::string deviceViewInFortran(std::size_t directive, std::size_t section, bool isPointer) {
    return fmt::format("dvmh_{}{}_{}", isPointer ? "target" : "device", directive, section);
}

Enclosure viewsInFortran(const Statements& call, std::size_t sections, const std::vector<FortranView>& views) {
    ViewCode code;
    for (const FortranView& view : views)
        code.add(view);
    Statements before = {"block", fmt::format("integer(8) :: dvmh_addresses({})", sections)};
    for (const Statements& part :
         {code.outerDeclarations, call, code.inquiries, Statements{"block"}, code.declarations, code.placing})
        append_range(before, part);
    return {before, {"end block", "end block"}};
}

std::string contiguousViewInFortran(std::size_t number) {
    return fmt::format("dvmh_contiguous{}", number);
}

Enclosure callInPlaceInFortran(const std::vector<ContiguousArgument>& arguments, const std::string& inPlace) {
    Statements declarations = {"block", "logical :: dvmh_in_place"};
    Statements tests = {"dvmh_in_place = .true."};
    for (const auto& [number, argument] : llvm::enumerate(arguments)) {
        const std::string view = contiguousViewInFortran(number);
        const HostVariable& array = argument.array;
        declarations.push_back(fmt::format("{}, pointer, contiguous :: {}({})", argument.type, view,
                                           fmt::join(Words(argument.rank, ":"), ",")));
        tests.push_back(fmt::format("nullify({})", view));
        for (const std::string& guard : array.guards)
            tests.push_back(fmt::format("if ({}) then", guard));
        tests.push_back(fmt::format(
            "if (dvmh_size({0}, kind=8) > 0) call dvmh_point(dvmh_contiguous_address({0}{1}), {2}, dvmh_shape({0}, 8))",
            argument.text, argument.isPointer ? fmt::format(", {}, {}", array.designator, addressOfElement(array)) : "",
            view));
        tests.push_back(fmt::format("dvmh_in_place = dvmh_in_place .and. dvmh_associated({})", view));
        tests.insert(tests.end(), array.guards.size(), "end if");
    }
    append_range(declarations, tests);
    append_range(declarations, Statements{"if (dvmh_in_place) then", inPlace, "else"});
    return {declarations, {"end if", "end block"}};
}

} // namespace dvm::emit
