#pragma once

#include "core/signature/grid.h"

// The words that findings, explanations and pictures share.
namespace dxlens::signature {

/// In HLSL: "uint", "min16float".
std::string_view scalarName(dxil::ComponentType type, bool isNative16Bit);
/// "float3", "uint[2]".
std::string typeName(const dxil::SignatureElement& element, bool isNative16Bit);
/// The same without an array's size.
std::string rowTypeName(const dxil::SignatureElement& element, bool isNative16Bit);

/// The semantic of one row, always with its index, as a finding's subject has it: "NORMAL0".
std::string rowName(const dxil::SignatureElement& element, uint32_t row);
/// The display name, but with its index 0 where the bare name could mean another element: "TEXCOORD0".
std::string exactName(const dxil::SignatureElement& element, const dxil::Signature& among);

/// "register 1.xy", "registers 3-4.w", or "no register".
std::string registerName(Location start, uint32_t rows, uint32_t cols);
std::string registerName(const dxil::SignatureElement& element);

/// "the vertex shader".
std::string theShader(dxil::Stage stage);
std::string capitalized(std::string words);

/// Why a spot was refused, naming the occupant to blame: "UV is linear, and a register has one interpolation mode".
std::string describe(const Refusal& refusal, const dxil::Signature& elements);

/// For beside a row of registers: "nointerp"; empty for Undefined.
std::string_view shortNameOf(dxil::Interpolation mode);

}  // namespace dxlens::signature
