// The parts of the CUDA device that need no GPU: launch geometry, the kernel cache and NVRTC.
#include "core-runtime/devices/cuda/choose_nvrtc.h"
#include "core-runtime/devices/cuda/geometry.h"
#include "core-runtime/devices/cuda/kernel_cache.h"
#include "core-runtime/devices/cuda/specialized_kernel.h"
#include "regression/unit/support.h"

#include <bit>

namespace dvm::test {
namespace {

using cuda::chooseGeometry;
using cuda::Extents;

constexpr Extents noHint{0, 0, 0};

TEST(Geometry, CoversTheLoopsWithLegalBlocksAndNoEmptyOnes) {
    forSeeds(2000, [](Random& random) {
        std::vector<Index> counts(random.between(1, 5));
        for (Index& count : counts)
            count = random.between(1, random.oneIn(2) ? 5 : 700);
        const auto points = static_cast<int>(random.between(1, 4));
        const Index mostThreads = random.between(32, 1024);
        const Extents hint =
            random.oneIn(2) ? noHint : Extents{random.between(1, 3000), random.between(1, 40), random.between(1, 200)};
        const auto [block, grid, sharedBytes] = chooseGeometry(counts, points, hint, mostThreads);

        const Index threads = block[0] * block[1] * block[2];
        EXPECT_TRUE(std::has_single_bit(static_cast<std::uint64_t>(threads)));
        EXPECT_GE(threads, 32);
        EXPECT_LE(threads, mostThreads);
        EXPECT_LE(block[2], 64);

        Extents iterations{1, 1, 1};
        for (std::size_t depth = 0; !counts.empty(); ++depth, counts.pop_back())
            iterations.at(std::min<std::size_t>(depth, 2)) *= counts.back();
        const Extents perBlock{block[0] * points, block[1], block[2]};
        for (std::size_t d = 0; d < 3; ++d) {
            EXPECT_GE(grid.at(d) * perBlock.at(d), iterations.at(d));
            EXPECT_LT((grid.at(d) - 1) * perBlock.at(d), iterations.at(d));
        }
    });
}

TEST(Geometry, AUsableHintIsKept) {
    EXPECT_EQ(chooseGeometry({100, 100, 100}, 1, {32, 4, 2}, 1024).block, (Extents{32, 4, 2}));
}

TEST(Geometry, AKernelWithManyRegistersGetsSmallerBlocks) {
    EXPECT_EQ(chooseGeometry({1024, 2048}, 1, noHint, 896).block, (Extents{128, 1, 1}));
}

TEST(Geometry, ShortRowsShareABlock) {
    EXPECT_GT(chooseGeometry({1000, 3}, 1, noHint, 1024).block[1], 8);
}

TEST(Geometry, OnlyALightLoopOfSeveralRowsPutsTwoRowsInABlock) {
    EXPECT_EQ(chooseGeometry({16382, 16382}, 4, noHint, 1024).block, (Extents{128, 2, 1}));
    EXPECT_EQ(chooseGeometry({16382, 16382}, 1, noHint, 1024).block, (Extents{256, 1, 1}));
    EXPECT_EQ(chooseGeometry({16382}, 4, noHint, 1024).block, (Extents{128, 1, 1}));
}

class KernelCacheTest : public testing::Test {
protected:
    /// Gets the kernel through a new KernelCache, as another run would.
    std::string get(const std::string& key) { return cuda::KernelCache(folder(), log_).get(key, compilerOf(key)); }

    std::function<std::string()> compilerOf(const std::string& key) {
        return [this, key] {
            ++compilations_;
            return cubinOf(key);
        };
    }

    static std::string cubinOf(const std::string& key) { return std::string("\177ELF\0\n\r", 7) + key; }

    [[nodiscard]] std::filesystem::path folder() const { return scratch_.path() / "cache"; }
    [[nodiscard]] std::string logged() const { return contentsOf(scratch_.path() / "log"); }
    [[nodiscard]] const Log& log() const { return log_; }
    [[nodiscard]] int compilations() const { return compilations_; }

private:
    ScratchFolder scratch_;
    Log log_{readSettings({{"DVMH_LOGFILE", scratch_.path() / "log"}}), {}};
    int compilations_ = 0;
};

TEST_F(KernelCacheTest, CompilesEachKeyOnce) {
    for (const char* key : {"stencil", "copy", "stencil", "copy"})
        EXPECT_EQ(get(key), cubinOf(key));
    EXPECT_EQ(compilations(), 2);
    EXPECT_EQ(logged(), "");
}

TEST_F(KernelCacheTest, ADamagedEntryIsRecompiled) {
    get("stencil");
    for (const auto& entry : std::filesystem::directory_iterator(folder()))
        if (entry.path().extension() == ".cubin")
            std::filesystem::resize_file(entry, entry.file_size() - 1);
    EXPECT_EQ(get("stencil"), cubinOf("stencil"));
    EXPECT_EQ(get("stencil"), cubinOf("stencil"));
    EXPECT_EQ(compilations(), 2);
}

TEST_F(KernelCacheTest, AFailedCompilationLeavesNoEntry) {
    cuda::KernelCache cache(folder(), log());
    EXPECT_THROW(cache.get("stencil", []() -> std::string { throw std::runtime_error("no"); }), std::runtime_error);
    EXPECT_EQ(get("stencil"), cubinOf("stencil"));
}

TEST_F(KernelCacheTest, AnUnwritableFolderGivesOneWarning) {
    std::ofstream(folder()) << "a file in the way stops root too, unlike permissions";
    cuda::KernelCache cache(folder(), log());
    EXPECT_EQ(cache.get("stencil", compilerOf("stencil")), cubinOf("stencil"));
    EXPECT_EQ(cache.get("copy", compilerOf("copy")), cubinOf("copy"));
    EXPECT_THAT(logged(), testing::HasSubstr(folder().string()));
    EXPECT_EQ(std::ranges::count(logged(), '\n'), 1);
}

TEST(SpecializedKernel, IsTheOnlyKernelInItsCubin) {
    constexpr const char* region = R"(#include "dvmh_kernel.h"
        using namespace dvmh;
        struct fill {
            static constexpr int depth = 1, wordCount = 5, points = 1;
            static constexpr bool reduces = false, reducesArrays = false;
            static constexpr int axisAt(int rank) { return rank; }
            using Partial = ScalarPartial<Sum, int>;
            struct Row {};
            struct Values {};
            struct Ahead : Row, Values {};
            template <bool = false>
            static void lookAhead(DeviceContext&, const Word*, const Word*, Ahead&) {}
            template <bool, bool>
            static void iterate(DeviceContext&, const Word* words, Partial&, const Word* positions, Word, Cells*, Ahead*) {
                own<Word>(deviceAddress(words[3]) + 8 * positions[0]) = words[4];
            }
        };
        DVMH_KERNEL(fill))";
    cuda::Compiler compiler{};
    try {
        compiler = cuda::chooseCompiler(90, std::nullopt);
    } catch (const SetupFault& missing) {
        GTEST_SKIP() << missing.what();
    }
    const auto compile = [&](dvmh::Word extent) {
        std::vector<std::string> options = compiler.nvrtc->optionsFor(compiler.target);
        options.insert(options.end(), {"-DDVMH_FUSED=1", "-DDVMH_COMPARING=0"});
        return compiler.nvrtc->compile(cuda::specializedSource(region, "fill", {{1, -1}, {4, extent}}, false),
                                       cuda::embeddedSources(), options);
    };
    const std::string cubin = compile(257);
    EXPECT_TRUE(cubin.find(cuda::specializedName("fill") + "_run") != std::string::npos);
    EXPECT_TRUE(cubin.find("fill_run") == std::string::npos);
    EXPECT_TRUE(cubin != compile(DVMH_UNKNOWN));
}

} // namespace
} // namespace dvm::test
