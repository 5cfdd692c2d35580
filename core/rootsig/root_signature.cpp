#include "core/rootsig/root_signature.h"

#include "core/container/container.h"

namespace dxlens::rootsig {
namespace {

using dxil::ResourceClass;

constexpr uint32_t kRootHeaderBytes = 24;
constexpr uint32_t kParameterBytes = 12;
constexpr uint32_t kSmallestRangeBytes = 20;
constexpr uint32_t kSmallestSamplerBytes = 52;
constexpr uint32_t kTableHeadBytes = 8;

class Decoder {
public:
    // Tables may share their ranges, so without a budget a small file could ask for any amount of memory.
    explicit Decoder(Bytes bytes) : bytes_(bytes), rangeBudget_(bytes.size() / kSmallestRangeBytes + 4096) {}

    Expected<RootSignature> decode() {
        ByteReader header(bytes_);
        const uint32_t version = header.u32();
        const uint32_t parameterCount = header.u32();
        ByteReader parameters(bytes_, header.u32());
        const uint32_t samplerCount = header.u32();
        ByteReader samplers(bytes_, header.u32());
        RootSignature signature;
        signature.flags = header.u32();
        if (header.overran())
            return failure("the root signature is cut short: its header alone takes {} bytes", kRootHeaderBytes);
        if (version < 1 || version > 3)
            return failure("the root signature has version number {}; 1 to 3 (1.0 to 1.2) are known", version);
        signature.version = version_ = static_cast<RootSignatureVersion>(version);
        if (!parameters.holds(parameterCount, kParameterBytes) || !samplers.holds(samplerCount, kSmallestSamplerBytes))
            return failure("the root signature is cut short: {} and {} do not fit in its {} bytes",
                           counted(parameterCount, "parameter"), counted(samplerCount, "static sampler"),
                           bytes_.size());

        for (uint32_t index = 0; index < parameterCount; ++index)
            DXLENS_TRY(within(text("root parameter {}", index),
                              readParameter(parameters, signature.parameters.emplace_back())));
        for (uint32_t index = 0; index < samplerCount; ++index)
            DXLENS_TRY(within(text("static sampler {}", index),
                              readSampler(samplers, signature.staticSamplers.emplace_back())));
        return signature;
    }

private:
    static Error readVisibility(ByteReader& reader, Visibility& visibility) {
        const uint32_t number = reader.u32();
        if (number > static_cast<uint32_t>(Visibility::Mesh))
            return failure("visibility {} does not exist", number);
        visibility = static_cast<Visibility>(number);
        return Error::success();
    }

    static Error checkInside(const ByteReader& reader) {
        return reader.overran() ? failure("it runs past the end of the root signature") : Error::success();
    }

    uint32_t readFlags(ByteReader& reader, RootSignatureVersion since) const {
        return version_ >= since ? reader.u32() : 0;
    }

    Error readParameter(ByteReader& list, RootParameter& parameter) {
        const uint32_t kind = list.u32();
        if (kind > static_cast<uint32_t>(RootParameterKind::Uav))
            return failure("parameter type {} does not exist", kind);
        parameter.kind = static_cast<RootParameterKind>(kind);
        DXLENS_TRY(readVisibility(list, parameter.visibility));
        ByteReader payload(bytes_, list.u32());
        if (parameter.isTable()) {
            DXLENS_TRY(readRanges(payload, parameter.ranges));
            return checkInside(payload);
        }
        parameter.shaderRegister = payload.u32();
        parameter.space = payload.u32();
        if (parameter.isConstants())
            parameter.constantCount = payload.u32();
        else
            parameter.flags = readFlags(payload, RootSignatureVersion::V11);
        return checkInside(payload);
    }

    Error readRanges(ByteReader& table, std::vector<DescriptorRange>& ranges) {
        const uint32_t count = table.u32();
        ByteReader reader(bytes_, table.u32());
        if (!reader.holds(count, kSmallestRangeBytes) || count > rangeBudget_)
            return failure("its {} do not fit in the root signature", counted(count, "range"));
        rangeBudget_ -= count;
        ranges.resize(count);
        for (DescriptorRange& range : ranges) {
            const uint32_t type = reader.u32();
            if (type > static_cast<uint32_t>(ResourceClass::Sampler))
                return failure("range type {} does not exist", type);
            range.registers.resourceClass = static_cast<ResourceClass>(type);
            range.registers.count = reader.u32();
            range.registers.first = reader.u32();
            range.registers.space = reader.u32();
            range.flags = readFlags(reader, RootSignatureVersion::V11);
            range.offset = reader.u32();
        }
        return checkInside(reader);
    }

    Error readSampler(ByteReader& reader, StaticSampler& sampler) const {
        for (uint32_t* field : {&sampler.filter, &sampler.addressU, &sampler.addressV, &sampler.addressW})
            *field = reader.u32();
        sampler.mipLodBias = reader.f32();
        for (uint32_t* field : {&sampler.maxAnisotropy, &sampler.comparison, &sampler.borderColor})
            *field = reader.u32();
        sampler.minLod = reader.f32();
        sampler.maxLod = reader.f32();
        sampler.shaderRegister = reader.u32();
        sampler.space = reader.u32();
        DXLENS_TRY(readVisibility(reader, sampler.visibility));
        sampler.flags = readFlags(reader, RootSignatureVersion::V12);
        return checkInside(reader);
    }

    Bytes bytes_;
    uint64_t rangeBudget_;
    RootSignatureVersion version_ = RootSignatureVersion::V10;
};

uint32_t positionOf(const ByteWriter& writer) {
    return static_cast<uint32_t>(writer.size());
}

void writePayload(ByteWriter& writer, const RootParameter& parameter, bool hasFlags) {
    if (!parameter.isTable()) {
        writer.u32(parameter.shaderRegister);
        writer.u32(parameter.space);
        if (parameter.isConstants())
            writer.u32(parameter.constantCount);
        else if (hasFlags)
            writer.u32(parameter.flags);
        return;
    }
    const uint32_t rangesStart = positionOf(writer) + kTableHeadBytes;
    writer.u32(static_cast<uint32_t>(parameter.ranges.size()));
    writer.u32(rangesStart);
    for (const DescriptorRange& range : parameter.ranges) {
        const RegisterRange& registers = range.registers;
        for (const uint32_t field :
             {static_cast<uint32_t>(registers.resourceClass), registers.count, registers.first, registers.space})
            writer.u32(field);
        if (hasFlags)
            writer.u32(range.flags);
        writer.u32(range.offset);
    }
}

void writeSampler(ByteWriter& writer, const StaticSampler& sampler, bool hasFlags) {
    for (const uint32_t field : {sampler.filter, sampler.addressU, sampler.addressV, sampler.addressW})
        writer.u32(field);
    writer.f32(sampler.mipLodBias);
    for (const uint32_t field : {sampler.maxAnisotropy, sampler.comparison, sampler.borderColor})
        writer.u32(field);
    writer.f32(sampler.minLod);
    writer.f32(sampler.maxLod);
    for (const uint32_t field : {sampler.shaderRegister, sampler.space, static_cast<uint32_t>(sampler.visibility)})
        writer.u32(field);
    if (hasFlags)
        writer.u32(sampler.flags);
}

}  // namespace

bool RegisterRange::overlaps(const RegisterRange& other) const {
    return resourceClass == other.resourceClass && space == other.space && count != 0 && other.count != 0 &&
           first < other.end() && other.first < end();
}

bool RegisterRange::contains(const RegisterRange& other) const {
    return overlaps(other) && first <= other.first && other.end() <= end();
}

std::string RegisterRange::label() const {
    const char letter = dxil::registerLetter(resourceClass);
    std::string result = text("{}{}", letter, first);
    if (isUnbounded())
        result += " and up";
    else if (count > 1)
        result += text("-{}{}", letter, end() - 1);
    return space == 0 ? result : text("{}, space{}", result, space);
}

bool RootParameter::isSamplerTable() const {
    return !ranges.empty() && ranges.front().registers.resourceClass == ResourceClass::Sampler;
}

RegisterRange RootParameter::registers() const {
    const ResourceClass resourceClass = kind == RootParameterKind::Srv   ? ResourceClass::Srv
                                        : kind == RootParameterKind::Uav ? ResourceClass::Uav
                                                                         : ResourceClass::Cbv;
    return {resourceClass, space, shaderRegister, 1};
}

std::string RootParameter::label() const {
    switch (kind) {
    case RootParameterKind::Table: return isSamplerTable() ? "sampler table" : "descriptor table";
    case RootParameterKind::Constants: return counted(constantCount, "constant");
    case RootParameterKind::Cbv: return "root CBV";
    case RootParameterKind::Srv: return "root SRV";
    case RootParameterKind::Uav: return "root UAV";
    }
    return {};
}

std::string_view nameOf(RootSignatureVersion version) {
    return version == RootSignatureVersion::V10 ? "1.0" : version == RootSignatureVersion::V11 ? "1.1" : "1.2";
}

std::vector<uint64_t> rangeOffsets(const RootParameter& table) {
    std::vector<uint64_t> offsets;
    uint64_t next = 0;
    for (const DescriptorRange& range : table.ranges) {
        offsets.push_back(range.offset == DescriptorRange::kAppend ? next : range.offset);
        next = offsets.back() + (range.registers.isUnbounded() ? uint64_t{1} << 32 : range.registers.count);
    }
    return offsets;
}

Expected<RootSignature> readRootSignature(Bytes bytes) {
    if (!container::isContainer(bytes))
        return Decoder(bytes).decode();
    DXLENS_ASSIGN(const container::Container container, container::readContainer(bytes));
    const std::optional<Bytes> part = container.find("RTS0");
    if (!part)
        return failure("the container has no root signature (RTS0 part); compile one with -T rootsig_1_1");
    return Decoder(*part).decode();
}

ByteBuffer writeRootSignature(const RootSignature& signature) {
    constexpr size_t kSamplerOffsetField = 16;
    constexpr size_t kPayloadOffsetField = 8;
    ByteWriter writer;
    for (const size_t field :
         {static_cast<size_t>(signature.version), signature.parameters.size(), size_t{kRootHeaderBytes},
          signature.staticSamplers.size(), size_t{0}, size_t{signature.flags}})
        writer.u32(static_cast<uint32_t>(field));
    for (const RootParameter& parameter : signature.parameters) {
        writer.u32(static_cast<uint32_t>(parameter.kind));
        writer.u32(static_cast<uint32_t>(parameter.visibility));
        writer.u32(0);
    }
    for (size_t index = 0; index < signature.parameters.size(); ++index) {
        writer.overwriteU32(kRootHeaderBytes + index * kParameterBytes + kPayloadOffsetField, positionOf(writer));
        writePayload(writer, signature.parameters[index], signature.version >= RootSignatureVersion::V11);
    }
    writer.overwriteU32(kSamplerOffsetField, positionOf(writer));
    for (const StaticSampler& sampler : signature.staticSamplers)
        writeSampler(writer, sampler, signature.version >= RootSignatureVersion::V12);
    return writer.take();
}

}  // namespace dxlens::rootsig
