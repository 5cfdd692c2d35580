#include "ui/lessons/exercise.h"

#include "core/raytracing/explain_records.h"
#include "core/rootsig/text.h"
#include "core/signature/explain.h"
#include "core/signature/wording.h"

#include <algorithm>
#include <llvm/ADT/STLExtras.h>
#include <random>

namespace dxlens::ui {
namespace {

using dxil::Interpolation;
using rootsig::RootParameter;
using rootsig::RootParameterKind;

constexpr signature::Site kExerciseSite = {signature::Point::VSOut};
constexpr uint32_t kRecordCellBytes = 4;
constexpr uint32_t kRecordColumns = raytracing::kRecordAlignment / kRecordCellBytes;

/// The standard's distributions differ from library to library, and its generators do not.
uint32_t below(uint32_t bound, std::mt19937& random) {
    return random() % bound;
}

dxil::Signature randomSignature(std::mt19937& random) {
    constexpr size_t kMembers = 6;
    constexpr std::array kModes = {Interpolation::Linear, Interpolation::Linear, Interpolation::Linear,
                                   Interpolation::Constant, Interpolation::NoPerspective};
    std::vector<std::string> names = {"NORMAL", "UV", "COLOR", "FOG", "TINT", "FLOW", "DEPTH", "WIND", "MASK", "GLOW"};
    dxil::Signature elements = {{.semantic = "SV_Position",
                                 .indices = {0},
                                 .kind = dxil::SemanticKind::Position,
                                 .interpolation = Interpolation::NoPerspective,
                                 .cols = 4}};
    while (elements.size() <= kMembers) {
        std::swap(names[below(names.size(), random)], names.back());
        dxil::SignatureElement& element = elements.emplace_back();
        element.semantic = names.back();
        names.pop_back();
        element.interpolation = kModes[below(kModes.size(), random)];
        element.cols = 1 + below(3, random);
        element.rows = below(8, random) == 0 ? 2 : 1;
        element.indices = element.rows == 1 ? std::vector<uint32_t>{0} : std::vector<uint32_t>{0, 1};
    }
    return elements;
}

/// One member goes back to a hole, and one passes a hole of another interpolation mode.
bool isInstructive(const dxil::Signature& elements, const signature::Packing& packing) {
    constexpr uint32_t kMostRows = 7;
    const auto passesHole = [&](const signature::Step& step) {
        return llvm::any_of(step.refusals, [&](const signature::Refusal& refusal) {
            return refusal.rule == signature::Rule::Interpolation && refusal.conflictRow > 0 &&
                   elements[refusal.blocker].cols + elements[step.element].cols <= dxil::kSignatureColumns;
        });
    };
    return !std::ranges::is_sorted(packing.locations) && llvm::any_of(packing.steps, passesHole) &&
           usedRows(signature::movedTo(elements, packing.locations)) <= kMostRows;
}

Piece pieceOf(const dxil::SignatureElement& element, signature::Location location) {
    const std::string type = signature::rowTypeName(element, false);
    const bool isImplied =
        element.kind != dxil::SemanticKind::Arbitrary || element.interpolation == Interpolation::Linear;
    const std::string modifier = isImplied ? "" : text("{} ", dxil::nameOf(element.interpolation));
    const std::string variable = llvm::StringRef(element.semantic).substr(element.semantic.find('_') + 1).lower();
    return {element.semantic,
            std::string(signature::shortNameOf(element.interpolation)),
            text("{}{} {}{} : {};", modifier, type, variable, element.rows > 1 ? text("[{}]", element.rows) : "",
                 element.semantic),
            static_cast<int32_t>(element.rows),
            static_cast<int32_t>(element.cols),
            {location.row, location.col}};
}

Exercise signatureExercise(std::mt19937& random) {
    dxil::Signature elements;
    signature::Packing packing;
    while (elements.empty() || !isInstructive(elements, packing)) {
        elements = randomSignature(random);
        packing = pack(elements, kExerciseSite, signature::Strategy::PrefixStable);
    }
    Exercise exercise = {
        .title = "Pack a signature",
        .task = "A vertex shader returns this struct. Drag each member to the registers that DXC gives it by default. "
                "It takes them in order, and puts each into the first spot that fits, searching from the top.",
        .rowLabels = {"0", "1", "2", "3", "4", "5", "6", "7"},
        .columnLabels = {"x", "y", "z", "w"},
        .given = pieceOf(elements.front(), packing.locations.front()),
        .objectionTo =
            [elements, packing](size_t piece, BoardCell cell) {
                return objectionToSpot(elements, kExerciseSite, packing, piece + 1, {cell.row, cell.col});
            },
        .conclusion =
            text("The signature takes {}.", counted(usedRows(signature::movedTo(elements, packing.locations)), "row"))};
    for (size_t id = 1; id < elements.size(); ++id)
        exercise.pieces.push_back(pieceOf(elements[id], packing.locations[id]));
    return exercise;
}

std::vector<RootParameter> randomParameters(std::mt19937& random) {
    constexpr uint32_t kParameters = 5;
    constexpr std::array kKinds = {RootParameterKind::Constants, RootParameterKind::Constants,
                                   RootParameterKind::Constants, RootParameterKind::Table,
                                   RootParameterKind::Srv,       RootParameterKind::Cbv};
    std::vector<RootParameter> parameters;
    for (uint32_t index = 0; index < kParameters; ++index) {
        RootParameter& parameter = parameters.emplace_back();
        parameter.kind = kKinds[below(kKinds.size(), random)];
        if (parameter.isTable())
            parameter.ranges.push_back({.registers = {.first = 4 * (index + 2), .count = 1 + below(4, random)}});
        else
            parameter.shaderRegister = index;
        parameter.constantCount = parameter.isConstants() ? 1 + below(5, random) : 0;
    }
    return parameters;
}

/// One argument needs padding, and a constant lies where only a constant may.
bool isInstructive(const raytracing::RecordLayout& layout) {
    return llvm::any_of(layout.fields, [](const raytracing::RecordField& field) { return field.paddingBefore > 0; }) &&
           llvm::any_of(layout.fields, [](const raytracing::RecordField& field) { return field.offset % 8 != 0; });
}

Exercise recordExercise(std::mt19937& random) {
    std::vector<RootParameter> parameters;
    raytracing::RecordLayout layout;
    while (!isInstructive(layout)) {
        parameters = randomParameters(random);
        layout = raytracing::layOutRecord(parameters);
    }
    Exercise exercise = {
        .title = "Lay out a shader record",
        .task = "A hit group has this local root signature. Drag each argument to the bytes of the record from which "
                "its shaders read it. A cell is 4 bytes, and a row goes on in the next.",
        .rowLabels = {"0", "32", "64", "96", "128"},
        .columnLabels = {"+0", "+4", "+8", "+12", "+16", "+20", "+24", "+28"},
        .wraps = true,
        .given = {.name = "shader identifier", .cols = kRecordColumns},
        .objectionTo =
            [parameters, layout](size_t piece, BoardCell cell) {
                const uint64_t offset =
                    (static_cast<uint64_t>(cell.row) * kRecordColumns + cell.col) * kRecordCellBytes;
                return objectionToOffset(parameters, layout, piece, offset);
            },
        .conclusion =
            text("The record takes {} bytes, so its table needs a stride of {}.", layout.size, layout.stride)};
    for (const auto [parameter, field] : llvm::zip(parameters, layout.fields)) {
        const auto cell = static_cast<uint32_t>(field.offset / kRecordCellBytes);
        exercise.pieces.push_back(
            {(parameter.isTable() ? parameter.ranges.front().registers : parameter.registers()).label(),
             parameter.isTable()       ? "table"
             : parameter.isConstants() ? text("{} const", parameter.constantCount)
                                       : parameter.label(),
             rootsig::toHlsl(parameter),
             1,
             static_cast<int32_t>(field.size / kRecordCellBytes),
             {static_cast<int32_t>(cell / kRecordColumns), static_cast<int32_t>(cell % kRecordColumns)}});
    }
    return exercise;
}

}  // namespace

Exercise makeExercise(ExerciseKind kind, uint32_t seed) {
    std::mt19937 random(seed);
    return kind == ExerciseKind::Signature ? signatureExercise(random) : recordExercise(random);
}

std::optional<size_t> firstMistake(const Exercise& exercise, const std::vector<std::optional<BoardCell>>& places) {
    for (size_t piece = 0; piece < exercise.pieces.size(); ++piece)
        if (places[piece] != exercise.pieces[piece].solution)
            return piece;
    return std::nullopt;
}

}  // namespace dxlens::ui
