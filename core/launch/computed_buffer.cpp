#include "launch/computed_buffer.h"

#include "base/text.h"

#include <algorithm>
#include <random>

namespace wd {
namespace {

constexpr std::array<std::string_view, 6> kIndexNames{"i", "x", "y", "z", "c", "random"};

/// SourcePages caches the pages of another buffer that a formula has recently read.
class SourcePages {
public:
    SourcePages(const PlannedBuffer& source, const SourceReader& read)
        : m_source(source), m_read(read), m_fields(source.info.cellFields()), m_cellBytes(source.info.cellBytes()),
          m_count(source.info.valueCount()) {}

    Number at(double index) {
        if (!(index >= 0 && index < static_cast<double>(m_count)))
            raise(Code::ArgRange,
                  fmt::format("it reads {}[{}], but {} has {}.", m_source.label, index, m_source.label,
                              counted(m_count, "value")),
                  "Keep the index inside the buffer, with min and max or with a ? b : c.");
        const auto value = static_cast<std::uint64_t>(index);
        const std::uint64_t cell = m_fields.size() == 1 ? value : value / m_fields.size();
        const CellField& field = m_fields[value - cell * m_fields.size()];
        if (cell / kPageCells != m_lastNumber) {
            m_lastPage = &pageOf(cell / kPageCells);
            m_lastNumber = cell / kPageCells;
        }
        const std::byte* from = &(*m_lastPage)[cell % kPageCells * m_cellBytes + field.offsetBytes];
        if (field.type == ScalarType::F32) return loadAs<float>(from);
        return Number::fromBits(field.type, loadBits(from, sizeOf(field.type)));
    }

private:
    static constexpr std::uint64_t kPageCells = 4096;
    static constexpr std::uint64_t kMostCachedBytes = 128 << 20;

    const Bytes& pageOf(std::uint64_t number) {
        if (const auto found = m_pages.find(number); found != m_pages.end()) return found->second;
        const std::uint64_t pageBytes = kPageCells * m_cellBytes;
        if (m_pages.size() * pageBytes >= kMostCachedBytes) m_pages.clear();
        const std::uint64_t offsetBytes = number * pageBytes;
        return m_pages[number] = require(
                   m_read(m_source.id, offsetBytes, std::min(pageBytes, m_source.info.sizeBytes() - offsetBytes)));
    }

    const PlannedBuffer& m_source;
    const SourceReader& m_read;
    std::vector<CellField> m_fields;
    std::uint64_t m_cellBytes;
    std::uint64_t m_count;
    std::map<std::uint64_t, Bytes> m_pages;
    std::uint64_t m_lastNumber = UINT64_MAX;
    const Bytes* m_lastPage = nullptr;
};

class ComputedBufferReader : public DataReader {
public:
    ComputedBufferReader(const PlannedBuffer& buffer, SourceReader readSource)
        : m_buffer(buffer), m_readSource(std::move(readSource)), m_fields(buffer.info.cellFields()),
          m_variables(std::get<ComputedBuffer>(buffer.recipe).constants), m_generator(buffer.seed) {
        std::vector<std::uint64_t> shape = buffer.info.cellShape();
        if (!buffer.info.columnMajor) std::ranges::reverse(shape);
        shape.resize(2, 1);
        m_width = shape[0];
        m_height = shape[1];
        for (const PlannedBuffer& source : buffer.sources)
            m_sources[source.label] = [pages = SourcePages(source, m_readSource)](const Number& index) mutable {
                return pages.at(index.real());
            };
        for (const std::string& text : std::get<ComputedBuffer>(buffer.recipe).formulas) {
            m_formulas.emplace_back(text, m_variables, Dialect::Project, &m_sources);
            m_isRandom |= contains(text, "random");
        }
    }

    const BufferInfo& info() const override { return m_buffer.info; }

    Result<Bytes> read(std::uint64_t sizeBytes) override {
        Result<Bytes> result = attempt([&] {
            Bytes bytes(sizeBytes);
            const std::uint64_t cellBytes = info().cellBytes();
            for (std::uint64_t at = 0; at + cellBytes <= sizeBytes; at += cellBytes) computeCell(&bytes[at]);
            return bytes;
        });
        if (!result)
            result.error().message =
                fmt::format("{}{}: {}", m_buffer.label, info().indexText(m_cell * m_fields.size() + m_field),
                            result.error().message);
        return result;
    }

private:
    void computeCell(std::byte* cell) {
        m_i = m_cell;
        m_x = m_column;
        for (m_field = 0; m_field < m_fields.size(); ++m_field) {
            m_c = m_field;
            // The value has 24 bits, so that no float rounds up to 1.
            if (m_isRandom) m_random = static_cast<double>(m_generator() >> 40) * 0x1p-24;
            const CellField& field = m_fields[m_field];
            const Number& value = m_formulas[m_field].value();
            if (field.type == ScalarType::F32)
                storeAs(cell + field.offsetBytes, static_cast<float>(value.real()));
            else
                storeBits(cell + field.offsetBytes, value.toBits(field.type), sizeOf(field.type));
        }
        ++m_cell;
        if (++m_column < m_width) return;
        m_column = 0;
        m_y = m_cell / m_width % m_height;
        m_z = m_cell / m_width / m_height;
    }

    const PlannedBuffer& m_buffer;
    SourceReader m_readSource;
    std::vector<CellField> m_fields;
    Variables m_variables;
    Number& m_i = m_variables["i"] = 0;
    Number& m_x = m_variables["x"] = 0;
    Number& m_y = m_variables["y"] = 0;
    Number& m_z = m_variables["z"] = 0;
    Number& m_c = m_variables["c"] = 0;
    Number& m_random = m_variables["random"] = 0;
    std::uint64_t m_width = 1;
    std::uint64_t m_height = 1;
    std::uint64_t m_cell = 0;
    std::uint64_t m_column = 0;
    std::size_t m_field = 0;
    std::mt19937_64 m_generator;
    bool m_isRandom = false;
    Formula::Arrays m_sources;
    std::vector<Formula> m_formulas;
};

} // namespace

bool isIndexName(std::string_view name) {
    return std::ranges::count(kIndexNames, name) > 0;
}

Result<std::unique_ptr<DataReader>> computeBuffer(const PlannedBuffer& buffer, SourceReader readSource) {
    return attempt([&]() -> std::unique_ptr<DataReader> {
        return std::make_unique<ComputedBufferReader>(buffer, std::move(readSource));
    });
}

} // namespace wd
