#pragma once

#include "runtime/driver/api.h"

namespace wd::runtime {

/// Makes a texture object or, without `sampling`, a surface object.
TextureHandle createObject(Runtime& runtime, const CUDA_RESOURCE_DESC& descriptor,
                           const std::optional<CUDA_TEXTURE_DESC>& sampling);

/// Makes a launch use its module's texture and surface references as they are now, whenever it runs.
void bindReferences(Runtime& runtime, const Module& module, CUstream stream, Work& launch);

} // namespace wd::runtime
