#pragma once

#include "translator/fortran/source/parsed_source.h"

namespace dvm::fortran {

/// What the directives among declarations say of procedures and variables that devices use: those of this file, and
/// those of the modules that it uses. It is empty unless the program maps its data itself.
class DeviceDeclarations {
public:
    /// A directive's claim on a variable.
    struct Declared {
        dvmh::Direction direction = dvmh::Direction::MapOnly;
        bool zeroed = false;
    };

    /// Also appends what it knows to the files of this source's modules.
    DeviceDeclarations(const ParsedSource& source, const FortranSettings& settings, model::Diagnostics& diagnostics);

    /// Whether a directive says that devices call the procedure.
    [[nodiscard]] bool isRoutine(const Symbol& procedure) const {
        return routines_.contains(keyOfProcedure(procedure));
    }
    [[nodiscard]] model::Levels levelsOf(const Symbol& procedure) const;
    /// The link name of the procedure that devices call in its place, if there is one.
    [[nodiscard]] std::optional<std::string> deviceNameOf(const Symbol& procedure) const;

    [[nodiscard]] bool declaresVariables() const { return !variables_.empty() || !ofModules_.empty(); }
    /// Null unless a directive maps the variable for as long as it lives.
    [[nodiscard]] const Declared* of(const Symbol& variable) const;
    /// The unit's own directives that map data.
    [[nodiscard]] std::vector<const SourceDirective*> dataDirectivesOf(const ProgramUnit& unit) const;

private:
    struct Routine {
        model::Levels levels;
        std::string deviceName;
    };

    static std::string keyOfProcedure(const Symbol& procedure);
    void addRoutine(const SourceDirective& directive, const ParsedSource& source);
    void addData(const SourceDirective& directive, const ParsedSource& source);
    void readModule(const std::string& module, const FortranSettings& settings);
    [[nodiscard]] std::string moduleComments() const;

    std::map<std::string, Routine> routines_;
    std::map<const Symbol*, Declared> variables_;
    std::map<std::string, Declared> ofModules_; ///< By `module%name`.
    std::multimap<const ProgramUnit*, const SourceDirective*> dataDirectives_;
};

/// The members of the COMMON block that the item of a clause names. Throws model::Refusal.
std::vector<const Symbol*> membersOfCommon(const directives::Directive& directive, const directives::Section& item,
                                           const Scope* scope);

} // namespace dvm::fortran
