#include "cli/compiler/carried_outlines.h"
#include "cli/system/files.h"
#include "cli/system/subprocess.h"

#include <gmock/gmock.h>

namespace dvm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

outline::Unit unitNamed(const std::string& name) {
    using namespace outline;
    const Expression large{.kind = Expression::Kind::Constant, .value = -(std::int64_t{1} << 40), .text = "N"};
    const Statement inner{.kind = Statement::Kind::Update,
                          .end = {3, 9},
                          .listings = {{dvmh::Direction::ToHost, {.operands = {large}}, "u"}},
                          .needsMapping = true};
    return {.language = dvmh::Language::Fortran,
            .files = {{name, "/src/" + name, "00ff", 72}},
            .variables = {{.name = "u", .bounds = {{large, {}}}}},
            .procedures = {{.name = "f", .parameters = {-1, 0}, .body = {{.lists = {{inner}, {}}}}}}};
}

class CarriedOutlines : public testing::Test {
protected:
    /// A stripped program whose section has these bytes.
    std::string programWith(const std::string& name, const std::string& section) {
        const Path program = scratch_.path() / name;
        const Path bytes = scratch_.path() / "section";
        writeFile(bytes, section);
        outputOf({"objcopy", std::string("--add-section=") + carriedOutlinesSection + "=" + bytes.string(), "/bin/true",
                  program});
        outputOf({"strip", program});
        return program;
    }

private:
    ScratchFolder scratch_;
};

TEST_F(CarriedOutlines, ComeBackOnceEach) {
    const outline::Unit a = unitNamed("a.f");
    const outline::Unit b = unitNamed("b.f");
    std::vector<std::string> problems;
    const std::vector<std::string> files = {programWith("both", encode(a) + encode(b)), programWith("one", encode(a)),
                                            "/bin/true", "no such file"};
    EXPECT_TRUE(readOutlines(files, &problems) == std::vector({a, b}));
    EXPECT_THAT(problems, IsEmpty());
}

TEST_F(CarriedOutlines, AreLeftOutIfDamagedOrOfAnotherVersion) {
    const outline::Unit sound = unitNamed("a.f");
    std::string damaged = encode(unitNamed("b.f"));
    damaged.back() ^= 1;
    std::string foreign = encode(unitNamed("c.f"));
    ++foreign[0];
    std::vector<std::string> problems;
    EXPECT_TRUE(readOutlines({programWith("mixed", damaged + foreign + encode(sound) + "cut")}, &problems) ==
                std::vector({sound}));
    EXPECT_THAT(problems, ElementsAre(HasSubstr("is damaged"), HasSubstr("another version")));
}

TEST_F(CarriedOutlines, CallThroughABindingIsCertainUnlessAnyFileOverridesIt) {
    using Kind = outline::Expression::Kind;
    const outline::Statement calls{
        .expressions = {{.kind = Kind::CallUnknown, .text = "area"}, {.kind = Kind::CallUnknown, .text = "move"}}};
    const std::string section =
        encode(outline::Unit{.procedures = {{.body = {calls}}}}) + encode(outline::Unit{.overridden = {"area"}});
    const auto resolved = readOutlines({programWith("shapes", section)}).at(0).procedures[0].body[0].expressions;
    EXPECT_EQ(resolved[0].kind, Kind::CallUnknown);
    EXPECT_EQ(resolved[1].kind, Kind::Call);
}

} // namespace
} // namespace dvm
