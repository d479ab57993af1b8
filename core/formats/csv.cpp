#include "formats/csv.h"

#include "base/text.h"
#include "formats/csv_syntax.h"
#include "formats/memory_reader.h"

#include <unicode/ucnv.h>

#include <algorithm>

namespace wd {
namespace {

using Row = CsvRowText;
using Cells = std::vector<std::string_view>;

constexpr char kSpaces = ' ';

/// A byte order mark names the encoding, as in a spreadsheet's "Unicode text". Text without one stays as it is.
std::string inUtf8(const std::string& bytes) {
    UErrorCode status = U_ZERO_ERROR;
    const auto sizeBytes = static_cast<std::int32_t>(bytes.size());
    const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), sizeBytes, nullptr, &status);
    if (!encoding) return bytes;
    std::string text(3 * bytes.size(), '\0');
    text.resize(ucnv_convert("UTF-8", encoding, text.data(), 3 * sizeBytes, bytes.data(), sizeBytes, &status));
    return text;
}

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

/// Returns a cell with an ASCII minus, and without the no-break spaces that set off thousands in some languages.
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

/// Whether a cell starts as a number does, like "1+2i", "(1+2j)", "$5", "-.5 m" or "2024-05-03".
bool startsLikeNumber(std::string_view cell) {
    const std::string text = replaced(replaced(inAscii(cell), "€", ""), "£", "");
    const std::size_t first = text.find_first_not_of("+-.([{<>~=$#'\" ");
    return first != std::string::npos && std::isdigit(static_cast<unsigned char>(text[first]));
}

/// A word of four letters makes a heading of a cell that starts with digits, such as "2theta" or "2024 results".
bool looksLikeData(std::string_view cell) {
    const auto isLetter = [](char letter, bool) { return std::isalpha(static_cast<unsigned char>(letter)) != 0; };
    return looksNumeric(cell) ||
           (startsLikeNumber(cell) && std::search_n(cell.begin(), cell.end(), 4, true, isLetter) == cell.end());
}

/// Whether the cells are `first`, `first` + 1, and so on.
bool countsFrom(std::size_t first, std::span<const std::string_view> cells) {
    return std::ranges::all_of(cells, [&](std::string_view cell) { return cell == std::to_string(first++); });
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
        : m_path(file.path), m_cell(cell), m_text(inUtf8(file.text)) {
        if (contains(m_text, std::string_view("\0", 1)))
            reject(0, "is not text: it holds NUL bytes, as binary data and UTF-16 with no byte order mark do",
                   "Save a table as CSV in UTF-8. Give a file of bare binary elements the extension .bin.");
        for (const Row& row : splitCsvRows(withoutByteOrderMark(m_text)))
            (holdsValues(row) ? m_rows : m_skippedRows).push_back(row);
        if (m_rows.empty()) reject(0, "is empty", "Save the numbers in it.");
    }

    std::unique_ptr<DataReader> parse() {
        chooseSeparator();
        const std::optional<Row> header = skipHeadings();
        const Cells names = header ? cellsOf(*header) : Cells();
        if (m_separator == ',') checkForOneColumnWithCommas(names);
        m_hasRowLabels = hasRowLabels(names);
        if (!header) warnOfNumberedHeader();
        warnOfEmptyColumns(names);
        warnOfSkippedRows(header ? header->line : 0);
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
                       "Give every row the same number of values, and start a title that holds a number with \"# \". "
                       "With decimal commas, separate the values by semicolons, or head a single column with a name.");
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
        return std::make_unique<MemoryReader>(std::move(info), std::move(bytes), std::move(m_findings));
    }

private:
    [[noreturn]] void reject(int line, const std::string& what, std::string fix) const {
        raise(Code::BadData, fmt::format("{} {}.", m_path, what), std::move(fix), {m_path, line});
    }

    void warn(int line, const std::string& what, std::string fix) {
        m_findings.push_back(
            warning(Code::BadData, fmt::format("{} {}.", m_path, what), std::move(fix), {m_path, line}));
    }

    Cells cellsOf(const Row& row) const {
        Cells cells = splitCells(row.text, m_separator);
        if (m_hasRowLabels && !cells.empty()) cells.erase(cells.begin());
        return cells;
    }

    /// The last row decides, since a title may hold anything.
    void chooseSeparator() {
        const std::string_view last = m_rows.back().text;
        for (const char separator : {';', '\t', '|', ',', kSpaces}) {
            m_separator = separator;
            if (splitCells(last, separator).size() > 1 || (separator == ';' && trimmed(last).ends_with(';'))) return;
        }
        m_separator = ',';
    }

    /// Takes off the titles and the header, which have no number in them. Returns the last of them.
    std::optional<Row> skipHeadings() {
        const std::size_t columns = cellsOf(m_rows.back()).size();
        const auto isData = [&](const Row& row) {
            const Cells cells = cellsOf(row);
            return std::ranges::any_of(cells, looksLikeData) ||
                   (cells.size() > 1 && std::ranges::all_of(cells, startsLikeNumber)) ||
                   (cells.size() == columns && std::ranges::all_of(cells, [](std::string_view cell) {
                        return cell.empty() || looksSpoiled(cell) || startsLikeNumber(cell);
                    }));
        };
        auto first = std::ranges::find_if(m_rows, isData);
        if (first == m_rows.end())
            reject(0, "holds no row of numbers", "Save the numbers in it, one row on each line.");
        // pandas writes ",0,1,2" above its index and columns that have no names. Between spaces, that is " 0 1 2".
        Cells cells = cellsOf(*first);
        if (m_separator == kSpaces && first->text.starts_with(' ') && cells.size() + 1 == columns)
            cells.insert(cells.begin(), "");
        if (cells.size() > 1 && cells[0].empty() && countsFrom(0, std::span(cells).subspan(1)) &&
            first + 1 != m_rows.end())
            ++first;
        const std::optional<Row> header = first == m_rows.begin() ? std::nullopt : std::optional(first[-1]);
        m_rows.erase(m_rows.begin(), first);
        return header;
    }

    /// pandas and R's write.csv leave the header's first cell empty above the labels. R's write.table leaves that
    /// cell out, and quotes the labels unless it is told not to.
    bool hasRowLabels(const Cells& names) {
        if (names.size() > 1 && names.front().empty()) return true;
        const auto quotesOnlyItsLabel = [&](const Row& row) {
            const Cells cells = splitCsvCells(trimmed(row.text), m_separator);
            return cells.size() > 1 && cells[0].starts_with('"') && !contains(cells[0], {&m_separator, 1}) &&
                   cellsOf(row).size() > 1 && std::ranges::count(row.text, '"') == 2;
        };
        const std::size_t columns = cellsOf(m_rows.front()).size();
        const bool lacksOneName = !names.empty() && names.size() + 1 == columns;
        const bool areQuoted = std::ranges::all_of(m_rows, quotesOnlyItsLabel);
        if (!lacksOneName && !(areQuoted && names.empty())) return false;
        Cells labels;
        for (const Row& row : m_rows)
            labels.push_back(withoutQuotes(splitCsvCells(trimmed(row.text), m_separator).front()));
        const auto isWord = [](std::string_view cell) {
            return !cell.empty() && !looksLikeData(cell) && !looksSpoiled(cell);
        };
        const bool areCounted = labels.size() > 1 && (countsFrom(1, labels) || countsFrom(0, labels));
        if (std::ranges::all_of(labels, isWord) || (areQuoted && (lacksOneName || areCounted))) return true;
        // What seems to be a header may be a title above one more column.
        const bool isHeader = names.size() > 1 && (m_separator != kSpaces || names.front() == "V1");
        const bool areLabels = areCounted && names.size() > 1;
        if (areCounted || isHeader)
            warn(m_rows.front().line,
                 fmt::format("has {} under a header of {}, so its first column may hold row names. That column is {}",
                             counted(columns, "column"), counted(names.size(), "name"),
                             areLabels ? "left out" : "read as data"),
                 "Name every column, or save the table without row names: row.names = FALSE in R.");
        return areLabels;
    }

    /// Nothing tells pandas' header for columns without names from a row of data, so the row is kept.
    void warnOfNumberedHeader() {
        const Cells first = cellsOf(m_rows.front());
        const auto hasPoint = [](const Row& row) { return contains(row.text, "."); };
        if (m_rows.size() > 1 && countsFrom(0, first) &&
            (first.size() > 1 || std::any_of(m_rows.begin() + 1, m_rows.end(), hasPoint)))
            warn(m_rows.front().line,
                 fmt::format("has {:.40} in row {}. That is read as data, but it may be the header that pandas writes",
                             join(first, ", "), m_rows.front().line),
                 "If it is a header, delete the row, or save with header=False. If it is data, put a header of names "
                 "above it.");
    }

    void warnOfEmptyColumns(const Cells& names) {
        const Row& row = m_rows.front();
        const std::size_t filled = splitCells(row.text, m_separator).size();
        if (m_separator != kSpaces && names.size() > filled &&
            splitCsvCells(row.text, m_separator).size() >= names.size())
            warn(row.line,
                 fmt::format("has no values in column {} ({:.40}), which is left out", filled + 1, names[filled]),
                 "Write nan for a missing value, or delete the column.");
    }

    /// pandas writes a row of missing values as bare separators, so such a row counts at the top and the bottom too.
    void warnOfSkippedRows(int headerLine) {
        const bool isOneColumn = cellsOf(m_rows.front()).size() == 1;
        std::erase_if(m_skippedRows, [&](const Row& row) {
            const bool hasCells = row.text.find_first_of(",;|\t\"") != std::string_view::npos &&
                                  row.text.find_first_of("#%") == std::string_view::npos;
            if (hasCells) return row.line < headerLine;
            if (row.line > m_rows.back().line) return true;
            // A blank line can be a missing value only in a single column, where a spreadsheet writes one so.
            if (!trimmed(row.text).empty()) return row.line < m_rows.front().line;
            return !isOneColumn || row.line < (headerLine > 0 ? headerLine : m_rows.front().line);
        });
        if (m_skippedRows.empty()) return;
        const std::size_t more = m_skippedRows.size() - 1;
        warn(m_skippedRows.front().line,
             fmt::format("has no values in row {}{}. Such a row is skipped, and the rows below it move up",
                         m_skippedRows.front().line,
                         more == 0 ? "" : fmt::format(", nor in {}", counted(more, "later row"))),
             "Write nan for each missing value (na_rep=\"nan\" in pandas), or delete the row.");
    }

    /// "1,5" on every line is two columns, or one with a decimal comma.
    void checkForOneColumnWithCommas(const Cells& header) {
        const auto mayBeOneNumber = [](const Row& row) {
            const Cells cells = splitCells(row.text, ',');
            return !contains(row.text, ".") && !contains(row.text, "\"") && !contains(row.text, ", ") &&
                   (cells.size() == 1 || (cells.size() == 2 && parseNumber<std::uint64_t>(cells[1])));
        };
        const auto isPair = [](const Row& row) { return splitCells(row.text, ',').size() == 2; };
        if (m_cell.cellFields().size() > 1 || header.size() > 1 || !std::ranges::all_of(m_rows, mayBeOneNumber) ||
            std::ranges::none_of(m_rows, isPair))
            return;
        const bool hasLeadingZero = std::ranges::any_of(m_rows, [&](const Row& row) {
            return isPair(row) && splitCells(row.text, ',')[1].size() > 1 &&
                   splitCells(row.text, ',')[1].starts_with('0');
        });
        const auto mayGroupThousands = [&](const Row& row) {
            return !isPair(row) || groupsThousands(trimmed(row.text), ',');
        };
        const Row& pair = *std::ranges::find_if(m_rows, isPair);
        if ((hasLeadingZero || header.size() == 1) && std::ranges::all_of(m_rows, mayGroupThousands))
            reject(
                pair.line,
                fmt::format(
                    "is ambiguous: the comma in \"{}\", in row {}, may set off thousands, decimals or a second column",
                    pair.text, pair.line),
                "Save it with decimal points and no thousands separators, and name each column in a header.");
        if (!isFloat(m_cell.type)) return;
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
                   "Keep only real numbers below the header, and start a title that holds a number with \"# \".");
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
    std::string m_text;
    std::vector<Row> m_rows;
    std::vector<Row> m_skippedRows; ///< These are blank, or comments.
    Findings m_findings;
    char m_separator = ',';
    char m_decimalMark = '.';
    bool m_hasRowLabels = false;
};

} // namespace

Result<std::unique_ptr<DataReader>> readCsv(const TextFile& file, const BufferInfo& cell) {
    return attempt([&] { return CsvParser(file, cell).parse(); });
}

} // namespace wd
