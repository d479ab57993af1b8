#include "workbench/restricted_arguments.h"

#include "base/text.h"

namespace wd {
namespace {

bool isWritableAndRestricted(const CType& type) {
    return type.kind == CType::Kind::Pointer && !type.element().isConst && contains(type.spelling, "__restrict");
}

} // namespace

std::optional<Finding> findAliasedArguments(const RunPlan& plan, std::span<const KernelSignature> kernels) {
    for (const PlannedStep& step : plan.steps) {
        const PlannedLaunch& launch = plan.launches[step.launch];
        const auto kernel = std::ranges::find(kernels, launch.entry, &KernelSignature::entry);
        if (kernel == kernels.end() || !kernel->prototype) continue;
        const std::vector<CField>& params = kernel->prototype->params;
        for (std::size_t second = 1; second < std::min(params.size(), step.arguments.size()); ++second) {
            const std::vector<PackedValue::Pointer>& pointers = step.arguments[second].pointers;
            if (pointers.empty() || !isWritableAndRestricted(params[second].type) ||
                !launch.writtenBuffers.contains(pointers.front().buffer))
                continue;
            for (std::size_t first = 0; first < second; ++first)
                if (step.arguments[first].pointers == pointers && isWritableAndRestricted(params[first].type))
                    return warning(Code::Aliasing,
                                   fmt::format("{} gets the buffer {} for both {} and {}, and writes it. Their "
                                               "__restrict__ promises that the two never reach the same element.",
                                               launch.kernel, plan.buffers[pointers.front().buffer].label,
                                               params[first].name, params[second].name),
                                   "Pass separate buffers, or take __restrict__ off the pointers. The compiler may "
                                   "reorder or drop their accesses.",
                                   params[second].where);
        }
    }
    return std::nullopt;
}

} // namespace wd
