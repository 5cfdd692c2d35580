#include "core/container/small_parts.h"
#include "core/dxil/derived/parts.h"
#include "core/dxil/handles.h"
#include "core/dxil/load.h"
#include "core/dxil/opcodes.h"
#include "core/ir/edit/simplify.h"
#include "core/ir/printer.h"
#include "core/patch/edits.h"
#include "core/patch/finish.h"
#include "tests/support/data.h"

#include <gmock/gmock.h>

namespace dxlens::patch {
namespace {

using dxil::DxOp;
using dxil::Resource;
using dxil::Shader;
using test::valueOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Shader reloaded(const Shader& shader) {
    return valueOf(dxil::shaderFromContainer(shader.path, valueOf(container::readContainer(shader.container.bytes))));
}

std::string reflectionText(const Shader& shader) {
    return ir::Printer(valueOf(dxil::readModulePart(shader.container, "STAT"))).module();
}

std::vector<std::string> resourceNames(const Shader& shader) {
    std::vector<std::string> names;
    for (const Resource& resource : shader.resources)
        names.push_back(resource.name);
    return names;
}

/// Writes a word to one of an array of new buffers, and gives the handle.
ir::ValueId addLogging(Shader& shader, uint32_t count = 4) {
    const size_t log = addResource(
        shader, {.shape = {.resourceClass = dxil::ResourceClass::Uav, .kind = dxil::ResourceKind::RawBuffer},
                 .name = "Log",
                 .space = 9,
                 .lowerBound = 2,
                 .count = count});
    ir::Module& module = shader.module;
    ir::Builder builder(module, module[module[shader.entry().function].blocks.back()].last);
    const ir::ValueId handle = createHandle(shader, builder, log, builder.u32(1));
    const ir::TypeId word = module.types.integer(32);
    const ir::ValueId unused = module.undef(word);
    dxil::callOp(builder, DxOp::BufferStore, word,
                 {handle, builder.u32(0), unused, builder.u32(7), unused, unused, unused, module.constantU8(1)});
    return handle;
}

TEST(Finish, ChangesNothingInAShaderWithoutEdits) {
    for (const std::string& name : test::dataFiles("examples")) {
        const dxil::ShaderPtr original = test::loadShader(name);
        Shader shader = *original;
        valueOf(finish(shader));
        EXPECT_EQ(ir::Printer(reloaded(shader).module).module(), ir::Printer(original->module).module()) << name;
        EXPECT_EQ(reflectionText(shader), reflectionText(*original)) << name;
    }
}

TEST(Finish, DropsTheOldCodesDebugInformation) {
    Shader shader = *test::loadShader("forms/form.ps.debug.dxil");
    valueOf(finish(shader));
    EXPECT_FALSE(shader.container.find("ILDB"));
    EXPECT_FALSE(container::readDebugName(shader.container));
    EXPECT_FALSE(container::readShaderHash(shader.container).value().includesSource);
}

TEST(Finish, DropsARootSignatureThatMissesANewResource) {
    Shader shader = *test::loadShader("features/root_signatures.ps.dxil");
    EXPECT_THAT(valueOf(finish(shader)), IsEmpty());
    EXPECT_TRUE(shader.container.find("RTS0"));
    addLogging(shader);
    EXPECT_THAT(valueOf(finish(shader)), ElementsAre(HasSubstr("does not bind Log")));
    EXPECT_FALSE(shader.container.find("RTS0"));
}

TEST(Finish, LeavesNoInstructionWithAConstantIndexIntoAnUnboundedArray) {
    Shader library = *test::loadShader("features/dxr_table_offsets.lib.dxil");
    const ir::ValueId handle = addLogging(library, Resource::kUnbounded);
    valueOf(finish(library));
    EXPECT_TRUE(library.module[dxil::resolveHandle(library, handle).sources[0].pointer].isConstant());
}

TEST(Finish, ReflectionKeepsWhatAnOldValidatorsCodeLacks) {
    const dxil::ShaderPtr original = test::loadShader("features/validator_versions.vs.val10.dxil");
    Shader shader = *original;
    valueOf(finish(shader));
    EXPECT_FALSE(shader.storedViewIdState);
    EXPECT_EQ(reflectionText(shader), reflectionText(*original));
}

TEST(Finish, RefusesCodeThatAPassBroke) {
    Shader shader = *test::loadShader("forms/form.vs.dxil");
    const ByteBuffer before = shader.container.bytes;
    shader.entries[0].signature(dxil::SignatureKind::Output).pop_back();
    EXPECT_THAT(test::errorOf(finish(shader)), HasSubstr("the patched code is invalid"));
    EXPECT_EQ(shader.container.bytes, before);
}

TEST(Finish, CompletesAShaderThatWasBuiltFromNothing) {
    Shader shader{
        .stage = dxil::Stage::Compute, .shaderModel = {6, 0}, .dxilVersion = {1, 0}, .validatorVersion = {1, 8}};
    ir::Module& module = shader.module;
    const ir::FunctionId main = module.addFunction("main", module.types.function(module.types.voidType(), {}));
    ir::Builder(module, module.addBlock(main)).ret();
    shader.entries = {
        {.name = "main", .symbolName = "main", .stage = shader.stage, .function = main, .threads = {8, 1, 1}}};
    addLogging(shader);
    valueOf(finish(shader));
    EXPECT_EQ(reloaded(shader).profile(), "cs_6_0");
    EXPECT_THAT(reloaded(shader).entry().threads, ElementsAre(8, 1, 1));
}

TEST(AddResource, FollowsEachHandleConvention) {
    for (const std::string_view name :
         {"features/shader_models.vs.sm60.dxil", "features/shader_models.vs.sm69.dxil",
          "features/dxr_table_offsets.lib.dxil", "features/dxr_table_offsets.lib.sm66.dxil"}) {
        SCOPED_TRACE(name);
        Shader shader = *test::loadShader(name);
        const ir::ValueId handle = addLogging(shader);
        valueOf(finish(shader));
        const dxil::HandleInfo info = dxil::resolveHandle(shader, handle);
        ASSERT_EQ(info.sources.size(), 1U);
        const Shader written = reloaded(shader);
        const Resource& log = written.resources[info.sources[0].resource];
        EXPECT_EQ(log.binding(), "u2, space9");
        EXPECT_EQ(log.shape, info.shape);
        EXPECT_EQ(resourceNames(written), resourceNames(shader));
        EXPECT_EQ(written.has(dxil::ShaderFlag::UavsAtEveryStage), !shader.isLibrary());
        EXPECT_THAT(dxil::staleParts(written), IsEmpty());
    }
}

TEST(RemoveUnusedResources, TheRestKeepTheirNamesAndTheirHandles) {
    Shader shader = *test::loadShader("examples/pbr_forward.ps.dxil");
    ir::Module& module = shader.module;
    std::vector<std::string> names = resourceNames(shader);
    std::vector<std::pair<ir::ValueId, std::string>> others;
    const auto sourceOf = [&](ir::ValueId handle) { return dxil::resolveHandle(shader, handle).sources[0].resource; };
    for (const ir::ValueId id : module.instructions(shader.entry().function)) {
        if (module[id].type != dxil::handleType(module))
            continue;
        if (sourceOf(id) != 0) {
            others.emplace_back(id, names[sourceOf(id)]);
            continue;
        }
        for (const ir::ValueId user : module.users(id))
            if (module[user].type != module[id].type)
                module.replaceAndErase(user, module.zero(module[user].type));
    }
    ir::removeDeadCode(module, shader.entry().function);

    EXPECT_THAT(removeUnusedResources(shader), ElementsAre(testing::Field(&Resource::name, names.front())));
    valueOf(finish(shader));
    names.erase(names.begin());
    EXPECT_EQ(resourceNames(reloaded(shader)), names);
    for (const auto& [handle, name] : others)
        if (module[handle].block)
            EXPECT_EQ(shader.resources[sourceOf(handle)].name, name);
}

TEST(RemoveElements, ErasesTheirStoresAndRenumbersTheRest) {
    Shader shader = *test::loadShader("forms/form.vs.dxil");
    dxil::Signature outputs = shader.entry().outputs();
    const std::vector<ir::ValueId> erased =
        removeElements(shader, shader.entries[0], dxil::SignatureKind::Output, [](uint32_t id) { return id == 1; });
    EXPECT_EQ(erased.size(), outputs[1].rows * outputs[1].cols);
    valueOf(finish(shader));
    outputs.erase(outputs.begin() + 1);
    EXPECT_EQ(reloaded(shader).entry().outputs(), outputs);
}

TEST(SetSubobjects, ReplacesThemAndKeepsTheFunctions) {
    Shader library = *test::loadShader("examples/path_tracer.lib.dxil");
    const container::Subobject config{
        .kind = container::SubobjectKind::PipelineConfig, .name = "Only", .maxRecursionDepth = 3};
    setSubobjects(library, {&config, 1});
    valueOf(finish(library));
    const container::RuntimeData data = valueOf(container::runtimeDataOf(library.container));
    EXPECT_THAT(data.subobjects, ElementsAre(config));
    EXPECT_EQ(data.functions.size(), library.entries.size());
}

}  // namespace
}  // namespace dxlens::patch
