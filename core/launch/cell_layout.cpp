#include "launch/cell_layout.h"

#include <algorithm>

namespace wd {
namespace {

using Kind = CType::Kind;

/// A struct with more fields is shown as its bare elements.
constexpr std::size_t kMaxFields = 512;

void collectFields(const CType& type, const std::string& name, std::uint64_t offsetBytes,
                   std::vector<CellField>& fields) {
    if (type.kind == Kind::Scalar) fields.push_back({name, type.scalar, offsetBytes});
    if (type.kind == Kind::Pointer)
        fields.push_back({name, ScalarType::U64, offsetBytes, std::max<std::uint64_t>(type.element().sizeBytes, 1)});
    for (const CField& member : type.fields)
        collectFields(member.type, name.empty() ? member.name : name + "." + member.name,
                      offsetBytes + member.offsetBytes, fields);
    if (type.kind != Kind::Array) return;
    for (std::uint64_t i = 0;
         i < std::min<std::uint64_t>(type.elementCount(), kMaxFields + 1) && fields.size() <= kMaxFields; ++i)
        collectFields(type.element(), fmt::format("{}[{}]", name, i), offsetBytes + i * type.element().sizeBytes,
                      fields);
}

std::vector<CellField> fieldsOf(const CType& type) {
    std::vector<CellField> fields;
    if (type.kind == Kind::Record || type.kind == Kind::Pointer) collectFields(type, "", 0, fields);
    return fields.size() > kMaxFields ? std::vector<CellField>() : fields;
}

} // namespace

std::optional<BufferInfo> layOutBuffer(const CType& type, std::vector<std::uint64_t> shape, bool columnMajor) {
    if (type.sizeBytes == 0 || type.kind == Kind::Void || type.kind == Kind::Function) return std::nullopt;
    const auto addAxis = [&](std::uint64_t size) { shape.insert(columnMajor ? shape.begin() : shape.end(), size); };
    if (type.kind == Kind::Array) {
        addAxis(type.elementCount());
        return layOutBuffer(type.element(), std::move(shape), columnMajor);
    }
    if (shape.empty()) addAxis(1);
    const ScalarType scalar =
        type.kind == Kind::Pointer ? ScalarType::U64 : type.uniformScalar().value_or(ScalarType::U8);
    if (type.kind != Kind::Scalar) addAxis(type.sizeBytes / sizeOf(scalar));
    return BufferInfo{scalar, std::move(shape), columnMajor, false, fieldsOf(type)};
}

void nameFields(BufferInfo& info, const CType& type) {
    if (info.isComplex || !info.fields.empty() || info.shape.size() < 2) return;
    // The numbers of one type must not turn into the bits of another.
    if (type.uniformScalar().value_or(info.type) != info.type) return;
    if (sizeOf(info.type) * (info.columnMajor ? info.shape.front() : info.shape.back()) == type.sizeBytes)
        info.fields = fieldsOf(type);
}

const CType* pointeeAt(const CType& type, std::uint64_t offsetBytes) {
    if (type.kind == Kind::Pointer) return offsetBytes == 0 ? &type.element() : nullptr;
    if (type.kind == Kind::Array && type.element().sizeBytes > 0)
        return pointeeAt(type.element(), offsetBytes % type.element().sizeBytes);
    for (const CField& member : type.fields)
        if (offsetBytes >= member.offsetBytes && offsetBytes < member.offsetBytes + member.type.sizeBytes)
            return pointeeAt(member.type, offsetBytes - member.offsetBytes);
    return nullptr;
}

} // namespace wd
