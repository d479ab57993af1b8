#pragma once

#include "signature/ptx_side.h"

namespace wd {

/// The statuses are ordered from best to worst.
enum class ParamStatus : std::uint8_t { Ok, Unknown, Warning, Mismatch };

std::string_view nameOf(ParamStatus status);

struct Verdict {
    ParamStatus status = ParamStatus::Ok;
    std::optional<Code> code; ///< Only a warning or a mismatch has a code.
    std::string explanation;  ///< The explanation says what the kernel would really receive.
    std::string fix;
    std::string betterType; ///< This C type would match. It is empty if none is known.

    void serialize(auto& archive) { archive(status, code, explanation, fix, betterType); }
};

/// Provenance says what is known in advance about the relation between a declaration and the PTX.
enum class Provenance : std::uint8_t {
    Unknown,
    SameMangledName, ///< Every type has the same name on both sides, though perhaps not the same layout.
    SameSource,      ///< The PTX has just been compiled from this declaration.
};

Verdict checkParam(const CField& declared, const PtxParam& actual, Provenance provenance);

} // namespace wd
