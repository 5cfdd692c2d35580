// dxlens-test-engine SHADERS OUTPUT: describes pipelines of the example project as an engine would, and captures them.
// Those named "bad ..." have a mistake each.
#ifndef _WIN32
#include <wsl/winadapter.h>
#endif

#include <directx/d3dx12.h>

// The capture's header wants those of D3D12 before it.
#include "sdk/dxlens_capture.h"

#include <deque>
#include <iterator>

namespace {

class Engine {
public:
    Engine(std::string shaders, const std::string& output) : shaders_(std::move(shaders)), capture_(output) {}

    bool run() {
        capture_.shaderModel("6.6");
        addGraphics();
        addCompute();
        addStream();
        addStateObjects();
        return capture_.save();
    }

private:
    D3D12_SHADER_BYTECODE load(const std::string& name) {
        std::ifstream file(shaders_ + '/' + name, std::ios::binary);
        const std::string& bytes =
            blobs_.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
        return {bytes.data(), bytes.size()};
    }

    /// The capture only compares the addresses of D3D12's objects, so any address can stand for one.
    template <class Interface>
    Interface* newObject() {
        return reinterpret_cast<Interface*>(&blobs_.emplace_back());
    }

    ID3D12RootSignature* rootSignature(const std::string& name) {
        const D3D12_SHADER_BYTECODE blob = load(name);
        auto* object = newObject<ID3D12RootSignature>();
        capture_.rootSignature(object, blob.pShaderBytecode, blob.BytecodeLength);
        return object;
    }

    void addGraphics() {
        constexpr UINT kAppend = D3D12_APPEND_ALIGNED_ELEMENT;
        constexpr auto kVertex = D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA;
        const D3D12_INPUT_ELEMENT_DESC layout[] = {
            {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, kVertex, 0},
            {"NORMAL", 0, DXGI_FORMAT_R16G16B16A16_SNORM, 0, kAppend, kVertex, 0},
            {"TEXCOORD", 0, DXGI_FORMAT_R16G16_FLOAT, 1, kAppend, kVertex, 0}};
        D3D12_GRAPHICS_PIPELINE_STATE_DESC good = {};
        good.pRootSignature = rootSignature("scene.rts");
        good.VS = load("scene/mesh.vs.dxil");
        good.PS = load("scene/unlit.ps.dxil");
        good.InputLayout = {layout, 3};
        good.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
        good.NumRenderTargets = 1;
        good.RTVFormats[0] = DXGI_FORMAT_R11G11B10_FLOAT;
        good.DSVFormat = DXGI_FORMAT_D32_FLOAT;
        capture_.pipeline("unlit \"quoted\"\n", good);

        const auto addChanged = [&](const char* name, auto change) {
            D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = good;
            change(desc);
            capture_.pipeline(name, desc);
        };
        addChanged("bad layout", [](auto& desc) { desc.InputLayout.NumElements = 2; });
        addChanged("bad no layout", [](auto& desc) { desc.InputLayout = {}; });
        addChanged("bad topology",
                   [](auto& desc) { desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH; });
        addChanged("bad format", [](auto& desc) { desc.RTVFormats[0] = DXGI_FORMAT_BC1_UNORM; });
        addChanged("bad root", [](auto& desc) { desc.pRootSignature = nullptr; });
        addChanged("bad blend", [&](auto& desc) {
            desc.PS = load("scene/picking.ps.dxil");
            desc.RTVFormats[0] = DXGI_FORMAT_R32_UINT;
            desc.BlendState.RenderTarget[0].BlendEnable = TRUE;
        });
        addChanged("unknown root", [&](auto& desc) { desc.pRootSignature = newObject<ID3D12RootSignature>(); });
    }

    void addCompute() {
        D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {};
        desc.CS = load("compute/luminance.cs.dxil");
        desc.pRootSignature = rootSignature("post.rts");
        capture_.pipeline("luminance", desc);
        desc.pRootSignature = rootSignature("scene.rts");
        capture_.pipeline("bad bindings", desc);
    }

    void addStream() {
        // The header's own stream of every subobject that it knows, and then one that comes last.
        struct {
            CD3DX12_PIPELINE_STATE_STREAM2 all;
            CD3DX12_PIPELINE_STATE_STREAM_DEPTH_STENCIL2 depth;
            CD3DX12_PIPELINE_STATE_STREAM_PRIMITIVE_TOPOLOGY topology;
        } stream;
        stream.all.pRootSignature = rootSignature("scene.rts");
        stream.all.MS = load("scene/meshlet.ms.dxil");
        stream.all.PS = load("scene/unlit.ps.dxil");
        stream.all.RTVFormats = D3D12_RT_FORMAT_ARRAY{{DXGI_FORMAT_R8G8B8A8_UNORM_SRGB}, 1};
        stream.topology = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
        capture_.pipeline("meshlets", D3D12_PIPELINE_STATE_STREAM_DESC{sizeof stream, &stream});
        stream.topology = D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE;
        capture_.pipeline("bad stream", D3D12_PIPELINE_STATE_STREAM_DESC{sizeof stream, &stream});
    }

    void addStateObjects() {
        D3D12_EXPORT_DESC renamed[] = {{L"Stone", L"Shade", D3D12_EXPORT_FLAG_NONE},
                                       {L"Gräs", L"Shade", D3D12_EXPORT_FLAG_NONE}};
        const D3D12_DXIL_LIBRARY_DESC materials = {load("rays/material.lib.dxil"), 2, renamed};
        const D3D12_DXIL_LIBRARY_DESC rays = {load("rays/shadows.lib.dxil"), 0, nullptr};
        const D3D12_HIT_GROUP_DESC stone = {L"StoneGroup", D3D12_HIT_GROUP_TYPE_TRIANGLES, nullptr, L"Stone", nullptr};
        const D3D12_HIT_GROUP_DESC grass = {L"GrassGroup", D3D12_HIT_GROUP_TYPE_TRIANGLES, nullptr, L"Gräs", nullptr};
        const D3D12_GLOBAL_ROOT_SIGNATURE root = {rootSignature("post.rts")};
        D3D12_RAYTRACING_SHADER_CONFIG sizes = {4, 8};
        const D3D12_RAYTRACING_PIPELINE_CONFIG depth = {1};

        const D3D12_STATE_SUBOBJECT parts[] = {{D3D12_STATE_SUBOBJECT_TYPE_DXIL_LIBRARY, &materials},
                                               {D3D12_STATE_SUBOBJECT_TYPE_HIT_GROUP, &stone},
                                               {D3D12_STATE_SUBOBJECT_TYPE_HIT_GROUP, &grass},
                                               {D3D12_STATE_SUBOBJECT_TYPE_GLOBAL_ROOT_SIGNATURE, &root},
                                               {D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_SHADER_CONFIG, &sizes},
                                               {D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_PIPELINE_CONFIG, &depth}};
        const D3D12_EXISTING_COLLECTION_DESC included = {newObject<ID3D12StateObject>(), 0, nullptr};
        capture_.collection(included.pExistingCollection, {D3D12_STATE_OBJECT_TYPE_COLLECTION, 6, parts});

        LPCWSTR names[] = {L"Trace", L"Lit"};
        D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION association = {nullptr, 2, names};
        const D3D12_STATE_SUBOBJECT all[] = {
            {D3D12_STATE_SUBOBJECT_TYPE_DXIL_LIBRARY, &rays},
            {D3D12_STATE_SUBOBJECT_TYPE_EXISTING_COLLECTION, &included},
            parts[3],
            parts[4],
            parts[5],
            {D3D12_STATE_SUBOBJECT_TYPE_SUBOBJECT_TO_EXPORTS_ASSOCIATION, &association}};
        association.pSubobjectToAssociate = &all[2];
        capture_.pipeline("shadows", D3D12_STATE_OBJECT_DESC{D3D12_STATE_OBJECT_TYPE_RAYTRACING_PIPELINE, 6, all});
        renamed[0].ExportToRename = L"Shader";
        capture_.pipeline("bad export", D3D12_STATE_OBJECT_DESC{D3D12_STATE_OBJECT_TYPE_RAYTRACING_PIPELINE, 6, parts});
    }

    std::string shaders_;
    dxlens::Capture capture_;
    std::deque<std::string> blobs_;
};

}  // namespace

int main(int argc, char** argv) {
    return argc == 3 && Engine(argv[1], argv[2]).run() ? 0 : 1;
}
