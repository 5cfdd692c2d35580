#include "core/dxil/derived/counters.h"
#include "core/dxil/derived/parts.h"
#include "core/dxil/derived/requirements.h"
#include "core/dxil/load.h"
#include "core/dxil/metadata_view.h"
#include "core/dxil/metadata_writer.h"
#include "core/ir/printer.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::dxil {
namespace {

using test::valueOf;
using testing::ElementsAre;
using testing::IsEmpty;

/// DXC's own output is the reference for all that is derived.
class DerivedFrom : public testing::TestWithParam<const char*> {
protected:
    static void forEachShader(llvm::function_ref<void(const Shader&)> check) {
        for (const std::string& name : test::dataFiles(GetParam())) {
            SCOPED_TRACE(name);
            check(*test::loadShader(name));
        }
    }
};

TEST_P(DerivedFrom, FlagsAndPartsAreDxcs) {
    forEachShader([](const Shader& shader) {
        const container::RuntimeData stored = valueOf(container::runtimeDataOf(shader.container));
        EXPECT_EQ(requirementsOf(shader, stored.subobjects).flags, shader.flags);
        for (const container::OwnedPart& part : valueOf(derivedParts(shader)))
            EXPECT_EQ(asText(part.data), asText(shader.container.find(part.name).value())) << part.name;
    });
}

TEST_P(DerivedFrom, MetadataIsDxcs) {
    forEachShader([](const Shader& shader) {
        Shader copy = shader;
        writeMetadata(copy);
        EXPECT_EQ(ir::Printer(copy.module).module(), ir::Printer(shader.module).module());
    });
}

TEST_P(DerivedFrom, CountersAreDxcs) {
    forEachShader([](const Shader& shader) {
        if (!shader.container.find("STAT"))
            return;
        const ir::Module reflection = valueOf(readModulePart(shader.container, "STAT"));
        const MetadataView list = MetadataView::named(reflection, "dx.counters");
        Counters stored;
        for (size_t index = 0; index < list.size(); index += 2)
            stored[list[index].string().value()] = list[index + 1].u32();
        EXPECT_EQ(countInstructions(shader.module), stored);
    });
}

INSTANTIATE_TEST_SUITE_P(Corpus, DerivedFrom, testing::Values("features", "examples", "writer"),
                         [](const auto& folder) { return std::string(folder.param); });

TEST(StaleParts, NamesThePartsThatAnEditLeftBehind) {
    Shader shader = *test::loadShader("forms/form.vs.dxil");
    EXPECT_THAT(staleParts(shader), IsEmpty());
    shader.entries[0].signature(SignatureKind::Output).back().semantic = "RENAMED";
    shader.flags |= maskOf(ShaderFlag::WaveOps);
    EXPECT_THAT(staleParts(shader), ElementsAre("SFI0", "OSG1", "PSV0"));
}

TEST(StaleParts, TheOrderOfRowsIsNoDisagreement) {
    constexpr size_t kRowBytes = 32;
    Shader shader = *test::loadShader("forms/form.vs.dxil");
    const auto part = std::ranges::find(shader.container.parts, "OSG1", &container::Part::name);
    const auto rows = shader.container.bytes.begin() + part->offset + 8;
    std::swap_ranges(rows, rows + kRowBytes, rows + kRowBytes);
    EXPECT_THAT(staleParts(shader), IsEmpty());
}

TEST(StaleParts, ADamagedLibraryPartIsStale) {
    Shader library = *test::loadShader("forms/form.lib.dxil");
    library.container = container::withPart(library.container, "RDAT", asBytes("junk"));
    EXPECT_THAT(staleParts(library), ElementsAre("RDAT"));
}

}  // namespace
}  // namespace dxlens::dxil
