#include "formats/mat_hdf5.h"

#include "formats/mat_name.h"
#include "os/process.h"
#include "os/shared_library.h"

#include <hdf5.h>

#include <algorithm>

namespace wd {
namespace {

template <class Function> Function* hdf5Function(const char* name) {
    static const SharedLibrary kLibrary(WARPDESK_HDF5_LIBRARY);
    Function* function = nullptr;
    if (!kLibrary || !kLibrary.bind(function, name))
        raise(Code::BadData,
              fmt::format("v7.3 .mat files cannot be read without {} of {}.", name, WARPDESK_HDF5_LIBRARY),
              "Install the HDF5 library.");
    return function;
}

/// HDF5 is loaded at first use, as matio is.
#define WD_HDF5(function) hdf5Function<decltype(function)>(#function)

/// Owns an HDF5 identifier of any kind. A call that fails returns a negative one, which the next call refuses.
class Hdf5Id {
public:
    explicit Hdf5Id(hid_t id) : m_id(id), m_release(WD_HDF5(H5Idec_ref)) {}
    Hdf5Id(const Hdf5Id&) = delete;
    Hdf5Id& operator=(const Hdf5Id&) = delete;
    ~Hdf5Id() {
        if (m_id >= 0) m_release(m_id);
    }

    operator hid_t() const { return m_id; }

private:
    hid_t m_id;
    decltype(&H5Idec_ref) m_release;
};

constexpr auto kMatlabClasses = std::to_array<std::pair<std::string_view, ScalarType>>({{"double", ScalarType::F64},
                                                                                        {"single", ScalarType::F32},
                                                                                        {"logical", ScalarType::Bool},
                                                                                        {"int8", ScalarType::I8},
                                                                                        {"uint8", ScalarType::U8},
                                                                                        {"int16", ScalarType::I16},
                                                                                        {"uint16", ScalarType::U16},
                                                                                        {"int32", ScalarType::I32},
                                                                                        {"uint32", ScalarType::U32},
                                                                                        {"int64", ScalarType::I64},
                                                                                        {"uint64", ScalarType::U64}});

std::string matlabClassAt(hid_t file, const std::string& place) {
    if (WD_HDF5(H5Aexists_by_name)(file, place.c_str(), "MATLAB_class", H5P_DEFAULT) <= 0) return {};
    const Hdf5Id attribute(WD_HDF5(H5Aopen_by_name)(file, place.c_str(), "MATLAB_class", H5P_DEFAULT, H5P_DEFAULT));
    const Hdf5Id type(WD_HDF5(H5Aget_type)(attribute));
    const Hdf5Id space(WD_HDF5(H5Aget_space)(attribute));
    std::array<char, 64> text{};
    if (WD_HDF5(H5Sget_simple_extent_npoints)(space) == 1 && WD_HDF5(H5Tget_size)(type) < text.size())
        WD_HDF5(H5Aread)(attribute, type, text.data());
    return text.data();
}

/// Names such as #refs# belong to the format itself, and are left out.
std::vector<std::string> membersAt(hid_t file, const std::string& place) {
    H5G_info_t group{};
    WD_HDF5(H5Gget_info_by_name)(file, place.c_str(), &group, H5P_DEFAULT);
    std::vector<std::string> names;
    for (hsize_t i = 0; i < group.nlinks; ++i) {
        std::array<char, 256> text{};
        if (WD_HDF5(H5Lget_name_by_idx)(file, place.c_str(), H5_INDEX_NAME, H5_ITER_INC, i, text.data(), text.size(),
                                        H5P_DEFAULT) < 0)
            break;
        if (text.front() != '#') names.emplace_back(text.data());
    }
    return names;
}

} // namespace

std::pair<BufferInfo, Bytes> readHdf5Mat(const std::string& path, const std::string& name, bool withData) {
    constexpr unsigned kReadOnly = 0; // The macro H5F_ACC_RDONLY would call into the library.
    WD_HDF5(H5Eset_auto2)(H5E_DEFAULT, nullptr, nullptr);
    const Hdf5Id file(WD_HDF5(H5Fopen)(path.c_str(), kReadOnly, H5P_DEFAULT));
    MatName chosen(path, name);
    std::string place = "/" + chosen.takePart(membersAt(file, "/"));
    constexpr std::size_t kLongestPlace = 4096; // Links between groups may form a loop.
    while (matlabClassAt(file, place) == "struct" && place.size() < kLongestPlace)
        place += "/" + chosen.takePart(membersAt(file, place));

    const auto* known =
        std::ranges::find(kMatlabClasses, matlabClassAt(file, place), &std::pair<std::string_view, ScalarType>::first);
    const Hdf5Id array(WD_HDF5(H5Dopen2)(file, place.c_str(), H5P_DEFAULT));
    if (known == kMatlabClasses.end() || array < 0 || !chosen.isWhole()) chosen.rejectKind();
    // The values of an empty array are its sizes.
    if (WD_HDF5(H5Aexists)(array, "MATLAB_empty") > 0) return {{known->second, {0, 0}, true}, {}};

    const Hdf5Id stored(WD_HDF5(H5Dget_type)(array));
    const Hdf5Id type(WD_HDF5(H5Tget_native_type)(stored, H5T_DIR_DEFAULT));
    const Hdf5Id space(WD_HDF5(H5Dget_space)(array));
    std::array<hsize_t, H5S_MAX_RANK> sizes{};
    const int rank = std::max(0, WD_HDF5(H5Sget_simple_extent_dims)(space, sizes.data(), nullptr));
    const H5T_class_t kind = WD_HDF5(H5Tget_class)(type);
    // HDF5 lists the sizes from the slowest axis to the fastest. A complex number is a compound of its two parts.
    BufferInfo info{known->second, {sizes.rend() - rank, sizes.rend()}, true, kind == H5T_COMPOUND};
    if (WD_HDF5(H5Tget_size)(type) != info.cellBytes() ||
        !(isFloat(info.type) ? kind == H5T_FLOAT || kind == H5T_COMPOUND : kind == H5T_INTEGER || kind == H5T_ENUM))
        chosen.rejectKind();
    if (info.sizeBytes() > physicalMemoryBytes() / 4) throw std::bad_alloc();
    Bytes bytes(withData ? info.sizeBytes() : 0);
    if (!bytes.empty() && WD_HDF5(H5Dread)(array, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, bytes.data()) < 0)
        raise(Code::BadData, fmt::format("{} is damaged or cut off.", path), "Save or copy it again.", {path});
    return {std::move(info), std::move(bytes)};
}

} // namespace wd
