// Writes the pipelines that an application creates as a dxlens manifest, with their shaders and root signatures:
//
//     dxlens::Capture capture("captured");
//     capture.rootSignature(rootSignature, blob->GetBufferPointer(), blob->GetBufferSize());
//     capture.pipeline("gbuffer", desc);  // before Create*PipelineState, so that one which fails is there too
//     capture.save();                     // then: dxlens check --manifest captured/pipelines.json
//
// Include it after d3d12.h. It needs C++17 and no library, calls no D3D12 function, and any thread may use it.
#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace dxlens {
namespace capture_detail {

using Strings = std::vector<std::string>;

inline std::string jsonText(const std::string& characters) {
    std::string json = "\"";
    for (const char character : characters) {
        if (static_cast<unsigned char>(character) < 0x20)
            json += std::string("\\u00") + "01"[character >> 4] + "0123456789abcdef"[character & 15];
        else
            json += character == '"' || character == '\\' ? std::string{'\\', character} : std::string{character};
    }
    return json + '"';
}

/// From UTF-16 or UTF-32, whichever wchar_t holds.
inline std::string jsonText(const wchar_t* characters) {
    std::string json = "\"";
    for (; characters && *characters; ++characters) {
        const auto addUnit = [&](uint32_t unit) {
            json += "\\u";
            for (int shift = 12; shift >= 0; shift -= 4)
                json += "0123456789abcdef"[unit >> shift & 15];
        };
        const uint32_t code = std::char_traits<wchar_t>::to_int_type(*characters);
        if (code > 0xFFFF) {
            addUnit(0xD7C0 + (code >> 10));
            addUnit(0xDC00 + (code & 0x3FF));
        } else if (code < 0x20 || code > 0x7E || code == '"' || code == '\\') {
            addUnit(code);
        } else {
            json += static_cast<char>(code);
        }
    }
    return json + '"';
}

inline std::string joined(const Strings& items, const char* separator = ", ") {
    std::string all;
    for (const std::string& item : items)
        all += (all.empty() ? "" : separator) + item;
    return all;
}

/// A JSON object whose values are JSON already.
class Object {
public:
    Object& set(const std::string& key, const std::string& json) {
        values_[key] = json;
        return *this;
    }
    Object& set(const std::string& key, UINT number) { return set(key, std::to_string(number)); }
    Strings& list(const std::string& key) { return lists_[key]; }
    const std::string& get(const std::string& key) { return values_[key]; }
    Strings take(const std::string& key) {
        Strings items = std::move(lists_[key]);
        lists_.erase(key);
        return items;
    }

    std::string json() const {
        Strings members;
        for (const auto& [key, value] : values_)
            if (!value.empty())
                members.push_back(jsonText(key) + ": " + value);
        for (const auto& [key, items] : lists_)
            members.push_back(jsonText(key) + ": [" + joined(items) + ']');
        return '{' + joined(members) + '}';
    }

private:
    std::map<std::string, std::string> values_;
    std::map<std::string, Strings> lists_;
};

/// The formats that a vertex or a target can have. Any other is written as its number, which `check` refuses.
inline std::string formatName(DXGI_FORMAT format) {
#define DXLENS_FORMAT(name) {DXGI_FORMAT_##name, #name}
#define DXLENS_INTEGERS(channels) DXLENS_FORMAT(channels##_UINT), DXLENS_FORMAT(channels##_SINT)
#define DXLENS_WIDE(channels) DXLENS_INTEGERS(channels), DXLENS_FORMAT(channels##_FLOAT)
#define DXLENS_NORMS(channels) DXLENS_FORMAT(channels##_UNORM), DXLENS_FORMAT(channels##_SNORM)
    // clang-format off
    static const std::map<DXGI_FORMAT, const char*> kNames = {
        DXLENS_FORMAT(UNKNOWN), DXLENS_WIDE(R32G32B32A32), DXLENS_WIDE(R32G32B32), DXLENS_WIDE(R32G32), DXLENS_WIDE(R32),
        DXLENS_WIDE(R16G16B16A16), DXLENS_WIDE(R16G16), DXLENS_WIDE(R16),
        DXLENS_NORMS(R16G16B16A16), DXLENS_NORMS(R16G16), DXLENS_NORMS(R16),
        DXLENS_INTEGERS(R8G8B8A8), DXLENS_INTEGERS(R8G8), DXLENS_INTEGERS(R8),
        DXLENS_NORMS(R8G8B8A8), DXLENS_NORMS(R8G8), DXLENS_NORMS(R8), DXLENS_FORMAT(R8G8B8A8_UNORM_SRGB),
        DXLENS_FORMAT(R10G10B10A2_UNORM), DXLENS_FORMAT(R10G10B10A2_UINT), DXLENS_FORMAT(R11G11B10_FLOAT),
        DXLENS_FORMAT(B8G8R8A8_UNORM), DXLENS_FORMAT(B8G8R8A8_UNORM_SRGB), DXLENS_FORMAT(B8G8R8X8_UNORM),
        DXLENS_FORMAT(B8G8R8X8_UNORM_SRGB), DXLENS_FORMAT(B5G6R5_UNORM), DXLENS_FORMAT(B5G5R5A1_UNORM),
        DXLENS_FORMAT(B4G4R4A4_UNORM), DXLENS_FORMAT(A8_UNORM), DXLENS_FORMAT(R9G9B9E5_SHAREDEXP),
        DXLENS_FORMAT(D16_UNORM), DXLENS_FORMAT(D24_UNORM_S8_UINT), DXLENS_FORMAT(D32_FLOAT),
        DXLENS_FORMAT(D32_FLOAT_S8X24_UINT), {static_cast<DXGI_FORMAT>(191), "A4B4G4R4_UNORM"}};
    // clang-format on
#undef DXLENS_NORMS
#undef DXLENS_WIDE
#undef DXLENS_INTEGERS
#undef DXLENS_FORMAT
    const auto found = kNames.find(format);
    return jsonText(found == kNames.end() ? "DXGI format " + std::to_string(format) : std::string(found->second));
}

inline void addInputLayout(Object& pipeline, const D3D12_INPUT_LAYOUT_DESC& layout) {
    for (UINT index = 0; index < layout.NumElements; ++index) {
        const D3D12_INPUT_ELEMENT_DESC& element = layout.pInputElementDescs[index];
        Object json;
        json.set("semantic", jsonText(element.SemanticName ? element.SemanticName : ""))
            .set("index", element.SemanticIndex)
            .set("format", formatName(element.Format))
            .set("slot", element.InputSlot)
            .set("step_rate", element.InstanceDataStepRate);
        if (element.AlignedByteOffset != D3D12_APPEND_ALIGNED_ELEMENT)
            json.set("offset", element.AlignedByteOffset);
        if (element.InputSlotClass == D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA)
            json.set("per_instance", "true");
        pipeline.list("input_layout").push_back(json.json());
    }
}

inline void addBlend(Object& pipeline, const D3D12_BLEND_DESC& blend) {
    for (UINT slot = 0; slot < D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT; ++slot)
        if (blend.RenderTarget[blend.IndependentBlendEnable ? slot : 0].BlendEnable)
            pipeline.list("blended_targets").push_back(std::to_string(slot));
    const D3D12_RENDER_TARGET_BLEND_DESC& first = blend.RenderTarget[0];
    for (const D3D12_BLEND factor : {first.SrcBlend, first.DestBlend, first.SrcBlendAlpha, first.DestBlendAlpha})
        if (first.BlendEnable && factor >= D3D12_BLEND_SRC1_COLOR && factor <= D3D12_BLEND_INV_SRC1_ALPHA)
            pipeline.set("dual_source", "true");
}

inline void addTargets(Object& pipeline, const DXGI_FORMAT* formats, UINT count) {
    constexpr UINT kMost = D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT;
    Strings& targets = pipeline.list("render_targets");
    for (UINT slot = 0; slot < count && slot <= kMost; ++slot)  // one too many is enough for `check` to refuse
        targets.push_back(formatName(slot < kMost ? formats[slot] : DXGI_FORMAT_UNKNOWN));
}

inline void addTopology(Object& pipeline, D3D12_PRIMITIVE_TOPOLOGY_TYPE type) {
    constexpr const char* kNames[] = {"undefined", "point", "line", "triangle", "patch"};
    const UINT number = type;
    pipeline.set("topology", jsonText(kNames[number <= D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH ? number : 0]));
}

inline void addStreamOutput(Object& pipeline, const D3D12_STREAM_OUTPUT_DESC& output) {
    if (output.NumEntries > 0)
        pipeline.list("unchecked").push_back(jsonText("The stream-output declaration was not captured."));
    pipeline.set("rasterized_stream",
                 output.RasterizedStream < D3D12_SO_STREAM_COUNT ? std::to_string(output.RasterizedStream) : "");
}

/// Each subobject of a state stream is aligned to a pointer, and its value to its own type.
class StreamReader {
public:
    explicit StreamReader(const D3D12_PIPELINE_STATE_STREAM_DESC& stream)
        : bytes_(static_cast<const char*>(stream.pPipelineStateSubobjectStream)), size_(stream.SizeInBytes) {}

    bool nextType(UINT& type) {
        alignTo(alignof(void*));
        if (position_ >= size_)
            return false;
        type = read<UINT>();
        return true;
    }

    /// Zeros past the end.
    template <class Value>
    Value read() {
        alignTo(alignof(Value));
        Value value;
        constexpr size_t kBytes = sizeof(Value);  // NOLINT(bugprone-sizeof-expression): it may be a pointer
        std::memset(static_cast<void*>(&value), 0, kBytes);
        if (position_ + kBytes <= size_)
            std::memcpy(static_cast<void*>(&value), bytes_ + position_, kBytes);
        position_ += kBytes;
        return value;
    }

    void skipWords(size_t count) { position_ += 4 * count; }

private:
    void alignTo(size_t alignment) { position_ = (position_ + alignment - 1) / alignment * alignment; }

    const char* bytes_;
    size_t size_;
    size_t position_ = 0;
};

}  // namespace capture_detail

class Capture {
public:
    /// The folder is created. It should be one for captures alone, since `save` replaces its pipelines.json.
    explicit Capture(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// The highest that the device supports, or that the application wants to need: "6.6".
    void shaderModel(const std::string& model) {
        const std::scoped_lock lock(mutex_);
        shaderModel_ = capture_detail::jsonText(model);
    }

    /// D3D12 does not give a root signature's bytes back, so call this with those that it was created from.
    void rootSignature(const ID3D12RootSignature* object, const void* bytes, size_t size) {
        const std::scoped_lock lock(mutex_);
        rootSignatures_[object] = addFile(bytes, size, ".rts");
    }

    void pipeline(const std::string& name, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc) {
        const std::scoped_lock lock(mutex_);
        Object json;
        addShader(json, desc.VS, ".vs");
        addShader(json, desc.HS, ".hs");
        addShader(json, desc.DS, ".ds");
        addShader(json, desc.GS, ".gs");
        addShader(json, desc.PS, ".ps");
        json.set("root_signature", fileOf(json, desc.pRootSignature))
            .set("depth_format", capture_detail::formatName(desc.DSVFormat));
        addInputLayout(json, desc.InputLayout);
        addBlend(json, desc.BlendState);
        addTargets(json, desc.RTVFormats, desc.NumRenderTargets);
        addTopology(json, desc.PrimitiveTopologyType);
        addStreamOutput(json, desc.StreamOutput);
        addPipeline(name, std::move(json));
    }

    void pipeline(const std::string& name, const D3D12_COMPUTE_PIPELINE_STATE_DESC& desc) {
        const std::scoped_lock lock(mutex_);
        Object json;
        addShader(json, desc.CS, ".cs");
        json.set("root_signature", fileOf(json, desc.pRootSignature));
        addPipeline(name, std::move(json));
    }

    void pipeline(const std::string& name, const D3D12_PIPELINE_STATE_STREAM_DESC& desc) {
        const std::scoped_lock lock(mutex_);
        Object json;
        capture_detail::StreamReader stream(desc);
        UINT type = 0;
        bool isWhole = true;
        while (isWhole && stream.nextType(type))
            isWhole = addSubobject(json, type, stream);
        if (!isWhole)
            leaveOut(json,
                     "The state stream was captured only up to its subobject of type " + std::to_string(type) + '.');
        else
            json.list("render_targets");  // none, unless the stream says otherwise
        if (isWhole && json.get("depth_format").empty())
            json.set("depth_format", capture_detail::formatName(DXGI_FORMAT_UNKNOWN));
        addPipeline(name, std::move(json));
    }

    void pipeline(const std::string& name, const D3D12_STATE_OBJECT_DESC& desc) {
        const std::scoped_lock lock(mutex_);
        StateObject state = readStateObject(desc);
        const std::string file = state.scope.set("version", 1).json() + '\n';
        state.pipeline.set("state_object", addFile(file.data(), file.size(), ".state.json"));
        if (desc.Type == D3D12_STATE_OBJECT_TYPE_COLLECTION)
            leaveOut(state.pipeline, "This is a collection, which the pipelines that include it may complete.");
        addPipeline(name, std::move(state.pipeline));
    }

    /// Lets later state objects include a collection. Call it once the collection has been created.
    void collection(const ID3D12StateObject* object, const D3D12_STATE_OBJECT_DESC& desc) {
        const std::scoped_lock lock(mutex_);
        collections_[object] = readStateObject(desc);
    }

    /// Writes pipelines.json with all that was captured so far. False if any file could not be written.
    bool save() {
        const std::scoped_lock lock(mutex_);
        const std::string manifest =
            "{\"version\": 1, \"pipelines\": [\n" + capture_detail::joined(pipelines_, ",\n") + "\n]}\n";
        return write("pipelines.json", manifest.data(), manifest.size()) && !hasFailed_;
    }

private:
    using Object = capture_detail::Object;
    using Strings = capture_detail::Strings;

    struct StateObject {
        Object pipeline;    ///< its entry in the manifest
        Object scope;       ///< its state-object file
        size_t serial = 0;  ///< keeps its subobjects' names apart from those of its collections
    };

    bool write(const std::string& name, const void* bytes, size_t size) {
        const std::filesystem::path path = folder_ / name;
        const std::filesystem::path staged = folder_ / (name + ".tmp");
        std::error_code code;
        std::filesystem::create_directories(path.parent_path(), code);
        std::ofstream file(staged, std::ios::binary);
        file.write(static_cast<const char*>(bytes), static_cast<std::streamsize>(size));
        file.close();
        if (file)
            std::filesystem::rename(staged, path, code);
        return file && !code;
    }

    /// Equal bytes share a file, which is named by their FNV-1a hash. Gives its name as JSON.
    std::string addFile(const void* bytes, size_t size, const std::string& suffix) {
        uint64_t hash = 0xCBF29CE484222325;
        for (size_t index = 0; index < size; ++index)
            hash = (hash ^ static_cast<const unsigned char*>(bytes)[index]) * 0x100000001B3;
        std::string name;
        for (int shift = 60; shift >= 0; shift -= 4)
            name += "0123456789abcdef"[hash >> shift & 15];
        name += suffix;
        if (written_.insert(name).second && !write(name, bytes, size))
            hasFailed_ = true;
        return capture_detail::jsonText(name);
    }

    void addShader(Object& pipeline, const D3D12_SHADER_BYTECODE& code, const std::string& stage) {
        if (code.pShaderBytecode && code.BytecodeLength > 0)
            pipeline.list("shaders").push_back(addFile(code.pShaderBytecode, code.BytecodeLength, stage + ".cso"));
    }

    /// The pipeline is then not complete, so `check` does not take the gap for the application's mistake.
    static void leaveOut(Object& pipeline, const std::string& sentence) {
        pipeline.set("complete", "false").list("unchecked").push_back(capture_detail::jsonText(sentence));
    }

    /// Empty if there is no root signature, or its bytes are not known.
    std::string fileOf(Object& pipeline, const ID3D12RootSignature* object) const {
        const auto found = rootSignatures_.find(object);
        if (object && found == rootSignatures_.end())
            leaveOut(pipeline, "A root signature was not captured; give its bytes to Capture::rootSignature.");
        return found == rootSignatures_.end() ? "" : found->second;
    }

    void addPipeline(const std::string& name, Object json) {
        if (json.list("shaders").empty())
            return;
        json.set("name", capture_detail::jsonText(name)).set("shader_model", shaderModel_);
        if (json.get("complete").empty())
            json.set("complete", "true");
        pipelines_.push_back(json.json());
    }

    /// False for a type of unknown size.
    bool addSubobject(Object& json, UINT type, capture_detail::StreamReader& stream) {
        // Older headers have no names for these.
        enum : UINT { kAmplification = 24, kMesh, kDepthStencil2, kRasterizer1, kRasterizer2, kSerializedRoot };
        const auto takeShader = [&](const char* stage) {
            addShader(json, stream.read<D3D12_SHADER_BYTECODE>(), stage);
        };
        switch (type) {
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_ROOT_SIGNATURE:
            json.set("root_signature", fileOf(json, stream.read<ID3D12RootSignature*>()));
            break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_VS: takeShader(".vs"); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PS: takeShader(".ps"); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DS: takeShader(".ds"); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_HS: takeShader(".hs"); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_GS: takeShader(".gs"); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_CS: takeShader(".cs"); break;
        case kAmplification: takeShader(".as"); break;
        case kMesh: takeShader(".ms"); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_STREAM_OUTPUT:
            addStreamOutput(json, stream.read<D3D12_STREAM_OUTPUT_DESC>());
            break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_BLEND: addBlend(json, stream.read<D3D12_BLEND_DESC>()); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_INPUT_LAYOUT:
            addInputLayout(json, stream.read<D3D12_INPUT_LAYOUT_DESC>());
            break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PRIMITIVE_TOPOLOGY:
            addTopology(json, stream.read<D3D12_PRIMITIVE_TOPOLOGY_TYPE>());
            break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RENDER_TARGET_FORMATS: {
            const auto targets = stream.read<D3D12_RT_FORMAT_ARRAY>();
            addTargets(json, targets.RTFormats, targets.NumRenderTargets);
            break;
        }
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL_FORMAT:
            json.set("depth_format", capture_detail::formatName(stream.read<DXGI_FORMAT>()));
            break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_VIEW_INSTANCING:
            json.set("views", stream.read<D3D12_VIEW_INSTANCING_DESC>().ViewInstanceCount);
            break;
        case kSerializedRoot:
            // It has the members of a shader's bytecode.
            if (const auto root = stream.read<D3D12_SHADER_BYTECODE>(); root.pShaderBytecode)
                json.set("root_signature", addFile(root.pShaderBytecode, root.BytecodeLength, ".rts"));
            break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_SAMPLE_MASK:
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_IB_STRIP_CUT_VALUE:
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_NODE_MASK:
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_FLAGS: stream.skipWords(1); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RASTERIZER:
        case kRasterizer1: stream.read<D3D12_RASTERIZER_DESC>(); break;
        case kRasterizer2: stream.skipWords(10); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL: stream.read<D3D12_DEPTH_STENCIL_DESC>(); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL1: stream.read<D3D12_DEPTH_STENCIL_DESC1>(); break;
        case kDepthStencil2: stream.skipWords(15); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_SAMPLE_DESC: stream.read<DXGI_SAMPLE_DESC>(); break;
        case D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_CACHED_PSO: stream.read<D3D12_CACHED_PIPELINE_STATE>(); break;
        default: return false;
        }
        return true;
    }

    StateObject readStateObject(const D3D12_STATE_OBJECT_DESC& desc) {
        StateObject state;
        state.serial = stateObjectCount_++;
        for (UINT index = 0; index < desc.NumSubobjects; ++index)
            addSubobject(state, desc.pSubobjects[index], desc);
        return state;
    }

    /// As JSON. A state-object file has one config of each kind, which its key names.
    static std::string nameOf(const StateObject& state, const D3D12_STATE_SUBOBJECT& subobject,
                              const D3D12_STATE_OBJECT_DESC& desc) {
        switch (subobject.Type) {
        case D3D12_STATE_SUBOBJECT_TYPE_STATE_OBJECT_CONFIG: return "\"state_object_config\"";
        case D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_SHADER_CONFIG: return "\"shader_config\"";
        case D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_PIPELINE_CONFIG:
        case D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_PIPELINE_CONFIG1: return "\"pipeline_config\"";
        default:
            return "\"subobject " + std::to_string(&subobject - desc.pSubobjects) + " of state object " +
                   std::to_string(state.serial) + '"';
        }
    }

    static void setConfig(StateObject& state, const std::string& key, const Object& config) {
        if (const std::string& old = state.scope.get(key); old.empty())
            state.scope.set(key, config.json());
        else if (old != config.json())
            leaveOut(state.pipeline, "The state object has several different values for its " + key +
                                         ", which D3D12 refuses if shaders get both; only the first was captured.");
    }

    static void addAssociation(StateObject& state, const std::string& subobject, const LPCWSTR* exports, UINT count) {
        Object json;
        Strings& names = json.set("subobject", subobject).list("exports");
        for (UINT index = 0; index < count; ++index)
            names.push_back(capture_detail::jsonText(exports[index]));
        state.scope.list("associations").push_back(json.json());
    }

    void addLibrary(StateObject& state, const D3D12_DXIL_LIBRARY_DESC& library) {
        const std::string file =
            addFile(library.DXILLibrary.pShaderBytecode, library.DXILLibrary.BytecodeLength, ".lib.cso");
        state.pipeline.list("shaders").push_back(file);
        Object json;
        for (UINT index = 0; index < library.NumExports; ++index) {
            const D3D12_EXPORT_DESC& item = library.pExports[index];
            json.list("exports").push_back(
                Object()
                    .set("name", capture_detail::jsonText(item.Name))
                    .set("from", item.ExportToRename ? capture_detail::jsonText(item.ExportToRename) : "")
                    .json());
        }
        state.scope.list("libraries").push_back(json.set("file", file).json());
    }

    void addCollection(StateObject& state, const D3D12_EXISTING_COLLECTION_DESC& desc) {
        const auto found = collections_.find(desc.pExistingCollection);
        if (found == collections_.end() || desc.NumExports > 0)
            return leaveOut(
                state.pipeline,
                "A collection was left out: it was not given to Capture::collection, or its exports are listed.");
        StateObject included = found->second;
        const auto append = [](Strings& to, const Strings& items) { to.insert(to.end(), items.begin(), items.end()); };
        for (const char* key : {"shaders", "unchecked"})
            append(state.pipeline.list(key), included.pipeline.list(key));
        if (!included.pipeline.get("complete").empty())
            state.pipeline.set("complete", "false");
        for (const char* key : {"libraries", "collections"})
            append(state.scope.list(key), included.scope.take(key));
        included.scope.set("name", "\"collection " + std::to_string(included.serial) + '"').list("libraries") =
            included.pipeline.list("shaders");
        state.scope.list("collections").push_back(included.scope.json());
    }

    void addSubobject(StateObject& state, const D3D12_STATE_SUBOBJECT& subobject, const D3D12_STATE_OBJECT_DESC& desc) {
        using capture_detail::jsonText;
        const void* data = subobject.pDesc;
        const auto addRoot = [&](const char* key, const ID3D12RootSignature* object) {
            if (const std::string file = fileOf(state.pipeline, object); !file.empty())
                state.scope.list(key).push_back(
                    Object().set("name", nameOf(state, subobject, desc)).set("file", file).json());
        };
        switch (subobject.Type) {
        case D3D12_STATE_SUBOBJECT_TYPE_NODE_MASK: break;
        case D3D12_STATE_SUBOBJECT_TYPE_DXIL_LIBRARY:
            return addLibrary(state, *static_cast<const D3D12_DXIL_LIBRARY_DESC*>(data));
        case D3D12_STATE_SUBOBJECT_TYPE_EXISTING_COLLECTION:
            return addCollection(state, *static_cast<const D3D12_EXISTING_COLLECTION_DESC*>(data));
        case D3D12_STATE_SUBOBJECT_TYPE_GLOBAL_ROOT_SIGNATURE:
            return addRoot("global_root_signatures",
                           static_cast<const D3D12_GLOBAL_ROOT_SIGNATURE*>(data)->pGlobalRootSignature);
        case D3D12_STATE_SUBOBJECT_TYPE_LOCAL_ROOT_SIGNATURE:
            return addRoot("local_root_signatures",
                           static_cast<const D3D12_LOCAL_ROOT_SIGNATURE*>(data)->pLocalRootSignature);
        case D3D12_STATE_SUBOBJECT_TYPE_STATE_OBJECT_CONFIG:
            return setConfig(
                state, "state_object_config",
                Object().set("flags", static_cast<UINT>(static_cast<const D3D12_STATE_OBJECT_CONFIG*>(data)->Flags)));
        case D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_SHADER_CONFIG: {
            const auto& config = *static_cast<const D3D12_RAYTRACING_SHADER_CONFIG*>(data);
            return setConfig(state, "shader_config",
                             Object()
                                 .set("max_payload_bytes", config.MaxPayloadSizeInBytes)
                                 .set("max_attribute_bytes", config.MaxAttributeSizeInBytes));
        }
        case D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_PIPELINE_CONFIG:
            return setConfig(
                state, "pipeline_config",
                Object()
                    .set("max_recursion_depth",
                         static_cast<const D3D12_RAYTRACING_PIPELINE_CONFIG*>(data)->MaxTraceRecursionDepth)
                    .set("flags", "0"));
        case D3D12_STATE_SUBOBJECT_TYPE_RAYTRACING_PIPELINE_CONFIG1: {
            const auto& config = *static_cast<const D3D12_RAYTRACING_PIPELINE_CONFIG1*>(data);
            return setConfig(state, "pipeline_config",
                             Object()
                                 .set("max_recursion_depth", config.MaxTraceRecursionDepth)
                                 .set("flags", static_cast<UINT>(config.Flags)));
        }
        case D3D12_STATE_SUBOBJECT_TYPE_HIT_GROUP: {
            const auto& group = *static_cast<const D3D12_HIT_GROUP_DESC*>(data);
            return state.scope.list("hit_groups")
                .push_back(Object()
                               .set("name", jsonText(group.HitGroupExport))
                               .set("type",
                                    jsonText(group.Type == D3D12_HIT_GROUP_TYPE_TRIANGLES ? "triangles" : "procedural"))
                               .set("any_hit", jsonText(group.AnyHitShaderImport))
                               .set("closest_hit", jsonText(group.ClosestHitShaderImport))
                               .set("intersection", jsonText(group.IntersectionShaderImport))
                               .json());
        }
        case D3D12_STATE_SUBOBJECT_TYPE_SUBOBJECT_TO_EXPORTS_ASSOCIATION: {
            const auto& association = *static_cast<const D3D12_SUBOBJECT_TO_EXPORTS_ASSOCIATION*>(data);
            return addAssociation(state, nameOf(state, *association.pSubobjectToAssociate, desc), association.pExports,
                                  association.NumExports);
        }
        case D3D12_STATE_SUBOBJECT_TYPE_DXIL_SUBOBJECT_TO_EXPORTS_ASSOCIATION: {
            const auto& association = *static_cast<const D3D12_DXIL_SUBOBJECT_TO_EXPORTS_ASSOCIATION*>(data);
            return addAssociation(state, jsonText(association.SubobjectToAssociate), association.pExports,
                                  association.NumExports);
        }
        default:
            return leaveOut(state.pipeline,
                            "A subobject of type " + std::to_string(subobject.Type) + " was not captured.");
        }
    }

    std::filesystem::path folder_;
    std::mutex mutex_;
    std::string shaderModel_;
    std::map<const ID3D12RootSignature*, std::string> rootSignatures_;
    std::map<const ID3D12StateObject*, StateObject> collections_;
    std::set<std::string> written_;
    Strings pipelines_;
    size_t stateObjectCount_ = 0;
    bool hasFailed_ = false;
};

}  // namespace dxlens
