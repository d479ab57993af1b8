// warpdesk-fuzz: libFuzzer on the target that WARPDESK_FUZZ names. It first writes that target's seeds into the
// folder WARPDESK_SEEDS.

#include "fuzz/targets.h"
#include "os/files.h"
#include "os/process.h"

#include <algorithm>

namespace {

const wd::fuzz::Target* target = nullptr;

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t room);

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    const auto all = wd::fuzz::targets();
    const auto named = std::ranges::find(all, wd::environmentVariable("WARPDESK_FUZZ"), &wd::fuzz::Target::name);
    if (named == all.end()) {
        for (const wd::fuzz::Target& known : all) fmt::print("{}\n", known.name);
        std::exit(EXIT_SUCCESS);
    }
    target = &*named;
    if (const std::string folder = wd::environmentVariable("WARPDESK_SEEDS"); !folder.empty())
        for (int number = 0; const std::string& seed : target->seeds())
            wd::require(wd::writeFile(fmt::format("{}/seed-{}", folder, ++number), seed));
    return 0;
}

/// Changes of single bytes seldom get text past its parser.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t room, unsigned seed) {
    std::mt19937 random(seed);
    if (!target->isText || random() % 3 == 0) return LLVMFuzzerMutate(data, size, room);
    return wd::fuzz::mistyped({data, size}, random).copy(data, room);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    target->run({data, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming)
