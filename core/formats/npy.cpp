#include "formats/npy.h"

#include "base/text.h"
#include "os/process.h"

#include <algorithm>
#include <map>

namespace wd {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::uint64_t kMaxHeaderBytes = 1 << 16;

/// Returns a code such as "f4".
std::string typeCode(ScalarType type, bool isComplex) {
    if (isComplex) return fmt::format("c{}", 2 * sizeOf(type));
    const char kind = type == ScalarType::Bool                    ? 'b'
                      : isSignedInteger(type)                     ? 'i'
                      : isFloat(type) && type != ScalarType::BF16 ? 'f'
                                                                  : 'u';
    return fmt::format("{}{}", kind, sizeOf(type));
}

std::string_view unwrapped(std::string_view text) {
    return text.size() < 2 ? "" : trimmed(text.substr(1, text.size() - 2));
}

class NpyReader : public DataReader {
public:
    NpyReader(std::unique_ptr<std::istream> stream, std::uint64_t sizeBytes, std::string name,
              std::optional<ScalarType> wanted)
        : m_stream(std::move(stream)), m_name(std::move(name)) {
        parseHeader(readHeader(), wanted);
        const std::uint64_t available = sizeBytes - std::min(sizeBytes, m_headerBytes);
        if (available < m_info.sizeBytes() && m_info.sizeBytes() > physicalMemoryBytes())
            raise(
                Code::Limit,
                fmt::format(
                    "{} is cut off, or its header is wrong: it promises {}, which is more than this machine's memory.",
                    m_name, toText(m_info)),
                "Save it again with numpy.save, or a smaller part of it.", {m_name});
        if (available < m_info.sizeBytes())
            reject(fmt::format("is cut off: its header promises {} ({}), but it holds {}",
                               counted(m_info.elementCount(), "element"), toText(m_info),
                               available / sizeOf(m_info.type)));
    }

    const BufferInfo& info() const override { return m_info; }

    Result<Bytes> read(std::uint64_t sizeBytes) override {
        return attempt([&] {
            Bytes bytes(sizeBytes);
            readExactly(reinterpret_cast<char*>(bytes.data()), sizeBytes);
            for (std::size_t at = 0; !m_bigEndian.empty() && at + m_recordBytes <= sizeBytes; at += m_recordBytes)
                for (const CellField& field : m_bigEndian)
                    std::ranges::reverse(std::span(bytes).subspan(at + field.offsetBytes, sizeOf(field.type)));
            return bytes;
        });
    }

private:
    [[noreturn]] void reject(std::string_view what, std::string fix = "Save or copy it again, with numpy.save.") const {
        raise(Code::BadData, fmt::format("{} {}.", m_name, what), std::move(fix), {m_name});
    }

    void readExactly(char* to, std::uint64_t sizeBytes) {
        if (!m_stream->read(to, static_cast<std::streamsize>(sizeBytes))) reject("is cut off or damaged");
    }

    std::string readHeader() {
        std::string start(kMagic.size() + 2, '\0');
        m_stream->read(start.data(), static_cast<std::streamsize>(start.size()));
        if (m_stream->gcount() == 0) reject("is empty or damaged");
        if (start.starts_with("PK")) reject("is a .npz archive", "Give it the extension .npz.");
        if (!start.starts_with(kMagic)) reject("is not a .npy file");
        std::uint32_t sizeBytes = 0;
        const std::uint64_t lengthBytes = start[kMagic.size()] == 1 ? 2 : 4;
        readExactly(reinterpret_cast<char*>(&sizeBytes), lengthBytes);
        m_headerBytes = start.size() + lengthBytes + sizeBytes;
        if (sizeBytes > kMaxHeaderBytes) reject("has a damaged header");
        std::string header(sizeBytes, '\0');
        readExactly(header.data(), sizeBytes);
        return header;
    }

    /// The header is a Python dictionary: {'descr': '<f4', 'fortran_order': False, 'shape': (3, 4), }
    void parseHeader(std::string_view header, std::optional<ScalarType> wanted) {
        std::map<std::string_view, std::string_view> values;
        for (const std::string_view item : splitOutsideBrackets(unwrapped(trimmed(header)), ','))
            if (const std::size_t colon = item.find(':'); colon != std::string_view::npos)
                values[unwrapped(trimmed(item.substr(0, colon)))] = trimmed(item.substr(colon + 1));
        const std::string_view order = values["fortran_order"];
        if (!values["shape"].starts_with('(') || values["descr"].empty() || (order != "True" && order != "False"))
            reject("has a damaged header");
        m_info.columnMajor = order == "True";
        for (std::string_view size : splitOutsideBrackets(unwrapped(values["shape"]), ',')) {
            if (size.ends_with('L')) size.remove_suffix(1); // Python 2 wrote sizes such as 3L.
            if (const auto count = parseNumber<std::uint64_t>(size))
                m_info.shape.push_back(*count);
            else if (!size.empty())
                reject("has a damaged header");
        }
        if (!values["descr"].starts_with('[')) {
            std::tie(m_info.type, m_info.isComplex) = parseType(unwrapped(values["descr"]), wanted);
            m_recordBytes = sizeOf(m_info.type);
            if (unwrapped(values["descr"]).starts_with('>')) m_bigEndian = {{"", m_info.type}};
            return;
        }
        parseMember("", values["descr"], 0);
        if (m_info.fields.empty()) reject("holds records with no numbers in them");
        const ScalarType first = m_info.fields.front().type;
        const bool isUniform =
            std::ranges::count(m_info.fields, first, &CellField::type) * static_cast<std::int64_t>(sizeOf(first)) ==
            static_cast<std::int64_t>(m_recordBytes);
        m_info.type = isUniform ? first : ScalarType::U8;
        if (m_info.shape.empty()) m_info.shape = {1};
        m_info.shape.insert(m_info.columnMajor ? m_info.shape.begin() : m_info.shape.end(),
                            m_recordBytes / sizeOf(m_info.type));
    }

    /// The type of a member is '<f4', padding such as '|V4', or a list: [('x', '<f4'), ('w', '<f4', (3,))].
    void parseMember(const std::string& name, std::string_view type, int depth) {
        constexpr std::size_t kMaxFields = 512;
        constexpr int kMaxDepth = 16;
        if (m_info.fields.size() > kMaxFields || depth > kMaxDepth || m_recordBytes > kMaxHeaderBytes)
            reject("holds records that are too large", "View the array as uint8.");
        if (type.starts_with('[')) {
            for (const std::string_view member : splitOutsideBrackets(unwrapped(type), ',')) {
                const std::vector<std::string_view> parts = splitOutsideBrackets(unwrapped(member), ',');
                if (parts.size() < 2) reject("has a damaged header");
                const std::string inner = fmt::format("{}{}{}", name, name.empty() ? "" : ".", unwrapped(parts[0]));
                std::uint64_t count = 1;
                for (const std::string_view size :
                     splitOutsideBrackets(parts.size() > 2 ? unwrapped(parts[2]) : "", ','))
                    count = saturatingProduct(count, parseNumber<std::uint64_t>(size).value_or(1));
                if (count > kMaxFields || (m_members += count) > 4 * kMaxFields)
                    reject("holds records that are too large", "View the array as uint8.");
                for (std::uint64_t i = 0; i < count; ++i)
                    parseMember(parts.size() > 2 ? fmt::format("{}[{}]", inner, i) : inner, parts[1], depth + 1);
            }
        } else if (const std::string_view code = unwrapped(type); code.starts_with("|V")) {
            m_recordBytes += parseNumber<std::uint16_t>(code.substr(2)).value_or(0);
        } else {
            const auto [scalar, isComplex] = parseType(code, {});
            for (const char* part : isComplex ? std::vector{".re", ".im"} : std::vector{""}) {
                m_info.fields.push_back(
                    {name + part, scalar, std::exchange(m_recordBytes, m_recordBytes + sizeOf(scalar))});
                if (code.starts_with('>')) m_bigEndian.push_back(m_info.fields.back());
            }
        }
    }

    /// Returns the scalar, and whether the type is a complex pair of it.
    std::pair<ScalarType, bool> parseType(std::string_view description, std::optional<ScalarType> wanted) const {
        const std::string_view code =
            description.substr(std::min(description.find_first_not_of("<>|="), description.size()));
        if (code == "V2" || (code == "u2" && wanted == ScalarType::BF16)) return {ScalarType::BF16, false};
        const bool isComplex = code == "c8" || code == "c16";
        for (const ScalarType type : kScalarTypes)
            if ((isFloat(type) || !isComplex) && typeCode(type, isComplex) == code) return {type, isComplex};
        reject(fmt::format("holds elements of type {:.60}, which are not plain numbers", description),
               "Convert the array with astype, or view it as uint8.");
    }

    std::unique_ptr<std::istream> m_stream;
    std::string m_name;
    BufferInfo m_info;
    std::uint64_t m_headerBytes = 0;
    std::uint64_t m_recordBytes = 0;
    std::uint64_t m_members = 0;
    std::vector<CellField> m_bigEndian; ///< These fields of each record have their bytes swapped.
};

/// Returns "'<f4'", or the list for a struct of mixed types.
std::string descriptionOf(const BufferInfo& info) {
    const auto spell = [](ScalarType type, bool isComplex) {
        return fmt::format("'{}{}'", sizeOf(type) == 1 ? '|' : '<', typeCode(type, isComplex));
    };
    if (info.isUniform()) return spell(info.type, info.isComplex);
    std::vector<std::string> members;
    std::uint64_t filledBytes = 0;
    const auto padTo = [&](std::uint64_t offsetBytes) {
        if (offsetBytes > filledBytes) members.push_back(fmt::format("('', '|V{}')", offsetBytes - filledBytes));
    };
    for (const CellField& field : info.fields) {
        padTo(field.offsetBytes);
        members.push_back(fmt::format("('{}', {})", field.name, spell(field.type, false)));
        filledBytes = field.offsetBytes + sizeOf(field.type);
    }
    padTo(info.cellBytes());
    return "[" + join(members, ", ") + "]";
}

} // namespace

Result<std::unique_ptr<DataReader>> openNpy(std::unique_ptr<std::istream> stream, std::uint64_t sizeBytes,
                                            const std::string& name, std::optional<ScalarType> wanted) {
    return attempt([&]() -> std::unique_ptr<DataReader> {
        return std::make_unique<NpyReader>(std::move(stream), sizeBytes, name, wanted);
    });
}

std::string npyHeader(const BufferInfo& info) {
    constexpr std::size_t kPrefixBytes = kMagic.size() + 4;
    constexpr std::size_t kDataAlignment = 64;
    const std::vector<std::uint64_t> shape = info.isUniform() ? info.shape : info.cellShape();
    std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}{}), }}", descriptionOf(info),
                                     info.columnMajor ? "True" : "False",
                                     join(shape, ", ", [](std::uint64_t size) { return std::to_string(size); }),
                                     shape.size() == 1 ? "," : "");
    header.resize(alignUp(kPrefixBytes + header.size() + 1, kDataAlignment) - kPrefixBytes, ' ');
    header.back() = '\n';
    return std::string(kMagic) + '\1' + '\0' + static_cast<char>(header.size() & 0xff) +
           static_cast<char>(header.size() >> 8) + header;
}

} // namespace wd
