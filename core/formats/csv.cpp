#include "formats/csv.h"

#include "base/text.h"
#include "formats/csv_syntax.h"
#include "formats/memory_reader.h"

#include <algorithm>

namespace wd {
namespace {

using Row = CsvRowText;
using Cells = std::vector<std::string_view>;

constexpr char kSpaces = ' ';

/// A comment holds no values, and neither does a row of nothing but separators.
bool holdsValues(const Row& row) {
    const std::string_view text = trimmed(row.text);
    return !text.starts_with('%') && !text.starts_with("# ") && text != "#" &&
           text.find_first_not_of(" \t,;|\"\x1a") != std::string_view::npos;
}

/// Returns the cells without their quotes, and without the empty ones that a spreadsheet adds at the end.
Cells splitCells(std::string_view row, char separator) {
    Cells cells = splitCsvCells(row, separator);
    if (separator == kSpaces) std::erase(cells, "");
    std::ranges::transform(cells, cells.begin(), withoutQuotes);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    return cells;
}

/// With an ASCII minus, and without the no-break spaces that set off thousands in some languages.
std::string inAscii(std::string_view cell) {
    std::string text(cell);
    for (const auto& [sign, plain] :
         {std::pair<std::string_view, const char*>("\u2212", "-"), {"\u00a0", ""}, {"\u202f", ""}})
        for (std::size_t at = text.find(sign); at != std::string::npos; at = text.find(sign, at))
            text.replace(at, sign.size(), plain);
    return text;
}

/// Whether a cell is meant as a number, however it groups its digits.
bool looksNumeric(std::string_view cell) {
    std::string digits = inAscii(cell);
    std::erase_if(digits, [](char letter) { return letter == ',' || letter == '.'; });
    return parseScalar(ScalarType::F64, digits).has_value();
}

/// Whether a cell stands where a number went wrong, and so is no heading: "n/a", "#DIV/0!", "about 1.5", or a number
/// in full-width digits.
bool looksSpoiled(std::string_view cell) {
    constexpr std::array<std::string_view, 7> kPlaceholders{"n/a", "na", "null", "none", "-", "?", "#n/a"};
    const std::string_view lastWord = split(cell, ' ').back();
    return std::ranges::count(kPlaceholders, lowercase(cell)) > 0 ||
           (cell.starts_with('#') && (cell.ends_with('!') || cell.ends_with('?'))) || cell.starts_with("\xEF\xBC") ||
           (split(cell, ' ').size() == 2 && contains(lastWord, ".") && looksNumeric(lastWord));
}

/// Whether `mark` stands only between groups of three digits, as in 1,234,567.
bool groupsThousands(std::string_view whole, char mark) {
    const Cells groups = split(whole.substr(whole.starts_with('-') || whole.starts_with('+') ? 1 : 0), mark);
    return groups.size() > 1 && !groups[0].empty() && groups[0].size() <= 3 && groups[0][0] != '0' &&
           std::all_of(groups.begin() + 1, groups.end(),
                       [](std::string_view group) { return group.size() == 3 && parseNumber<unsigned>(group); });
}

class CsvParser {
public:
    CsvParser(const TextFile& file, const BufferInfo& cell)
        : m_path(file.path), m_cell(cell), m_rows(splitCsvRows(withoutByteOrderMark(file.text))) {
        std::erase_if(m_rows, std::not_fn(holdsValues));
        if (contains(file.text, std::string_view("\0", 1)))
            reject(0, "is not plain text; it may be saved as UTF-16", "Save it as CSV in UTF-8.");
        if (m_rows.empty()) reject(0, "is empty", "Save the numbers in it.");
    }

    std::unique_ptr<DataReader> parse() {
        chooseSeparator();
        skipHeadings();
        chooseDecimalMark();
        const std::size_t columns = cellsOf(m_rows.front()).size();
        // A vector type takes its numbers in any rows and columns.
        if (m_cell.isUniform() && (!m_cell.isComplex || columns % 2 != 0)) m_cell = {m_cell.type};
        const std::vector<CellField> fields = m_cell.cellFields();
        const std::uint64_t cellBytes = m_cell.cellBytes();
        if (columns % fields.size() != 0)
            reject(m_rows.front().line,
                   fmt::format("has {} in row {}, but the struct has {}", counted(columns, "value"),
                               m_rows.front().line, counted(fields.size(), "field")),
                   fmt::format("Give each row {:.200}.", join(fields, ", ", &CellField::name)));
        Bytes bytes;
        for (const Row& row : m_rows) {
            const Cells cells = cellsOf(row);
            if (cells.size() != columns)
                reject(row.line,
                       fmt::format("has {} in row {}, but {} in row {}", counted(cells.size(), "value"), row.line,
                                   columns, m_rows.front().line),
                       "Give every row the same number of values. With decimal commas, separate them by semicolons, or "
                       "head a single column with a name.");
            for (std::size_t column = 0; column < columns; ++column) {
                const CellField& field = fields[column % fields.size()];
                if (column % fields.size() == 0) bytes.resize(bytes.size() + cellBytes);
                storeBits(&bytes[bytes.size() - cellBytes + field.offsetBytes],
                          valueOf(field.type, cells[column], row.line, column), sizeOf(field.type));
            }
        }
        BufferInfo info{m_cell.type, {m_rows.size(), columns / fields.size()}, false, m_cell.isComplex, m_cell.fields};
        if (info.shape[0] == 1 || info.shape[1] == 1) info.shape = {info.shape[0] * info.shape[1]};
        if (!info.fields.empty()) info.shape.push_back(cellBytes / sizeOf(info.type));
        return std::make_unique<MemoryReader>(std::move(info), std::move(bytes));
    }

private:
    [[noreturn]] void reject(int line, const std::string& what, std::string fix) const {
        raise(Code::BadData, fmt::format("{} {}.", m_path, what), std::move(fix), {m_path, line});
    }

    Cells cellsOf(const Row& row) const {
        Cells cells = splitCells(row.text, m_separator);
        if (m_hasRowLabels && !cells.empty()) cells.erase(cells.begin());
        return cells;
    }

    /// By the last row, since a title may hold anything.
    void chooseSeparator() {
        const std::string_view last = m_rows.back().text;
        for (const char separator : {';', '\t', '|', ',', kSpaces}) {
            m_separator = separator;
            if (splitCells(last, separator).size() > 1 || (separator == ';' && trimmed(last).ends_with(';'))) return;
        }
        m_separator = ',';
    }

    /// Titles and a header have no number in them. A header's first cell is empty above row labels, as pandas and R
    /// write them.
    void skipHeadings() {
        const auto isHeading = [&](const Row& row) {
            const Cells cells = cellsOf(row);
            const bool isTitle =
                !looksNumeric(cells.empty() ? "" : cells.front()) && cells.size() != cellsOf(m_rows.back()).size();
            return isTitle || (std::ranges::none_of(cells, looksNumeric) && !std::ranges::all_of(cells, looksSpoiled));
        };
        auto first = std::ranges::find_if_not(m_rows, isHeading);
        if (first == m_rows.end())
            reject(0, "holds no row of numbers", "Save the numbers in it, one row on each line.");
        const auto countsColumns = [](const Cells& cells) {
            for (std::size_t i = 1; i < cells.size(); ++i)
                if (cells[i] != std::to_string(i - 1)) return false;
            return cells.size() > 1 && cells[0].empty();
        };
        if (countsColumns(cellsOf(*first)) && first + 1 != m_rows.end()) ++first;
        const Cells header = first == m_rows.begin() ? Cells() : cellsOf(first[-1]);
        m_rows.erase(m_rows.begin(), first);
        m_hasRowLabels = header.size() > 1 && header.front().empty();
        if (m_separator == ',') checkForOneColumnWithCommas(header);
    }

    /// "1,5" on every line is two columns, or one with a decimal comma.
    void checkForOneColumnWithCommas(const Cells& header) {
        const auto mayBeOneNumber = [](const Row& row) {
            const Cells cells = splitCells(row.text, ',');
            return !contains(row.text, ".") && !contains(row.text, "\"") && !contains(row.text, ", ") &&
                   (cells.size() == 1 || (cells.size() == 2 && parseNumber<std::uint64_t>(cells[1])));
        };
        const auto isPair = [](const Row& row) { return splitCells(row.text, ',').size() == 2; };
        if (!isFloat(m_cell.type) || m_cell.cellFields().size() > 1 || header.size() > 1 ||
            !std::ranges::all_of(m_rows, mayBeOneNumber) || std::ranges::none_of(m_rows, isPair))
            return;
        const bool hasLeadingZero = std::ranges::any_of(m_rows, [&](const Row& row) {
            return isPair(row) && splitCells(row.text, ',')[1].size() > 1 &&
                   splitCells(row.text, ',')[1].starts_with('0');
        });
        // A heading of several words may be a title above two columns.
        if (hasLeadingZero || (header.size() == 1 && !contains(header.front(), " ")))
            m_separator = ';';
        else if (header.size() == 1)
            reject(m_rows.front().line,
                   fmt::format("is ambiguous: \"{}\" in row {} may be two values, or one with a decimal comma",
                               m_rows.front().text, m_rows.front().line),
                   "Name each column in a header, or use decimal points.");
    }

    /// The first cell that can be read in only one way decides for the file.
    void chooseDecimalMark() {
        std::optional<std::pair<int, std::string_view>> doubtful;
        for (const Row& row : m_rows)
            for (const std::string_view cell : cellsOf(row)) {
                const std::size_t last = cell.find_last_of(",.");
                if (last == std::string_view::npos || !looksNumeric(cell)) continue;
                const bool isGrouped = groupsThousands(cell, cell[last]);
                if (isGrouped && cell.find(cell[last]) == last) {
                    if (!doubtful && (cell[last] == ',') != (m_separator == ';')) doubtful = {row.line, cell};
                    if (cell[last] == ',') m_decimalMark = ',';
                    continue;
                }
                m_decimalMark = (cell[last] == ',') != isGrouped ? ',' : '.';
                return;
            }
        if (doubtful)
            reject(doubtful->first,
                   fmt::format("is ambiguous: the mark in \"{}\", in row {}, may set off thousands or decimals",
                               doubtful->second, doubtful->first),
                   "Save it with decimal points, commas between the values, and no thousands separators.");
    }

    std::uint64_t valueOf(ScalarType type, std::string_view cell, int line, std::size_t column) const {
        std::string text = inAscii(cell);
        const char grouping = m_decimalMark == ',' ? '.' : ',';
        const bool mixesMarks =
            contains(text, {&grouping, 1}) && !groupsThousands(text.substr(0, text.find(m_decimalMark)), grouping);
        std::erase(text, grouping);
        std::ranges::replace(text, ',', '.');
        const Result<std::uint64_t> bits = parseScalar(type, text);
        if (bits && !mixesMarks) return *bits;
        const std::string place = fmt::format("in row {}, column {}", line, column + 1 + (m_hasRowLabels ? 1 : 0));
        if (cell.empty())
            reject(line, "has no value " + place, "Fill the cell; write nan for a missing floating-point value.");
        if (!looksNumeric(cell))
            reject(line, fmt::format("has \"{:.40}\" {}, which is not a number", cell, place),
                   "Keep only numbers below the header.");
        if (mixesMarks)
            reject(line,
                   fmt::format("has \"{}\" {}, but \"{}\" is its decimal mark elsewhere", cell, place, m_decimalMark),
                   "Use one decimal mark throughout.");
        reject(line,
               fmt::format("has a value {} that the kernel cannot take: {}", place,
                           bits.error().message.substr(0, bits.error().message.size() - 1)),
               bits.error().fix);
    }

    std::string m_path;
    BufferInfo m_cell;
    std::vector<Row> m_rows;
    char m_separator = ',';
    char m_decimalMark = '.';
    bool m_hasRowLabels = false;
};

} // namespace

Result<std::unique_ptr<DataReader>> readCsv(const TextFile& file, const BufferInfo& cell) {
    return attempt([&] { return CsvParser(file, cell).parse(); });
}

} // namespace wd
