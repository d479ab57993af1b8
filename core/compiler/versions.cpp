#include "compiler/versions.h"

#include "base/text.h"

namespace wd {
namespace {

constexpr auto kCudaReleases = std::to_array<CudaRelease>({
    {8000, {5, 0}, 367, 5, 1900},   {9000, {6, 0}, 384, 6, 1911},   {9010, {6, 1}, 390, 6, 1911},
    {9020, {6, 2}, 396, 7, 1913},   {10000, {6, 3}, 410, 7, 1919},  {10010, {6, 4}, 418, 8, 1929},
    {10020, {6, 5}, 440, 8, 1929},  {11000, {7, 0}, 450, 9, 1929},  {11010, {7, 1}, 455, 10, 1929},
    {11020, {7, 2}, 460, 10, 1929}, {11030, {7, 3}, 465, 10, 1929}, {11040, {7, 4}, 470, 11, 1929},
    {11050, {7, 5}, 495, 11, 1929}, {11060, {7, 6}, 510, 11, 1939}, {11070, {7, 7}, 515, 11, 1939},
    {11080, {7, 8}, 520, 11, 1939}, {12000, {8, 0}, 525, 12, 1939}, {12010, {8, 1}, 530, 12, 1939},
    {12020, {8, 2}, 535, 12, 1939}, {12030, {8, 3}, 545, 12, 1939}, {12040, {8, 4}, 550, 13, 1949},
    {12050, {8, 5}, 555, 13, 1949}, {12060, {8, 5}, 560, 13, 1949}, {12070, {8, 6}, 565, 13, 1949},
    {12080, {8, 7}, 570, 14, 1949}, {12090, {8, 8}, 575, 14, 1949}, {13000, {9, 0}, 580, 15, 1949},
    {13010, {9, 1}, 590, 15, 1949}, {13020, {9, 2}, 595, 15, 1949},
});

constexpr auto kMatlabReleases = std::to_array<MatlabRelease>({
    {"R2018a", 9000},
    {"R2018b", 9010},
    {"R2019a", 10000},
    {"R2019b", 10010},
    {"R2020a", 10010},
    {"R2020b", 10020},
    {"R2021a", 11000},
    {"R2021b", 11000},
    {"R2022a", 11020},
    {"R2022b", 11020},
    {"R2023a", 11080},
    {"R2023b", 11080},
    {"R2024a", 12020},
    {"R2024b", 12020},
    {"R2025a", 12020},
    {"R2025b", 12020},
});

constexpr int kFromTheStart = 0;
constexpr int kStillThere = 99000;

struct Target {
    int number;
    int firstCuda;
    int lastCuda;
};

constexpr auto kTargets = std::to_array<Target>({
    {10, kFromTheStart, 6050},  {11, kFromTheStart, 6050},  {12, kFromTheStart, 6050},  {13, kFromTheStart, 6050},
    {20, kFromTheStart, 8000},  {21, kFromTheStart, 8000},  {30, kFromTheStart, 10020}, {32, kFromTheStart, 10020},
    {35, kFromTheStart, 11080}, {37, kFromTheStart, 11080}, {50, kFromTheStart, 12090}, {52, kFromTheStart, 12090},
    {53, kFromTheStart, 12090}, {60, 8000, 12090},          {61, 8000, 12090},          {62, 8000, 12090},
    {70, 9000, 12090},          {72, 9010, 12090},          {75, 10000, kStillThere},   {80, 11000, kStillThere},
    {86, 11010, kStillThere},   {87, 11040, kStillThere},   {88, 13000, kStillThere},   {89, 11080, kStillThere},
    {90, 11080, kStillThere},   {100, 12080, kStillThere},  {101, 12080, 12090},        {103, 12090, kStillThere},
    {110, 13000, kStillThere},  {120, 12080, kStillThere},  {121, 12090, kStillThere},
});

} // namespace

std::span<const CudaRelease> cudaReleases() {
    return kCudaReleases;
}

std::span<const MatlabRelease> matlabReleases() {
    return kMatlabReleases;
}

const CudaRelease& cudaRelease(int version) {
    const auto* newer = std::ranges::upper_bound(kCudaReleases, version, {}, &CudaRelease::version);
    return newer == kCudaReleases.begin() ? *newer : newer[-1];
}

const CudaRelease* firstReleaseWith(ptx::Version version) {
    const auto* release = std::ranges::lower_bound(kCudaReleases, version, {}, &CudaRelease::ptx);
    return release == kCudaReleases.end() ? nullptr : release;
}

const MatlabRelease* findMatlabRelease(std::string_view name) {
    const std::string wanted = lowercase(name);
    for (const MatlabRelease& release : kMatlabReleases)
        if (wanted == lowercase(release.name) || wanted == release.name.substr(1)) return &release;
    return nullptr;
}

std::string cudaName(int version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

int parseCudaVersion(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, '.');
    if (parts.empty()) return 0;
    const std::optional<std::uint8_t> major = parseNumber<std::uint8_t>(parts[0]);
    const std::optional<std::uint8_t> minor = parseNumber<std::uint8_t>(parts.size() > 1 ? parts[1] : "0");
    return major && minor && *major < 100 && *minor < 10 ? *major * 1000 + *minor * 10 : 0;
}

std::vector<int> targetsOf(int cudaVersion) {
    std::vector<int> numbers;
    for (const Target& target : kTargets)
        if (target.firstCuda <= cudaVersion && cudaVersion <= target.lastCuda) numbers.push_back(target.number);
    return numbers;
}

int newestTargetFor(std::span<const int> targets, int capability) {
    const auto newer = std::ranges::upper_bound(targets, capability);
    return newer == targets.begin() ? 0 : newer[-1];
}

std::string releasesFor(int target) {
    const auto* row = std::ranges::find(kTargets, target, &Target::number);
    if (row == kTargets.end()) return {};
    if (row->lastCuda == kStillThere) return fmt::format("CUDA {} or later", cudaName(row->firstCuda));
    if (row->firstCuda == kFromTheStart) return fmt::format("CUDA {} or earlier", cudaName(row->lastCuda));
    return fmt::format("CUDA {} to {}", cudaName(row->firstCuda), cudaName(row->lastCuda));
}

int Destination::newestCuda() const {
    const MatlabRelease* matlab = findMatlabRelease(matlabRelease);
    if (!matlab) return driverVersion;
    return driverVersion == 0 ? matlab->cudaVersion : std::min(driverVersion, matlab->cudaVersion);
}

bool Destination::accepts(int cudaVersion) const {
    return (newestCuda() == 0 || cudaRelease(cudaVersion).ptx <= cudaRelease(newestCuda()).ptx) &&
           (capability == 0 || newestTargetFor(targetsOf(cudaVersion), capability) != 0);
}

} // namespace wd
