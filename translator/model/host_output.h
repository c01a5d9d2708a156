// Output needs the serial order, like other host code, but changes none of the program's data. So the access checker
// can pass over it, and a device can record the simpler statements for the host to carry out.
#pragma once

#include "core-runtime/include/dvmh_kernel_outbox.h"
#include "translator/model/builder.h"

#include <optional>

namespace dvm::model {

/// Copies a HostInOrder node, and marks the copy as changing none of the program's data.
inline const Expression* asOutput(const Expression& hostCode, Builder& build) {
    Expression* output = build.make(hostCode.kind, hostCode.type);
    *output = hostCode;
    output->integer = -1;
    return output;
}

inline bool isOutput(const Expression& e) {
    return e.kind == Expression::Kind::HostInOrder && e.integer != 0;
}

/// Output that a device records as one item. Only a value has an operand; a string of C has its address and the most
/// characters that may be read there.
inline const Expression* recordOutput(dvmh::OutputItem item, Builder::Expressions operands, Builder& build) {
    Expression* output = build.make(Expression::Kind::HostInOrder, nullptr, std::move(operands));
    output->name = dvmh::endsProgram(item) ? "it ends the program" : "it prints";
    output->integer = static_cast<int>(item) + 1;
    return output;
}

/// The item, if the expression was made by `recordOutput`.
inline std::optional<dvmh::OutputItem> recordedItem(const Expression& e) {
    if (!isOutput(e) || e.integer < 0)
        return std::nullopt;
    return static_cast<dvmh::OutputItem>(e.integer - 1);
}

/// Records a text that is known at compile time. The table that holds it joins the body's variables.
inline const Expression* recordText(std::string_view text, Body& body, Builder& build) {
    Variable& table = build.newVariable({"text", &build.newType({.size = std::ssize(text) + 1})});
    table.contents.assign(text.begin(), text.end());
    table.contents.push_back(0);
    body.locals.push_back(&table);
    return recordOutput(dvmh::OutputItem::Text, {build.addressOf(build.use(&table)), build.index(std::ssize(text))},
                        build);
}

} // namespace dvm::model
