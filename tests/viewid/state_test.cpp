#include "core/viewid/analysis.h"
#include "core/viewid/serialized.h"
#include "core/viewid/state_text.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::viewid {
namespace {

using dxil::Stage;
using test::errorOf;
using test::valueOf;
using testing::HasSubstr;
using Words = std::vector<uint32_t>;

class StoredState : public testing::TestWithParam<const char*> {};

TEST_P(StoredState, IsWhatTheAnalysisComputes) {
    size_t compared = 0;
    for (const std::string& name : test::dataFiles(GetParam())) {
        const dxil::ShaderPtr shader = test::loadShader(name);
        SCOPED_TRACE(name);
        const bool isLeftOut = name == "features/pixel_system_values.ps.empty.dxil" ||  // it has no signatures
                               name == "features/validator_versions.vs.val10.dxil";     // validator 1.0 knows no state
        ASSERT_EQ(shader->storedViewIdState.has_value(), hasState(*shader) && !isLeftOut);
        if (!shader->storedViewIdState)
            continue;
        ++compared;
        const State state = computeState(*shader, shader->entry());
        EXPECT_EQ(toMetadataWords(state), *shader->storedViewIdState);
        EXPECT_TRUE(valueOf(storedState(*shader)) == state);
    }
    EXPECT_GT(compared, 10U);
}

INSTANTIATE_TEST_SUITE_P(Corpus, StoredState, testing::Values("examples", "features", "generated", "viewid_gaps"));

TEST(SerializedState, RefusesEveryTruncation) {
    const Words words = *test::loadShader("viewid/chain.ds.dxil")->storedViewIdState;
    for (size_t count = 0; count < words.size(); ++count)
        EXPECT_THAT(errorOf(fromMetadataWords(std::span(words).first(count), Stage::Domain, false)),
                    HasSubstr("ends after"));
}

TEST(SerializedState, RefusesWhatNoSignatureCanHold) {
    EXPECT_THAT(errorOf(fromMetadataWords(Words{129, 0}, Stage::Vertex, false)), HasSubstr("at most 128"));
    EXPECT_THAT(errorOf(fromMetadataWords(Words{1, 1, 1, 0}, Stage::Vertex, false)), HasSubstr("1 word after"));
    EXPECT_THAT(errorOf(fromMetadataWords(Words{1, 2, 4}, Stage::Vertex, false)), HasSubstr("beyond its signature"));
}

TEST(StateText, NamesTheTablesOfADomainShader) {
    const State state = valueOf(fromMetadataWords(Words{2, 3, 5, 1, 3, 1, 4}, Stage::Domain, true));
    EXPECT_EQ(dumpText(state), R"(ViewId state: 
Number of inputs: 2, outputs: 3, patchconst: 1
Outputs dependent on ViewId: { 0, 2 }
Inputs contributing to computation of Outputs:
output 0 depends on inputs: { 0, 1 }
output 1 depends on inputs: { 1 }
PCInputs contributing to computation of Outputs:
output 2 depends on inputs: { 0 }

)");
}

TEST(StateText, NamesEveryStreamOfAGeometryShader) {
    const State state = valueOf(fromMetadataWords(Words{1, 0, 1, 1, 0, 0}, Stage::Geometry, false));
    EXPECT_THAT(dumpText(state),
                HasSubstr("outputs: { 0, 1, 0, 0 }, patchconst: 0\nOutputs for Stream0 dependent on ViewId: {  }\n"));
}

TEST(StateText, NamesBothOutputSetsOfAMeshShader) {
    const State state = valueOf(fromMetadataWords(Words{0, 4, 8, 1, 1}, Stage::Mesh, true));
    EXPECT_THAT(dumpText(state), HasSubstr("Number of inputs: 0, vertex outputs: 4, primitive outputs: 1\n"
                                           "Vertex Outputs dependent on ViewId: { 3 }\n"
                                           "Primitive Outputs dependent on ViewId: { 0 }\n"));
}

}  // namespace
}  // namespace dxlens::viewid
